//! `--gradebook` writes only what it is sure of.

use std::process::Command;

use super::class::{BAD, GOOD, TWICE};
use crate::course::{Course, GRADE, Run, isolate, zipped};

const CANVAS: &str = "Student,ID,Section,Lab (55)";
const MOODLE: &str = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed";
const MOODLE_TEAMS: &str = "Identifier,Full name,Status,Group,Grade,Maximum grade";

fn class(files: &[(&str, &[u8])]) -> Course {
    let course = Course::new(TWICE);
    course.write_bytes("all.zip", &zipped(files));
    course
}

fn fill(course: &Course, sheet: &str, column: &str, more: &[&str]) -> Run {
    let _ = std::fs::remove_dir_all(course.path("out"));
    let args = ["class", "all.zip", "--out", "out", "--gradebook", "export.csv", "--column", column];
    course.write("export.csv", sheet).run(&[&args, more].concat())
}

/// In `sheet`, `{A>B}` is a cell that holds A and must come back as B.
#[track_caller]
fn expect(course: &Course, sheet: &str, column: &str, more: &[&str]) -> Run {
    let change = regex::Regex::new(r"\{(.*?)>(.*?)\}").unwrap();
    let run = fill(course, &change.replace_all(sheet, "$1"), column, more);
    run.exits(0);
    assert_eq!(course.read("out/gradebook.csv"), change.replace_all(sheet, "$2"), "{}", run.text);
    run
}

#[track_caller]
fn refused(course: &Course, sheet: &str, column: &str, more: &[&str], reason: &str) {
    fill(course, sheet, column, more).exits(2).says(&[reason]);
    assert!(!course.path("out").exists(), "it began to grade");
}

#[test]
fn one_column_is_filled_and_the_rest_are_listed() {
    let course = class(&[("sa_11_1_main.py", GOOD), ("sb_12_2_main.py", BAD), ("c_99_3_main.py", GOOD)]);
    let sheet = "\u{feff}Student,ID,Section,Lab (55),Other (56)\nPoints Possible,,,10.00,1\n\"S, A\",11,,{>10},1\n\"S, B\",12,,{>0},\n\"S, C\",13,,3,\n";
    expect(&course, sheet, "Lab", &[])
        .says(&["2 grades filled in", "matches: c", "no submission: S, C"])
        .omits(&["groups"]);
    refused(&course, CANVAS, "Lba (55)", &[], "did you mean `Lab (55)`?");
    refused(&course, CANVAS, "ID", &[], "cannot take their grade");
    refused(&course, "Student,ID,Section,Total\nPoints Possible,,,(read only)", "Total", &[], "cannot take a grade");
    refused(&course, MOODLE, "Maximum grade", &[], "cannot take a grade");
}

#[test]
fn an_empty_folder_is_no_submission() {
    let course = Course::new(TWICE);
    course.write_bytes("all/s1/main.py", GOOD).write("all/s2/essay.pdf", "%PDF");
    std::fs::create_dir(course.path("all/s3")).unwrap();
    course.write("export.csv", &format!("{CANVAS}\ns1,1,,\ns2,2,,\ns3,3,,\n"));
    let run = course.run(&["class", "all", "--out", "out", "--gradebook", "export.csv", "--column", "Lab"]);
    run.says(&["2 grades filled in", "no submission: s3"]);
    assert_eq!(course.read("out/gradebook.csv"), format!("{CANVAS}\ns1,1,,10\ns2,2,,0\ns3,3,,\n"));
}

#[test]
fn marks_already_there_are_kept() {
    let names: Vec<String> = (1..=7).map(|n| format!("s{n}_{n}_9{n}_main.py")).collect();
    let course = class(&names.iter().map(|name| (name.as_str(), GOOD)).collect::<Vec<_>>());
    let untouched = format!("{CANVAS}\nS1,1,,ex\nS2,2,,N/A\nS3,3,,10.00\nS4,4,,{{->10}}\n");
    expect(&course, &format!("{untouched}S5,5,,0\nS6,6,,B+\nS7,7,,7.5\n"), "Lab", &[])
        .says(&["--overwrite would replace: S5 (0, graded 10); S6 (B+, graded 10); S7", "not assigned: S1; S2"]);
    let replaced = format!("{untouched}S5,5,,{{0>10}}\nS6,6,,{{B+>10}}\nS7,7,,{{7.5>10}}\n");
    expect(&course, &replaced, "Lab", &["--overwrite"]).says(&["Replaced the mark that was there: S5"]);
}

