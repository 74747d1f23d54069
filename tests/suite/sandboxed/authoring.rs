//! The other kinds of rule: `declares`, `mypy`, `satisfies`, and provided code.

use crate::course::{Course, Run, failures, one_rule, owned};

const TYPED: &str = "
interface: |
  @final
  class Box:
      SIZE: Final[int] = 3
      NAMES: ClassVar[dict[str, int | None]]
      def get(self, key: str) -> list[int]
rules:
  - name: D
    declares: [Box, Box.SIZE, Box.NAMES, Box.get]
";

const BOX: &str = "\
from typing import ClassVar, Final, final
@final
class Box:
    SIZE: Final[int] = 3
    NAMES: ClassVar[dict[str, int | None]] = {}
    def get(self, key: str) -> list[int]: return []
";

const WRONG: &str = "wrong-answer";

#[test]
fn declarations_count_by_meaning() {
    let course = Course::new(TYPED);
    let body = BOX.split_once('\n').unwrap().1;
    for source in [
        BOX.to_owned(),
        format!(
            "import typing as t\n{}",
            body.replace("@final", "@t.final").replace("Final[", "t.Final[").replace("ClassVar[", "t.ClassVar[")
        ),
        format!(
            "from typing import *\n{}",
            body.replace("dict[str, int | None]", "Dict[str, Optional[int]]").replace("list[int]", "'List[int]'")
        ),
        format!(
            "from typing import ClassVar, Final as F, final\nNames = dict[str, None | int]\n{}",
            body.replace("Final", "F").replace("dict[str, int | None]", "Names")
        ),
        format!(
            "try:\n    from typing import ClassVar, Final, final\nexcept ImportError:\n    def final(c): return c\n{body}"
        ),
    ] {
        course.expect_python(&source, &[]);
    }
    course.submit("main.py", "from parts import Box").write("mine/p/parts.py", BOX).expect(&[]);
}

#[test]
fn declarations_cannot_be_faked() {
    let course = Course::new(TYPED);
    let decoy = |test: &str| {
        format!(
            "import sys\nfrom typing import TYPE_CHECKING\nif {test}:\n{}else:\n    class Box: pass",
            textwrap::indent(BOX, "    ")
        )
    };
    for source in [
        BOX.replace("@final", "# @final"),
        BOX.replace("Final[int]", "int"),
        BOX.replace("key: str", "key"),
        BOX.replace("@final", "def final(c): return c\n@final"),
        format!("{BOX}class Box: pass"),
        format!("{BOX}Box = type('Box', (), {{}})"),
        decoy("TYPE_CHECKING"),
        decoy("sys.version_info < (3,)"),
    ] {
        course.expect_python(&source, &[("D", WRONG)]);
    }
    course
        .submit("main.py", &BOX.replace("Final[int]", "int"))
        .grade()
        .says(&["`Box.SIZE` needs the annotation `Final[int]`", "main.py:4"]);
    course.expect_python(&format!("{BOX}1 / 0"), &[("D", "not-loaded")]);
}

const MYPY: &str = "
rules:
  - name: Snippet
    mypy:
      snippet: |
        class Mine(Box): ...  # E: Cannot inherit from final class
        Box.SIZE = 4  # E: Cannot assign to final attribute
        Box.NAMES['a'] = 1
  - name: Strict
    mypy: {strict: true}
  - name: Runs
    cases:
      c: Box.SIZE -> 3
";

#[test]
fn mypy_must_report_what_the_snippet_marks_and_nothing_else() {
    let course = Course::new(MYPY);
    course.submit("Main (1).py", BOX).write("mine/p/mypy.ini", "[mypy]\nignore_errors = True").expect(&[]);
    course
        .expect_python(&BOX.replace("@final", ""), &[("Snippet", WRONG)])
        .grade()
        .says(&["should refuse this line", "class Mine(Box)"]);
    course
        .expect_python(&BOX.replace("int | None", "str"), &[("Snippet", WRONG)])
        .grade()
        .says(&["should accept this line"]);
    course.expect_python(&BOX.replace("key: str", "key"), &[("Strict", WRONG)]).grade().says(&["main.py:6"]);
    course.expect_python(&BOX.replace("return []", "return 1  # type: ignore"), &[("Strict", WRONG)]);
    course.expect_python(&format!("# mypy: ignore-errors\n{BOX}"), &[("Strict", WRONG)]);
}

