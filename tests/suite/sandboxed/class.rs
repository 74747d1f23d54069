//! `grade class` and `grade merge`.

use serde_json::Value;

use crate::course::{Course, zipped};
use crate::samples::*;

const RIGHT: &[u8] = PYTHON.source.as_bytes();

fn wrong() -> String {
    PYTHON.doing("return 7")
}

/// One rule, for 10 points.
pub const TWICE: &str = "interface: 'def twice(n)'\nrules: [{name: R, points: 10, cases: {a: twice(2) -> 4}}]";
pub const GOOD: &[u8] = b"def twice(n): return 2 * n\n";
pub const BAD: &[u8] = b"def twice(n): return 0\n";

/// Each student's name, status and score, from a run that leaves nobody ungraded.
#[track_caller]
pub fn rows(course: &Course, args: &[&str]) -> Vec<String> {
    course.run(&[args, &["--out", "out"]].concat()).exits(0);
    written_rows(course)
}

pub fn written_rows(course: &Course) -> Vec<String> {
    let results: Value = serde_json::from_str(&course.read("out/results.json")).unwrap();
    let row = |result: &Value| {
        format!("{} {} {}", result["student"].as_str().unwrap(), result["status"].as_str().unwrap(), result["score"])
    };
    results["results"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn everyone_gets_a_row_whatever_they_handed_in() {
    let course = Course::new(TALLY);
    course
        .write("class/s1/p/main.py", PYTHON.source)
        .write("class/s2/main.js", &JAVASCRIPT.doing("return 7"))
        .write("class/s3/essay.pdf", "");
    course
        .write("class/s4/main.py", "while True: pass")
        .write("class/s5/work.zip", "not a zip")
        .write("class/s6.py", PYTHON.source);
    course.write_bytes("class/s7.zip", &zipped(&[("../../main.py", RIGHT)]));
    course.write_bytes("class/s8/big.zip", &zipped(&[("main.py", &vec![b' '; 5 << 20])]));
    course.write("class/s9/a.py", PYTHON.source).write("class/s9/b.py", PYTHON.source).write("class/.DS_Store", "");
    let expected = [
        "s1 passed 4",
        "s2 failed 2",
        "s3 missing 0",
        "s4 failed 0",
        "s5 failed 0",
        "s6 passed 4",
        "s7 failed 0",
        "s8 failed 0",
        "s9 failed 0",
    ];
    assert_eq!(rows(&course, &["class", "class"]), expected);
    for (student, reason) in
        [("s5", "not a zip file"), ("s7", "leaves its folder"), ("s8", "too large"), ("s9", "a.py, b.py")]
    {
        assert!(course.read(&format!("out/feedback/{student}.txt")).contains(reason), "{student}");
    }
    course.run(&["class", "class", "--out", "out"]).says(&[
        "9 students · 2 passed · 6 failed · 1 missing",
        "Most failed 1 Large",
        "Needs attention",
    ]);
}

#[test]
fn lms_downloads_are_understood() {
    let course = Course::new(TALLY);
    let (wrong, inner) = (wrong(), zipped(&[("hw/main.py", RIGHT), ("__MACOSX/hw/._main.py", b"\0")]));
    let canvas = [
        ("studenta_11_901_main-1.py", b"from helper import Tally".as_slice()),
        ("studenta_11_902_helper-2.py", RIGHT),
        ("studenta_LATE_12_903_main.py", wrong.as_bytes()),
        ("studentb_13_904_hw.zip", &inner),
        ("studentc_14_text.html", b"<p>"),
    ];
    course.write_bytes("canvas.zip", &zipped(&canvas));
    let expected = ["studenta (11) passed 4", "studenta (12) failed 2", "studentb passed 4", "studentc missing 0"];
    assert_eq!(rows(&course, &["class", "canvas.zip"]), expected);
    assert!(course.read("out/grades.csv").contains("\"studenta (12)\",12,\"failed\",2,4,\"late\",2,1,0,1\r\n"));
    canvas.iter().for_each(|(name, bytes)| _ = course.write_bytes(&format!("unzipped/submissions/{name}"), bytes));
    assert_eq!(rows(&course, &["class", "unzipped"]), expected);

    let moodle = [
        ("Élève 1_21_assignsubmission_file_/src/Main.py", RIGHT),
        ("Élève 2_22_assignsubmission_file_main.py", wrong.as_bytes()),
    ];
    assert_eq!(
        rows(course.write_bytes("moodle.zip", &zipped(&moodle)), &["class", "moodle.zip"]),
        ["Élève 1 passed 4", "Élève 2 failed 2"]
    );

    let metadata = b"submission_7:\n  :submitters:\n  - :name: Pair A\n    :sid: 007\n    :sections: [A]\n  - :name: Pair B\n    :sid:\n  :history: !binary aGk=\n";
    let gradescope = [
        ("assignment_1_export/submission_metadata.yml", &metadata[..]),
        ("assignment_1_export/submission_7/main.py", RIGHT),
    ];
    assert_eq!(
        rows(course.write_bytes("gs.zip", &zipped(&gradescope)), &["class", "gs.zip"]),
        ["Pair A passed 4", "Pair B passed 4"]
    );
    assert_eq!(std::fs::read_dir(course.path("out/feedback")).unwrap().count(), 2);
}

fn class_of(size: usize) -> Course {
    let course = Course::new(TALLY);
    (0..size).for_each(|n| {
        _ = course.write(&format!("class/s{n}/main.py"), &if n % 3 == 0 { wrong() } else { PYTHON.source.to_owned() })
    });
    course
}

fn without_timings(course: &Course, folder: &str) -> String {
    regex::Regex::new(r#""time_ms":\d+"#).unwrap().replace_all(&course.read_all(folder), "").into_owned()
}

#[test]
fn outputs_are_the_same_for_any_jobs_and_any_shards() {
    let course = class_of(10);
    course.run(&["class", "class", "--out", "one", "--jobs", "1"]).exits(0);
    course.run(&["class", "class", "--out", "four", "--jobs", "4"]).exits(0);
    for shard in ["1", "2", "3"] {
        course.run(&["class", "class", "--out", shard, "--shard", &format!("{shard}/3")]).exits(0);
    }
    course.run(&["merge", "3/results.json", "1/results.json", "2", "--out", "merged"]).exits(0);
    assert_eq!(without_timings(&course, "one"), without_timings(&course, "four"));
    assert_eq!(without_timings(&course, "one"), without_timings(&course, "merged"));

    course.run(&["merge", "1", "3", "--out", "bad"]).exits(2).says(&["missing: 2"]);
    course.run(&["merge", "1", "2", "2", "--out", "bad"]).exits(2).says(&["twice"]);
    course.run(&["class", "class", "--out", "bad", "--shard", "4/3"]).exits(2);
    course
        .write("problems/p/problem.yaml", &TALLY.replace("-> 100", "-> 101"))
        .run(&["class", "class", "--out", "2", "--shard", "2/3"]);
    course.run(&["merge", "1", "2", "3", "--out", "bad"]).exits(2).says(&["different problems"]);
}

#[test]
fn files_that_are_not_ours_are_never_touched() {
    let course = class_of(2);
    course.write("out/grades.csv", "mine").run(&["class", "class", "--out", "out"]).exits(2).says(&["grades.csv"]);
    assert_eq!(course.read_all("out"), "mine");
    std::fs::rename(course.path("out/grades.csv"), course.path("out/kept.csv")).unwrap();
    course.write("out/feedback/note.txt", "mine");
    (0..2).for_each(|_| _ = course.run(&["class", "class", "--out", "out"]).exits(0));
    assert_eq!([course.read("out/kept.csv"), course.read("out/feedback/note.txt")], ["mine", "mine"]);
}

#[test]
fn a_failed_write_leaves_the_last_run_whole() {
    let course = class_of(6);
    for shard in ["1", "2"] {
        course.run(&["class", "class", "--out", shard, "--shard", &format!("{shard}/2")]).exits(0);
    }
    let before = course.read_all("1");
    // A limit on file size stands in for a full disk.
    let script = format!("ulimit -f 8; exec {} merge 1 2 --out 1", crate::course::GRADE);
    crate::course::Run::of(std::process::Command::new("sh").args(["-c", &script]).current_dir(course.path("")))
        .exits(2)
        .says(&["cannot be written", "ulimit -f"]);
    assert_eq!(course.read_all("1"), before);
}

#[test]
fn students_text_stays_text_and_hidden_rules_stay_hidden() {
    let course = Course::new(&TALLY.replace("points: 2", "hidden: true"));
    course
        .write("class/=cmd;@sum/main.py", &PYTHON.doing("raise ValueError('</script><b>')"))
        .run(&["class", "class", "--out", "out"])
        .exits(0);
    assert!(
        course.read("out/grades.csv").starts_with('\u{feff}')
            && course.read("out/grades.csv").contains("\"'=cmd;'@sum\"")
    );
    assert!(
        !course.read("out/report.html").contains("</script><b>")
            && course.read("out/report.html").contains("ninety-nine")
    );
    assert!(
        course.read("out/feedback/cmd-sum.txt").contains("Large")
            && !course.read_all("out/feedback").contains("ninety-nine")
    );
}

#[test]
fn our_fault_is_an_empty_cell_and_never_a_zero() {
    let course = class_of(1);
    course
        .write("problems/p/problem.yaml", &TALLY.replace("-> 100", "-> reference"))
        .run(&["class", "class", "--out", "out"])
        .exits(2);
    assert!(course.read("out/grades.csv").contains("\"ungraded\",\"\",4"));
    course
        .write("problems/p/problem.yaml", "rules: [")
        .run(&["class", "class", "--out", "out"])
        .exits(2)
        .says(&["problem.yaml:1"]);
    assert!(course.read("out/grades.csv").contains("\"ungraded\""));
}

#[test]
fn stray_files_do_not_cost_a_student_their_work() {
    let course = Course::new(TALLY);
    course.write("class/all/s1/main.py", PYTHON.source).write("class/all/s1/docs/figures.zip", "damaged");
    course.write_bytes("class/all/s2/work.zip", &zipped(&[("main.py", RIGHT)])).write("class/all/s2/test_main.py", "");
    course.write("class/all/s3/main.py", PYTHON.source).write("class/all/s3/p/test_it.py", "");
    course
        .write("class/all/s4/problems/p/main.py", PYTHON.source)
        .write("class/all/s5/main.pdf", "{}")
        .write("class/README.txt", "");
    assert_eq!(
        rows(&course, &["class", "class"]),
        ["s1 passed 4", "s2 passed 4", "s3 passed 4", "s4 passed 4", "s5 missing 0"]
    );
    assert!(course.read("out/feedback/s5.txt").contains("main.pdf"));
    course.write("flat/lab_1_2024_a.py", PYTHON.source).write("flat/lab_1_2024_b.py", PYTHON.source);
    assert_eq!(rows(&course, &["class", "flat"]).len(), 2);
}

#[test]
fn an_unclear_file_answers_what_the_class_did_in_every_shard() {
    let course = class_of(2);
    course
        .write("problems/q.yaml", &TALLY.replace("Tally", "Other"))
        .write("class/s2/main.py", &PYTHON.source.replace("add_to", "add_too"));
    for shard in ["1", "2", "3"] {
        course.run(&["class", "class", "--out", shard, "--shard", &format!("{shard}/3")]).exits(0);
    }
    assert_eq!(rows(&course, &["merge", "1", "2", "3"]), ["s0 failed 2", "s1 passed 4", "s2 failed 0"]);
    assert!(course.read("out/feedback/s2.txt").contains("You wrote `add_too`"));
}

#[test]
fn feedback_that_was_edited_is_not_replaced() {
    let course = class_of(1);
    course.run(&["class", "class", "--out", "out"]).exits(0);
    course
        .write("out/feedback/s0.txt", "Well done!")
        .run(&["class", "class", "--out", "out"])
        .exits(2)
        .says(&["s0.txt", "edited"]);
    assert_eq!(course.read("out/feedback/s0.txt"), "Well done!");
}
