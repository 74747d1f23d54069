//! Whose each file of a download is, which problem it answers, and which copy of it counts.

use super::class::{BAD, GOOD, TWICE, rows};
use crate::course::{Course, zipped};

#[track_caller]
fn graded(course: &Course, files: &[(&str, &[u8])], more: &[&str]) -> Vec<String> {
    rows(course.write_bytes("all.zip", &zipped(files)), &[&["class", "all.zip"], more].concat())
}

#[test]
fn a_number_may_end_a_canvas_name_or_start_a_files() {
    let course = Course::new(TWICE);
    let files: [(&str, &[u8]); _] = [
        ("team_2_4411_90001_main.py", b"from helper import twice"),
        ("team_2_4411_90002_helper.py", GOOD),
        ("team_3_4412_90003_main.py", GOOD),
        ("team_4_LATE_4413_90004_main.py", BAD),
        ("team_5_4414_text.html", b""),
        ("solo_4415_90005_2027_lab.py", GOOD),
    ];
    let expected = ["solo passed 10", "team_2 passed 10", "team_3 passed 10", "team_4 failed 0", "team_5 missing 0"];
    assert_eq!(graded(&course, &files, &[]), expected);
    assert_eq!(graded(&course, &[files[2]], &[]), ["team_3 passed 10"]);
    assert_eq!(graded(&course, &[files[5]], &[]), ["solo passed 10"]);
}

#[test]
fn the_newest_copy_of_anything_counts() {
    let course = Course::new(TWICE);
    let (old, new) = (zipped(&[("main.py", BAD)]), zipped(&[("hw/answer.py", GOOD)]));
    let files: [(&str, &[u8]); _] = [
        ("a_1_999_lab.py", BAD),
        ("a_1_1000_lab-1.py", GOOD),
        ("b_2_21_main-2.py", BAD),
        ("b_2_22_main.py", GOOD),
        ("c_3_31_main.py", b"from helper import twice"),
        ("c_3_32_helper.py", BAD),
        ("c_3_33_helper-1.py", GOOD),
        ("d_4_41_hw.zip", &old),
        ("d_4_42_hw-1.zip", &new),
        ("e_5_51_main.py", b"def twice(n): return n * int(open('by.txt').read())"),
        ("e_5_52_by.txt", b"3"),
        ("e_5_53_by-1.txt", b"2"),
        ("f_6_61_main.py", b"def twice(n): return sum(int(open(f'n-{k}.txt').read()) for k in [1, 2])"),
        ("f_6_62_n-1.txt", b"1"),
        ("f_6_63_n-2.txt", b"3"),
        ("g_7_71_answer.py", BAD),
        ("g_7_72_hw.zip", &new),
        ("h_8_81_hw.zip", &old),
        ("h_8_82_main.py", GOOD),
    ];
    assert_eq!(
        graded(&course, &files, &[]),
        ["a", "b", "c", "d", "e", "f", "g", "h"].map(|name| format!("{name} passed 10"))
    );
    assert!(
        course.read("out/feedback/a-1.txt").contains("lab-1.py is the newest copy, so it was used in place of lab.py")
    );
    course.write_bytes("mine/main.py", GOOD).write_bytes("mine/main (1).py", BAD);
    course.grade().exits(0).says(&["main.py was graded, not main (1).py"]);
}

#[test]
fn a_file_answers_the_problem_that_asks_for_its_name() {
    let course = Course::empty();
    for (id, file) in [("first", "part-1"), ("second", "part-2"), ("third", "caf\u{e9}")] {
        course.write(
            &format!("problems/{id}.yaml"),
            &format!("file: {file}\nrules: [{{name: R, cases: {{a: {{stdout: {id}}}}}}}]"),
        );
    }
    let files: [(&str, &[u8]); _] = [
        ("s_1_11_part-1.py", b"print('old')"),
        ("s_1_12_part-1-1.py", b"print('first')"),
        ("s_1_13_part-2.py", b"print('second')"),
        ("s_1_14_cafe\u{301}.py", b"print('third')"),
    ];
    assert_eq!(graded(&course, &files, &[]), ["s passed 1"; 3]);
    assert_eq!(graded(&course, &files, &["--problem", "second"]), ["s passed 1"]);
}

#[test]
fn one_answer_may_import_another() {
    let course = Course::empty();
    course.write("problems/a.yaml", &format!("file: part_a\n{TWICE}"));
    course.write("problems/b.yaml", "file: part_b\nrules: [{name: R, cases: {a: four() -> 4}}]");
    course
        .write_bytes("mine/part_a.py", GOOD)
        .write("mine/part_b.py", "import part_a\ndef four(): return part_a.twice(2)");
    assert_eq!(course.json().exits(0).json()["results"].as_array().unwrap().len(), 2);
    course.run(&["mine", "--problem", "b"]).exits(0);
}

#[test]
fn names_match_in_any_unicode_form() {
    let course = Course::new(&TWICE.replace("twice", "other"));
    course.write("problems/d\u{e9}j\u{e0}.yaml", "rules: [{name: R, cases: {a: f() -> 1}}]");
    let files: [(&str, &[u8]); _] = [
        ("Zoe\u{308}/de\u{301}ja\u{300}/main.py", "from caf\u{e9} import f".as_bytes()),
        ("Zoe\u{308}/de\u{301}ja\u{300}/cafe\u{301}.py", "def f(): return int(open('th\u{e9}.txt').read())".as_bytes()),
        ("Zoe\u{308}/de\u{301}ja\u{300}/the\u{301}.txt", b"1"),
    ];
    assert_eq!(graded(&course, &files, &[]), ["Zo\u{eb} passed 1"]);
    for (path, content) in files {
        course.write_bytes(path, content);
    }
    course.run(&[files[0].0]).exits(0);
}

#[test]
fn gradescopes_metadata_may_end_a_document_between_entries() {
    let metadata = b"submission_1:\n  :submitters:\n  - :name: S1\n  :output: |+\n    ...\n\n...\nsubmission_2:\n  :submitters:\n  - :name: S2\n...\n";
    let files =
        [("submission_metadata.yml", &metadata[..]), ("submission_1/main.py", GOOD), ("submission_2/main.py", BAD)];
    assert_eq!(graded(&Course::new(TWICE), &files, &[]), ["S1 passed 10", "S2 failed 0"]);
}
