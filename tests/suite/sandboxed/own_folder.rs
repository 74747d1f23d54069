//! Inside its own folder, a submission does what it could do anywhere, whichever means confine it.

use std::process::Command;

use crate::course::{Course, Run, one_rule};
use crate::samples::*;
use crate::systems::{LANDLOCK_VERSION, as_separate_user, open_folder, without_a_listener};

const COPIES: &str = r#"
import os, pathlib, shutil
def copy():
    os.makedirs("a/b")
    pathlib.Path("a/one").write_text("text")
    shutil.copy("a/one", "two")
    shutil.copy2("two", "a/b/three")
    shutil.copytree("a", "c")
    shutil.copytree("a", ".", dirs_exist_ok=True)
    shutil.move("c", "a/b/d")
    pathlib.Path("two").touch()
    return open("a/b/d/b/three").read()
def change():
    pathlib.Path("x").write_text("text")
    os.truncate("x", 2)
    os.chmod("x", 0o640)
    os.utime(os.path.abspath("x"), (5, 7))
    shutil.copy2("x", "y")
    os.makedirs("p/q")
    os.rename("y", "p/q/y")
    os.replace("p/q", "r")
    os.chmod("r", 0o500)
    try:
        os.chmod("nothing", 0)
    except FileNotFoundError:
        found = os.stat("r/y")
        return [found.st_mode & 0o777, int(found.st_mtime), found.st_size]
"#;

/// The first runs in a process of its own, and the others in forks.
const RULES: &str = "
rules:
  - {name: Copies, cases: {first: copy() -> 'text', again: copy() -> 'text'}}
  - {name: Changes, cases: {c: 'change() -> [416, 7, 2]'}}
";

fn copies_in_every_language(on: impl Fn(&mut Command) -> Run, samples: &[&Sample]) {
    let course = Course::new(RULES);
    on(&mut course.submit("main.py", COPIES).command(&["mine"])).exits(0);
    let course = Course::new(TALLY);
    for sample in samples {
        let statement = match sample.file {
            "main.js" => {
                "const fs = require('fs'); fs.mkdirSync('d'); fs.writeFileSync('a', 'x'); fs.copyFileSync('a', 'b');
                fs.renameSync('b', 'd/b'); fs.chmodSync('d/b', 0o600); fs.utimesSync('d/b', 1, 2); fs.readFileSync('d/b');"
            }
            _ => {
                r#"use std::fs; fs::create_dir("d").unwrap(); fs::write("a", "x").unwrap();
                assert_eq!(fs::copy("a", "b").unwrap(), 1); fs::rename("b", "d/b").unwrap();"#
            }
        };
        on(&mut course.submit(sample.file, &sample.doing(statement)).command(&["mine"])).exits(0);
    }
}

#[test]
fn files_can_be_copied_moved_and_changed() {
    copies_in_every_language(Run::of, &[&JAVASCRIPT, &RUST]);
}

#[test]
fn so_they_can_on_the_first_landlock() {
    copies_in_every_language(|command| Run::of(command.env(LANDLOCK_VERSION, "1")), &[&JAVASCRIPT, &RUST]);
}

#[test]
#[ignore = "needs root, and /usr/bin/python3 and node"]
fn so_they_can_without_landlock() {
    let cache = open_folder();
    let on = |command: &mut Command| Run::of(&mut as_separate_user(command, cache.path()));
    copies_in_every_language(on, &[&JAVASCRIPT]);
}

#[test]
fn with_no_supervisor_copies_work_and_nothing_outside_changes() {
    let course = Course::new(RULES);
    let canary = course.write("canary", "").path("canary");
    let before = canary.metadata().unwrap().permissions();
    course.submit("main.py", &format!("{COPIES}os.chmod({canary:?}, 0)"));
    Run::of(&mut without_a_listener(&course.command(&["mine", "--rule", "Copies"]))).exits(0);
    assert_eq!(canary.metadata().unwrap().permissions(), before);
}

