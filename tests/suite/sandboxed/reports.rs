//! What people see, held in snapshots. `INSTA_UPDATE=always cargo test reports` rewrites them after a change of wording.

use crate::course::{Course, Run};

const PROBLEM: &str = r##"
title: A Tour
topics: [lists]
limits: {time_ms: 500}
examples: [short]
wrong: {main.py: [Short Value]}
rules:
  - name: Passes
    cases:
      fine: echo(1) -> 1
  - name: Short Value
    hint: Count from one.
    points: 2.5
    cases:
      short: |
        echo(1) -> 1
        count(3) -> [1, 2, 3]
  - name: Long Value
    cases:
      nested: |
        table() -> {"rows": [list(range(40)), list(range(40))]}
  - name: Long Text
    cases:
      lines: verse() -> "one\ntwo\nthree\n" * 9
  - name: Wrong Type
    cases:
      tuple: echo((1, 2)) -> [1, 2]
  - name: No Return
    cases:
      nothing: shout("hi") -> "HI"
  - name: Prints
    cases:
      twice: shout("hi") -> prints("HI\nHI")
  - name: No Error
    cases:
      quiet: echo(-1) -> raises(ValueError)
  - name: Wrong Message
    cases:
      vague: refuse() -> raises(ValueError, "negative")
  - name: Raises
    cases:
      deep: call_refuse() -> 1
  - name: Missing
    cases:
      misspelt: average([1]) -> 1
  - name: Shared
    twice: true
    cases:
      again: remember() -> 1
  - name: Slow
    cases:
      endless: spin() -> 1
  - name: Program
    cases:
      sum: {stdin: "1 2", stdout: "Sum: 3"}
  - name: Secret
    hidden: true
    hint: Try a longer one.
    cases:
      zebra: count(1) -> [1]
"##;

const SOURCE: &str = r#"
SEEN = []
def echo(x): return x
def count(n): return list(range(n))
def table(): return {"rows": [list(range(40)), [*range(30), 0, *range(31, 40)]]}
def verse(): return "one\ntwo\nthree\n" * 5 + "one\n2\nthree\n" * 4
def shout(text): print(text.upper())
def refuse(): raise ValueError("no")
def call_refuse():
    print("about to")
    return refuse()
def avarage(xs): return 1
def remember():
    SEEN.append(1)
    return len(SEEN)
def spin():
    while True: pass
if __name__ == "__main__":
    print("sum:", 3)
"#;

fn course() -> Course {
    let course = Course::new(PROBLEM);
    course.submit("main.py", SOURCE).write("problems/p/statement.md", "Write **many** things.\n\n- one\n- two\n");
    course
}

#[track_caller]
fn looks(name: &str, run: &Run) {
    let varying = vec![
        (r"· \d+ ms", "· [time]"),
        (r#""time_ms": \d+"#, r#""time_ms": 0"#),
        (r#"time="[\d.]+""#, r#"time="0""#),
        (r"::[0-9a-f]{32}", "::[token]"),
    ];
    insta::with_settings!({filters => varying, omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(name, run.text);
    });
}

#[test]
fn each_kind_of_failure() {
    looks("failures", &course().grade());
}

#[test]
fn each_format() {
    let course = course();
    for format in ["json", "junit", "github", "gradescope"] {
        looks(
            format,
            &course.run(&["mine", "--rule", "Passes", "--rule", "Short Value", "--rule", "Secret", "--format", format]),
        );
    }
}

#[test]
fn a_submission_that_does_not_load() {
    looks("not-loaded", &course().submit("main.py", "import colections\n").run(&["mine", "--rule", "Passes"]));
}

#[test]
fn a_problem_as_it_is_shown_and_checked() {
    let course = course();
    looks("list", &course.run(&["list"]));
    looks("show", &course.run(&["show", "p"]));
    looks(
        "invalid",
        &course.write("problems/p/problem.yaml", &PROBLEM.replace("count(3) ->", "count(3) ==")).run(&["check"]),
    );
    let small = format!("{}\n", &PROBLEM[..PROBLEM.find("  - name: Long Value").unwrap()]);
    course.write("problems/p/problem.yaml", &small).write("problems/p/wrong/main.py", SOURCE);
    looks(
        "check",
        &course.write("problems/p/reference/main.py", &SOURCE.replace("range(n)", "range(1, n + 1)")).run(&["check"]),
    );
}

#[test]
fn a_class() {
    let course = course();
    course
        .write("class/s1/main.py", SOURCE)
        .write("class/s2/main.py", "raise SystemExit")
        .write("class/s3/essay.pdf", "");
    looks("class", &course.run(&["class", "class", "--out", "out", "--rule", "Passes", "--rule", "Short Value"]));
}

#[test]
fn the_spelling_of_steps_is_explained_once_to_those_who_write_another_language() {
    let rules = "[{name: A, cases: {c: is_on() -> True}}, {name: B, cases: {c: is_on() -> True}}]";
    let course =
        Course::new(&format!("languages: [python, javascript]\ninterface: 'def is_on() -> bool: ...'\nrules: {rules}"));
    let times_explained = |file, source| course.submit(file, source).grade().out.matches("as Python spells").count();
    assert_eq!(times_explained("main.js", "function isOn() { return false }"), 1);
    assert_eq!(times_explained("main.js", "function isOn() { return true }"), 0);
    assert_eq!(times_explained("main.py", "def is_on(): return False"), 0);
}
