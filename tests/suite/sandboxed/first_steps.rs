//! A newcomer's first ten minutes.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::course::{Course, Run, failures};
use crate::samples::*;

#[test]
fn an_example_course_works_from_nothing_and_fits_the_screen() {
    let course = Course::empty();
    course.run(&[]).exits(2).says(&["grade init"]);
    course.run(&["init", "."]).exits(0);
    course.run(&["init", "."]).exits(2);
    assert!(course.read(".github/workflows/check.yml").contains("grade check"));
    let commands: [(&[&str], i32); 9] = [
        (&["submissions/mine"], 0),
        (&["submissions/off-by-one"], 1),
        (&["submissions/shared-state"], 1),
        (&["list"], 0),
        (&["show", "sliding-window"], 0),
        (&["check", "fixed-quota"], 0),
        (&["--help"], 0),
        (&["class", "--help"], 0),
        (&["export", "handout", "handout"], 0),
    ];
    for (args, code) in commands {
        let run = course.run(args);
        assert!(run.exits(code).out.lines().all(|line| line.chars().count() <= 80), "{}", run.out);
    }
    course.run(&["submissions/mine", "--problems", "handout/problems"]).exits(0);
    course.run(&["doctor"]).exits(0).says(&["Landlock", "python", "mypy"]);
    course.run(&["completions", "bash"]).exits(0).says(&["--fail-fast"]);
}

#[test]
fn problems_can_be_browsed() {
    let course = Course::new(&format!("title: Counting\ndifficulty: easy\ntopics: [hash maps]{TALLY}"));
    course.write("problems/p/statement.md", "Keep **sums**.\n\n- one\n- two\n").write("problems/other.yaml", TALLY);
    course
        .run(&["list", "--topic", "Hash Maps"])
        .says(&["p Counting easy · hash maps · python, rust, javascript"])
        .omits(&["other"]);
    course.run(&["show", "p"]).says(&[
        "Keep sums.",
        "• two",
        "def add_to",
        "tally.add_to(\"b\", 2) -> 2",
        "2 pt Large",
        "400 ms",
    ]);
    course.run(&["show", "othre"]).exits(2).says(&["did you mean `other`?"]);
    course.run(&["chekc"]).exits(2).says(&["did you mean `grade check`?"]);
}

#[test]
fn a_starter_loads_fails_and_never_overwrites() {
    let course = Course::new(TALLY);
    for (language, sample) in [("python", PYTHON), ("javascript", JAVASCRIPT), ("rust", RUST)] {
        course.run(&["start", "p", language, "--language", language]).exits(0).says(&[&format!("grade {language}/p")]);
        let failed = failures(&course.run(&[language, "--format", "json"]).exits(1).result());
        assert!(failed.len() == 3 && failed.iter().all(|(_, verdict)| verdict == "error"), "{failed:?}");
        let file = format!("{language}/p/{}", sample.file);
        course.write(&file, "my work").run(&["start", "p", language, "--language", language]).exits(2);
        assert_eq!(course.read(&file), "my work");
    }
}

#[test]
fn watch_grades_again_on_every_kind_of_save() {
    // The first version never ends, so the next save has to cut its run short.
    let course = Course::new(&TALLY.replace("400", "100000"));
    let mut command = course
        .submit("main.py", &PYTHON.doing("__import__('time').sleep(100)"))
        .command(&["mine/p/main.py", "--watch"]);
    let mut watcher = command.stdout(Stdio::piped()).spawn().unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let output = BufReader::new(watcher.stdout.take().unwrap());
    std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let shows = |score: &str| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(30)).ok())
            .any(|line| line.contains(score))
    };
    let first = shows("✓ Small");
    std::fs::rename(
        course.write("mine/p/.main.py.new", PYTHON.source).path("mine/p/.main.py.new"),
        course.path("mine/p/main.py"),
    )
    .unwrap();
    let renamed = shows("4/4");
    course.write("problems/p/problem.yaml", &TALLY.replace("points: 2", "points: 5"));
    let edited = shows("7/7");
    rustix::process::kill_process(rustix::process::Pid::from_child(&watcher), rustix::process::Signal::INT).unwrap();
    watcher.wait().unwrap();
    assert_eq!([first, renamed, edited], [true; 3]);
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let course = Course::new(TALLY);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(course.submit("main.py", PYTHON.source).command(&["mine"]).stdout(writer));
    assert_eq!(run.exits(0).text, "");
}

#[test]
fn a_shim_is_asked_once_and_again_when_the_choice_changes() {
    let course = Course::new(TALLY);
    let real = Run::of(std::process::Command::new("python3").args(["-c", "import sys; print(sys.executable)"])).out;
    course
        .write("shim.txt", &format!("#!/bin/sh\necho asked >> {:?}\nexec {} \"$@\"", course.path("log"), real.trim()));
    // Copied by another process, so that no fork of ours can hold it open for writing.
    assert!(
        std::process::Command::new("cp")
            .args(["shim.txt", "python3"])
            .current_dir(course.path(""))
            .status()
            .unwrap()
            .success()
    );
    std::fs::set_permissions(course.path("python3"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let times_asked = || {
        Run::of(
            course
                .submit("main.py", PYTHON.source)
                .command(&["mine"])
                .env_remove("GRADE_PYTHON")
                .env("PATH", course.path("")),
        )
        .exits(0);
        course.read("log").lines().count()
    };
    assert_eq!([times_asked(), times_asked()], [1, 1]);
    course.write(".python-version", "3.99");
    assert_eq!(times_asked(), 2);
}
