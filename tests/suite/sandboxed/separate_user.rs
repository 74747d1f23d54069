//! Where there is no Landlock, root confines each process as a user of its own, and anyone else is refused.

use std::path::Path;

use rustix::process::getuid;

use super::threads::{DEEP, unhurried};
use crate::course::{Course, Run};
use crate::samples::*;
use crate::systems::{after, open_folder, set_mode, with_landlock_failing, without_landlock, wrapped};

fn run(course: &Course, cache: &Path, args: &[&str]) -> Run {
    Run::of(&mut without_landlock(course.command(args).env("GRADE_CACHE", cache)))
}

#[test]
fn without_root_it_says_how_to_get_landlock() {
    let course = Course::new(TALLY);
    course.submit("main.py", PYTHON.source);
    for (errno, advice) in [(libc::EOPNOTSUPP, "lsm=landlock,"), (libc::ENOSYS, "Linux 5.13")] {
        let mut command = with_landlock_failing(errno, &course.command(&["mine"]));
        if getuid().is_root() {
            command = wrapped(&["setpriv", "--bounding-set=-setuid"], &command);
        }
        Run::of(&mut command).exits(2).says(&[advice, "as root"]);
    }
}

#[test]
#[ignore = "needs root, and /usr/bin/python3"]
fn what_every_user_can_read_is_not_graded() {
    let (course, cache) = (Course::new(TALLY), open_folder());
    set_mode(&course.write("class/s1/p/main.py", PYTHON.source).write("out/.keep", "").path(""), 0o755);
    let class = ["class", "class", "--out", "out"];
    run(&course, cache.path(), &["doctor"]).exits(2).says(&["a separate user", "chmod o-rwx"]);
    for folder in ["problems", "class", "out"] {
        run(&course, cache.path(), &class)
            .exits(2)
            .says(&[&format!("{}:", course.path(folder).display()), "chmod o-rwx"]);
        set_mode(&course.path(folder), 0o750);
    }
    run(&course, cache.path(), &class).exits(0);
}

#[test]
#[ignore = "needs root, and /usr/bin/python3"]
fn what_the_user_cannot_reach_is_named() {
    let course = Course::new(TALLY);
    set_mode(&course.submit("main.py", PYTHON.source).path(""), 0o700);
    let closed = format!("{} is closed to other users", course.path("").canonicalize().unwrap().display());
    run(&course, &course.path("cache"), &["mine"]).exits(2).says(&[&closed]);
}

#[test]
#[ignore = "needs root, and /usr/bin/python3"]
fn a_process_keeps_to_itself_and_leaves_nothing() {
    let (course, cache) = (unhurried("f(1) -> 100000"), open_folder());
    set_mode(&course.path(""), 0o700);
    let stray = format!("/tmp/stray{}", course.path("").file_name().unwrap().display());
    let checks = format!(
        "import os
assert os.getuid() == os.getgid() > 60000 and not os.getgroups()
home = os.stat(os.environ['HOME'])
assert home.st_uid == os.getuid() and home.st_mode & 0o77 == 0
open({stray:?}, 'x')"
    );
    run(course.submit("main.py", &format!("{DEEP}{checks}")), cache.path(), &["mine"]).exits(0);
    assert!(!Path::new(&stray).exists());
}

#[test]
#[ignore = "needs root, /usr/bin/python3 and a mount namespace"]
fn rust_is_graded_with_the_default_cache() {
    let (course, toolchain) = (Course::new(TALLY), open_folder());
    set_mode(&course.submit("main.rs", RUST.source).path(""), 0o700);
    let mut command = course.command(&["mine"]);
    command.env_remove("GRADE_CACHE").env("GRADE_RUSTC", toolchain.path().join("bin/rustc"));
    let mounts =
        format!("mount --bind \"$(rustc --print sysroot)\" {:?} && mount -t tmpfs tmpfs /var/cache", toolchain.path());
    Run::of(&mut wrapped(&["unshare", "-m"], &after(&mounts, &without_landlock(&command)))).exits(0);
}

#[test]
#[ignore = "needs root, and /usr/bin/python3"]
fn a_root_that_may_not_trace_still_sees_both_sides_wait() {
    let course = Course::new("rules:\n  - {name: R, interactor: talk, cases: {c: {}}}\n");
    course.write("problems/p/checks.py", "def talk(program, input):\n    program.receive()");
    set_mode(&course.submit("main.py", "open('/dev/stdin').read()").path(""), 0o700);
    let cache = open_folder();
    let command = without_landlock(course.command(&["mine"]).env("GRADE_CACHE", cache.path()));
    Run::of(&mut wrapped(&["setpriv", "--bounding-set=-sys_ptrace"], &command)).exits(1).says(&["waiting for input"]);
}

#[test]
#[ignore = "needs root, and gcc's sanitisers"]
fn c_is_built_and_run_as_another_user() {
    let course = Course::new("languages: [c]\nrules: [{name: R, memory: freed, cases: {c: {stdin: '', stdout: x}}}]");
    set_mode(&course.submit("main.c", "#include <stdlib.h>\nint main(void) { return !malloc(3); }").path(""), 0o700);
    run(&course, open_folder().path(), &["mine"]).exits(1).says(&["never freed 3 bytes", "main.c:2"]);
}
