//! An endless loop costs little time, and no grade that counts is changed by that.

use std::collections::HashSet;
use std::process::Command;

use crate::course::{Course, GRADE, Run, failures, isolate};

const LOOPS: &str = "\
def spin(n):
    while True:
        n += 1
        n -= 1

def other(n):
    while n:
        pass

def same(n):
    return n
";

fn course(steps: &[&str]) -> Course {
    let rules: String =
        (1..).zip(steps).map(|(n, step)| format!("  - {{name: R{n}, cases: {{c: '{step}'}}}}\n")).collect();
    let course = Course::new(&format!("limits: {{time_ms: 150}}\nrules:\n{rules}"));
    course.write("main.py", LOOPS);
    course
}

fn at_a_terminal(course: &Course, options: &[&str]) -> Run {
    let mut command = Command::new("python3");
    isolate(&mut command);
    command.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])", GRADE, "main.py"]).env("NO_COLOR", "1");
    Run::of(command.args(options).current_dir(course.path("")))
}

#[test]
fn a_terminal_is_spared_the_rest_once_two_rules_hang_in_one_loop() {
    let course = course(&["spin(1) -> 1", "same(1) -> 1", "spin(2) -> 1", "same(2) -> 2", "spin(3) -> 1"]);
    for jobs in ["1", "4"] {
        at_a_terminal(&course, &["--jobs", jobs]).says(&["1 of 5 rules passed · 2 not run", "--all-rules"]);
    }
    at_a_terminal(&course, &["--all-rules"]).says(&["2 of 5 rules passed"]).omits(&["not run"]);
    course.run(&["main.py"]).says(&["2 of 5 rules passed"]).omits(&["not run"]);
}

#[test]
fn two_different_loops_stop_nothing() {
    let course = course(&["spin(1) -> 1", "other(1) -> 1", "same(2) -> 2"]);
    at_a_terminal(&course, &[]).says(&["1 of 3 rules passed"]).omits(&["not run"]);
}

#[test]
fn a_terminal_is_told_which_rule_it_is_waiting_for() {
    let rules = "[{name: Quick, cases: {c: same(1) -> 1}}, {name: Slow, cases: {c: spin(1) -> 1}}]";
    let course = Course::new(&format!("limits: {{time_ms: 1500}}\nrules: {rules}"));
    course.write("main.py", LOOPS);
    let run = at_a_terminal(&course, &["--color=always"]);
    run.says(&["… Slow · running for 1 s"]).omits(&["… Quick"]);
    let (_, afterwards) = run.out.rsplit_once("running for").unwrap();
    assert!(afterwards.contains("\r\x1b[?7h\x1b[K"), "{afterwards:?}");
}

const STAMPS_AND_HANGS: &str = "import time\nprint('at', time.time_ns(), flush=True)\nwhile True: pass\n";

/// How many processes ran into the hang.
fn runs_of(rules: &str) -> usize {
    let course = Course::new(&format!("limits: {{time_ms: 150}}\nrules:\n{rules}"));
    let run = course.write("main.py", STAMPS_AND_HANGS).run(&["main.py", "--jobs=1", "--format=json", "--reveal"]);
    assert!(failures(&run.result()).iter().all(|(_, verdict)| verdict == "time-limit"));
    let text = run.json().to_string();
    text.split("at ").filter_map(|rest| rest.get(..19)?.parse::<u64>().ok()).collect::<HashSet<_>>().len()
}

#[test]
fn a_hang_before_the_input_is_read_is_paid_for_once() {
    let rule = |name: &str, more: &str, case: &str| format!("  - {{name: {name}, {more} cases: {{c: {{{case}}}}}}}\n");
    let (steps, program) = ("stdin: a, steps: f() -> 1", "stdin: a, stdout: b");
    assert_eq!(runs_of(&(rule("A", "", steps) + &rule("B", "", steps))), 1);
    assert_eq!(runs_of(&(rule("A", "", "steps: f() -> 1") + &rule("B", "", steps))), 1);
    assert_eq!(runs_of(&(rule("A", "", program) + &rule("B", "hidden: true,", program))), 1);
    assert_eq!(runs_of(&(rule("A", "hidden: true,", program) + &rule("B", "", program))), 2);
    assert_eq!(runs_of(&(rule("A", "", program) + &rule("B", "", "args: [x], stdout: b"))), 2);
}

#[test]
fn a_hang_that_depends_on_the_input_costs_only_its_own_rule() {
    let rules = "[{name: A, cases: {c: {stdin: hang, stdout: hang}}}, {name: B, cases: {c: {stdin: go, stdout: go}}}]";
    let course = Course::new(&format!("limits: {{time_ms: 150}}\nrules: {rules}"));
    for read in ["input()", "open('/dev/stdin').read().strip()"] {
        course.write("main.py", &format!("word = {read}\nwhile word == 'hang': pass\nprint(word)\n"));
        course.run(&["main.py", "--jobs=1"]).says(&["1 of 2 rules passed"]);
    }
}
