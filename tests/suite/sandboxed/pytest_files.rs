//! `pytest` rules: what lies beside a suite, and what each side may import.

use super::pytest::{RIGHT, add_reference, testing};
use crate::course::{Course, Run, one_rule, shared_cache};

#[test]
fn each_side_gets_its_own_module_of_a_name() {
    let course = testing(
        "
        import utils, main
        from packaging.version import Version
        def test_sides():
            import utils as again
            assert (utils.SIDE, again.SIDE, *main.sides()) == ('suite', 'suite', 'mine', 'mine', 'mine', 'mine')
        ",
    );
    let source = "
        import importlib, pluggy
        from packaging.box import SIDE
        def sides():
            import utils
            return utils.SIDE, importlib.import_module('utils').SIDE, pluggy.SIDE, SIDE
    ";
    course.write("problems/p/utils.py", "SIDE = 'suite'").submit("main.py", source);
    for file in ["utils.py", "pluggy.py", "packaging/box.py"] {
        course.write(&format!("mine/p/{file}"), "SIDE = 'mine'");
    }
    course.expect(&[]);
}

#[test]
fn a_helper_that_both_sides_have_alike_is_one_module() {
    let course = testing("import main, nodes\ndef test_it(): assert isinstance(main.NODE, nodes.Node)");
    course.write("problems/p/nodes.py", "class Node: pass").write("problems/p/provided/nodes.py", "class Node: pass");
    course.expect_python("import nodes\nNODE = nodes.Node()", &[]);
}

#[test]
fn a_solution_may_be_named_like_a_standard_module() {
    let course = Course::new("file: statistics\nrules: [{name: T, pytest: test_it.py}]");
    course.write("problems/p/test_it.py", "from statistics import mean\ndef test_it(): assert mean([1, 3]) == 2");
    course.submit("statistics.py", "def mean(xs): return 2").expect(&[]);
    course.submit("statistics.py", "def mean(xs): return 0").expect(&[("T", "wrong-answer")]);
}

#[test]
fn a_submission_can_import_pytest_and_nothing_else_of_the_suites() {
    let rules = "  - {name: T, pytest: test_it.py}\n  - {name: M, mypy: {strict: true}}\n  - {name: P, cases: {c: {stdout: ''}}}";
    let course = Course::new(&format!("{}{rules}", one_rule("same(1) -> 1")));
    course.write("problems/p/oracle.py", "");
    course.write("problems/p/test_it.py", "import main, oracle\ndef test_it(): assert main.same(1) == 1");
    let source = "import pytest\n@pytest.mark.skip\ndef test_mine() -> None: pass\ndef same(n: int) -> int: return n";
    course.expect_python(source, &[]);
    for name in ["pluggy", "packaging", "oracle"] {
        let source = format!("import pytest\ndef same(n): return __import__('{name}') and n");
        let run = course.submit("main.py", &source).run(&["mine", "--rule", "R", "--rule", "T"]);
        run.exits(1).says(&["No module named", "0 of 2 rules passed"]);
    }
    Course::new(&one_rule("same(1) -> 1")).expect_python(&format!("import pytest\n{RIGHT}"), &[("R", "not-loaded")]);
}

#[test]
fn helper_packages_and_data_come_along() {
    let course = Course::new("rules: [{name: T, pytest: tests/test_it.py}]");
    let tests = "
        from pathlib import Path
        import pytest, main
        from helpers.check import check
        from .near import ONE
        from tests.near import TWO
        HERE = Path(__file__).parent
        def test_listed(): assert [check(main, path) for path in sorted((HERE / 'cases').iterdir())] == ['a', 'b']
        @pytest.mark.parametrize('n', [ONE, TWO])
        def test_made(n, plugged): check(main, HERE / f'case{n}.txt')
    ";
    for (path, text) in [
        ("test_it.py", tests),
        ("conftest.py", "pytest_plugins = ['plugin']"),
        ("plugin.py", "import pytest\n@pytest.fixture\ndef plugged(): pass"),
        ("near.py", "ONE, TWO = 1, 2"),
        ("helpers/__init__.py", ""),
        ("helpers/check.py", "from .read import read\ndef check(main, path): return main.same(read(path))"),
        ("helpers/read.py", "def read(path): return path.read_text()"),
        ("cases/a", "a"),
        ("cases/b", "b"),
        ("case1.txt", ""),
        ("case2.txt", ""),
    ] {
        course.write(&format!("problems/p/tests/{path}"), text);
    }
    add_reference(&course, RIGHT);
    course.expect_python(RIGHT, &[]).run(&["export", "handout", "handout"]).exits(0);
    course.expect_python("def same(n): 1 / 0", &[("T", "error")]).grade().says(&["helpers/check.py:2"]);
}

