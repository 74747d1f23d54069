//! A class that is interrupted goes on where it stopped.

use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::class::{BAD, GOOD, TWICE, written_rows};
use crate::course::{Course, GRADE, Run, eventually, isolate};

const CLASS: [&str; 6] = ["class", "class", "--out", "out", "--jobs", "1"];
const PROGRESS: &str = "out/.grade-progress";

/// A class that was stopped by `signal` once `s1` to `s3` were graded. `s0` was ungraded, and `s4` has been mended.
fn interrupted(signal: Signal) -> Course {
    let course = Course::new(&format!("languages: [python, javascript]\nlimits: {{time_ms: 100000}}\n{TWICE}"));
    course
        .write("class/s0/main.js", "const twice = (n) => 2 * n")
        .write("class/s4/main.py", "import time\ntime.sleep(60)");
    for student in 1..=3 {
        course.write_bytes(&format!("class/s{student}/main.py"), GOOD).write(&format!("class/s{student}/data.txt"), "");
    }
    let mut grading = without_node(&course, &[]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    eventually("three results", || {
        std::fs::read_to_string(course.path(PROGRESS)).ok().filter(|text| text.matches('\n').count() == 3)
    });
    kill_process(Pid::from_child(&grading), signal).unwrap();
    grading.wait().unwrap();
    assert!(!course.read(PROGRESS).contains("ungraded"));
    course.write_bytes("class/s4/main.py", GOOD);
    course
}

fn without_node(course: &Course, more: &[&str]) -> Command {
    let mut command = course.command(&[&CLASS, more].concat());
    command.env("GRADE_NODE", "no-node").env("TMPDIR", course.path(""));
    command
}

fn again(course: &Course, more: &[&str]) -> Run {
    Run::of(&mut without_node(course, more))
}

#[test]
fn what_was_graded_is_kept_until_the_run_is_finished() {
    for signal in [Signal::INT, Signal::HUP, Signal::KILL] {
        let course = interrupted(signal);
        assert!(!again(&course, &[]).says(&["Kept 3 results", "4 passed · 1 ungraded"]).out.contains("Kept"));
        assert!(!course.path(PROGRESS).exists());
        let resumed = course.read("out/report.html");
        again(&course, &[]).omits(&["Kept"]);
        assert_eq!(course.read("out/report.html"), resumed);
    }
}

#[test]
fn changed_work_and_a_torn_record_are_graded_afresh() {
    let course = interrupted(Signal::KILL);
    let progress = course.read(PROGRESS);
    course.write_bytes("class/s1/main.py", BAD).write_bytes(PROGRESS, &progress.as_bytes()[..progress.len() - 20]);
    again(&course, &[]).says(&["Kept 1 result from"]);
    assert_eq!(written_rows(&course)[1..4], ["s1 failed 0", "s2 passed 10", "s3 passed 10"]);
    course.write("class/s2/data.txt", "more").write_bytes(PROGRESS, progress.as_bytes());
    again(&course, &[]).says(&["Kept 1 result from"]);
}

#[test]
fn nothing_is_kept_under_other_options_or_another_problem() {
    let course = interrupted(Signal::KILL);
    let progress = course.read(PROGRESS);
    again(&course, &["--seed", "1"]).omits(&["Kept"]);
    course.write("problems/p/provided/new.txt", "new").write_bytes(PROGRESS, progress.as_bytes());
    again(&course, &[]).omits(&["Kept"]);
}

#[test]
fn a_full_disk_ends_with_a_plain_error_and_loses_nothing() {
    let course = Course::new(TWICE);
    for student in 0..20 {
        course.write_bytes(&format!("class/s{student}/main.py"), GOOD);
    }
    // This fills the cache, which a limit on a file's size would keep from being written.
    course.run(&["class/s0"]).exits(0);
    course.write_bytes(PROGRESS, &vec![b'x'; (2048 << 10) - 1000]);
    let mut limited = Command::new("bash");
    isolate(limited.args(["-c", &format!("ulimit -f 2048; exec {GRADE} {}", CLASS.join(" "))]));
    Run::of(limited.current_dir(course.path(""))).exits(2).says(&["cannot be saved in out", "ulimit -f"]);
    course.run(&CLASS).exits(0).says(&["Kept", "20 passed"]);
}
