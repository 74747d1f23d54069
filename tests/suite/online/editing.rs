//! Problems that are edited while they are served.

use serde_json::{Value, json};

use super::served::{Client, PROBLEM, RIGHT, SQUARE, Served, account};
use crate::course::{Course, eventually};

fn version(client: &Client) -> Value {
    client.get("/api/v1/problems/p").json()["version"].take()
}

#[test]
fn a_saved_problem_takes_effect_and_is_rejudged_when_asked() {
    let course = Course::new(PROBLEM);
    let (student, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
    let served = Served::start(&course, &[]);
    let (student, staff) = (served.client(&student), served.client(&staff));
    let (id, first) = (student.hand_in(SQUARE), version(&student));
    assert_eq!(student.result(id)["score"], 1);

    course.write("problems/p/problem.yaml", &PROBLEM.replace("197530", "9754525225"));
    let second = eventually("the new version", || Some(version(&student)).filter(|now| *now != first));
    assert_eq!(student.look_at(id)["version"], first);
    assert_eq!(staff.post("/api/v1/problems/p/rejudge", &json!({})).is(202).json()["submissions"], 1);
    eventually("the new grade", || (staff.grade_of("s1")["score"] == 10).then_some(()));
    assert_eq!(student.look_at(id)["version"], second);
    assert_eq!(course.query("SELECT COUNT(*) FROM earlier_results WHERE score = 1"), 1);
}

#[test]
fn a_rejudge_that_gives_no_grade_takes_none_away() {
    let course = Course::new(PROBLEM);
    let (student, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
    let served = Served::start(&course, &[]);
    let staff = served.client(&staff);
    served.client(&student).judged(RIGHT);
    course.write(
        "problems/p/problem.yaml",
        &format!("languages: [javascript]\ninterface: 'def f(n: int) -> int'{PROBLEM}"),
    );
    staff.post("/api/v1/problems/p/rejudge", &json!({})).is(202);
    eventually("the rejudge", || (course.query("SELECT COUNT(turn) FROM submissions") == 0).then_some(()));
    let grade = staff.grade_of("s1");
    assert_eq!([&grade["score"], &grade["unsettled"]], [10, 1]);
    staff.get("/staff/judge").says("this problem takes").says("Its earlier grade stands");
}

#[test]
fn a_broken_edit_keeps_the_last_good_version_even_after_a_restart() {
    let course =
        Course::new("rules: [{name: R, cases: {c: {files: {a: {from: .hidden}}, stdout: x}}}, {name: D, data: d}]");
    course.write("problems/p/.hidden", "x").write("problems/p/d/1.in", "").write("problems/p/d/1.ans", "x");
    let token = account(&course, "t1 --staff");
    let served = Served::start(&course, &[]);
    std::fs::remove_dir_all(course.path("problems/p/d")).unwrap();
    served.client(&token).post("/api/v1/problems/p/rejudge", &json!({})).is(422).says("problems/p/problem.yaml:1");
    assert_eq!(served.client(&token).judged("print('x')")["score"], 2);
    assert!(course.read("serve.log").contains("`d` was not found"));
    drop(served);
    assert_eq!(Served::start(&course, &[]).client(&token).judged("print('x')")["score"], 2);
}

#[test]
fn problems_come_and_go_and_their_submissions_stay() {
    let course = Course::new(PROBLEM);
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let student = served.client(&token);
    let id = student.hand_in(RIGHT);
    course.write("problems/q.yaml", PROBLEM).write("problems/never-good.yaml", "rules: [");
    std::fs::remove_dir_all(course.path("problems/p")).unwrap();
    let ids =
        || student.get("/api/v1/problems").json().as_array().unwrap().iter().map(|its| its["id"].clone()).collect();
    eventually("the catalogue", || Some(ids()).filter(|ids: &Vec<Value>| ids == &["q"]));
    student.offer("submissions", RIGHT).is(404);
    assert_eq!(student.result(id)["score"], 10);
}

#[test]
fn a_course_file_that_has_never_been_good_stops_the_server() {
    let course = Course::new(PROBLEM);
    course.write("course.yaml", "signup: true");
    course.run(&["serve", "--listen", "127.0.0.1:0"]).exits(2).says(&["course.yaml:1", "did you mean `sign_up`?"]);
}

#[test]
fn the_cache_may_be_emptied_while_serving() {
    let course = Course::new("rules: [{name: D, data: d}]");
    course.write("problems/p/d/1.in", "").write("problems/p/d/1.ans", "x");
    let token = account(&course, "s1");
    let mut command = course.command(&["serve", "--listen", "127.0.0.1:0"]);
    command.env("GRADE_CACHE", course.path("cache"));
    let served = Served::by(command, &course);
    assert_eq!(served.client(&token).judged("print('x')")["score"], 1);
    std::fs::rename(course.path("cache"), course.path("gone")).unwrap();
    assert_eq!(served.client(&token).judged("print('x')")["score"], 1);
}

#[test]
fn a_broken_reference_or_a_lost_file_is_a_broken_edit() {
    let course = Course::new(&PROBLEM.replace("197530", "reference"));
    course.write("problems/p/reference/main.py", RIGHT);
    let token = account(&course, "t1 --staff");
    let served = Served::start(&course, &[]);
    let staff = served.client(&token);
    assert_eq!(staff.judged(RIGHT)["score"], 10);
    let rejudge = || staff.post("/api/v1/problems/p/rejudge", &json!({}));
    std::fs::remove_file(course.path("problems/p/reference/main.py")).unwrap();
    course.write("problems/p/reference/main.py", "def f(n): return n +");
    rejudge().is(422).says("reference");
    std::fs::rename(course.path("problems/p/problem.yaml"), course.path("problems/p/problem.yaml~")).unwrap();
    rejudge().is(422).says("has no problem.yaml");
    assert_eq!(staff.judged(RIGHT)["score"], 10);
}

#[test]
fn a_score_keeps_the_maximum_that_it_was_judged_out_of() {
    let course = Course::new(PROBLEM);
    let (student, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
    let served = Served::start(&course, &[]);
    let staff = served.client(&staff);
    served.client(&student).judged(RIGHT);
    course.write("problems/p/problem.yaml", &PROBLEM.replace("points: 9", "points: 2"));
    eventually("the edit", || (staff.get("/api/v1/problems/p").json()["max_score"] == 3).then_some(()));
    assert_eq!(staff.grade_of("s1")["max_score"], 10);
}
