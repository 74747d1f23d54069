//! Manual rules, `--marks`, and what a regrade changes.

use serde_json::{Value, json};

use crate::course::{Course, Run};

const PROBLEM: &str = "
rules:
  - {name: Doubles, points: 8, cases: {c: f(2) -> 4}}
  - {name: Secret, points: 3, hidden: true, cases: {c: f(7) -> 14}}
  - {name: Good Style, points: 2, manual: true}
";
const RIGHT: &str = "def f(n): return n + n";
const SQUARES: &str = "def f(n): return n * n";
const HEADER: &str = "student,problem,rule,points,comment\n";

fn class() -> Course {
    let course = Course::new(PROBLEM);
    course.write("all/s1/main.py", RIGHT).write("all/Student Two/main.py", SQUARES).write("all/007/main.py", "def f(");
    course.write("all/s4/essay.pdf", "%PDF");
    course
}

fn grade(course: &Course, more: &[&str]) -> Run {
    course.run(&[&["class", "all", "--out", "out"], more].concat())
}

fn mark(course: &Course, sheet: &[u8]) -> Run {
    grade(course.write_bytes("marks.csv", sheet), &["--marks", "marks.csv"])
}

fn result(course: &Course, student: &str) -> Value {
    let results: Value = serde_json::from_str(&course.read("out/results.json")).unwrap();
    results["results"].as_array().unwrap().iter().find(|result| result["student"] == student).unwrap().clone()
}

#[test]
fn an_unmarked_rule_fails_nothing_in_any_format() {
    let course = Course::new(PROBLEM);
    course.submit("main.py", RIGHT).write("problems/p/reference/main.py", RIGHT);
    course.grade().exits(0).says(&["to be marked by staff", "2 of 2 rules passed · 11/13 points · 2 to be marked"]);
    let result = course.json().result();
    assert_eq!([&result["status"], &result["rules"][2]["verdict"]], ["passed", "unmarked"]);
    course.run(&["mine", "--format", "junit"]).exits(0).says(&["<skipped"]);
    course.run(&["mine", "--format", "github"]).exits(0).omits(&["::error"]);
    assert_eq!(course.run(&["mine", "--format", "gradescope"]).json()["tests"][2].get("score"), None);
    course.run(&["show", "p"]).says(&["Good Style (marked by staff)"]);
    course.run(&["check", "--mutate"]).exits(0).omits(&["fails `Good Style`"]);
    course.run(&["export", "handout", "handout"]).exits(0);
    course.run(&["mine", "--problems", "handout/problems"]).exits(0).says(&["to be marked by staff"]);
    course.write("problems/p/problem.yaml", &PROBLEM.replace("manual: true", "manual: true, cases: {c: f(1) -> 2}"));
    course.grade().exits(2).says(&["both `cases` and `manual`"]);
}

