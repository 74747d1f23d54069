//! The gradebook, marking, extensions and the record of changes.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::served::{Answer, Client, PROBLEM, RIGHT, SQUARE, Served, account};
use super::visiting::at_once;
use crate::course::{Course, eventually};

const MARKING: &str = "/staff/marking/p/s1";
const EXTENSIONS: &str = "/staff/extensions";

struct Class {
    course: Course,
    _served: Served,
    students: [Client; 3],
    staff: Client,
}

fn hours(count: i64) -> String {
    (Timestamp::now() + SignedDuration::from_hours(count)).to_string()
}

impl Class {
    fn begin(mut terms: Value) -> Class {
        let course = Course::new(&format!("{PROBLEM}  - {{name: Style, manual: true, points: 2}}\n"));
        course.write("problems/exam.yaml", &format!("title: The Exam{PROBLEM}"));
        terms["problems"] = json!(["p"]);
        let assignments = json!({"lab": terms, "final": {"problems": ["exam"], "due": hours(99)}});
        course.write("course.yaml", &json!({"time_zone": "Asia/Tokyo", "assignments": assignments}).to_string());
        let (tokens, staff) = (["s1", "s2", "s3"].map(|login| account(&course, login)), account(&course, "t1 --staff"));
        let served = Served::start(&course, &[]);
        let (students, staff) = (tokens.map(|token| served.client(&token)), served.client(&staff));
        Class { course, _served: served, students, staff }
    }

    fn score(&self, login: &str) -> Value {
        self.staff.grade_of(login)["score"].take()
    }

    fn changes(&self) -> usize {
        self.staff.get("/staff/changes").is(200).text.matches("as-typed").count()
    }

    fn extend(&self, logins: &str, due: &str, extra_attempts: &str) -> Answer {
        let fields = [("assignment", "lab"), ("logins", logins), ("due", due), ("extra_attempts", extra_attempts)];
        self.staff.fill_in(EXTENSIONS, &fields)
    }

    fn follow(&self, answer: &Answer) -> Answer {
        self.staff.get(answer.is(303).header("location"))
    }
}

#[test]
fn marks_reach_the_student_and_the_grades_and_outlast_a_rejudge() {
    let class = Class::begin(json!({"due": hours(-2), "closes": hours(9), "late_penalty": "10%"}));
    let id = class.students[0].hand_in(SQUARE);
    class.students[0].result(id);
    class.staff.get("/staff/gradebook").says(">late<").says(">unmarked<").says(">missing<");
    let fields = [("points:Style", "1,5"), ("comment:Style", "Tidy <b>"), ("points:H", "4.5"), ("points:R", "")];
    class.follow(&class.staff.fill_in(MARKING, &fields)).says("Saved for").says("6.3/12");
    let check = || {
        assert_eq!((class.score("s1"), class.staff.grade_of("s1")["unmarked"].take()), (json!(6.3), json!(false)));
        class.students[0].get(&format!("/submissions/{id}")).says("Tidy &#60;b&#62;").says("1.5/2").says("4.5/9");
        class.students[0].get("/problems/p").says("6.3/12");
    };
    check();
    class.staff.post("/api/v1/problems/p/rejudge", &json!({})).is(202);
    eventually("the rejudge", || (class.staff.grade_of("s1")["unsettled"] == 0).then_some(()));
    check();
    class.staff.get("/staff/gradebook").says(">overridden<");
    class.staff.get("/staff/gradebook/s1").says("6.3/22");
    class.staff.get("/staff/changes?student=s1").says("t1").says("1.5 points for “Style”").says("saying: Tidy");
    assert!(!class.staff.get("/staff/changes?student=s2").is(200).text.contains("Tidy"));
}

#[test]
fn bad_points_are_refused_and_nothing_typed_is_lost() {
    let class = Class::begin(json!({}));
    for points in ["2.01", "-1", "1e0", "1_0", "1,5,0", "NaN", ".", &"9".repeat(50)] {
        let fields = [("points:Style", points), ("comment:Style", "Long thoughts"), ("points:H", "7")];
        let answer = class.staff.fill_in(MARKING, &fields);
        answer.is(422).says("Long thoughts").says(&format!("value=\"{points}\"")).says("value=\"7\"");
    }
    class.staff.fill_in(MARKING, &[("comment:Renamed", "Long thoughts")]).is(422).says("Long thoughts");
    let other = class.students[1].hand_in(RIGHT);
    class.staff.fill_in(&format!("{MARKING}?submission={other}"), &[("points:H", "1")]).is(404);
    assert_eq!(class.changes(), 0);
}

#[test]
fn someone_who_handed_in_nothing_can_be_marked() {
    let class = Class::begin(json!({}));
    class.staff.get(MARKING).is(200).says("handed in nothing");
    class.staff.fill_in(MARKING, &[("points:Style", "2"), ("points:H", "8"), ("comment:H", "On paper")]).is(303);
    assert_eq!(class.score("s1"), 10);
    class.students[0].get("/problems/p").says("On paper");
    class.staff.fill_in("/staff/people/1", &[("action", "drop")]).is(303);
    class.staff.get("/staff/gradebook?search=s1").says(">dropped<").says("<strong>10<");
}