#[test]
fn without_mypy_only_its_rules_go_ungraded() {
    let course = Course::new(MYPY);
    let mut command = course.submit("main.py", BOX).command(&["mine", "--format", "json"]);
    let run = Run::of(
        command
            .env("GRADE_CACHE", course.path("cache"))
            .env("PIP_NO_INDEX", "1")
            .env("PIP_FIND_LINKS", course.path("mine")),
    );
    assert_eq!(failures(&run.exits(2).result()), owned(&[("Snippet", "ungraded"), ("Strict", "ungraded")]));
    assert_eq!(run.says(&["grade doctor --install"]).text.matches("Installing mypy").count(), 1);
}

#[test]
fn provided_code_wins_and_is_not_the_students() {
    let course = Course::new(&format!("{}  - name: F\n    forbids: [sorted]\n", one_rule("f() -> [7, 'data']")));
    course.write("problems/p/provided/given.py", "N = sorted([7])[0]").write("problems/p/provided/words.txt", "data");
    course
        .submit("answer.py", "from given import N\ndef f(): return [N, open('words.txt').read()]")
        .write("mine/p/given.py", "N = 0")
        .expect(&[]);
}

#[test]
fn a_check_judges_and_its_own_crash_is_ours() {
    let course = Course::new(&one_rule("xs = [1, 2]\npick(xs) -> satisfies(member)"));
    course.write(
        "problems/p/checks.py",
        "def member(result, xs):\n    return None if result + 0 in xs else f'{result} is not in {xs}'",
    );
    course.expect_python("def pick(xs): return xs.pop()", &[]);
    course.expect_python("def pick(xs): return 3", &[("R", WRONG)]).grade().says(&["3 is not in [1, 2]"]);
    course.expect_python("def pick(xs): return object()", &[("R", WRONG)]);
    course.submit("main.py", "def pick(xs): return 'a'").grade().exits(2).says(&["ungraded", "checks.py:2"]);
}

#[test]
fn declarations_may_name_provided_and_standard_classes() {
    let course = Course::new(
        "interface: |\n  from nodes import Node\n  def f(n: Node) -> Decimal\nrules: [{name: D, declares: f}]",
    );
    course.write("problems/p/provided/nodes.py", "class Node: pass");
    course.expect_python("from nodes import Node\nfrom decimal import Decimal\ndef f(n: Node) -> Decimal: ...", &[]);
    course.expect_python("import decimal, nodes\ndef f(n: nodes.Node) -> decimal.Decimal: ...", &[]);
}

/// A class takes a quicker way through mypy than one submission does.
#[test]
fn mypy_gives_a_class_the_verdicts_that_it_gives_one_student() {
    let course = Course::new(MYPY);
    let sources = [
        BOX.to_owned(),
        BOX.replace("@final", ""),
        BOX.replace("int | None", "str"),
        BOX.replace("key: str", "key"),
        BOX.replace("Box", "Bag"),
        format!("import os\n{BOX}size: int = os.sep"),
        format!("{BOX}def f() -> None:\n    return 1"),
    ];
    let alone = sources.each_ref().map(|source| course.submit("main.py", source).json().result()["rules"].take());
    (0..21).for_each(|n| _ = course.write(&format!("class/s{n:02}/main.py"), &sources[n % 7]));
    course.run(&["class", "class", "--out", "out", "--jobs", "1"]).exits(0);
    let together: serde_json::Value = serde_json::from_str(&course.read("out/results.json")).unwrap();
    for n in 0..21 {
        for (rule, key) in [(0, "verdict"), (0, "failures"), (1, "verdict"), (1, "failures")] {
            assert_eq!(together["results"][n]["rules"][rule][key], alone[n % 7][rule][key], "{n}");
        }
    }
}

#[test]
fn mypy_follows_relative_imports_and_bears_with_a_missing_package() {
    let course = Course::new("rules: [{name: M, mypy: {snippet: 'Box.SIZE = 4  # E: Cannot assign to final'}}]");
    let source = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import yaml\n    from .parts import Box";
    course.submit("main.py", source).write("mine/p/parts.py", BOX).expect(&[]);
}
