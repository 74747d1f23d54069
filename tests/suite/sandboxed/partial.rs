//! Points in proportion to the cases that pass.

use serde_json::json;

use crate::course::Course;

fn three_cases(options: &str) -> Course {
    Course::new(&format!(
        "interface: 'def f(n: int) -> int'
limits: {{time_ms: 300}}
rules: [{{name: R, partial: true, {options} cases: {{okapi: 'f(1) -> 1', b: 'f(2) -> 2', c: 'f(3) -> raises(NotImplementedError)'}}}}]"
    ))
}

const ALL_BUT: &str = "def f(n):\n    if n == 3: raise NotImplementedError\n    MISTAKE\n    return n";

#[test]
fn every_case_runs_and_the_first_failure_gives_the_verdict() {
    let course = three_cases("");
    for (mistake, score, verdict) in [
        ("while n == 1: pass", json!(0.67), "time-limit"),
        ("n = 1 // (n - 1)", json!(0.33), "error"),
        ("pass", json!(1), "passed"),
    ] {
        let result = course.submit("main.py", &ALL_BUT.replace("MISTAKE", mistake)).json().result();
        assert_eq!((&result["score"], &result["rules"][0]["verdict"]), (&score, &json!(verdict)));
    }
}

#[test]
fn a_hidden_rule_shows_only_how_many_passed() {
    let course = three_cases("hidden: true, points: 3,");
    course
        .submit("main.py", &ALL_BUT.replace("MISTAKE", "n = 2"))
        .grade()
        .says(&["2 of 3 passed 2/3"])
        .omits(&["okapi"]);
    assert_eq!(course.json().omits(&["okapi"]).result()["rules"][0]["cases"], json!({"passed": 2, "total": 3}));
}

#[test]
fn the_starter_and_code_that_does_not_load_earn_nothing() {
    let course = three_cases("");
    course.run(&["start", "p", "mine"]).exits(0);
    assert_eq!(course.json().result()["score"], 0);
    assert_eq!(course.submit("main.py", "def f(").json().result()["score"], 0);
}

#[test]
fn rounding_never_gives_full_marks() {
    let cases: Vec<String> = (0..300).map(|n| format!("n{n}: 'f({n}) -> {n}'")).collect();
    let course = Course::new(&format!("rules: [{{name: R, partial: true, cases: {{{}}}}}]", cases.join(", ")));
    assert_eq!(course.submit("main.py", "def f(n): return n or 1").json().result()["score"], 0.99);
}

#[test]
fn one_case_that_cannot_be_graded_leaves_no_score() {
    let course =
        Course::new("rules: [{name: R, partial: true, cases: {a: 'f() -> 2', b: 'f() -> satisfies(broken)'}}]");
    course.write("problems/p/checks.py", "def broken(result): 1 / 0").submit("main.py", "def f(): return 1");
    assert!(course.json().exits(2).result()["score"].is_null());
}
