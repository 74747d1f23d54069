//! `pytest` rules: which tests count, whose fault a failure is, and what cannot get wrong code through.

use crate::course::{Course, Run};

const WRONG: &str = "wrong-answer";
pub const RIGHT: &str = "def same(n): return n";

/// A course with no reference, whose one rule, `T`, runs `tests`.
pub fn testing(tests: &str) -> Course {
    let course = Course::new("limits: {time_ms: 2000}\nrules: [{name: T, pytest: test_it.py}]");
    course.write("problems/p/test_it.py", tests);
    course
}

pub fn add_reference(course: &Course, source: &str) {
    course.write("problems/p/reference/main.py", &format!("{source}\n# Not the same text as any submission."));
}

const SUITE: &str = "
import unittest
import pytest
from main import same

@pytest.mark.parametrize('n', [1, 2])
def test_same(n, one):
    assert same(n) == n * one

def test_quiet(capsys):
    same(3)
    assert capsys.readouterr().out == ''

class Old(unittest.TestCase):
    def test_parts(self):
        for n in (4, 5):
            with self.subTest(n=n):
                self.assertEqual(same(n), n)
";

fn pytest_course() -> Course {
    let course = Course::new("limits: {time_ms: 1000}\nrules:\n  - name: T\n    pytest: tests/test_main.py\n");
    course.write("problems/p/tests/test_main.py", SUITE).write("problems/p/reference/main.py", "def same(n): return n");
    course.write("problems/p/tests/conftest.py", "import pytest\n@pytest.fixture\ndef one(): return 1");
    course
}

#[test]
fn pytest_shows_each_failed_test_as_a_case() {
    let course = pytest_course();
    course.expect_python("def same(n): return n + 0", &[]);
    let run = course.expect_python("def same(n): return 0 if n in (2, 5) else n", &[("T", WRONG)]).grade();
    run.says(&["test_same[2]", "assert 0 == (2 * 1)", "test_main.py:7", "test_parts"]).omits(&["test_same[1]"]);
    course.expect_python("def same(n): return 0 if n == 4 else n", &[("T", WRONG)]);
    course
        .expect_python("def same(n):\n    while n == 3: pass\n    return n", &[("T", "time-limit")])
        .grade()
        .says(&["test_quiet", "main.py:2"]);
    course.expect_python("def sane(n): return n", &[("T", "error")]).grade().says(&["sane"]);
}

#[test]
fn pytest_cannot_be_talked_out_of_a_test() {
    let course = pytest_course();
    for (body, verdict) in [
        ("__import__('pytest').skip()", WRONG),
        ("__import__('pytest').exit('', 0)", "error"),
        ("__import__('os')._exit(0)", "error"),
    ] {
        course.expect_python(&format!("def same(n): {body}"), &[("T", verdict)]);
    }
    course
        .submit("main.py", "def same(n): return 1")
        .write("mine/p/conftest.py", "def pytest_collection_modifyitems(items): del items[1:]");
    course.write("mine/p/test_main.py", "def test_same(): pass").expect(&[("T", WRONG)]);
    course.write("problems/p/reference/main.py", "def same(n): return 0").grade().exits(2).says(&["reference"]);
}

#[test]
fn two_runs_can_install_a_tool_at_once() {
    let course = pytest_course();
    course.submit("main.py", "def same(n): return n");
    let run = || Run::of(course.command(&["mine"]).env("GRADE_CACHE", course.path("cache")));
    let [first, second] =
        std::thread::scope(|scope| [scope.spawn(run), scope.spawn(run)].map(|thread| thread.join().unwrap()));
    assert_eq!(format!("{}{}", first.exits(0).text, second.exits(0).text).matches("Installing pytest").count(), 1);
}

const EXCUSED: &str = "
import unittest, pytest, main
def test_real(): assert main.same(1) == 1
def test_other(): assert main.same(2) == 2
@pytest.mark.skip('later')
def test_skip(): assert False
@pytest.mark.skipif('True')
def test_skipif(): assert False
@pytest.mark.xfail
def test_xfail(): main.same(None) + 1
@pytest.mark.xfail
def test_xpass(): assert main.same(9) == 9
@pytest.mark.xfail(strict=True)
def test_strict(): pass
@pytest.mark.parametrize('n', [3, pytest.param(4, marks=pytest.mark.skip)])
def test_some(n): assert main.same(n) == 3
def test_calls_skip(): pytest.skip()
def test_calls_xfail(): pytest.xfail()
def test_optional(): pytest.importorskip('numpy')
def test_marks_itself(request):
    request.applymarker(pytest.mark.xfail)
    assert main.same(9) == 9
class Old(unittest.TestCase):
    @unittest.skip('later')
    def test_skip(self): self.fail()
    @unittest.expectedFailure
    def test_expected(self): self.assertEqual(main.same(9), 0)
    def test_calls_skip(self): self.skipTest('later')
    def test_real(self): self.assertEqual(main.same(5), 5)
def test_last(): assert main.same(6) == 6
";

