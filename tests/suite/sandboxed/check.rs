//! `grade check`, `--mutate`, `grade new` and `grade schema`.

use crate::course::{Course, PROJECT, one_rule};
use crate::samples::*;

fn sound(extra: &str) -> Course {
    let course = Course::new(&format!("{}{extra}", python_tally()));
    course
        .write("problems/p/reference/main.py", PYTHON.source)
        .write("problems/p/wrong/seven.py", &PYTHON.doing("return 7"));
    course
}

#[test]
fn a_sound_problem_gets_a_table_and_warnings() {
    let run = sound("wrong: {seven.py: [Large]}").run(&["check"]);
    run.exits(0).says(&[
        "reference/main.py ✓ ✓ ✓",
        "wrong/seven.py ✓ ✗ ✓",
        "nothing fails `Small`",
        "1 of 1 problem proved",
    ]);
}

#[test]
fn a_dead_link_in_the_statement_is_told_and_a_handout_has_the_live_ones() {
    let course = sound("");
    let statement = "![](gone.png) [a](attachments/gone.py) [b](wrong/seven.py) [c](attachments/a%20b.txt) \
        ![](art/d.svg) [e](https://example.org/e.txt) [f](#input) <!-- [g](attachments/draft.txt) -->";
    course
        .write("problems/p/statement.md", statement)
        .write("problems/p/attachments/a b.txt", "okapi")
        .write("problems/p/attachments/draft.txt", "zebra")
        .write("problems/p/art/d.svg", "walrus");
    let told = ["`gone.png`, which is not there", "`attachments/gone.py`, which is not", "seven.py`, which students"];
    course.run(&["check"]).exits(0).says(&told).omits(&["b.txt", "d.svg", "e.txt", "input`", "draft"]);
    course.run(&["export", "handout", "handout"]).exits(0);
    let handout = course.read_all("handout");
    assert_eq!(["okapi", "walrus", "zebra", "return 7"].map(|it| handout.contains(it)), [true, true, false, false]);
}

#[test]
fn each_broken_promise_fails_the_check() {
    let wrong = PYTHON.doing("return 7");
    for (extra, file, source, phrase) in [
        ("", "reference/main.py", wrong.as_str(), "reference/main.py should pass, but fails: Large"),
        ("", "accepted/other.py", &wrong, "accepted/other.py should pass"),
        ("", "starter/main.py", PYTHON.source, "starter/main.py should fail"),
        ("", "wrong/right.py", PYTHON.source, "wrong/right.py should fail"),
        ("wrong: {seven.py: [Large]}", "wrong/seven.py", "def (", "does not load"),
        ("wrong: {seven.py: [Small]}", "statement.md", "", "should fail `Small`"),
        ("wrong: {seven.py: [Lagre]}", "statement.md", "", "did you mean `Large`?"),
        ("wrong: {sevn.py: [Large]}", "statement.md", "", "did you mean `seven.py`?"),
        ("", "problem.yaml", &python_tally().replace("[two keys]", "[two kyes]"), "did you mean `two keys`?"),
        ("", "problem.yaml", &python_tally().replace("name: Small", "name: Small\n    hidden: true"), "hidden rule"),
        ("", "problem.yaml", TALLY, "there is no reference/main.rs"),
    ] {
        sound(extra).write(&format!("problems/p/{file}"), source).run(&["check"]).exits(1).says(&[phrase]);
    }
    sound("colour: red").run(&["check"]).exits(2);
}

#[test]
fn a_verdict_that_hangs_on_the_hash_seed_is_caught() {
    let course = Course::new(&one_rule("f() -> reference"));
    course
        .write("problems/p/reference/main.py", "def f(): return list(set('abcdefghij'))")
        .run(&["check"])
        .exits(1)
        .says(&["hash seed"]);
}

#[test]
fn it_warns_of_a_slow_reference_and_of_a_class_never_run_twice() {
    let course =
        Course::new(&format!("limits: {{time_ms: 1000}}\ninterface: 'class C:'\n{}", one_rule("C().f() -> None")));
    course.write("problems/p/reference/main.py", "import time\nclass C:\n    def f(self): time.sleep(0.6)");
    course.run(&["check"]).exits(0).says(&["over half the time", "twice: true"]);
}

#[test]
fn mutants_show_what_the_rules_miss() {
    let course = Course::new(&one_rule("C().steps(30) -> 2"));
    let reference = "class C:\n    def __init__(self):\n        self.log = []\n    def steps(self, n):\n        while n >= 10:\n            n -= 15\n            self.log.append(n)\n        return len(self.log)";
    course.write("problems/p/reference/main.py", reference);
    course
        .run(&["check", "--mutate"])
        .exits(0)
        .says(&["+ while n > 10:", "+ C.log = []", "main.py:5"])
        .omits(&["+ pass"]);
    course.write(
        "problems/p/problem.yaml",
        &one_rule("C().steps(10) -> 1\nC().steps(9) -> 0\nC().steps(25) -> 2\nC().steps(24) -> 1"),
    );
    course.run(&["check", "--mutate"]).exits(0).omits(&["while n > 10", "C.log"]);
}

#[test]
fn a_new_problem_is_sound_and_knows_its_schema() {
    let course = Course::empty();
    course.run(&["new", "fresh"]).exits(0);
    course.run(&["check", "--mutate"]).exits(0).omits(&["warning"]);
    course.run(&["new", "fresh"]).exits(2);
    course.run(&["new", "../outside"]).exits(2);
    let schema = course.run(&["schema"]);
    assert!(schema.json()["properties"]["rules"].is_object());
    assert_eq!(course.read("problems/problem.schema.json"), schema.out);
    let shipped = std::fs::read_to_string(format!("{PROJECT}/problems/problem.schema.json")).unwrap();
    assert!(shipped == schema.out, "run `grade schema > problems/problem.schema.json`");
}
