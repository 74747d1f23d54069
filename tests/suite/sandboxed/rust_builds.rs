//! What is kept of Rust builds, and that no verdict depends on it.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::thread;

use super::rust::problem;
use crate::course::{Course, Run, eventually, failures, owned};

const ZIP: &[u8] = b"PK";
const EXECUTABLE: &[u8] = b"\x7fELF";

fn with_own_cache(course: &Course, args: &[&str]) -> Command {
    let mut command = course.command(args);
    command.env("GRADE_CACHE", course.own_cache());
    command
}

/// The files among the builds that start with `magic`.
fn kept(course: &Course, magic: &[u8]) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = fs::read_dir(course.path("cache/builds")).into_iter().flatten().flatten();
    let files = entries.filter_map(|entry| Some((entry.path(), fs::read(entry.path()).ok()?)));
    files.filter(|(_, bytes)| bytes.starts_with(magic)).collect()
}

/// How many incremental folders are empty, and how many filled.
fn folders(course: &Course) -> (usize, usize) {
    let all = kept(course, ZIP);
    let empty = all.iter().filter(|(_, bytes)| bytes.len() < 100).count();
    (empty, all.len() - empty)
}

/// Grades at `path` a version that no other `edit` gives, in which `f` has that `body`.
fn grade_edit(course: &Course, path: &str, edit: u32, body: &str) -> Run {
    course.write(&format!("{path}/p/lib.rs"), &format!("fn edit() -> u32 {{ {edit} }}\nfn f() -> usize {{ {body} }}"));
    Run::of(&mut with_own_cache(course, &[path]))
}

#[test]
fn rust_builds_the_same_work_once_wherever_it_lies() {
    let course = problem("def f() -> int", &[("R", "f() -> 1")]);
    for file in ["lib.rs", "lab/src/lib.rs"] {
        course.submit(file, "fn f() -> usize {\n    \"ab\".repeat(usize::MAX).len()\n}");
        // A library's panic is traced by the folder that the build was made in.
        Run::of(&mut with_own_cache(&course, &["mine"])).says(&["lib.rs:2"]);
    }
    let builds = kept(&course, EXECUTABLE);
    assert_eq!(builds.len(), 1);
    // It is small only if the harness and the standard library are shared.
    assert_eq!(builds[0].1.len() < 200_000, cfg!(all(target_os = "linux", target_env = "gnu")));
}

#[test]
fn only_a_path_that_is_graded_again_has_an_incremental_folder() {
    let course = problem("def f() -> int", &[("R", "f() -> 1")]);
    for edit in 0..2 {
        course.write("class/ada/p/lib.rs", &format!("fn f() -> u8 {{ 1 + {edit} * 0 }}"));
        Run::of(&mut with_own_cache(&course, &["class", "class", "--out", &format!("out{edit}")])).exits(0);
    }
    assert_eq!((kept(&course, EXECUTABLE).len(), folders(&course)), (2, (0, 0)));
    grade_edit(&course, "mine", 1, "1").exits(0);
    assert_eq!(folders(&course), (1, 0));
    grade_edit(&course, "mine", 2, "2").exits(1);
    assert_eq!(folders(&course), (0, 1));
    grade_edit(&course, "yours", 3, "1").exits(0);
    assert_eq!(folders(&course), (1, 1));

    grade_edit(&course, "mine", 4, "true").exits(1).says(&["mismatched types", "lib.rs:2"]);
    grade_edit(&course, "mine", 5, "\n\"ab\".repeat(usize::MAX).len()").exits(1).says(&["lib.rs:3"]);
    grade_edit(&course, "mine", 6, "\n\n\"ab\".repeat(usize::MAX).len()").exits(1).says(&["lib.rs:4"]);
    grade_edit(&course, "mine", 7, "1").exits(0);
    assert_eq!(folders(&course), (1, 1));
}

#[test]
fn no_state_of_an_incremental_folder_changes_a_verdict() {
    let course = problem("def f() -> int", &[("R", "f() -> 1")]);
    let body = "usize::from(\"intact\".ends_with('t'))";
    for edit in 0..2 {
        grade_edit(&course, "mine", edit, body).exits(0);
    }
    // rustc would link this object file as it is.
    let (path, mut bytes) = kept(&course, ZIP).remove(0);
    let places: Vec<usize> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"intact")).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at + 5] = b'x');
    fs::write(path, bytes).unwrap();
    grade_edit(&course, "mine", 2, body).exits(0);
    assert_eq!(folders(&course), (1, 0));

    // As a killed run leaves it.
    course.write("cache/incremental/home/mine/p/.executable", "stale");
    grade_edit(&course, "mine", 3, body).exits(0);
    assert_eq!((folders(&course), course.path("cache/incremental/home").exists()), ((0, 1), false));

    // As while another run builds.
    let (lock, before) = (File::open(course.path("cache/incremental/lock")).unwrap(), kept(&course, ZIP));
    lock.lock().unwrap();
    grade_edit(&course, "mine", 4, "2").exits(1);
    assert!(kept(&course, ZIP) == before);
    lock.unlock().unwrap();

    // The compiler cannot be started there.
    course.write("cache/incremental/home", "");
    grade_edit(&course, "mine", 5, body).exits(0);
    fs::remove_file(course.path("cache/incremental/home")).unwrap();

    thread::scope(|scope| {
        for (path, body, status) in [("mine", "1", 0), ("yours", "2", 1)] {
            let course = &course;
            scope.spawn(move || (6..12).for_each(|edit| _ = grade_edit(course, path, edit, body).exits(status)));
        }
    });
}

#[test]
fn a_build_that_cannot_be_started_is_ungraded() {
    let course = problem("def f() -> int", &[("R", "f() -> 1")]);
    grade_edit(&course, "mine", 0, "1").exits(0);
    fs::set_permissions(&kept(&course, EXECUTABLE)[0].0, Permissions::from_mode(0o600)).unwrap();
    grade_edit(&course, "mine", 0, "1").says(&["ungraded", "Permission denied"]);
}

#[test]
fn deleting_the_cache_during_a_rust_job_fails_no_rule() {
    let course = problem("def f() -> int", &[("A", "f() -> 1"), ("B", "f() -> 1"), ("C", "f() -> 1")]);
    let grade_deleting_when = |is_time: &dyn Fn() -> bool| {
        let run = thread::scope(|scope| {
            // So that the first time, the harness is among what is deleted.
            let mut command = course.command(&["mine", "--format", "json"]);
            command.env("GRADE_CACHE", course.path("cache"));
            let job = scope.spawn(move || Run::of(&mut command));
            eventually("the moment to delete the cache", || is_time().then_some(()));
            eventually("the cache to go", || fs::remove_dir_all(course.path("cache")).ok());
            job.join().unwrap()
        });
        assert!(failures(&run.result()).iter().all(|(_, verdict)| verdict == "ungraded"), "{}", run.text);
        assert_eq!(
            failures(&Run::of(&mut with_own_cache(&course, &["mine", "--format", "json"])).result()),
            owned(&[])
        );
    };
    course.submit("lib.rs", "fn f() -> u8 { std::thread::sleep(std::time::Duration::from_millis(300)); 1 }");
    grade_deleting_when(&|| !kept(&course, EXECUTABLE).is_empty());
    grade_edit(&course, "mine", 0, "1").exits(0);
    let slow_to_compile = "const N: u32 = { let mut n = 0; while n < 200_000 { n += 1 } n };";
    course.submit("lib.rs", &format!("{slow_to_compile} fn f() -> u32 {{ N / 200_000 }}"));
    grade_deleting_when(&|| course.path("cache/incremental/home").exists());
}
