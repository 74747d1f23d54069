//! Nothing that was accepted is lost, and nobody waits on another.

use std::process::Command;

use rustix::process::Signal;
use serde_json::json;

use super::served::{Client, PROBLEM, RIGHT, Served, account};
use crate::course::{Course, GRADE, eventually, isolate};

const SLEEPS: &str = "import time\ndef f(n):\n    time.sleep(50)\n";

fn patient_course() -> Course {
    Course::new(&format!("limits: {{time_ms: 60000}}{PROBLEM}"))
}

fn await_running(client: &Client, id: i64) {
    eventually("it to run", || (client.look_at(id)["state"] == "running").then_some(()));
}

#[test]
fn a_killed_server_judges_everything_once_it_is_back() {
    let course = Course::new(PROBLEM);
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let student = served.client(&token);
    let ids: Vec<i64> = (0..4).map(|_| student.hand_in(&format!("import time\ntime.sleep(0.2)\n{RIGHT}"))).collect();
    drop(served);

    let served = Served::start(&course, &[]);
    for id in ids {
        assert_eq!(served.client(&token).result(id)["score"], 10);
    }
    assert_eq!(course.query("SELECT COUNT(*) FROM submissions WHERE turn IS NULL"), 4);
}

#[test]
fn a_job_that_no_worker_comes_back_from_ends_as_ungraded() {
    let course = patient_course();
    let (token, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
    let id = Served::start(&course, &["--jobs", "0"]).client(&token).hand_in(SLEEPS);
    for tries in 1..=4 {
        let served = Served::start(&course, &[]);
        eventually("another try", || (course.query("SELECT tries FROM submissions") == tries).then_some(()));
        drop(served);
        // As if its lease had run out.
        course.query("UPDATE submissions SET leased_until = 0 RETURNING tries");
    }
    let served = Served::start(&course, &[]);
    let result = served.client(&token).result(id);
    assert_eq!((&result["status"], &result["score"]), (&json!("ungraded"), &json!(null)));
    assert_eq!(served.client(&staff).grade_of("s1")["score"], json!(null));
}

#[test]
fn sigterm_puts_back_what_is_running() {
    let course = patient_course();
    let token = account(&course, "s1");
    let mut served = Served::start(&course, &[]);
    let id = served.client(&token).hand_in(SLEEPS);
    await_running(&served.client(&token), id);
    served.signal(Signal::TERM);
    assert!(served.process.wait().unwrap().success());
    assert_eq!(course.query("SELECT tries + leased_until FROM submissions"), 0);
    assert_eq!(Served::start(&course, &["--jobs", "0"]).client(&token).look_at(id)["place"], 1);
}

#[test]
fn slow_work_holds_up_nobody_else() {
    let course = patient_course();
    let tokens = ["s1", "s2", "s3"].map(|login| account(&course, login));
    let served = Served::start(&course, &["--jobs", "1"]);
    let [one, two, three] = tokens.map(|token| served.client(&token));
    let slow: Vec<i64> = (0..10).map(|_| one.hand_in(SLEEPS)).collect();
    assert_ne!(one.offer("runs", RIGHT).is(429).header("Retry-After"), "");
    two.hand_in(SLEEPS);
    assert_eq!(three.judged(RIGHT)["score"], 10);
    assert_eq!([0, 1].map(|at| one.look_at(slow[at])["state"].take()), ["running", "queued"]);
}

#[test]
fn each_further_job_of_one_student_goes_further_back() {
    let course = Course::new(PROBLEM);
    let tokens = ["s1", "s2"].map(|login| account(&course, login));
    let served = Served::start(&course, &["--jobs", "0"]);
    let [one, two] = tokens.map(|token| served.client(&token));
    let (first, second, other) = (one.hand_in(RIGHT), one.hand_in(RIGHT), two.hand_in(RIGHT));
    assert_eq!(
        [one.look_at(first), two.look_at(other), one.look_at(second)].map(|its| its["place"].clone()),
        [1, 2, 3]
    );
}

#[test]
#[ignore = "needs `unshare` and user namespaces, to mount a small disk"]
fn a_full_disk_refuses_plainly_and_keeps_what_it_took() {
    let course = Course::new(PROBLEM);
    let script = format!(
        "mkdir disk && mount -t tmpfs -o size=2m tmpfs disk && export GRADE_DATABASE=disk/grade.db &&
         {GRADE} users add s1 >link && {GRADE} users token s1 >token && exec {GRADE} serve --listen 127.0.0.1:0"
    );
    let mut command = Command::new("unshare");
    isolate(command.args(["-rm", "sh", "-c", &script]).current_dir(course.path("")));
    let served = Served::by(command, &course);
    let student = served.client(course.read("token").trim());
    let kept = student.hand_in(RIGHT);
    assert_eq!(student.result(kept)["score"], 10);
    student.offer("submissions", &format!("{RIGHT}#{}", "x".repeat(3 << 20))).is(507).says("disk is full");
    assert_eq!(student.get("/api/v1/submissions").json().as_array().unwrap().len(), 1);
    assert_eq!(student.result(kept)["score"], 10);
}

#[test]
fn a_database_from_a_newer_version_is_left_alone() {
    let course = Course::new(PROBLEM).embedded();
    account(&course, "s1");
    course.query("INSERT INTO migrations VALUES (99) RETURNING number");
    let before = std::fs::read(course.path(".grade/grade.db")).unwrap();
    course.run(&["serve", "--listen", "127.0.0.1:0"]).exits(2).says(&["from a newer grade"]);
    assert!(std::fs::read(course.path(".grade/grade.db")).unwrap() == before);
}

#[test]
fn a_slow_rejudge_leaves_room_for_live_work() {
    let course = Course::new(PROBLEM);
    let [one, two, staff] = ["s1", "s2", "t1 --staff"].map(|login| account(&course, login));
    let served = Served::start(&course, &["--jobs", "1"]);
    for _ in 0..4 {
        served.client(&one).judged("import time\ndef f(n):\n    time.sleep(n == 7 and 500)\n    return 2 * n\n");
    }
    course.write(
        "problems/p/problem.yaml",
        &format!("limits: {{time_ms: 500000}}{}", PROBLEM.replace("f(2) -> 4", "f(7) -> 14")),
    );
    served.client(&staff).post("/api/v1/problems/p/rejudge", &json!({})).is(202);
    eventually("it to begin", || (course.query("SELECT COUNT(*) FROM submissions WHERE lease <> 0") > 0).then_some(()));
    assert_eq!(served.client(&two).judged(RIGHT)["score"], 10);
    assert_eq!(course.query("SELECT COUNT(*) FROM submissions WHERE lease <> 0"), 1);
}

#[test]
fn a_rush_gives_each_request_its_own_answer_and_keeps_each_limit() {
    let course = Course::new(PROBLEM);
    let tokens = ["s1", "s2", "s3"].map(|login| account(&course, login));
    let served = Served::start(&course, &["--jobs", "0"]);
    std::thread::scope(|scope| {
        for (number, token) in tokens.iter().cycle().take(60).enumerate() {
            let client = served.client(token);
            scope.spawn(move || {
                if number % 5 == 0 {
                    client.post("/api/v1/submissions", &json!({"problem": "none", "files": {}})).is(404);
                    return;
                }
                let source = format!("{RIGHT}# {number}\n");
                let answer = client.offer("submissions", &source);
                if answer.status != 429 {
                    let stored = client.get(&format!("/api/v1/submissions/{}/files", answer.is(201).id()));
                    assert_eq!(stored.json()["files"]["main.py"], source);
                }
            });
        }
    });
    served.signal(Signal::KILL);
    assert_eq!(course.query("SELECT COUNT(*) FROM works"), 30);
    assert_eq!(course.query("SELECT COUNT(*) FROM submissions WHERE user_id = 1"), 10);
}