#[test]
fn another_maximum_needs_a_decision() {
    let course = class(&[("s1_1_91_main.py", GOOD)]);
    let rules = "rules: [{name: A, points: 2, cases: {a: twice(1) -> 2}}, {name: B, cases: {a: twice(1) -> 3}}]";
    course.write("problems/p/problem.yaml", rules);
    let sheet = |maximum: &str, cell: &str| format!("{CANVAS}\n{maximum}\nS1,1,,{cell}\n");
    refused(&course, &sheet("    Points Possible,,,100", ""), "Lab", &[], "pass --scale");
    refused(&course, &sheet("Mögliche Punkte,,,100", ""), "Lab", &[], "pass --scale");
    expect(&course, &sheet("Points Possible,,,100", "{>66.67}"), "Lab", &["--scale"]).says(&["from 3 points to 100"]);
    expect(&course, &sheet("Points Possible,,,\"1,000.00\"", "{>666.67}"), "Lab", &["--scale"]);
    expect(&course, &sheet("Points Possible,,,1", "{>2}"), "Lab", &["--no-scale"]);
    expect(&course, "Student;ID;Section;Lab\nPoints Possible;;;10,00\nS1;1;;{>6,67}\n", "Lab", &["--scale"]);
    refused(&course, &sheet("Points Possible,,,\"1,000\"", ""), "Lab", &["--scale"], "line 2");
    refused(&course, &sheet("Points Possible,,,0", ""), "Lab", &["--scale"], "cannot be scaled");
    refused(&course, &sheet("Manual Posting,,,", ""), "Lab", &["--scale"], "does not give one");
}

#[test]
fn what_moodle_would_skip_is_refused_or_listed() {
    let course = class(&[("S1_1_assignsubmission_file/main.py", GOOD), ("S2_2_assignsubmission_file_main.py", GOOD)]);
    let german = |next: &str, cell: &str, grade: &str| {
        format!(
            "ID,Vollständiger Name,Status,Bewertung,{next},Bewertung kann geändert werden\nTeilnehmer/in1,S1,Abgegeben,{grade},\"{cell}\",Ja\nTeilnehmer/in2,S2,Abgegeben,,\"{cell}\",Nein\n"
        )
    };
    refused(&course, &german("Bestwertung", "7,50", ""), "Bewertung", &["--no-scale"], "above its maximum");
    expect(&course, &german("Bestwertung", "7,50", "{>\"7,5\"}"), "Bewertung", &["--scale"])
        .says(&["locked in Moodle: S2"]);
    refused(&course, &german("Stufen", "1\n2\n3", ""), "Bewertung", &[], "words of a scale");
    refused(&course, "Identifier,Full name,Grade,Scale\nParticipant 1,S1,,Pass\n", "Grade", &[], "words of a scale");
}

#[test]
fn a_moodle_teams_grade_goes_to_each_member() {
    let course = class(&[
        ("Team 1.1_7_assignsubmission_file/main.py", GOOD),
        ("Team 11_8_assignsubmission_file_main.py", BAD),
        ("Ramp;D x_9_assignsubmission_file_/main.py", GOOD),
        ("Default group_assignsubmission_file/main.py", BAD),
        ("Dissolved_12_assignsubmission_file/main.py", GOOD),
    ]);
    let rows = "Participant 7,S7,Done,Team 11,{>0},10\nParticipant 8,S8,Done,Team 1.1,{>10},10\nParticipant 9,S9,Done,Team 1.1,{>10},10\n\
        Participant 10,S10,Done,R&D_x,{>10},10\nParticipant 11,S11,Done,Default group,{>0},10\nParticipant 12,S12,None,Idle,,10\n";
    expect(&course, &format!("{MOODLE_TEAMS}\n{rows}"), "Grade", &[]).says(&["matches: Dissolved"]);
    expect(&course, &format!("Tunniste,Koko nimi,Tila,Ryhmä,Arviointi,Maksimi\n{rows}"), "Arviointi", &[]);
    // Without its column of groups, the worksheet cannot tell who is in a team.
    expect(&course, &format!("{MOODLE}\nParticipant 7,S7,Done,,10,Yes\n"), "Grade", &[]).says(&["0 grades"]);
}

#[test]
fn a_blind_worksheet_has_no_names() {
    let course = class(&[("Participant_7_assignsubmission_file/main.py", GOOD), ("Late/main.py", GOOD)]);
    let sheet = "Identifier,Status,Grade,Maximum grade\nParticipant 7,Submitted,{>10},10\nParticipant 8,Late,,10\n";
    expect(&course, sheet, "Grade", &[]).says(&["no submission: Participant 8"]);
}

