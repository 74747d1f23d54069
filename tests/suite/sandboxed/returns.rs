//! Feedback on its way back to Canvas and Moodle.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use super::class::{BAD, GOOD, TWICE, rows};
use crate::course::{Course, zipped};

fn graded(files: &[(&str, &[u8])]) -> Course {
    let course = Course::new(TWICE);
    rows(course.write_bytes("all.zip", &zipped(files)), &["class", "all.zip"]);
    course
}

fn zip_in(course: &Course, folder: &str) -> Vec<u8> {
    std::fs::read(course.path(folder).join("feedback.zip")).unwrap()
}

fn unzipped(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let (mut zip, mut files) = (zip::ZipArchive::new(Cursor::new(bytes)).unwrap(), BTreeMap::new());
    for at in 0..zip.len() {
        let (mut file, mut content) = (zip.by_index(at).unwrap(), Vec::new());
        file.read_to_end(&mut content).unwrap();
        files.insert(String::from_utf8(file.name_raw().to_vec()).unwrap(), content);
    }
    files
}

#[test]
fn canvas_gets_a_file_of_the_kind_that_was_uploaded() {
    let course = graded(&[
        ("a_LATE_101_9001_main.py", GOOD),
        ("a_LATE_101_9002_notes.pdf", b""),
        ("b_102_9003_hw.zip", &zipped(&[("main.py", BAD)])),
        ("c_103_9004_hw.pdf", b""),
        ("d_104_9005_hw.ipynb", br#"{"cells": []}"#),
        ("e_105_text.html", b""),
        ("f_107_9008_hw.docx", b""),
        ("team_2_106_9006_linked.py", GOOD),
        ("LATE_anon_aB3x9_9007_main.py", GOOD),
    ]);
    let files = unzipped(&zip_in(&course, "out"));
    let names = [
        "a_LATE_101_9001_main.py",
        "anon_aB3x9_9007_main.py",
        "b_102_9003_hw.zip",
        "c_103_9004_hw.pdf",
        "d_104_9005_hw.ipynb",
        "f_107_9008_hw.docx",
        "toteam2_106_9006_feedback.py",
    ];
    assert_eq!(files.keys().collect::<Vec<_>>(), names);
    assert!(files[names[0]].starts_with(b"# Feedback for a\n") && files[names[0]].ends_with(GOOD));
    assert_eq!(unzipped(&files[names[2]])["feedback.txt"], course.read("out/feedback/b-102.txt").as_bytes());
    assert!(files[names[3]].starts_with(b"%PDF"));
    assert!(String::from_utf8_lossy(&unzipped(&files[names[5]])["word/document.xml"]).contains("Feedback for f"));
    let notebook: serde_json::Value = serde_json::from_slice(&files[names[4]]).unwrap();
    assert_eq!(notebook["cells"][0]["source"][0], "    Feedback for d\n");

    for shard in ["1", "2"] {
        course.run(&["class", "all.zip", "--shard", &format!("{shard}/2"), "--out", shard]).exits(0);
    }
    course.run(&["merge", "1", "2", "--out", "merged"]).exits(0).says(&["as an upload cannot: e"]);
    assert!(zip_in(&course, "merged") == zip_in(&course, "out"));
}

/// Grades a wrong `source`, and then the file that goes back, which must still load. Gives that file.
fn sent_back(language: &str, file: &str, source: &str) -> String {
    let (course, name) = (Course::new(&format!("languages: [{language}]\n{TWICE}")), format!("a_1_91_{file}"));
    rows(course.write_bytes("all.zip", &zipped(&[(&name, source.as_bytes())])), &["class", "all.zip"]);
    let returned = String::from_utf8(unzipped(&zip_in(&course, "out"))[&name].clone()).unwrap();
    course.submit(file, &returned).expect(&[("R", "wrong-answer")]);
    returned
}

#[test]
fn what_a_student_printed_stays_in_the_comment() {
    let source = "#!/usr/bin/env node\nfunction twice(n) { console.log('a\\rb c\\u2028d e */'); return 0 }\n";
    assert!(sent_back("javascript", "main.js", source).starts_with("#!/usr/bin/env node\n// Feedback for a\n"));
}

#[test]
#[ignore = "needs a JDK"]
fn no_escape_ends_a_comment_in_java() {
    let source = r#"class Main { static int twice(int n) { System.out.println("\\u000a x \\users"); return 0; } }"#;
    assert!(sent_back("java", "Main.java", source).contains("u000a x"));
}

#[test]
fn moodle_gets_a_folder_for_each() {
    let course = graded(&[
        ("Élève Un_11_assignsubmission_file_/main.py", GOOD),
        ("Élève Un_12_assignsubmission_file_main.py", BAD),
        ("s_3_13_assignsubmission_file/main.py", GOOD),
    ]);
    let files = unzipped(&zip_in(&course, "out"));
    let names = ["s 3_13", "Élève Un_11", "Élève Un_12"].map(|it| format!("{it}_assignsubmission_file/feedback.txt"));
    assert!(files.keys().eq(&names));
    assert_eq!(files[&names[2]], course.read("out/feedback/Élève-Un-12.txt").as_bytes());
}

#[test]
fn moodles_comments_are_filled_as_text_and_staffs_are_kept() {
    let course = graded(&[
        ("A_1_assignsubmission_file/main.py", b"def twice(n): return '<b>&'"),
        ("B_2_assignsubmission_file/main.py", GOOD),
    ]);
    let fill = |titles: &str, more: &[&str]| {
        let time = "\"Montag, 4. Januar 2027, 10:15\"";
        course.write(
            "w.csv",
            &format!("{titles}\nTeilnehmer/in 1,A,,10,{time},-,\nTeilnehmer/in 2,B,,10,{time},-,Gut\n"),
        );
        let run =
            course.run(&[&["class", "all.zip", "-o", "out", "--gradebook", "w.csv", "--column", "G"], more].concat());
        run.exits(0).says(&["fresh worksheet"]);
        course.read("out/gradebook.csv")
    };
    let german = "ID,Name,G,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar";
    let filled = fill(german, &[]);
    assert!(filled.contains("<pre>Feedback for A<br>") && filled.contains("&lt;b&gt;&amp;"), "{filled}");
    assert!(filled.ends_with(",Gut\n"));
    assert!(fill(german, &["--overwrite"]).contains(",Gut<pre>Feedback for B"));
    let english = "Identifier,Full name,G,Maximum grade,Last modified (submission),Last modified (grade)";
    assert!(fill(&format!("{english},Feedback comments"), &[]).contains("Feedback for A"));
    assert!(!fill(&format!("{english},My notes"), &[]).contains("Feedback for"));
}

#[test]
fn a_regrade_replaces_only_the_earlier_feedback() {
    let course = graded(&[("A_1_assignsubmission_file/main.py", GOOD), ("B_2_assignsubmission_file/main.py", GOOD)]);
    course.write(
        "w.csv",
        "Identifier,Full name,Grade,Maximum grade,Feedback comments\n\
         Participant 1,A,3,10,Neat.<pre>Feedback for A<br>stale</pre>See me.\n\
         Participant 2,B,3,10,Late.Feedback for B stale\n",
    );
    rows(&course, &["class", "all.zip", "--gradebook", "w.csv", "--column", "Grade", "--overwrite"]);
    let filled = course.read("out/gradebook.csv");
    for kept in ["Neat.<pre>Feedback for A", "</pre>See me.", "Late.<pre>Feedback for B"] {
        assert!(filled.contains(kept) && !filled.contains("stale"), "{filled}");
    }
}
