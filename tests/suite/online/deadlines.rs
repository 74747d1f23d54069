//! `course.yaml`: what is open, what is late, how many attempts there are, and which one counts.

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::served::{Client, PROBLEM, RIGHT, SQUARE, Served, account};
use crate::course::{Course, Run, eventually};

const EXTENSION: &str = "/api/v1/assignments/lab/extensions/s1";

fn hours(count: i64) -> String {
    (Timestamp::now() + SignedDuration::from_hours(count)).to_string()
}

struct Term {
    course: Course,
    served: Served,
    token: String,
    student: Client,
    staff: Client,
}

impl Term {
    fn begin(problem: &str, terms: Value) -> Term {
        let course = Course::new(problem);
        course.write("problems/exam.yaml", PROBLEM);
        write_terms(&course, "first", terms);
        let (token, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
        let served = Served::start(&course, &[]);
        Term { student: served.client(&token), staff: served.client(&staff), token, course, served }
    }

    /// Returns once the server has taken them in.
    fn change(&self, terms: Value) {
        let title = format!("Changed {}", Timestamp::now().as_nanosecond());
        write_terms(&self.course, &title, terms);
        eventually("the new terms", || self.staff.get("/").text.contains(&title).then_some(()));
    }

    fn score(&self) -> Value {
        self.staff.grade_of("s1")["score"].take()
    }

    fn standing(&self) -> Value {
        self.student.get("/api/v1/problems/p/standing").is(200).json()
    }
}

fn write_terms(course: &Course, title: &str, mut terms: Value) {
    terms["problems"] = json!(["p"]);
    course.write("course.yaml", &json!({"title": title, "assignments": {"lab": terms}}).to_string());
}

#[test]
fn a_student_knows_nothing_of_what_has_not_opened() {
    let term = Term::begin(PROBLEM, json!({"opens": hours(1)}));
    assert_eq!(term.student.get("/api/v1/problems").json(), json!([]));
    for path in ["/problems/p", "/problems/exam", "/api/v1/problems/p/standing", "/api/v1/problems/p/drafts"] {
        term.student.get(path).is(404);
        term.staff.get(path).is(200);
    }
    assert_eq!(["runs", "submissions"].map(|to| term.student.offer(to, RIGHT).status), [404, 404]);
    assert!(!term.student.get("/").text.contains("<h2>lab"));
    term.staff.get("/").says("Only staff see this").says("In no assignment");
    term.change(json!({"opens": hours(-1)}));
    assert_eq!(term.student.judged(RIGHT)["score"], 10);
    term.student.get("/problems/exam").is(404);
}

#[test]
fn a_grade_follows_its_terms_with_nothing_run_again() {
    let term = Term::begin(PROBLEM, json!({"due": hours(-30), "closes": hours(30), "late_penalty": "12.5%"}));
    assert!(term.standing()["warning"].as_str().unwrap().contains("2 days late. That takes 25% off"));
    assert_eq!(term.student.judged(RIGHT)["score"], 10);
    assert_eq!(term.score(), 7.5);
    term.student.get("/problems/p").says("2 days late").says("25% of 10").says("7.5/10");
    term.change(json!({"due": hours(-300), "closes": hours(30), "late_penalty": "50%"}));
    assert_eq!(term.score(), 0);
    term.change(json!({"due": hours(-30), "closes": hours(-20)}));
    assert_eq!(term.score(), 0);
    term.student.offer("submissions", RIGHT).is(403).says("closed on");
    term.student.offer("runs", RIGHT).is(201);
    term.staff.offer("submissions", RIGHT).is(201);

    term.change(json!({"due": hours(-30), "closes": hours(-20), "late_penalty": "10%"}));
    term.staff.put(EXTENSION, &json!({"due": hours(-5)})).is(204);
    assert_eq!(term.score(), 9);
    term.student.judged(SQUARE);
    term.staff.put(EXTENSION, &json!({"due": hours(5)})).is(204);
    assert_eq!((term.score(), term.standing()["warning"].take()), (json!(10), Value::Null));
    term.student.get("/").says("with your extension");
    term.staff.send("DELETE", EXTENSION, b"").is(204);
    assert_eq!(term.score(), 0);
    term.staff.put(EXTENSION, &json!({"due": "2027-02-08 23:59"})).is(422).says("no time zone");
    term.staff.put(EXTENSION, &json!({"extra_attempts": 1})).is(422).says("no limit");
    term.staff.put("/api/v1/assignments/lab/extensions/nobody", &json!({"due": hours(5)})).is(404);
}

#[test]
fn attempts_run_out_and_the_last_may_be_the_one_that_counts() {
    let term = Term::begin(PROBLEM, json!({"attempts": 2, "counts": "last"}));
    term.student.judged(RIGHT);
    term.student.offer("runs", RIGHT).is(201);
    term.course.submit("main.py", SQUARE);
    let mut submit = term.course.command(&["submit", "mine"]);
    let run = Run::of(submit.env("GRADE_SERVER", &term.served.url).env("GRADE_TOKEN", &term.token));
    run.exits(1).says(&["This is your last attempt", "even if it is less"]);
    assert_eq!((term.score(), term.standing()["attempts_left"].take()), (json!(1), json!(0)));
    term.student.offer("submissions", RIGHT).is(403).says("all 2 of your attempts");
    term.change(json!({"attempts": 2}));
    assert_eq!(term.score(), 10);
    term.staff.put(EXTENSION, &json!({"extra_attempts": 1})).is(204);
    term.student.get("/").says("1 attempt left");
    term.student.judged(RIGHT);
}

#[test]
fn requests_at_once_cannot_pass_the_limit() {
    let term = Term::begin(PROBLEM, json!({"attempts": 3}));
    let statuses: Vec<u16> = std::thread::scope(|scope| {
        let senders: Vec<_> =
            (0..12).map(|_| scope.spawn(|| term.student.offer("submissions", RIGHT).status)).collect();
        senders.into_iter().map(|sender| sender.join().unwrap()).collect()
    });
    let count = |status| statuses.iter().filter(|its| **its == status).count();
    assert_eq!((count(201), count(403)), (3, 9));
}

#[test]
fn an_ungraded_attempt_is_not_spent_and_tells_no_hidden_verdict() {
    let broken = format!("{PROBLEM}  - {{name: Needs A Reference, cases: {{c: f(1) -> reference}}}}\n");
    let course = Course::new(&broken);
    course.write("problems/p/reference/main.py", "def f(n): exit(3)");
    write_terms(&course, "first", json!({"attempts": 1}));
    let (student, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
    let served = Served::start(&course, &[]);
    let (student, staff) = (served.client(&student), served.client(&staff));
    let (right, square) = (student.judged(RIGHT), student.hand_in(SQUARE));
    assert_eq!((&right["status"], &right["time_ms"]), (&json!("ungraded"), &json!(0)));
    assert_eq!(right["rules"][1], student.result(square)["rules"][1]);
    assert_eq!(staff.result(square)["rules"][1]["verdict"], "wrong-answer");
    assert_eq!(staff.grade_of("s1")["score"], Value::Null);
}

#[test]
fn check_shows_a_mistake_in_the_syllabus_at_its_line() {
    let course = Course::new(PROBLEM);
    course.write("problems/p/reference/main.py", RIGHT);
    let check = |zone: &str, more: &str| {
        course.write("course.yaml", &format!("time_zone: {zone}\nassignments:\n  lab:\n    problems: [p]\n    {more}"));
        course.run(&["check"])
    };
    check("Europe/Berlin", "due: 2027-10-31 02:30+02:00").exits(0).says(&["1 of 1 problem proved"]);
    check("Europe/Berlin", "late_penalty: 10%").exits(0).says(&["takes no late work"]);
    for (line, reason) in [
        ("due: 2027-10-31 02:30", "comes twice"),
        ("opens: 2027-03-28 02:30", "never comes"),
        ("opens:", "not a date and time"),
        ("due: 2027-01-02 09:00-11:00", "could be two times"),
        ("due: next Friday", "not a date and time"),
        ("closes: 2027-01-01\n    due: 2027-01-02", "before `due`"),
        ("opens: 2027-01-03\n    due: 2027-01-02", "after it is due"),
        ("late_penalty: 0.1", "not a percentage"),
        ("attempts: 0", "nobody could hand in"),
        ("counts: latest", "unknown choice"),
        ("deu: 2027-01-01", "unknown key"),
    ] {
        check("Europe/Berlin", line).exits(2).says(&[reason, "course.yaml:5:", "not: course.yaml"]);
    }
    check("Europe/Berln", "").exits(2).says(&["course.yaml:1:", "did you mean `Europe/Berlin`?"]);
    check("~", "due: 2027-01-01 10:00").exits(2).says(&["no time zone"]);
    check("UTC", "\n  two: {problems: [p]}").exits(2).says(&["course.yaml:6:", "in `lab` already"]);
    check("UTC", "\n  two: {problems: [q]}").exits(2).says(&["course.yaml:6:", "no problem `q`"]);
    assert!(course.run(&["schema", "--course"]).json()["properties"]["assignments"].is_object());
}

#[test]
fn a_slip_in_the_syllabus_opens_nothing_and_costs_no_extension() {
    let term = Term::begin(PROBLEM, json!({"due": hours(-120), "closes": hours(-48), "late_penalty": "10%"}));
    term.staff.put(EXTENSION, &json!({"due": hours(-200)})).is(422).says("before the class");
    term.staff.put(EXTENSION, &json!({"due": hours(-60)})).is(204);
    term.student.judged(RIGHT);
    term.change(json!({"due": hours(-70), "closes": hours(-48), "late_penalty": "10%"}));
    for (source, reason) in [
        ("", "would open every problem"),
        ("assignments: {lab1: {problems: [p]}}", "has extensions"),
        ("assignments: {lab: {problems: [pp]}}", "no problem `pp`"),
    ] {
        term.course.write("course.yaml", source);
        eventually(reason, || term.staff.get("/").text.contains(reason).then_some(()));
        term.student.get("/problems/exam").is(404);
        assert_eq!(term.score(), 7);
    }
}

#[test]
fn the_best_is_by_its_share_of_the_points_that_there_were() {
    let term = Term::begin(&PROBLEM.replace("name: R", "name: R\n    points: 50"), json!({}));
    term.student.judged(SQUARE);
    term.course.write("problems/p/problem.yaml", PROBLEM);
    eventually("the new points", || (term.staff.get("/api/v1/problems/p").json()["max_score"] == 10).then_some(()));
    term.student.judged(RIGHT);
    let grade = term.staff.grade_of("s1");
    assert_eq!([&grade["score"], &grade["max_score"], &grade["unsettled"]], [10, 10, 1]);
}
