//! Handouts and Gradescope autograders.

use std::process::Command;

use crate::course::{Course, Run, failures, isolate, owned};
use crate::samples::*;
use crate::systems::{set_mode, without_landlock};

const DOUBLE: &str = "
# walrus
interface: 'def double(n: int) -> int'
rules:
  - name: Asked
    cases:
      c: |
        double(2) -> reference  # walrus
        double(3) -> satisfies(even)
  - name: Drawn
    generate: {cases: 3, steps: 'double(any.int(1, 99))'}
  - name: Secret
    hidden: true
    points: 2
    hint: narwhal
    cases:
      zebra: double(98765) -> satisfies(exact)
wrong: {okapi.py: [Asked]}
";

#[test]
fn a_handout_grades_and_keeps_no_secret() {
    let course = Course::new(DOUBLE);
    course
        .write("problems/p/reference/main.py", "def double(tapir): return tapir * 2")
        .write("problems/p/wrong/okapi.py", "def double(n): return 1");
    course.write("problems/p/checks.py", "TWO = 2\ndef even(result, n):\n    return 'odd' if result % TWO else None\ndef exact(result, n):\n    return None if result == 197530 else 'no'");
    course.run(&["export", "handout", "handout"]).exits(0);
    let everything = course.read_all("handout");
    for secret in ["walrus", "zebra", "98765", "197530", "okapi", "tapir", "narwhal", "reference"] {
        assert!(!everything.contains(secret), "{secret} in:\n{everything}");
    }
    let in_handout = |args: &[&str]| Run::of(course.command(args).current_dir(course.path("handout")));
    in_handout(&["start", "p"]).exits(0);
    in_handout(&["submissions/mine"]).exits(1);
    course.write("handout/submissions/mine/p/main.py", "def double(n): return n + n");
    assert_eq!(
        failures(&in_handout(&["submissions/mine", "--format", "json"]).exits(0).result()),
        owned(&[("Secret", "not-run")])
    );
    course.run(&["export", "handout", "handout"]).exits(2).says(&["already there"]);
}

#[test]
fn a_handout_that_the_reference_fails_is_not_written() {
    let course = Course::new(TALLY);
    course
        .write("problems/p/reference/main.py", &PYTHON.doing("return 7"))
        .run(&["export", "handout", "handout"])
        .exits(2)
        .says(&["Large"]);
    assert!(!course.path("handout").exists());
}

/// Exports the course, and unpacks that where Gradescope would.
fn unpack_autograder(course: &Course) {
    course.write("problems/p/reference/main.py", PYTHON.source).run(&["export", "gradescope", "lab.zip"]).exits(0);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(course.path("lab.zip")).unwrap()).unwrap();
    zip.extract(course.path("autograder/source")).unwrap();
}

#[test]
#[ignore = "needs root, and /usr/bin/python3"]
fn an_autograder_gives_a_score_without_landlock() {
    let course = Course::new(TALLY.replace(" rust,", "").as_str());
    course.write("problems/p/reference/main.js", JAVASCRIPT.source);
    unpack_autograder(&course);
    set_mode(&course.path(""), 0o755);
    let root = course.write("autograder/submission_metadata.json", "{}").path("autograder");
    let score = |line: &str, source: &str| {
        course.write("autograder/submission/main.py", source);
        let mut command = Command::new("bash");
        command.args(["-c", line]).current_dir(&root).env_remove("GRADE_CACHE");
        Run::of(&mut without_landlock(&command)).exits(0);
        serde_json::from_str::<serde_json::Value>(&course.read("autograder/results/results.json")).unwrap()["score"]
            .take()
    };
    assert_eq!(score("bash source/setup.sh && cp source/run_autograder . && ./run_autograder", PYTHON.source), 4);
    for secret in
        ["source/problems/p/problem.yaml", "results/results.json", "submission/main.py", "submission_metadata.json"]
    {
        assert_eq!(score("./run_autograder", &PYTHON.doing(&format!("open({:?})", root.join(secret)))), 2, "{secret}");
    }
}

#[test]
fn libraries_are_bundled_under_the_names_that_the_loader_asks_for() {
    let course = Course::new(&python_tally());
    // A stand-in for a library that grade links to, in a file whose name tells nothing.
    let real = Run::of(Command::new("cc").arg("-print-file-name=libm.so.6")).out;
    course.write("libs/.keep", "");
    std::fs::copy(real.trim(), course.path("libs/libm-2.31.so")).unwrap();
    std::os::unix::fs::symlink("libm-2.31.so", course.path("libs/libm.so.6")).unwrap();
    Run::of(course.command(&["export", "gradescope", "lab.zip"]).env("LD_LIBRARY_PATH", course.path("libs"))).exits(0);
    let mut zip = zip::ZipArchive::new(std::fs::File::open(course.path("lab.zip")).unwrap()).unwrap();
    assert!(zip.by_name("lib/libm.so.6").is_ok() && zip.by_name("lib/libc.so.6").is_ok());
}

#[test]
fn an_autograder_runs_in_gradescopes_layout() {
    let course = Course::new(&python_tally());
    unpack_autograder(&course);
    course.write("autograder/submission/main.py", &PYTHON.doing("return 7"));
    let script = |line: &str| {
        let mut command = Command::new("bash");
        isolate(command.args(["-c", line]).current_dir(course.path("autograder")));
        Run::of(&mut command)
    };
    script("bash source/setup.sh && cp source/run_autograder . && ./run_autograder").exits(0);
    let results =
        || serde_json::from_str::<serde_json::Value>(&course.read("autograder/results/results.json")).unwrap();
    assert_eq!(results()["score"], 2);

    // The environment cannot switch the sandbox off, and a refusal to run is no score.
    course.write("autograder/submission/main.py", &PYTHON.doing(&format!("open({:?})", course.path("lab.zip"))));
    script("GRADE_NO_SANDBOX=1 ./run_autograder").exits(0);
    assert_eq!(results()["score"], 2);
    script("rm -r source/problems; ./run_autograder").exits(1);
    assert!(results()["score"].is_null() && results()["output"].is_string());
}

#[test]
fn hidden_tests_stay_out_even_when_visible_ones_import_them() {
    let course = Course::new("rules: [{name: V, pytest: test_v.py}, {name: H, hidden: true, pytest: test_h.py}]");
    course.write("problems/p/test_v.py", "from test_h import ONE\ndef test_v(): assert ONE");
    course
        .write("problems/p/test_h.py", "ONE = 1\ndef test_h(): assert 98765")
        .write("problems/p/reference/main.py", "");
    course.run(&["export", "handout", "handout"]).exits(0);
    assert!(!course.read_all("handout").contains("98765"));
}
