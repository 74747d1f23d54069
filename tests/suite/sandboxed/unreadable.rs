//! A file or folder that we may not read is our trouble.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::PermissionsExt;

use rustix::thread::{CapabilitySet, remove_capability_from_bounding_set};

use super::class::{GOOD, TWICE, written_rows};
use crate::course::{Course, Run, zipped};

/// Runs with no permissions on `locked`, which binds root too.
fn run_locked_out(course: &Course, locked: &[String], args: &[&str]) -> Run {
    let set_all =
        |mode| locked.iter().for_each(|path| set_permissions(course.path(path), Permissions::from_mode(mode)).unwrap());
    set_all(0);
    // Only this thread, and what it starts, lose the power to read anything.
    let run = || {
        if rustix::process::geteuid().is_root() {
            remove_capability_from_bounding_set(CapabilitySet::DAC_OVERRIDE).unwrap();
            remove_capability_from_bounding_set(CapabilitySet::DAC_READ_SEARCH).unwrap();
        }
        course.run(args)
    };
    let run = std::thread::scope(|scope| scope.spawn(run).join().unwrap());
    set_all(0o700);
    run
}

#[test]
fn whatever_cannot_be_read_is_ungraded() {
    let course = Course::new(TWICE);
    let main = b"import helper, lib.inner\nopen('words.txt')\ndef twice(n): return 2 * n";
    let mut locked = Vec::new();
    for (student, path) in [("a", "main.py"), ("b", "helper.py"), ("c", "words.txt"), ("d", "lib"), ("e", "")] {
        course.write_bytes(&format!("class/{student}/main.py"), main);
        for name in ["helper.py", "words.txt", "lib/inner.py"] {
            course.write(&format!("class/{student}/{name}"), "");
        }
        locked.push(format!("class/{student}/{path}"));
    }
    course.write_bytes("class/f.zip", &zipped(&[("main.py", GOOD)])).write_bytes("class/g/main.py", GOOD);
    locked.push("class/f.zip".to_owned());
    // With a second problem, a file has to be read to tell which it answers.
    for _ in 0..2 {
        run_locked_out(&course, &locked, &["class", "class", "--out", "out"]).exits(2).says(&["Permission denied"]);
        let mut expected = ["a", "b", "c", "d", "e", "f"].map(|name| format!("{name} ungraded null")).to_vec();
        expected.push("g passed 10".to_owned());
        assert_eq!(written_rows(&course), expected);
        for path in ["a", "b", "c", "d", "e", "f.zip", "a/main.py", "b/main.py", "c/main.py", "d/main.py"] {
            let run = run_locked_out(&course, &locked, &[&format!("class/{path}"), "--format", "gradescope"]);
            assert!(run.exits(2).says(&["cannot be read"]).json()["score"].is_null(), "{path}");
        }
        course.write("problems/q.yaml", &TWICE.replace("twice", "thrice"));
    }
    run_locked_out(&course, &locked, &["class/b"]).exits(2).says(&["helper.py cannot be read"]);
}