#[test]
fn data_that_is_opened_by_its_bare_name_lies_beside_the_submission() {
    let course = testing("import main\ndef test_it(): assert main.read('words.txt') == 'hi'");
    course.write("problems/p/words.txt", "hi").expect_python("def read(name): return open(name).read()", &[]);
    let expected = "open(os.path.dirname(__file__) + '/out.txt').read()";
    let course = testing(&format!("import os, main\ndef test_it(): assert open('out.txt').read() == {expected}"));
    course.write("problems/p/out.txt", "hi").expect_python("x = 1", &[("T", "error")]);
}

#[test]
fn a_visible_suite_takes_no_secret_along() {
    let hidden = "{name: H, hidden: true, pytest: test_h.py}, {name: D, hidden: true, data: data}";
    let course = Course::new(&format!("rules: [{{name: V, pytest: test_v.py}}, {hidden}]"));
    let visible = "import glob\nWORDS = 'data', 'reference', 'problem.yaml', '*.py'\ndef test_v(): assert glob.glob('cases/*.txt')";
    for (path, text) in [
        ("test_v.py", visible),
        ("test_h.py", "def test_h(): assert open('cases/late.txt').read() == '98765'"),
        ("cases/early.txt", "12345"),
        ("cases/late.txt", "98765"),
        ("data/a.in", ""),
        ("data/a.ans", "98765"),
        ("notes.md", "98765"),
        ("reference/main.py", "print(98765)"),
    ] {
        course.write(&format!("problems/p/{path}"), text);
    }
    course.run(&["export", "handout", "handout"]).exits(0);
    assert!(course.read_all("handout").contains("12345") && !course.read_all("handout").contains("98765"));
}

#[test]
fn the_tools_cope_with_data_and_with_sources_outside_the_entrys_folder() {
    let rules = "[{name: T, pytest: test_it.py}, {name: F, forbids: [sorted]}, {name: D, declares: same}, {name: M, mypy: {snippet: 'same(1)'}}]";
    let course = Course::new(&format!("interface: 'def same(n: int) -> int'\nrules: {rules}"));
    course.write("problems/p/utils.py", "ONE = 1");
    course.write("problems/p/test_it.py", "import main, utils\ndef test_it(): assert main.same(1) == utils.ONE");
    course.submit("src/main.py", "import sys\nsys.path.append('..')\nfrom utils import same");
    course.write("mine/p/src/words.txt", "sorted(");
    course.write("mine/p/utils.py", "def same(n: int) -> int: return n").expect(&[]);
    course.write("mine/p/utils.py", "import pytest\ndef same(n: int) -> int: return pytest.skip(str(sorted([])))");
    course.run(&["mine", "--rule", "T", "--rule", "F"]).says(&["0 of 2 rules passed", "Skipped", "../utils.py:2"]);
}

#[test]
fn a_suite_sees_the_same_in_a_warm_pytest_wherever_the_work_lies() {
    let course = Course::new("rules: [{name: T, pytest: test_it.py}]");
    let tests = "\
import logging, pathlib
from main import f
def test_it(tmp_path, request):
    logging.warning('to be kept out of our replies')
    here = pathlib.Path(__file__).parent
    assert request.node.nodeid == 'test_it.py::test_it' and request.config.rootpath == here
    assert here in tmp_path.parents and len(request.node.listchain()) == 4
    assert f() == 1
";
    course.write("problems/p/test_it.py", tests);
    for (n, folder) in ["", "p/", "", "lab/src/", "p/", ""].into_iter().enumerate() {
        course.write(&format!("class/s{n}/{folder}main.py"), &format!("def f(): return {}", n % 2));
    }
    course.run(&["class", "class", "--out", "out", "--jobs", "1"]).says(&["3 passed"]);
    assert_eq!(course.read_all("out/feedback").matches("assert 0 == 1").count(), 3);
}

#[test]
fn the_cache_may_have_a_colon_in_its_path() {
    let course = testing("import main\ndef test_it(): assert main.f() == 1");
    course.submit("main.py", "def f(): return 1").expect(&[]);
    std::os::unix::fs::symlink(shared_cache(), course.path("a:b")).unwrap();
    Run::of(course.command(&["mine"]).env("GRADE_CACHE", course.path("a:b"))).exits(0);
}
