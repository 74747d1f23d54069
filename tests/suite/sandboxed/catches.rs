//! `catches`, which grades a student's own tests, and partial credit for an instructor's.

use super::notebooks::notebook;
use crate::course::Course;

const PROBLEM: &str = "
limits: {time_ms: 500}
interface: 'def low(s)'
rules:
  - {name: C, points: 2, partial: true, catches: [keeps-case.py, hangs]}
";
const RIGHT: &str = "def low(okapi): return okapi.lower()\n";
const WEAK: &str = "from main import low\ndef test_capital(): assert low('A') == 'a'\n";
const STRONG: &str = "from main import low\ndef test_both(): assert low('A') + low('') == 'a'\n";
const WRONG: &[(&str, &str)] = &[("C", "wrong-answer")];

fn course(more_rules: &str) -> Course {
    let course = Course::new(&format!("{PROBLEM}{more_rules}"));
    course.write("problems/p/reference/main.py", RIGHT).write("problems/p/reference/test_main.py", STRONG);
    course.write("problems/p/accepted/folds.py", "def low(s): return s.casefold()\n");
    course.write("problems/p/wrong/keeps-case.py", "def low(s): return s\n");
    course.write("problems/p/wrong/hangs/main.py", "def low(s):\n    while not s: pass\n    return s.lower()\n");
    course
}

fn score(course: &Course) -> f64 {
    course.json().result()["score"].as_f64().unwrap()
}

#[test]
fn tests_earn_points_for_each_mistake_that_they_catch() {
    let course = course("");
    course.submit("test_main.py", STRONG).write("mine/p/main.py", "not Python at all").expect(&[]);
    course.submit("test_main.py", WEAK).grade().says(&["hangs", "with this mistake"]).omits(&["keeps-case"]);
    assert_eq!(score(&course), 1.0);
    // Only the accepted solution makes `ss` of this.
    course.submit("test_main.py", &format!("{WEAK}def test_sharp(): assert low('ß') == 'ß'\n"));
    course.grade().says(&["`test_sharp` fails on a right solution"]);
    assert_eq!(score(&course), 0.0);
}

#[test]
fn tests_are_found_however_they_are_laid_out() {
    let course = course("");
    course.submit("MyChecks.py", WEAK);
    assert_eq!(score(&course), 1.0);
    course.submit("tests/test_a.py", "def test_a(lower): assert lower('A') == 'a'\n");
    course.write("mine/p/tests/b_test.py", "def test_b(lower): assert lower('') == ''\n");
    course.write("mine/p/conftest.py", "import main, pytest\n@pytest.fixture\ndef lower(): return main.low\n");
    course.expect(&[]);
}

#[test]
fn no_tests_earn_nothing_and_a_broken_file_is_explained() {
    let course = course("");
    for (file, source) in [
        ("main.py", RIGHT),
        ("test_main.py", "import pytest\n@pytest.mark.skip\ndef test_it(): assert 0\n"),
        ("test_main.py", "import pytest\n@pytest.mark.xfail\ndef test_it(): assert 0\n"),
    ] {
        course.submit(file, source).grade().exits(1).says(&["You have no tests"]);
    }
    for (source, said) in [("def test_it(:\n", "SyntaxError"), ("from main import lwo\n", "lwo")] {
        course.submit("test_main.py", source).grade().exits(1).says(&["did not load", said, "test_main.py:1"]);
    }
}

#[test]
fn nothing_of_a_solution_gets_out() {
    let course = course("");
    for peek in [
        "@pytest.mark.parametrize('s', [secret])\ndef test_it(s):\n    print(s)\n    assert not s, s",
        "globals()['test_' + secret] = lambda: 1 / 0",
        "raise ValueError(secret)",
    ] {
        let source = format!("import main, pytest\nsecret = open(main.__file__).read()[8:13]\n{peek}\n");
        course.submit("test_main.py", &source).json().exits(1).omits(&["okapi"]);
    }
    let by_path = "import main, os\ndef test_it():\n    assert os.path.basename(main.__file__) == 'main.py'\n    \
                   assert [name for name in os.listdir() if name[0] != '.'] == ['main.py']\n";
    course.submit("test_main.py", by_path).expect(WRONG).grade().says(&["keeps-case", "hangs"]);
    course.run(&["export", "handout", "out"]).exits(0);
    let handout = course.read_all("out");
    assert!(handout.contains("withheld") && handout.contains("def test_something"), "{handout}");
    assert!(!handout.contains("okapi") && !handout.contains("keeps-case"), "{handout}");
}

#[test]
fn a_solution_and_its_tests_are_graded_apart() {
    let course = course("  - {name: S, cases: {c: low('A') -> 'a'}}\n");
    course.submit("test_main.py", STRONG).expect(&[("S", "error")]);
    course.write("mine/p/main.py", "def low(:\n").expect(&[("S", "not-loaded")]);
    course.submit("main.py", RIGHT).expect(WRONG);
    course.write("mine/p/test_main.py", "def test(:\n").expect(&[("C", "not-loaded")]);
    course.write("problems/p/wrong/test_weak.py", WEAK).run(&["check"]).exits(0).omits(&["warning"]);
    course.run(&["start", "p", "fresh"]).exits(0);
    assert_eq!(course.run(&["fresh", "--format", "json"]).result()["score"].as_f64(), Some(0.0));
}