#[test]
fn only_what_changed_is_stored_and_no_newer_mark_is_overwritten_unawares() {
    let class = Class::begin(json!({}));
    let give =
        |points: &str, seen: &str| class.staff.fill_in(MARKING, &[("points:Style", points), ("seen:Style", seen)]);
    assert_eq!(at_once(4, |number| give(&format!("0.{number}1"), "{}")), [303, 409, 409, 409]);
    let (first, seen) = (class.score("s1"), json!({"points": class.score("s1")}).to_string());
    give("2", "{}").is(409).says(&format!("to {first} points")).says("value=\"2\"");
    give("", "{}").is(303);
    give(&first.to_string(), &seen).is(303);
    assert_eq!((class.score("s1"), class.changes()), (first, 1));
    give("2", &seen).is(303);
    assert_eq!(class.score("s1"), 2);
    give("", r#"{"points": 2}"#).is(303);
    assert_eq!((class.score("s1"), class.changes()), (json!(0), 3));
}

#[test]
fn a_round_goes_from_student_to_student() {
    let class = Class::begin(json!({}));
    for student in [0, 0, 2] {
        class.students[student].judged(RIGHT);
    }
    let next = |path: &str, field| class.staff.fill_in(path, &[field, ("next", "true")]);
    let leads_to = |answer: Answer, start: &str| assert!(answer.is(303).header("location").starts_with(start));
    leads_to(class.staff.get("/staff/marking/p?unmarked=true"), MARKING);
    leads_to(next(MARKING, ("points:Style", "")), "/staff/marking/p/s2?");
    leads_to(next("/staff/marking/p/s1?unmarked=true", ("points:Style", "1")), "/staff/marking/p/s3?");
    leads_to(class.staff.get("/staff/marking/p?unmarked=true"), "/staff/marking/p/s3?");
    class.follow(&next("/staff/marking/p/s3?unmarked=true", ("points:Style", "0"))).says("no further student");
    // Their other submission is now the best.
    class.follow(&next(MARKING, ("points:H", "0"))).says("Their grade comes from");
}

#[test]
fn extensions_are_given_to_many_at_once_and_withdrawn() {
    let class = Class::begin(json!({"due": hours(-2), "attempts": 1}));
    class.staff.get("/staff/extensions?login=s1&login=s2").says("s1\ns2").says("read in Asia/Tokyo");
    class.extend("s1 nobody t1", "2999-01-01", "").is(422).says("nobody, t1").says("2999-01-01");
    class.extend("s1", "soon", "").is(422).says("not a date");
    class.extend("s1", "", "-1").is(422).says("whole number");
    class.students[0].offer("submissions", RIGHT).is(403);
    class
        .follow(&class.extend("s1, S1\r\ns2", "2999-01-01 09:00", "2"))
        .says("2 students")
        .says("2999-01-01T00:00:00Z");
    assert_eq!(class.students[1].get("/api/v1/problems/p/standing").json()["attempts_left"], 3);
    class.staff.fill_in(EXTENSIONS, &[("assignment", "lab"), ("logins", "s2"), ("withdraw", "true")]).is(303);
    assert_eq!(class.students.each_ref().map(|student| student.offer("submissions", RIGHT).status), [201, 403, 403]);
    assert_eq!(class.changes(), 3);
}

#[test]
fn every_list_is_paged() {
    let class = Class::begin(json!({"attempts": 1}));
    let logins = (10..70).map(|number| format!("x{number}")).collect::<Vec<_>>().join("\n");
    class.course.write("roster.csv", &format!("login\n{logins}\n"));
    class.course.run(&["users", "import", "roster.csv"]).exits(0);
    class.extend(&logins, "", "1").is(303);
    let rows = |path: &str| class.staff.get(path).is(200).text.matches("href=\"/staff/gradebook/").count();
    let gradebook = ["", "page=2", "page=99", "search=X6"].map(|query| rows(&format!("/staff/gradebook?{query}")));
    assert_eq!(gradebook, [50, 13, 13, 10]);
    assert_eq!([EXTENSIONS, "/staff/extensions?page=2"].map(rows), [50, 10]);
    assert_eq!(["/staff/changes", "/staff/changes?before=11"].map(rows), [50, 10]);
    class.staff.get("/staff/changes").says("before=11");
    class.staff.get("/staff/gradebook").says("The Exam");
    assert!(!class.staff.get("/staff/gradebook?assignment=lab").is(200).text.contains("The Exam"));
}

#[test]
fn a_renamed_rule_is_unmarked_until_it_is_marked_again() {
    let class = Class::begin(json!({}));
    let id = class.students[0].hand_in(RIGHT);
    class.students[0].result(id);
    class.staff.fill_in("/staff/marking/p/s2", &[("points:Style", "2")]).is(303);
    class
        .course
        .write("problems/p/problem.yaml", &format!("{PROBLEM}  - {{name: Tidiness, manual: true, points: 2}}\n"));
    eventually("the new name", || (class.staff.grade_of("s2")["unmarked"] == true).then_some(()));
    assert_eq!(class.staff.grade_of("s3")["unmarked"], false);
    class.staff.fill_in(MARKING, &[("points:Tidiness", "1"), ("comment:Tidiness", "Shorter lines")]).is(303);
    assert_eq!([class.score("s1"), class.students[0].result(id)["score"].take()], [11, 11]);
    class.students[0].get(&format!("/submissions/{id}")).says("Shorter lines");
}