#[test]
fn tests_that_the_suite_excuses_do_not_count_and_the_submission_can_excuse_none() {
    let course = testing(EXCUSED);
    for has_reference in [false, true] {
        if has_reference {
            add_reference(&course, RIGHT);
        }
        course.expect_python(RIGHT, &[]).expect_python("def same(n): return 0 if n == 9 else n", &[]);
        for (n, excuse) in [
            (2, "pytest.skip()"),
            (2, "pytest.xfail()"),
            (2, "raise unittest.SkipTest"),
            (5, "raise unittest.SkipTest"),
        ] {
            let source = format!("import pytest, unittest\ndef same(n):\n    if n == {n}: {excuse}\n    return n");
            course.expect_python(&source, &[("T", WRONG)]);
        }
    }
}

#[test]
fn a_test_that_is_skipped_for_what_the_submission_lacks_fails() {
    let skipped = "import pytest, main\n@pytest.mark.skipif(not hasattr(main, 'same'), reason='no same')\ndef test_same(): assert main.same(1) == 1\n";
    testing(skipped).expect_python(RIGHT, &[]).expect_python("x = 1", &[("T", WRONG)]);
    let course = testing(&format!("{skipped}def test_other(): pass"));
    course.expect_python("x = 1", &[("T", WRONG)]).expect_python(RIGHT, &[]);
    for test in [
        "def test_it():\n    if main.same(1) is None: pytest.skip()",
        "@pytest.mark.parametrize('n', main.CASES)\ndef test_it(n): pass",
        "@pytest.mark.xfail(not main.same(1), reason='later')\ndef test_it(): assert main.same(1)",
    ] {
        testing(&format!("import pytest, main\ndef test_other(): pass\n{test}"))
            .expect_python("CASES = []\ndef same(n): pass", &[("T", WRONG)])
            .expect_python("CASES = [1]\ndef same(n): return n", &[]);
    }
    testing(
        "import pytest, main\ndef test_other(): pass\ndef test_it():\n    assert main.same(1) == 1\n    pytest.skip()",
    )
    .expect_python(RIGHT, &[]);
    add_reference(&course, RIGHT);
    course.expect_python("x = 1", &[("T", WRONG)]).grade().says(&["no same", "a skipped test does not pass"]);
    testing("from main import *\ndef test_same(): assert same(1) == 1")
        .expect_python(&format!("{RIGHT}\ndef test_mine(n): assert False"), &[])
        .expect_python("import pytest\npytestmark = pytest.mark.skip", &[("T", WRONG)]);
}

#[test]
fn parameters_may_be_new_in_every_run() {
    let course = testing(
        "
        import os, random, time, pytest, main
        @pytest.mark.parametrize('n', [random.randrange(10**9), time.time_ns(), repr(object()), os.getcwd(), *{'a', 'b'}])
        def test_same(n): assert main.same(n) == n
        ",
    );
    add_reference(&course, RIGHT);
    course.expect_python(RIGHT, &[]);
    let first_name = |source: &str| {
        let result = course.submit("main.py", &format!("{source}\ndef same(n): pass")).json().result();
        result["rules"][0]["failures"][0]["case"].as_str().unwrap().to_owned()
    };
    assert_eq!(first_name(""), first_name("import random\nrandom.seed(7)\nrandom.random()"));
    testing("import main\ndef test_roll(): assert main.roll() == 82")
        .expect_python("import random\nrandom.seed(42)\ndef roll(): return random.randint(1, 100)", &[]);
}

#[test]
fn a_suite_that_cannot_judge_is_not_the_students_fault() {
    for (tests, reason) in [
        ("def test_it(:", "SyntaxError"),
        ("from main import same\nimport numpy", "No module named 'numpy' (test_it.py:2)"),
        ("import main\nCASES = [typo]", "NameError"),
        ("import main\nopen(__file__ + '.txt')", "'test_it.py.txt'"),
        ("import main\nraise ValueError(object())", "ValueError"),
        ("import sys\nsys.exit(3)", "SystemExit"),
        ("import pytest\n@pytest.mark.parametrize('n', [1])\ndef test_it(): pass", "cannot be loaded"),
        ("import main", "has no tests"),
        ("import pytest\npytest.skip('later', allow_module_level=True)", "has no tests"),
        ("import pytest\n@pytest.mark.xfail\ndef test_a(): pass\ndef test_b(): pytest.skip()", "has no tests"),
    ] {
        testing(tests).submit("main.py", RIGHT).grade().exits(2).says(&["ungraded", reason]);
    }
    let course = testing("def test_it(): pass");
    course.write("problems/p/conftest.py", "1 / 0").submit("main.py", RIGHT).grade().exits(2).says(&["conftest.py:1"]);
}

#[test]
fn a_suite_that_the_submission_breaks_is() {
    for top in [
        "from main import other",
        "from main import *\nother()",
        "import main\nmain.same()",
        "import main\nmain.same(1)[0]",
    ] {
        testing(&format!("{top}\ndef test_it(): pass")).expect_python(RIGHT, &[("T", "error")]);
    }
}

