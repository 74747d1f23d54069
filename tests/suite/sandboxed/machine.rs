//! The machine's trouble is ungraded, and a submission cannot pass off its own as that.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::threads::{CROWD, unhurried};
use crate::course::{Course, GRADE, Run, eventually, failures, owned};
use crate::samples::*;
use crate::systems::{after, set_mode, wrapped};

/// Each writes 3 MB, and gives a wrong answer if that fails.
const WRITERS: [(&Sample, &str); 3] = [
    (&PYTHON, "amount *= written()"),
    (&JAVASCRIPT, "try { require('fs').writeFileSync('a', Buffer.alloc(3 << 20)) } catch { return 0 }"),
    (&RUST, "if std::fs::write(\"a\", vec![0; 3 << 20]).is_err() { return 0 }"),
];
/// It leaves no trace of having tried.
const WRITTEN: &str = "
def written(mb=3):
    import tempfile
    try:
        with tempfile.TemporaryFile() as file:
            for _ in range(mb): file.write(bytes(1 << 20))
        return 1
    except OSError:
        return 0
";
const JSON: &[&str] = &["mine", "--format", "json"];

fn submit(course: &Course, sample: &Sample, statement: &str) {
    let helper = if sample.file == PYTHON.file { WRITTEN } else { "" };
    course.submit(sample.file, &(sample.doing(statement) + helper));
}

#[track_caller]
fn large_is(verdict: &str, command: &mut Command) -> Run {
    let run = Run::of(command);
    assert_eq!(failures(&run.result()), owned(&[("Large", verdict)]), "{}", run.text);
    run
}

/// With its temporary folder on a disk of its own.
fn on_a_disk(options: &str, course: &Course, args: &[&str]) -> Command {
    let mut command = course.write("disk/.keep", "").command(args);
    command.env("TMPDIR", course.path("disk"));
    wrapped(&["unshare", "-rm"], &after(&format!("mount -t tmpfs -o {options} tmpfs disk"), &command))
}

#[test]
#[ignore = "needs a mount namespace"]
fn a_full_disk_is_ungraded_even_if_the_error_is_caught() {
    let course = Course::new(TALLY);
    for (sample, statement) in WRITERS {
        submit(&course, sample, statement);
        course.expect(&[]);
        large_is("ungraded", &mut on_a_disk("size=1m", &course, JSON)).says(&["is full"]);
    }
    submit(&course, &PYTHON, "[open(str(n), 'w').close() for n in range(200)]");
    large_is("ungraded", &mut on_a_disk("nr_inodes=100", &course, JSON));
    // A pass stands, and so does a failure that the disk had no part in.
    submit(&course, &PYTHON, WRITERS[0].1);
    Run::of(&mut on_a_disk("size=8m", &course, JSON)).exits(0);
    submit(&course, &PYTHON, "return 0");
    large_is("wrong-answer", &mut on_a_disk("size=1m", &course, JSON));
}

#[test]
#[ignore = "needs a mount namespace"]
fn a_full_disk_is_ungraded_whatever_was_running() {
    let course = Course::new(TALLY);
    let ungraded = |course: &Course| {
        Run::of(&mut on_a_disk("size=200k", course, &["mine"])).exits(2).says(&["is full"]);
    };
    // The folder's name makes it new to the cache of builds.
    ungraded(course.submit("main.rs", &format!("{}// {:?}", RUST.source, course.path(""))));
    ungraded(course.submit("main.py", &format!("{}{WRITTEN}assert written()", PYTHON.source)));
    let course = Course::new("rules: [{name: R, cases: {c: {stdin: '', stdout: '1'}}}]");
    ungraded(course.submit("main.py", &format!("{WRITTEN}print(written())")));
    let course = Course::new("rules: [{name: R, pytest: test_it.py}]");
    course.write("problems/p/test_it.py", "import main\ndef test_it(): assert main.written()");
    ungraded(course.submit("main.py", WRITTEN).expect(&[]));
}

#[test]
#[ignore = "needs a mount namespace"]
fn filling_the_disk_excuses_nothing() {
    let course = Course::new(&TALLY.replace("400", "20000"));
    for statement in ["written(60); return 0", "open('a', 'wb').write(bytes(60 << 20)); return 0"] {
        submit(&course, &PYTHON, statement);
        large_is("wrong-answer", &mut on_a_disk("size=70m", &course, JSON));
    }
    for statement in ["written(75); return 0", "[open(str(n), 'wb').write(bytes(1 << 20)) for n in range(75)]"] {
        submit(&course, &PYTHON, statement);
        Run::of(&mut on_a_disk("size=70m", &course, JSON)).exits(1).omits(&["ungraded"]);
    }
}

#[test]
fn a_low_limit_on_file_size_is_ungraded() {
    let course = Course::new(TALLY);
    let limited = || after("ulimit -f 500", &course.command(JSON));
    for (sample, statement) in WRITERS.into_iter().chain([(&PYTHON, "print('x' * 600_000)")]) {
        submit(&course, sample, statement);
        course.expect(&[]);
        large_is("ungraded", &mut limited()).says(&["ulimit -f"]);
    }
    submit(&course, &PYTHON, "return 0");
    large_is("wrong-answer", &mut limited());
}

#[test]
fn other_low_limits_are_ungraded_unless_they_can_be_raised() {
    let course = Course::new(&TALLY.replace("time_ms: 400", "time_ms: 20000, memory_mb: 2000"));
    for (limit, statement) in [
        ("-v 1000000", "bytes(1200 << 20)"),
        ("-d 1000000", "bytes(1200 << 20)"),
        ("-n 64", "[open(__file__) for _ in range(100)]"),
    ] {
        submit(&course, &PYTHON, statement);
        Run::of(&mut after(&format!("ulimit -S {limit}"), &course.command(JSON))).exits(0);
        large_is("ungraded", &mut after(&format!("ulimit {limit}"), &course.command(JSON))).says(&[&limit[..2]]);
    }
}