#[test]
fn a_folder_that_one_student_locks_is_open_to_the_next() {
    let course = Course::new(&one_rule("f() -> 448"));
    let source = "import os\ndef f():\n    home = os.environ['HOME']\n    \
        mode = os.stat(home).st_mode & 0o777\n    os.chmod(home, 0o500)\n    return mode";
    for student in 0..6 {
        course.write(&format!("class/s{student}/p/main.py"), &format!("{source}\nSTUDENT = {student}"));
    }
    for options in [&["--out", "with"][..], &["--out", "without", "--no-sandbox"]] {
        course.run(&[&["class", "class", "--jobs", "1"], options].concat()).says(&["6 passed"]);
    }
}

#[test]
fn deleted_files_that_are_kept_open_count() {
    let hoard = "import tempfile; kept = [tempfile.TemporaryFile() for _ in range(3)]; \
        [file.truncate(30 << 20) for file in kept]; self.kept = kept; globals()['k'] = kept";
    Course::new(TALLY).expect_python(&PYTHON.doing(hoard), &[("Large", "output-limit")]);
}

#[test]
fn asking_for_higher_limits_succeeds_and_gains_no_memory() {
    let asking = "
import os, resource, sys
for limit in resource.RLIMIT_STACK, resource.RLIMIT_AS, resource.RLIMIT_DATA, resource.RLIMIT_NOFILE:
    resource.setrlimit(limit, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
resource.setrlimit(resource.RLIMIT_STACK, (1 << 29, -1))
resource.prlimit(os.getpid(), resource.RLIMIT_STACK)
sys.setrecursionlimit(10**9)
";
    let course = Course::new(TALLY);
    course.expect_python(&format!("{asking}{}", PYTHON.doing("bytearray(1 << 30)")), &[("Large", "memory-limit")]);
}

#[test]
fn addresses_are_the_same_on_every_run() {
    let course = Course::new(&one_rule("f() -> 0"));
    course.submit("main.py", "def f(): return f'<{hash(None)} {id(f)} {id(object())}>'");
    let addresses = || {
        course
            .grade()
            .exits(1)
            .out
            .split(['<', '>'])
            .find(|part| part.starts_with(char::is_numeric))
            .unwrap()
            .to_owned()
    };
    assert_eq!(addresses(), addresses());
}

/// Processes' folders are numbered, and the one that starts while the problem is read has the first.
#[test]
fn the_process_that_starts_early_is_used_however_the_work_is_named() {
    let python = "raise Exception('in ' + ''.join(filter(str.isdigit, __file__.split('/'))))";
    let javascript = "throw new Error('in ' + __filename.split('/').filter(Number).join(''));";
    for (file, source) in [("main.py", python), ("main.js", javascript)] {
        let course = Course::new(TALLY);
        course.submit(file, source).write("mine/.git/hooks.py", "").write("mine/p/aside/other.py", "");
        for path in ["mine", "mine/p/", &format!("mine/p/{file}")] {
            course.run(&[path]).exits(1).says(&["in 00000001"]);
        }
        course.write("problems/a.yaml", &one_rule("f() -> 1")).write("mine/a/main.py", "def f(): return 1");
        course.run(&["mine", "--problem", "p"]).exits(1).says(&["in 00000001"]);
    }
}

#[test]
fn a_folder_that_is_named_like_the_last_students_holds_nothing_of_theirs() {
    let course = Course::new(&one_rule("f() -> [['p'], ['src'], ['main.py'], 493, False]"));
    let looking = "import os\ndef f():\n    it = os.stat('.')\n    \
        return [*map(os.listdir, ['../..', '..', '.']), it.st_mode & 0o777, it.st_atime == 5]";
    let leaving = ["pass", "os.chmod('.', 0o700)", "os.utime('.', (5, 5))", "os.mkdir('../q')", "os.remove('a.txt')"];
    for (number, statement) in leaving.iter().enumerate() {
        let folder = format!("class/s{number}a/p/src");
        course.write(&format!("{folder}/main.py"), &format!("import os\ndef f(): {statement}"));
        for file in ["a.txt", "data/b.txt", "../c.txt"] {
            course.write(&format!("{folder}/{file}"), "");
        }
        course.write(&format!("class/s{number}b/p/src/main.py"), looking);
    }
    let rows = super::class::rows(&course, &["class", "class", "--jobs", "1"]);
    assert_eq!(rows.iter().filter(|row| row.ends_with("b passed 1")).count(), leaving.len(), "{rows:?}");
}