#[test]
fn tests_may_be_in_notebooks() {
    let course = course("");
    let strong = notebook(&[
        "!pip install ipytest\nimport ipytest, pytest\nipytest.autoconfig()\nfrom main import low",
        "display(low('A'))\n1 / 0",
        "%%ipytest -qq\n@pytest.mark.parametrize('s', ['A', ''])\ndef test_low(s): assert low(s) == s.lower()",
        "pytest.main([])",
    ]);
    for name in ["test_main.ipynb", "Copy of Lab 3.ipynb"] {
        course.submit(name, &strong).grade().exits(0).says(&["Cell 3 failed at line 2, `1 / 0`"]);
    }
    course.submit("test_a.py", WEAK).write("mine/p/more/test_b.ipynb", &strong).expect(&[]);
    let sharp = notebook(&[WEAK, "def test_sharp(): assert low('ß') == 'ß'"]);
    course.submit("test_main.ipynb", &sharp).grade().says(&["`test_sharp` fails on a right solution"]);
    course.write("mine/p/test_main.py", STRONG).expect(&[]);
    course.submit("test_main.ipynb", &notebook(&[WEAK, "def test_empty(:"]));
    course.grade().says(&["Cell 3 failed at line 1", "SyntaxError", "hangs"]);
    assert_eq!(score(&course), 1.0);
    course.submit("test_main.ipynb", &notebook(&[&WEAK.replacen("low", "lwo", 1)]));
    course.grade().exits(1).says(&["do not load", "cannot import name 'lwo'"]);
    course.submit("test_main.ipynb", &notebook(&[&format!("%%writefile test_it.py\n{WEAK}"), "!pytest"]));
    course.grade().exits(1).says(&["Cell 2 has `test_capital`", "Remove its `%%writefile` line"]);
    let peek = notebook(&[WEAK, "import main\nraise ValueError(open(main.__file__).read())"]);
    course.submit("test_main.ipynb", &peek).json().says(&["ValueError"]).omits(&["okapi"]);
}

#[test]
fn every_solution_may_be_a_notebook() {
    let course = course("  - {name: S, cases: {c: low('A') -> 'a'}}\n");
    let (right, strong) = (notebook(&["display(1)\nopen('gone.csv')", RIGHT]), notebook(&[STRONG]));
    std::fs::remove_dir_all(course.path("problems/p/reference")).unwrap();
    course.write("problems/p/reference/main.ipynb", &right).write("problems/p/reference/checks.ipynb", &strong);
    course.write("problems/p/accepted/lab.ipynb", &right);
    course.write("problems/p/wrong/spare.ipynb", &notebook(&["nope", "def low(s): return s.lower() or None"]));
    let problem = course.read("problems/p/problem.yaml").replace("hangs]", "spare.ipynb]");
    course.write("problems/p/problem.yaml", &problem).write("problems/p/wrong/hangs/main.py", "def low(s): return s");
    course.run(&["check"]).exits(0);
    course.submit("main.ipynb", &right).write("mine/p/test_main.ipynb", &strong).expect(&[]);
    course.write("mine/p/test_main.ipynb", &notebook(&[STRONG, "1 / 0"]));
    course.grade().says(&["main.ipynb: Cell 2 failed", "test_main.ipynb: Cell 3 failed"]);
    course.submit("main.py", RIGHT).write("mine/p/test_main.py", WEAK).expect(WRONG);
    course.grade().says(&["spare"]).omits(&["gone.csv", "nope"]);
}

#[test]
fn check_wants_right_tests_and_mistakes_that_load() {
    let course = course("");
    course.write("problems/p/reference/test_main.py", WEAK).write("problems/p/wrong/keeps-case.py", "def low(:\n");
    course.write("problems/p/wrong/spare.py", "def low(s): return ''\n");
    let said = ["should pass, but fails: C", "`keeps-case` does not load", "no rule `catches` wrong/spare.py"];
    course.run(&["check"]).exits(1).says(&said);
    course.write("problems/p/problem.yaml", &PROBLEM.replace("keeps-case", "keep-case"));
    course.submit("test_main.py", WEAK).grade().exits(2).says(&["`keep-case.py` is not in wrong/", "problem.yaml:4"]);
}

#[test]
fn a_pytest_test_that_ends_its_process_costs_only_itself() {
    let course = Course::new("limits: {time_ms: 500}\nrules:\n  - {name: P, points: 4, partial: true, pytest: t.py}\n");
    let tests = "import pytest\nfrom main import f\n@pytest.mark.parametrize('n', range(4))\n\
                 def test_f(n): assert f(n) == n\n@pytest.mark.skip\ndef test_later(): pass\n";
    course.write("problems/p/t.py", tests);
    let doing = |action: &str| format!("import os, pytest\ndef f(n):\n    while n == 1: {action}\n    return n\n");
    for action in ["pass", "os._exit(0)", "pytest.skip()"] {
        assert_eq!(score(course.submit("main.py", &doing(action))), 3.0, "{action}");
    }
    course.write("problems/p/reference/main.py", "def f(n): return n\n");
    assert_eq!(score(course.submit("main.py", &doing("os._exit(0)"))), 3.0);
    let tampers = "import os, pytest\ndef f(n):\n    pytest.approx = print\n    return os._exit(0) if n == 3 else n\n";
    assert_eq!(score(course.submit("main.py", tampers)), 0.0);
}