#[test]
fn a_canvas_group_is_found_by_its_one_member() {
    let course = class(&[("team_2_4411_901_main.py", GOOD)]);
    expect(&course, &format!("{CANVAS}\nS1,4411,,{{>10}}\nS2,4412,,\n"), "Lab", &[])
        .says(&["one member", "team_2 (S1)"]);
    let course = class(&[("team_2_4411_90001_main.py", GOOD)]);
    expect(&course, "Student,ID,Group,Lab\nS1,4411,Team_2,{>10}\nS2,4412,Team_2,{>10}\nS3,2,Owls,\n", "Lab", &[]);
}

#[test]
fn one_systems_id_is_never_taken_for_anothers() {
    let metadata = b"submission_1:\n  :submitters:\n  - :name: Pair\n    :sid: '003'\n";
    let course = class(&[
        ("Student B_1_assignsubmission_file/main.py", GOOD),
        ("anon_00004_9_main.py", GOOD),
        ("submission_1/main.py", BAD),
        ("submission_metadata.yml", metadata),
    ]);
    let sheet = "Student,ID,SIS User ID,Lab\nStudent A,1,3,{>0}\nStudent B,2,,{>10}\nStudent C,3,,\nStudent D,4,,\n";
    expect(&course, sheet, "Lab", &[]).says(&["matches: anon"]);
}

#[test]
fn folders_are_matched_by_name_or_login() {
    let course = class(&[("Zoe\u{308} Aa/main.py", GOOD), ("s2/main.py", BAD), ("Same Name/main.py", GOOD)]);
    let sheet = "Student,ID,SIS Login ID,Lab\n\"Aa, Zo\u{eb}\",1,,{>10}\nS,2,S2@example.org,{>0}\nSame Name,3,,\nSame Name,4,,\n";
    expect(&course, sheet, "Lab", &[]).says(&["matches: Same Name"]);
    let sheet = "Student,ID,SIS Login ID,GitHub username,Lab\nS1,1,student-a,,{>10}\nS2,2,,student-b,{>0}\n";
    for folder in ["", "lab-1-submissions/"] {
        let paths = ["a", "b"].map(|login| format!("{folder}lab-1-student-{login}/main.py"));
        expect(&class(&[(&paths[0], GOOD), (&paths[1], BAD)]), sheet, "Lab", &[]);
    }
    expect(&class(&[("mary-ann/main.py", GOOD)]), "Student,ID,SIS Login ID,Lab\nS1,1,ann,\n", "Lab", &[]);
}

#[test]
fn work_on_several_problems_needs_a_choice_in_class_and_in_merge() {
    let course = class(&[("s1_1_91_p.py", GOOD), ("s2_2_92_p.py", BAD), ("s2_2_93_q.py", GOOD)]);
    course.write("problems/q.yaml", TWICE);
    refused(&course, &format!("{CANVAS}\nS1,1,,\n"), "Lab", &[], "--problem");
    expect(&course, &format!("{CANVAS}\nS1,1,,{{>10}}\nS2,2,,{{>0}}\n"), "Lab", &["--problem", "p"]);
    expect(&course, &format!("{CANVAS}\nS1,1,,{{>10}}\nS2,2,,{{>10}}\n"), "Lab", &["--problem", "p", "--problem", "q"]);

    for shard in ["1", "2"] {
        course.run(&["class", "all.zip", "--out", shard, "--shard", &format!("{shard}/2")]).exits(0);
    }
    course.write("export.csv", &format!("{CANVAS}\nPoints Possible,,,5\nS1,1,,\nS2,2,,1\n"));
    let args = ["merge", "1", "2", "--out", "merged", "--gradebook", "export.csv", "--column", "Lab"];
    let merge = |more: &[&str]| course.run(&[&args, more].concat());
    merge(&[]).exits(2).says(&["--problem"]);
    merge(&["--problem", "p"]).exits(2).says(&["--scale"]);
    merge(&["--problem", "p", "--scale", "--overwrite"]).exits(0);
    assert!(course.read("merged/gradebook.csv").ends_with("S1,1,,5\nS2,2,,0\n"));
}

#[test]
fn one_wide_row_costs_the_others_no_memory() {
    let course = class(&[("sa_11_1_main.py", GOOD)]);
    course.write("export.csv", &format!("{CANVAS}\n{}{}", ",".repeat(50_000), "\nS,11,,".repeat(10_000)));
    let script = format!("ulimit -d 1000000; exec {GRADE} class all.zip --out out --gradebook export.csv --column Lba");
    let mut limited = Command::new("bash");
    isolate(limited.args(["-c", &script]));
    Run::of(limited.current_dir(course.path(""))).exits(2).says(&["no column `Lba`"]);
}
