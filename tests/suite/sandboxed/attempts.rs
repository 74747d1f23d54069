//! Blackboard's and Brightspace's downloads, which hold every attempt.

use super::class::{BAD, GOOD, TWICE, rows, written_rows};
use crate::course::{Course, zipped};

fn class(files: &[(&str, &[u8])]) -> Course {
    let course = Course::new(TWICE);
    course.write_bytes("all.zip", &zipped(files));
    course
}

const FILLING: [&str; 6] = ["class", "all.zip", "--gradebook", "export.csv", "--column", "Lab"];

#[test]
fn blackboards_last_attempt_counts() {
    let course = class(&[
        ("Lab_1_2 b_s_one_attempt_2027-01-03-10-00-00_old.py", BAD),
        ("Lab_1_2 b_s_one_attempt_2027-01-04-09-00-00_my_lab.py", GOOD),
        ("Lab_1_2 b_s_one_attempt_2027-01-04-09-00-00.txt", b"Name: S One (s_one)\r\n"),
        ("Lab_1_2 b_s_t-2_attempt_2027-01-03-10-00-00/main.py", BAD),
        ("Lab_1_2 b_s_3_attempt_2027-01-03-10-00-00.txt", b""),
    ]);
    course.write("export.csv", "Student,ID,SIS Login ID,Section,Lab\nA,1,S_One,,\nB,2,one,,\n");
    assert_eq!(rows(&course, &FILLING), ["s_3 missing 0", "s_one passed 10", "s_t-2 failed 0"]);
    assert!(course.read("out/gradebook.csv").ends_with("A,1,S_One,,10\nB,2,one,,\n"));
    assert!(course.read_all("out/feedback").contains("last of 2 attempts"));
    assert!(!course.read("out/results.json").contains(".txt"));
}

#[test]
fn without_receipts_the_assignment_is_what_all_names_share() {
    let course = class(&[
        ("hw/Lab_1_a_b_attempt_2027-01-03-10-00-00_main.py", GOOD),
        ("hw/Lab_1_4411_attempt_2027-01-03-10-00-00_main.py", BAD),
    ]);
    assert_eq!(rows(&course, &["class", "all.zip"]), ["4411 failed 0", "a_b passed 10"]);
}

#[test]
fn brightspaces_dates_are_read_as_dates() {
    let course = class(&[
        ("11-7 - Student A-B - Sep 30, 2027 1159 PM/main.py", BAD),
        ("11-7 - Student A-B - Oct 1, 2027 905 AM/main.py", GOOD),
        ("12-7 - Student C - Oct 1, 2027 1205 AM - lab_1_2_a.py", BAD),
        ("12-7 - Student C - Oct 1, 2027 105\u{202f}AM - my - lab.py", GOOD),
        ("13 - Student D - 9 mei 2027 23_59/main.py", BAD),
        ("13 - Student D - 10 mei 2027 08_00/main.py", GOOD),
        ("14 - Student D - 3 December, 2027 1100 AM/main.py", GOOD),
        ("14 - Student D - 3 December, 2027 100 PM/main.py", BAD),
        ("index.html", b""),
    ]);
    course.write("export.csv", "Student,ID,Section,Lab\n\"C, Student\",1,,\n\"D, Student\",13,,\n");
    course.run(&[&FILLING[..], &["--out", "out"]].concat()).exits(0).omits(&["index.html"]);
    let expected =
        ["Student A-B passed 10", "Student C passed 10", "Student D (13) passed 10", "Student D (14) failed 0"];
    assert_eq!(written_rows(&course), expected);
    assert!(course.read("out/gradebook.csv").ends_with(",1,,10\n\"D, Student\",13,,\n"));
}

#[test]
fn attempts_in_no_known_order_are_ungraded() {
    let course = class(&[("1 - S - 3 Ekim 2027 1000/main.py", BAD), ("1 - S - 1 Kasım 2027 1000/main.py", GOOD)]);
    course.run(&["class", "all.zip", "--out", "out"]).says(&["do not show which is the last"]);
    assert_eq!(written_rows(&course), ["S ungraded null"]);
}

#[test]
fn a_weekday_is_not_a_month() {
    let course = class(&[
        ("1 - S - vendredi 1 octobre 2027 10 h 00/main.py", BAD),
        ("1 - S - mardi 5 octobre 2027 10 h 00/main.py", GOOD),
    ]);
    assert_eq!(rows(&course, &["class", "all.zip"]), ["S passed 10"]);
}

#[test]
fn a_folder_with_no_time_of_day_is_not_brightspaces() {
    let course = class(&[("1 - S - lab 1 2027 v2/main.py", GOOD), ("t/main.py", BAD)]);
    assert_eq!(rows(&course, &["class", "all.zip"]), ["1 - S - lab 1 2027 v2 passed 10", "t failed 0"]);
}

#[test]
fn one_assignments_name_may_begin_with_anothers() {
    let course = class(&[
        ("Lab_a_attempt_2027-01-03-10-00-00.txt", b"Name: A (a)"),
        ("Lab_extra_a_attempt_2027-01-03-10-00-00.txt", b"Name: A (a)"),
        ("Lab_extra_a_attempt_2027-01-03-10-00-00_main.py", GOOD),
    ]);
    assert_eq!(rows(&course, &["class", "all.zip"]), ["a passed 10"]);
}

#[test]
fn a_canvas_upload_with_a_name_from_blackboard_stays_its_uploaders() {
    let course = class(&[
        ("a_101_9001_Lab_z_attempt_2027-01-03-10-00-00_main.py", GOOD),
        ("b_102_9002_main.py", BAD),
        ("c_103_9003_main.py", BAD),
    ]);
    assert_eq!(rows(&course, &["class", "all.zip"]), ["a passed 10", "b failed 0", "c failed 0"]);
}

#[test]
fn a_report_that_is_added_later_does_not_replace_the_code() {
    let course = class(&[
        ("11 - S - Oct 1, 2027 905 AM/main.py", BAD),
        ("11 - S - Oct 2, 2027 905 AM/main.py", GOOD),
        ("11 - S - Oct 3, 2027 905 AM/report.pdf", b"%PDF"),
        ("12 - T - Oct 3, 2027 905 AM/report.pdf", b"%PDF"),
    ]);
    assert_eq!(rows(&course, &["class", "all.zip"]), ["S passed 10", "T missing 0"]);
    assert!(course.read_all("out/feedback").contains("the last attempt that had any source"));
}
