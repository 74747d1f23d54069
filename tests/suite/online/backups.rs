//! `grade backup`.

use std::os::unix::fs::PermissionsExt;
use std::sync::Mutex;

use super::served::{PROBLEM, RIGHT, Served, account};
use crate::course::{Course, eventually};

fn names_in(course: &Course) -> Vec<String> {
    let entries = std::fs::read_dir(course.path("")).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_backup_made_under_load_is_restored_with_all_that_was_accepted() {
    let course = Course::new(PROBLEM).embedded();
    let (students, staff) = (["s1", "s2", "s3"].map(|login| account(&course, login)), account(&course, "t1 --staff"));
    let served = Served::start(&course, &[]);
    let accepted = Mutex::new(Vec::new());
    let promised = std::thread::scope(|scope| {
        for token in &students {
            let (student, accepted) = (served.client(token), &accepted);
            scope.spawn(move || {
                for _ in 0..5 {
                    let ids = [student.hand_in(RIGHT), student.hand_in(RIGHT)];
                    accepted.lock().unwrap().extend(ids);
                    student.result(ids[1]);
                }
            });
        }
        let promised = eventually("some work", || Some(accepted.lock().unwrap().clone()).filter(|ids| ids.len() > 6));
        course.run(&["backup", "odd ?#% name.db"]).exits(0);
        promised
    });
    drop(served);
    let copy = course.path("odd ?#% name.db");
    assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    // With the problem's own file broken, only the snapshot in the backup can judge.
    let elsewhere = Course::new("rules: [").embedded();
    std::fs::copy(copy, elsewhere.path("restored.db")).unwrap();
    let restored = Served::start(&elsewhere, &["--database", "restored.db"]);
    for id in promised {
        assert_eq!(restored.client(&staff).result(id)["score"], 10);
    }
    assert_eq!(restored.client(&students[0]).judged(RIGHT)["score"], 10);
}

#[test]
fn a_backup_that_is_refused_leaves_everything_as_it_was() {
    let course = Course::new(PROBLEM).embedded();
    course.write("taken.db", "mine").write("old.db-wal", "stale").write("empty.db", "");
    let before = names_in(&course);
    course.run(&["backup", "copy.db", "--database", "missing.db"]).exits(2).says(&["there is no database at"]);
    for source in ["taken.db", "empty.db"] {
        course.run(&["backup", "copy.db", "--database", source]).exits(2).says(&["cannot be read as a database"]);
    }
    let postgres = course.run(&["backup", "copy.db", "--database", "postgres://me:walrus@localhost/grade"]);
    postgres.exits(2).says(&["pg_dump"]).omits(&["walrus"]);
    assert_eq!(names_in(&course), before);
    assert_eq!(course.read("empty.db"), "");

    course.run(&["users", "add", "s1", "--database", "real.db"]).exits(0);
    let back_up = |target| course.run(&["backup", target, "--database", "real.db"]);
    for target in ["taken.db", "old.db", "real.db"] {
        back_up(target).exits(2).says(&["is there already"]);
    }
    back_up("nowhere/copy.db").exits(2).says(&["cannot be written"]);
    assert_eq!(course.read("taken.db"), "mine");
    let source = std::fs::read(course.path("real.db")).unwrap();
    back_up("copy.db").exits(0);
    assert_eq!(std::fs::read(course.path("real.db")).unwrap(), source);
}
