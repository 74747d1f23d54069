//! Python that loops, floods, crashes or lies gets its own verdict, and costs only its own rule.

use std::process::{Child, Command};

use crate::course::{Course, Run, eventually, failures, one_rule, owned};
use crate::samples::*;

#[test]
fn each_misbehaviour_has_its_verdict_its_sentence_and_its_line() {
    let course = Course::new(TALLY);
    for (statement, verdict, sentence) in [
        ("any(iter(int, 1))", "time-limit", "still running after 400 ms"),
        ("__import__('time').sleep(60)", "time-limit", "still running"),
        ("hog = [bytes(1 << 20) for _ in range(2000)]", "memory-limit", "more than 256 MB"),
        ("[print('spam' * 99) for _ in range(10 ** 7)]", "output-limit", "more than 1024 KB"),
        ("return self.add_to(key, 99)", "error", "more calls"),
        ("exit(3)", "error", "exited, with status 3"),
        ("__import__('os')._exit(0)", "error", "exited, with status 0"),
        ("__import__('ctypes').string_at(0)", "error", "segmentation fault"),
        ("input()", "error", "no more input"),
        ("return amuont", "error", "Did you mean `amount`?"),
        ("return self.sum", "error", "Did you mean `sums`?"),
    ] {
        let run = course.expect_python(&PYTHON.doing(statement), &[("Large", verdict)]).grade();
        run.says(&[sentence, &PYTHON.place(), "if amount == 99"]).omits(&["_grade", "/tmp"]);
        assert!(run.text.len() < 2000, "{}", run.text);
    }
}

#[test]
fn meddling_with_the_grader_earns_nothing() {
    let course = Course::new(&TALLY.replace("400", "2000"));
    for (statement, verdict) in [
        ("os.write(4, b'\\xff{junk\\n')", "error"),
        ("os.write(4, b'[' * (40 << 20))", "error"),
        ("os.write(3, b'+'); time.sleep(9)", "error"),
        ("os.close(3); time.sleep(9)", "error"),
        ("os.write(2, b'x' * (2 << 20))", "output-limit"),
        ("[open(str(n), 'wb').write(bytes(1 << 20)) for n in range(100)]; time.sleep(9)", "output-limit"),
        ("signal.signal(2, signal.SIG_IGN); time.sleep(9)", "time-limit"),
    ] {
        course.expect_python(&format!("import os, signal, time\n{}", PYTHON.doing(statement)), &[("Large", verdict)]);
    }
}

#[test]
fn a_file_that_does_not_load_is_told_once() {
    let course = Course::new(TALLY);
    for (source, phrases) in [
        (PYTHON.source.replace("Tally:", "Tally"), ["SyntaxError", "main.py:1"]),
        (format!("import numpy\n{}", PYTHON.source), ["standard library", "main.py:1"]),
        (format!("import colections\n{}", PYTHON.source), ["Did you mean `collections`?", "main.py:1"]),
        (format!("{}name = input()", PYTHON.source), ["__main__", "main.py:9"]),
        (format!("quit()\n{}", PYTHON.source), ["It exited", "main.py:1"]),
    ] {
        let run = course.expect_python(&source, NOT_LOADED).grade();
        assert_eq!(run.says(&phrases).text.matches(phrases[1]).count(), 1);
    }
    let hung = ["Small", "Large", "Apart"].map(|rule| (rule, "time-limit"));
    assert_eq!(course.expect_python("while True: pass", &hung).grade().text.matches("still running").count(), 1);
    let misspelt = PYTHON.source.replace("add_to", "addto");
    let run = course.expect_python(&misspelt, &hung.map(|(rule, _)| (rule, "error"))).grade();
    assert_eq!(run.text.matches("You wrote `addto`").count(), 1);
}

#[test]
fn a_lingering_thread_and_noise_are_harmless() {
    let noise = "import sys, threading, time\nthreading.Thread(target=time.sleep, args=[60]).start()\nprint('\"loaded\"')\nsys.stdout = None\n";
    Course::new(TALLY).expect_python(&format!("{noise}{}", PYTHON.source), &[]);
}

#[test]
fn output_cannot_drive_a_terminal_or_a_ci_log() {
    let course = Course::new(&one_rule("f() -> 1"));
    course.submit(
        "main.py",
        "def f():\n    print('\\x1b[2J\\x9b\\u202e ##[error]x')\n    raise ValueError('a\\n::error::forged')",
    );
    for format in ["text", "json", "junit", "gradescope"] {
        let run = course.run(&["mine", "--format", format]);
        run.exits(1).omits(&["\x1b", "\u{9b}", "\u{202e}", "##["]);
        assert!(run.text.lines().all(|line| !line.trim_start().starts_with("::")), "{}", run.text);
    }
}

/// Ends a process of our own when the test does.
struct Ours(Child);

impl Drop for Ours {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn waiting_for_a_busy_processor_is_not_charged() {
    let course = Course::new(&format!("limits: {{time_ms: 500}}\n{}", one_rule("f() -> 1")));
    course.submit("main.py", "import time\ndef f():\n    end = time.process_time() + 0.2\n    while time.process_time() < end: pass\n    return 1");
    let cores = std::thread::available_parallelism().unwrap().get();
    let spin =
        || Ours(Command::new("sh").args(["-c", "i=0; while [ $i -lt 9000000 ]; do i=$((i+1)); done"]).spawn().unwrap());
    let _busy: Vec<Ours> = std::iter::repeat_with(spin).take(4 * cores).collect();
    course.expect(&[]);
}

#[test]
fn the_grader_stays_small_whatever_is_returned() {
    let values = [
        "[0] * 1_999_000",
        "'x' * (100 << 20)",
        "{str(n): n for n in range(600_000)}",
        "[[0] * 1000] * 10 ** 6",
        "['\\n' * 1000] * 11_000",
    ];
    let rules: String =
        (0..values.len()).map(|n| format!("  - {{name: R{n}, cases: {{c: 'f{n}() -> [0, 1]'}}}}\n")).collect();
    let functions: String =
        values.iter().enumerate().map(|(n, value)| format!("def f{n}(): return {value}\n")).collect();
    let course = Course::new(&format!("limits: {{time_ms: 20000, memory_mb: 1000}}\nrules:\n{rules}"));
    // The bound is for each core that it uses.
    let mut command = course.submit("main.py", &functions).command(&["mine", "--jobs", "1"]);
    let mut grader = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut peak_kb = 0;
    let status = eventually("the grader to end", || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", grader.id())).unwrap();
        let kb =
            |name| status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok());
        // How much of the program itself is mapped depends on the system's cache of files.
        peak_kb = peak_kb.max(kb("VmHWM:").unwrap_or(0) - kb("RssFile:").unwrap_or(0));
        grader.try_wait().unwrap()
    });
    assert_eq!(status.code(), Some(1));
    assert!((1..65_000).contains(&peak_kb), "{peak_kb} KB");
}

#[test]
fn limits_apply_without_the_sandbox() {
    let course = Course::new(TALLY);
    for (statement, verdict) in [("any(iter(int, 1))", "time-limit"), ("bytearray(1 << 30)", "memory-limit")] {
        let run = Run::of(
            course
                .submit("main.py", &PYTHON.doing(statement))
                .command(&["mine", "--format", "json"])
                .env("GRADE_NO_SANDBOX", "1"),
        );
        assert_eq!(failures(&run.result()), owned(&[("Large", verdict)]));
    }
}
