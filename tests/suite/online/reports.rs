//! The live class report and its downloads, dropping a student, and the student view.

use std::io::{Cursor, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::served::{Answer, Client, PROBLEM, RIGHT, SQUARE, Served, account};
use super::visiting::PASSWORD;
use crate::course::{Course, eventually};

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Lab (7)\nPoints Possible,,,,20\n\
    One,11,,s1,\nTwo,12,,s2,3\nThree,13,,s3,\nFour,14,,s4,\nNamesake,15,,s5@other.example,\n";

/// Its one assignment was due an hour ago, so all work loses a quarter.
fn late_course() -> Course {
    let course = Course::new(PROBLEM);
    let hours = |count| (Timestamp::now() + SignedDuration::from_hours(count)).to_string();
    let lab = json!({"problems": ["p"], "due": hours(-1), "closes": hours(9), "late_penalty": "25%"});
    course.write("course.yaml", &json!({"sign_up": true, "assignments": {"lab": lab}}).to_string());
    course
}

fn download(staff: &Client, name: &str) -> Answer {
    let answer = staff.get(&format!("/staff/reports/{name}?of=assignment:lab"));
    answer.is(200);
    answer
}

fn member(zip: &Answer, path: &str) -> String {
    let (mut zip, mut text) = (zip::ZipArchive::new(Cursor::new(&zip.bytes)).unwrap(), String::new());
    zip.by_name(path).unwrap().read_to_string(&mut text).unwrap();
    text
}

fn scores(results: &str) -> Value {
    let class: Value = serde_json::from_str(results).unwrap();
    let results = class["results"].as_array().unwrap().iter();
    results.map(|it| (it["student"].as_str().unwrap().to_owned(), it["score"].clone())).collect()
}

fn fill(staff: &Client, fields: &[(&str, &str)]) -> Answer {
    let part = |(name, value): &(&str, &str)| {
        format!("--b\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n")
    };
    let body: String = [("export", CANVAS), ("column", "Lab")].iter().chain(fields).map(part).collect();
    let staff = staff.with("Content-Type", "multipart/form-data; boundary=b");
    staff.send("POST", "/staff/reports/lms?of=assignment:lab", format!("{body}--b--\r\n").as_bytes())
}

fn filled_cells(page: &Answer) -> Vec<String> {
    let encoded = page.is(200).text.split_once("base64,").unwrap().1.split('"').next().unwrap();
    let csv = String::from_utf8(STANDARD.decode(encoded).unwrap()).unwrap();
    csv.lines().skip(2).map(|line| line.rsplit(',').next().unwrap().to_owned()).collect()
}

#[test]
fn the_report_has_the_scores_of_the_api_and_tells_of_a_penalty() {
    let course = late_course();
    let tokens = ["s1", "s2", "s3", "s4", "t1 --staff"].map(|login| account(&course, login));
    let served = Served::start(&course, &[]);
    served.client(&tokens[0]).judged(RIGHT);
    served.client(&tokens[0]).judged(SQUARE);
    served.client(&tokens[1]).judged(&format!("{SQUARE}# </script> walrus"));
    drop(served);
    let served = Served::start(&course, &["--jobs", "0"]);
    served.client(&tokens[2]).hand_in(RIGHT);
    let staff = served.client(&tokens[4]);

    let zip = download(&staff, "results.zip");
    let expected = json!({"s1": 7.5, "s2": 0.75, "s3": null, "s4": 0});
    assert_eq!(scores(&member(&zip, "results.json")), expected);
    for login in ["s1", "s2", "s3", "s4"] {
        assert_eq!(staff.grade_of(login)["score"], expected[login]);
    }
    assert!(member(&zip, "feedback/s1.txt").contains("1 day late, so 25% was taken off: from 10 to 7.5."));
    assert!(!member(&zip, "feedback/s2.txt").contains("98765"));
    assert_eq!(download(&staff, "grades.csv").says("\"ungraded\",\"\"").text, member(&zip, "grades.csv"));

    let page = download(&staff, "class");
    let policy = page.header("Content-Security-Policy");
    let nonce = policy.split_once("'nonce-").unwrap().1.split('\'').next().unwrap();
    page.says(&format!("<script nonce=\"{nonce}\">")).says("\\u003c/script> walrus").says("href=\"/staff/reports?");
    assert!(!policy.contains("unsafe"));
    staff.get("/staff/reports/class?of=problem:none").is(404);
    fill(&staff, &[("scaling", "scale")]).says("needs a rejudge: s3");
}

#[test]
fn marks_count_also_for_someone_who_handed_nothing_in() {
    let course = late_course();
    course.write("problems/p/problem.yaml", &format!("{PROBLEM}  - {{name: Style, manual: true, points: 10}}\n"));
    let tokens = ["s1", "s2", "s3", "t1 --staff"].map(|login| account(&course, login));
    let served = Served::start(&course, &[]);
    let [first, _, third, staff] = tokens.map(|token| served.client(&token));
    first.judged(SQUARE);
    third.judged(RIGHT);
    let marks = [("points:Style", "2"), ("comment:Style", "Tidy"), ("points:H", "5")];
    staff.fill_in("/staff/marking/p/s1", &marks).is(303);
    staff.fill_in("/staff/marking/p/s2", &[("points:Style", "4"), ("points:H", "1")]).is(303);
    let (zip, expected) = (download(&staff, "results.zip"), json!({"s1": 6, "s2": 5, "s3": 7.5}));
    assert_eq!(scores(&member(&zip, "results.json")), expected);
    assert!(["s1", "s2", "s3"].iter().all(|login| staff.grade_of(login)["score"] == expected[login]));
    assert!(member(&zip, "feedback/s1.txt").contains("Tidy"));
    assert_eq!(filled_cells(fill(&staff, &[]).says("still to be marked: s3"))[..3], ["6", "3", ""]);
}

#[test]
fn work_that_was_judged_by_other_rules_keeps_its_score_and_its_columns() {
    let course = late_course();
    let [student, staff] = ["s1", "t1 --staff"].map(|login| account(&course, login));
    let served = Served::start(&course, &[]);
    served.client(&student).judged(RIGHT);
    let (staff, changed) =
        (served.client(&staff), PROBLEM.replace("rules:", "rules:\n  - {name: New, cases: {c: f(0) -> 0}}"));
    course.write("problems/p/problem.yaml", &changed);
    eventually("the new rule", || download(&staff, "grades.csv").text.contains("p: New").then_some(()));
    let zip = download(&staff, "results.zip");
    assert!(member(&zip, "grades.csv").trim_end().ends_with(",1,9"));
    assert_eq!(scores(&member(&zip, "results.json"))["s1"], staff.grade_of("s1")["score"]);
    assert_eq!(filled_cells(&fill(&staff, &[("scaling", "scale")]))[0], "");
}

#[test]
fn grade_class_gives_the_downloaded_submissions_the_same_scores() {
    let course = Course::new(PROBLEM);
    course.write("course.yaml", "assignments: {lab: {problems: [p]}}");
    let logins = ["o'neil@x.example", "nul", "a_1_assignsubmission_file", "s4", "t1 --staff"];
    let tokens = logins.map(|login| account(&course, login));
    let served = Served::start(&course, &[]);
    let [first, second, third, fourth, staff] = tokens.map(|token| served.client(&token));
    first.judged(RIGHT);
    first.judged(SQUARE);
    second.judged(SQUARE);
    for (student, work) in [
        (third, json!({"problem": "p", "files": {"main.py": "from lib.it import f", "lib/it.py": RIGHT}})),
        (fourth, json!({"problem": "p", "files": {"main.py": SQUARE, "better.py": RIGHT}, "entry": "better.py"})),
    ] {
        assert_eq!(student.result(student.post("/api/v1/submissions", &work).id())["score"], 10);
    }
    course.write_bytes("all.zip", &download(&staff, "submissions.zip").bytes);
    course.run(&["class", "all.zip", "--out", "out"]);
    let expected = json!({"o'neil@x.example": 10, "nul~2": 1, "a1assignsubmissionfile~3": 10, "s4": 10});
    assert_eq!(scores(&course.read("out/results.json")), expected);
}

#[test]
fn a_gradebook_gets_only_what_is_sure() {
    let course = late_course();
    let tokens = ["s1", "s2", "s3", "s5", "t1 --staff"].map(|login| account(&course, login));
    let served = Served::start(&course, &[]);
    let [first, second, _, fifth, staff] = tokens.map(|token| served.client(&token));
    let signing_up = served.stranger().fill_in("/sign-up", &[("login", "s4"), ("password", PASSWORD)]);
    for student in [first, second, fifth, served.browser_after(&signing_up)] {
        student.judged(RIGHT);
    }
    fill(&staff, &[]).is(422).says("out of 20").says("Choose “Scale”");
    let page = fill(&staff, &[("scaling", "scale")]);
    assert_eq!(filled_cells(&page), ["15", "3", "", "", ""]);
    page.says("could be anyone: s4").says("handed nothing in: s3").says("matches: s5").says("“Overwrite” would");
    let page = fill(&staff, &[("scaling", "no-scale"), ("overwrite", "on"), ("sign-ups", "on")]);
    assert_eq!(filled_cells(&page), ["7.5", "7.5", "", "7.5", ""]);
}

#[test]
fn a_dropped_student_keeps_their_grades_until_they_are_taken_back() {
    let course = late_course();
    let tokens = ["s1", "t1 --staff"].map(|login| account(&course, login));
    let served = Served::start(&course, &[]);
    let [student, staff] = tokens.map(|token| served.client(&token));
    student.judged(RIGHT);
    course.run(&["users", "drop", "s1"]).exits(0);
    assert!(!student.is_let_in());
    let grade = staff.grade_of("s1");
    assert_eq!((&grade["score"], &grade["dropped"]), (&json!(7.5), &json!(true)));
    download(&staff, "grades.csv").says("7.5,1,9,\"dropped\"");
    assert_eq!(member(&download(&staff, "submissions.zip"), "s1/p/main.py"), RIGHT);
    staff.get("/staff/gradebook").says(">dropped<");
    course.write("roster.csv", "login\ns1\n");
    course.run(&["users", "import", "roster.csv", "--reinvite"]).says(&["s1 was dropped"]).omits(&["/join/"]);
    staff.get("/staff/people/1").says("Take them back");
    staff.fill_in("/staff/people/1", &[("action", "reset")]).says("/join/");
    assert_eq!(staff.grade_of("s1")["dropped"], false);
}

#[test]
fn the_student_view_only_takes_away() {
    let course = late_course();
    course.write("problems/exam.yaml", PROBLEM).write("problems/broken.yaml", "rules: 3");
    let links = [&["s1"][..], &["s2"], &["t1", "--staff"]].map(|arguments| course.invite(arguments));
    let served = Served::start(&course, &[]);
    let cookie_of = |answer: &Answer| answer.is(303).header("set-cookie").split(';').next().unwrap().to_owned();
    let [author, other, staff] =
        links.map(|link| cookie_of(&served.stranger().fill_in(&link, &[("password", PASSWORD)])));
    let browser = |cookies: &[&str]| served.stranger().with("Cookie", &cookies.join("; "));
    browser(&[&author]).judged(SQUARE);
    browser(&[&staff]).get("/submissions/1/result").says("98765");

    let preview = cookie_of(&browser(&[&staff]).fill_in("/staff/preview", &[]));
    let previewer = browser(&[&staff, &preview]);
    for path in ["/", "/problems/p", "/submissions/1", "/submissions/1/result", "/api/v1/submissions/1"] {
        let page = previewer.get(path);
        for secret in ["98765", "problems/exam", "Only staff", "/staff/"] {
            assert!(!page.is(200).text.contains(secret), "{secret} at {path}");
        }
    }
    previewer.get("/problems/exam").is(404).says("Leave the student view");
    previewer.get("/staff/reports").is(403);
    assert_eq!(previewer.get("/api/v1/me").json()["login"], "t1");
    let left = cookie_of(&previewer.fill_in("/leave-preview", &[]));
    browser(&[&staff, &left]).get("/staff/reports").is(200);

    browser(&[&other, &preview]).get("/submissions/1").is(404);
    assert!(!browser(&[&other, &preview]).get("/").text.contains("Student view"));
}