#[test]
#[ignore = "needs root, and /usr/bin/python3"]
fn a_low_limit_on_processes_is_ungraded() {
    let grade = |steps: &str| {
        let course = unhurried(steps);
        set_mode(&course.submit("main.py", CROWD).path(""), 0o777);
        // Copied by another process, so that no fork of ours can hold it open for writing.
        assert!(Command::new("cp").arg(GRADE).arg(course.path("grade")).status().unwrap().success());
        let mut command = Command::new("bash");
        command.args(["-c", "ulimit -u 40 && exec ./grade mine"]).current_dir(course.path(""));
        // A user who runs nothing else, as the limit is on all that a user runs.
        Run::of(command.env_clear().env("PATH", "/usr/bin:/bin").env("HOME", "/no/home").uid(60_600).gid(60_600))
    };
    grade("f(100) -> 100").exits(2).says(&["ulimit -u"]);
    grade("f(5) -> 6").exits(1);
}

/// Tells its own id and its parent's, and waits to be let go on.
const WAITING: &str = "
import os, time
def f():
    with open('ids', 'w') as file: file.write(f'{os.getpid()} {os.getppid()}')
    os.rename('ids', 'waiting')
    for _ in range(2000):
        if not os.path.exists('waiting'): return 1
        time.sleep(0.01)
";

/// Sends `signal` to the process of each of the first `tries`, or to its fork server, and lets any other finish.
fn killed(signal: Signal, is_for_the_server: bool, tries: usize) -> Run {
    let course = unhurried("f() -> 1");
    let temporary = course.write("tmp/.keep", "").submit("main.py", WAITING).path("tmp");
    let mut command = course.command(&["mine"]);
    let mut grader = command.env("TMPDIR", &temporary).stdout(Stdio::piped()).spawn().unwrap();
    let waiting = || -> Option<(PathBuf, Vec<i32>)> {
        let marker =
            walkdir::WalkDir::new(&temporary).into_iter().flatten().find(|entry| entry.file_name() == "waiting")?;
        let ids = fs::read_to_string(marker.path()).ok()?.split(' ').map(|id| id.parse().unwrap()).collect();
        Some((marker.path().to_owned(), ids))
    };
    let mut seen = Vec::new();
    eventually("the grader to end", || {
        if let Some((marker, ids)) = waiting().filter(|(_, ids)| !seen.contains(&ids[0])) {
            seen.push(ids[0]);
            assert_ne!(ids[1] as u32, grader.id());
            if seen.len() <= tries {
                kill_process(Pid::from_raw(ids[usize::from(is_for_the_server)]).unwrap(), signal).unwrap();
            } else {
                fs::remove_file(marker).unwrap();
            }
        }
        grader.try_wait().unwrap()
    });
    let output = grader.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    Run { code: output.status.code().unwrap(), out: text.clone(), text }
}

#[test]
fn being_killed_from_outside_is_tried_again_and_then_ungraded() {
    for (signal, is_for_the_server) in [(Signal::KILL, false), (Signal::TERM, false), (Signal::KILL, true)] {
        killed(signal, is_for_the_server, 1).exits(0);
        killed(signal, is_for_the_server, 2).exits(2).says(&["killed from outside"]);
    }
}

#[test]
fn killing_itself_is_a_submissions_own_failure() {
    let course = Course::new(TALLY);
    for (sample, statement) in [
        (&PYTHON, "import os; os.kill(os.getpid(), 9)"),
        (&PYTHON, "import os; os.kill(os.getpid(), 15)"),
        (&PYTHON, "import signal; signal.raise_signal(9)"),
        (&PYTHON, "import os, time; os.close(3); time.sleep(9)"),
        (&JAVASCRIPT, "process.kill(process.pid, 'SIGKILL')"),
    ] {
        submit(&course, sample, statement);
        course.expect(&[("Large", "error")]);
    }
}

/// As Homebrew lays things out: each package in a folder of its own, and found through a link to its version.
#[test]
fn a_runtime_loads_libraries_from_outside_its_own_prefix() {
    let course = Course::new(TALLY);
    let node = Run::of(Command::new("node").args(["-p", "process.execPath"])).out;
    let libraries = Run::of(Command::new("cc").arg("-print-file-name=libgcc_s.so.1")).out;
    course.write("Cellar/gcc/14/lib/.keep", "").write("opt/.keep", "").write("Cellar/node/bin/.keep", "");
    std::os::unix::fs::symlink("../Cellar/gcc/14", course.path("opt/gcc")).unwrap();
    fs::copy(libraries.trim(), course.path("Cellar/gcc/14/lib/libown_s.so.1")).unwrap();
    // A copy of Node that asks for the same library by a name that only that folder has.
    let rename =
        "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read().replace(b'libgcc_s.so.1', b'libown_s.so.1'))";
    let copy =
        format!("python3 -c \"{rename}\" <'{}' >Cellar/node/bin/node && chmod +x Cellar/node/bin/node", node.trim());
    let mut command = course.submit("main.js", JAVASCRIPT.source).command(&["mine"]);
    command.env("GRADE_NODE", course.path("Cellar/node/bin/node"));
    Run::of(&mut after(&copy, &command)).exits(2).says(&["libown_s.so.1"]);
    Run::of(command.env("LD_LIBRARY_PATH", course.path("opt/gcc/lib"))).exits(0);
}
