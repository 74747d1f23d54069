//! The main job: rule by rule, with a failure that explains itself.

use crate::course::{Course, Run, failures, one_rule, owned};
use crate::samples::*;

#[test]
fn a_failure_shows_the_case_the_calls_the_diff_and_the_hint() {
    let course = Course::new(TALLY);
    let run = course.submit("main.py", &PYTHON.doing("print('note'); return 7")).grade();
    let expected = r#"p · python · mine/p/main.py

  ✓ Small
  ✗ Large                                                              0/2
      ninety-nine
          tally = Tally()
          tally.add_to("a", 1) -> 1
        - tally.add_to("a", 99) -> 100    expected
        + tally.add_to("a", 99) -> 7      yours
      it printed:
        │ note
      hint: Large amounts count too.
  ✓ Apart

  2 of 3 rules passed · 2/4 points"#;
    assert_eq!(run.exits(1).out.get(..expected.len()), Some(expected));
}

#[test]
fn json_has_the_promised_shape() {
    let run = Course::new(TALLY).submit("main.py", &PYTHON.doing("return 7")).json();
    let result = run.result();
    assert_eq!(run.json()["version"], 1);
    for (key, value) in [("student", "mine"), ("problem", "p"), ("language", "python"), ("status", "failed")] {
        assert_eq!(result[key], value);
    }
    assert_eq!((&result["score"], &result["max_score"]), (&2.into(), &4.into()));
    assert_eq!(result["rules"][1]["failures"][0]["actual"], "7");
}

#[test]
fn colour_is_for_those_who_ask() {
    let course = Course::new(TALLY);
    course.submit("main.py", PYTHON.source).grade().omits(&["\x1b"]);
    course.run(&["mine", "--color", "always"]).says(&["\x1b[32m✓"]);
}

#[test]
fn options_choose_rules_and_detail() {
    let course = Course::new(TALLY);
    course.submit("main.py", &PYTHON.doing("return 7"));
    course.run(&["mine", "--rule", "small"]).exits(0).omits(&["Large"]);
    course.run(&["mine", "--rule", "Lagre"]).exits(2).says(&["did you mean `Large`"]);
    course.run(&["mine", "--verbose"]).says(&["✓ two keys"]);
    let run = course.run(&["mine", "--fail-fast", "--format", "json"]);
    assert_eq!(failures(&run.exits(1).result()), owned(&[("Large", "wrong-answer"), ("Apart", "not-run")]));
}

#[test]
fn shared_state_is_named_with_its_line() {
    let course = Course::new(TALLY);
    for (source, culprit) in [
        (PYTHON.source.replace("    def __init__(self):\n        self.sums", "    sums"), "Tally.sums (main.py:2)"),
        (format!("SUMS = {{}}\n{}", PYTHON.source.replace("sums = {}", "sums = SUMS")), "SUMS (main.py:1)"),
        (
            PYTHON.source.replace("sums = {}", "sums = s").replace("(self):", "(self, s={}):"),
            "`s` in Tally.__init__ (main.py:2)",
        ),
    ] {
        course.expect_python(&source, &[("Apart", "shared-state")]).grade().says(&[culprit]);
    }
}

#[test]
fn no_case_sees_what_another_left_behind() {
    let course =
        Course::new("rules:\n  - name: R\n    cases:\n      a: f() -> 1\n      b: f() -> 1\n      c: f() -> 1\n");
    for body in [
        "import math\ndef f():\n    math.seen = getattr(math, 'seen', 0) + 1\n    return math.seen",
        "import decimal\ndef f():\n    decimal.getcontext().prec += 1\n    return decimal.getcontext().prec - 28",
        "def f():\n    with open('log', 'a') as log:\n        return log.write('x') + log.tell() - 1",
        "TABLE = bytearray(150 << 20)\ndef f(): return 1",
    ] {
        course.expect_python(body, &[]);
    }
    // Nor may one case pass on the strength of an earlier one.
    let course = Course::new("rules:\n  - name: R\n    cases:\n      a: arm() -> None\n      b: armed() -> True\n");
    for (module, holder) in [("sys", "sys"), ("math", "math"), ("collections", "collections.Counter")] {
        let source = format!(
            "import {module}\ndef arm(): {holder}.armed = True\ndef armed(): return hasattr({holder}, 'armed')"
        );
        course.expect_python(&source, &[("R", "wrong-answer")]);
    }
}

#[test]
fn points_are_exact() {
    let rules: String = ["0.1", "0.2", "0"]
        .map(|points| format!("  - {{name: R{points}, points: {points}, cases: {{c: f() -> 1}}}}\n"))
        .concat();
    let course = Course::new(&format!("rules:\n{rules}"));
    course.submit("main.py", "def f(): return 1").grade().says(&["0.3/0.3 points"]);
    assert_eq!(course.json().result()["score"], 0.3);
}

#[test]
fn a_hidden_rule_leaks_nothing() {
    let course = Course::new(
        r#"
        rules:
          - name: Secret
            hidden: true
            hint: Think of animals.
            cases:
              zebra: f("okapi") -> "tapir"
          - name: Open
            cases:
              c: f("cat") -> 1
        "#,
    );
    let hoarder = "import math\ndef f(x):\n    math.kept = getattr(math, 'kept', '') + x\n    print(math.kept)\n    raise ValueError(math.kept)";
    let scribe = "def f(x):\n    print(x, file=open('log', 'a'), flush=True)\n    return open('log').read()";
    for source in [hoarder, scribe] {
        course.submit("main.py", source);
        for format in ["text", "json", "junit", "github", "gradescope"] {
            course
                .run(&["mine", "--verbose", "--format", format])
                .exits(1)
                .says(&["Think of animals"])
                .omits(&["zebra", "okapi", "tapir"]);
        }
    }
    course.run(&["mine", "--reveal"]).says(&["zebra", "okapi", "tapir"]);
    course.run(&["show", "p"]).omits(&["zebra", "okapi"]);
}

#[test]
fn a_missing_interpreter_is_no_grade_and_not_a_zero() {
    let course = Course::new(&one_rule("f() -> 1"));
    course.submit("main.py", "def f(): return 1");
    let run = Run::of(course.command(&["mine", "--format", "json"]).env("GRADE_PYTHON", "/no/such/python"));
    let result = run.exits(2).says(&["GRADE_PYTHON"]).result();
    assert_eq!((&result["status"], &result["score"]), (&"ungraded".into(), &serde_json::Value::Null));
}