#[test]
fn the_sheet_that_class_writes_can_be_filled_in_where_it_lies() {
    let course = class();
    grade(&course, &[]).exits(0).says(&["Still to be marked: 3 students", "--marks out/unmarked.csv"]);
    assert!(course.read("out/grades.csv").contains(r#""s1","","unmarked","",13,"","",8,3,"""#));
    let sheet = course.read("out/unmarked.csv");
    assert!(sheet.contains("007") && !sheet.contains("s4"), "{sheet}");

    let filled = sheet.replace(r#""s1","p","Good Style","","""#, "s1,p,Good Style,2,Tidy");
    course.write_bytes("out/unmarked.csv", filled.as_bytes());
    grade(&course, &[]).exits(2).says(&["may hold marks", "add --marks"]);
    let given = ["--marks", "out/unmarked.csv"];
    grade(&course, &given).exits(0).says(&["2 students", "Fill in the rest", "s1: 11 → 13 (Good Style unmarked → 2)"]);
    assert!(course.read("out/grades.csv").contains(r#""s1","","passed",13,13"#));

    course.write("all/s5/main.py", RIGHT);
    grade(&course, &given).exits(0).says(&["--marks out/unmarked-2.csv too", "No score has changed", "New: s5"]);
    assert_eq!(course.read("out/unmarked.csv"), filled);
    grade(&course, &[&given[..], &["--marks", "out/unmarked-2.csv"]].concat()).exits(0);
    assert!(course.read("out/unmarked-2.csv").contains("s5"));
}

#[test]
fn marks_and_overrides_reach_the_results_the_feedback_and_the_gradebook() {
    let course = class();
    let rows = "s1,p,Good Style,1.5,\"Shorter names,\nplease\"\nStudent Two,p,Secret,2,Nearly\n007,p,Doubles,,Close the bracket\n";
    course.write("marks.csv", &format!("{HEADER}{rows}s4,p,Good Style,1,\n"));
    course.write("export.csv", "Student,ID,Section,Lab\ns1,1,,\nStudent Two,2,,\ns4,4,,\n");
    let run = grade(&course, &["--marks", "marks.csv", "--gradebook", "export.csv", "--column", "Lab"]);
    run.exits(0).says(&["still to be marked: Student Two"]);
    assert_eq!(course.read("out/gradebook.csv"), "Student,ID,Section,Lab\ns1,1,,12.5\nStudent Two,2,,\ns4,4,,1\n");
    assert_eq!(result(&course, "s1")["rules"][2]["verdict"], "marked");
    let overridden = &result(&course, "Student Two")["rules"][1];
    assert_eq!([&overridden["verdict"], &overridden["score"]], [&json!("wrong-answer"), &json!(2)]);
    let feedback = course.read_all("out/feedback");
    for words in ["Shorter names,", "1.5/2", "overridden", "changed these points from 0 to 2", "Nearly", "the bracket"]
    {
        assert!(feedback.contains(words), "no {words:?} in:\n{feedback}");
    }
    assert!(!feedback.contains("f(7)"));
    assert_eq!(result(&course, "s4")["rules"][2]["verdict"], "marked");
    assert!(course.read("out/report.html").contains("Shorter names"));
}

#[test]
fn a_sheet_is_read_as_people_save_it() {
    let course = class();
    let utf16 = |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let sheets: [Vec<u8>; 4] = [
        "\u{feff}sep=;\r\nRule;Student ;Points;Comment;Notes\r\ngood style;Two, Student;1,5;Très bien;x\r\n;;;;\r\n"
            .into(),
        utf16("Student\tProblem\tRule\tPoints\tComment\r\nstudent two\tP\tGood Style\t1.50\tTrès bien\r\n"),
        "Lab 1 marks\r\rstudent,rule,score,feedback\rStudent Two,Good-Style,1.5/2,Très bien\rgone,Good Style,,\r"
            .into(),
        format!("{HEADER}7,p,Good Style,0,\nStudent Two,,Good Style,\"1,5\",Très bien\nStudent Two,p,Good Style,-,\n")
            .into(),
    ];
    for sheet in sheets {
        let _ = std::fs::remove_dir_all(course.path("out"));
        mark(&course, &sheet).exits(0);
        assert_eq!(result(&course, "Student Two")["rules"][2]["mark"], json!({"points": 1.5, "comment": "Très bien"}));
    }
    assert_eq!(result(&course, "007")["rules"][2]["verdict"], "marked");
}

#[test]
fn a_bad_row_is_named_before_any_grading() {
    let course = class();
    let first = format!("{HEADER}s1,p,Good Style,1,\"two\nlines\"\n\n");
    for (row, reason) in [
        ("Studnet Two,p,Good Style,1,", "no student `Studnet Two`; did you mean `Student Two`?"),
        ("s4,q,Good Style,1,", "no problem `q`"),
        ("s4,p,Good Stile,1,", "did you mean `Good Style`?"),
        ("s4,p,Good Style,2.5,", "above the rule's maximum of 2"),
        ("s4,p,Good Style,-1,", "`-1` is not a number of points"),
        ("s4,p,Doubles,1.5.2027,", "not a number of points"),
        ("s4,p,Good Style,1/3,", "something else than the rule's 2"),
        ("s4,p,Good Style,1,\"Good start\n007,p,Good Style,0,private", "opens a quote"),
        ("s4,p,Good Style,1,5", "write 1.5"),
        ("s4,p,Good Style,1,Good, but long", "more cells than there are columns"),
        (",p,Good Style,1,", "names no student"),
        ("S1,p,good style,2,", "row 2 gives this student another mark"),
    ] {
        mark(&course, format!("{first}{row}\n").as_bytes()).exits(2).says(&["marks.csv", "row 4: ", reason]);
    }
    mark(&course, &[first.as_bytes(), b"s4,p,Good Style,1,Tr\xe8s bien"].concat())
        .exits(2)
        .says(&["row 4", "CSV UTF-8"]);
    mark(&course, b"PK\x03\x04").exits(2).says(&["save it as CSV"]);
    mark(&course, b"student,rule\n").exits(2).says(&["no column `points`"]);
    assert!(!course.path("out").exists());
}

#[test]
fn marks_go_with_a_shard_or_are_given_to_merge() {
    let course = class();
    course.write("first.csv", &format!("{HEADER}s1,p,Good Style,1,\n007,p,Good Style,1,\n"));
    course.write("second.csv", &format!("{HEADER}s1,p,Good Style,2,\n007,p,Good Style,,See me\n"));
    for shard in ["1", "2"] {
        course
            .run(&["class", "all", "--shard", &format!("{shard}/2"), "--out", shard, "--marks", "first.csv"])
            .exits(0);
    }
    course.run(&["merge", "1", "2", "--out", "out", "--marks", "second.csv"]).exits(0);
    assert_eq!([&result(&course, "s1")["score"], &result(&course, "007")["score"]], [13, 1]);
    grade(&course, &["--rule", "Doubles", "--marks", "first.csv"]).exits(0).says(&["passed over 2 marks"]);
}

#[test]
fn a_regrade_lists_whose_score_changed_and_by_which_rule() {
    let course = class();
    grade(&course, &[]).exits(0).omits(&["last run"]);
    course.write("problems/p/problem.yaml", &PROBLEM.replace("-> 14", "-> 49").replace("Doubles", "Twice"));
    grade(&course, &[]).exits(0).says(&["2 students", "s1: 11 → 8 (", "Secret 3 → 0", "Student Two: 8 → 11"]);
    assert!(course.read("out/changes.csv").contains(r#""Student Two","p",8,11,"Secret",0,3"#));
    course.write("problems/p/problem.yaml", &PROBLEM.replace("-> 14", "-> 49"));
    grade(&course, &[]).exits(0).says(&["No score has changed"]);
    assert!(course.read("out/changes.csv").contains("Secret"));
}

#[test]
fn a_mark_is_lost_only_if_its_row_is_emptied() {
    let course = class();
    let comment = "می\u{200c}شود";
    let rows = format!("student,rule,points,Comments to student\ns1,Good Style,,{comment}\ns1,Good Style,1,\n");
    mark(&course, rows.as_bytes()).exits(0);
    assert!(course.read("out/feedback/s1.txt").contains(comment));
    grade(&course, &[]).exits(2).says(&["no sheet gives now: s1 (Good Style)"]);
    assert_eq!(result(&course, "s1")["score"], 12);
    mark(&course, b"student,rule,points,comment,max\ns1,Good Style,1,Good, but long").exits(2).says(&["more cells"]);
    mark(&course, b"student,rule,points\ns1,Good Style,").exits(0).says(&["s1: 12 → 11"]);
}