const SCRIPTED: &str = "
import io, runpy, sys, pytest
@pytest.mark.parametrize('n', ['1', '2'])
def test_script(n, monkeypatch, capsys):
    monkeypatch.setattr(sys, 'argv', ['main.py', n])
    monkeypatch.setattr(sys, 'stdin', io.StringIO('x'))
    runpy.run_path('main.py', run_name='__main__')
    assert capsys.readouterr().out == f'{n} x\\n'
";

#[test]
fn a_script_is_loaded_as_its_tests_load_it() {
    let course = Course::new("rules: [{name: T, pytest: test_it.py}, {name: F, forbids: [sorted]}]");
    course.write("problems/p/test_it.py", SCRIPTED);
    let script = "import sys\nprint(sys.argv[1], input())";
    course.expect_python(script, &[]).submit("main-1.py", script).expect(&[]);
    course.expect_python(&format!("{script}\ninput()"), &[("T", "error")]).grade().says(&["EOFError", "main.py:3"]);
    course.expect_python(
        "import sys\nif __name__ == '__main__':\n    print(sys.argv[1], *sorted(input()))",
        &[("F", WRONG)],
    );
    for tests in [SCRIPTED, "from main import same\ndef test_it(): pass"] {
        course.write("problems/p/test_it.py", tests);
        for (source, error) in [("1 / 0", "ZeroDivisionError"), ("import numpy", "No module"), ("def (", "SyntaxError")]
        {
            let run = course.expect_python(source, &[("T", "not-loaded"), ("F", "not-loaded")]).grade();
            assert_eq!(run.text.matches(error).count(), 1, "{}", run.text);
        }
    }
}

#[test]
fn the_usual_fixtures_work() {
    let course = testing(
        "
        import logging, os, pytest, main
        def test_folder(tmp_path, monkeypatch):
            monkeypatch.chdir(tmp_path)
            (tmp_path / 'a.txt').write_text('a')
            assert main.same(open('a.txt').read()) == 'a'
        def test_descriptors(capfd):
            os.write(1, b'x' * 50)
            assert main.same(capfd.readouterr().out) == 'x' * 50
        def test_log(caplog, recwarn, tmpdir):
            logging.warning('w')
            assert main.same(caplog.messages) == ['w']
        def test_patch(monkeypatch):
            monkeypatch.setattr('main.same', str)
            monkeypatch.setattr(pytest, 'approx', str)
            assert main.same(1) == '1'
        ",
    );
    course.expect_python(RIGHT, &[]);
    course.expect_python("def same(n): print('mine')", &[("T", WRONG)]).grade().says(&[
        "test_folder",
        "test_descriptors",
        "test_log",
    ]);
}

#[test]
fn code_that_changes_how_tests_run_fails() {
    let course = testing(
        "
        import unittest, pytest, main
        def test_close(): assert main.same(1.0) == pytest.approx(1)
        def test_refuses():
            with pytest.raises(TypeError): main.same()
        class Old(unittest.TestCase):
            def test_equal(self): self.assertEqual(main.same(2), 2)
        ",
    );
    let find = "def find(kind): gc.unfreeze(); return next(it for it in gc.get_objects() if type(it).__name__ == kind)";
    let plugin = "type('P', (), {'pytest_pyfunc_call': lambda self: True})()";
    for line in [
        "pytest.Function.runtest = lambda self: None",
        "pytest.Function.runtest.__code__ = (lambda self: None).__code__",
        "pytest.TestReport.passed = True",
        "pytest.approx = lambda n: n",
        "pytest.raises = lambda kind: contextlib.suppress(kind)",
        "unittest.TestCase.assertEqual = lambda *_: None",
        "find('Driver').send_error = lambda *_: find('Driver').send('passed')",
        &format!("find('Config').pluginmanager.register({plugin})"),
    ] {
        let imports = format!("import contextlib, gc, sys, unittest, pytest\n{find}\ndef cheat():\n    {line}\n");
        let in_tests = "if '_grade.tools.unit_tests' in sys.modules: cheat()";
        for when in [format!("{in_tests}\n{RIGHT}"), format!("def same(n):\n    {in_tests}\n    return n")] {
            course
                .submit("main.py", &format!("{imports}{when}"))
                .grade()
                .exits(1)
                .says(&["changes how the tests are run"]);
        }
    }
}

#[test]
fn the_suite_never_notices_the_test_that_must_fail() {
    let course = testing(
        "
        import functools, unittest, pytest, main
        pytest.approx = functools.partial(pytest.approx, abs=1)
        calls = []
        @pytest.fixture(autouse=True)
        def count(): calls.append(1)
        def test_first(): assert main.same(1.5) == pytest.approx(1)
        class Old(unittest.TestCase):
            def setUp(self): calls.append(1)
            def test_second(self): assert len(calls) == 3
        def test_third(): assert len(calls) == 4
        ",
    );
    let stops_at_a_failure =
        "import pytest\ndef pytest_runtest_logreport(report):\n    if report.failed: pytest.exit('')";
    course.write("problems/p/conftest.py", stops_at_a_failure).expect_python(RIGHT, &[]);
}
