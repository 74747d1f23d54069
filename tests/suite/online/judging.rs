//! Handing in through the API, and what comes back.

use serde_json::{Value, json};

use super::served::{PROBLEM, RIGHT, SQUARE, Served, account};
use crate::course::{Course, failures, owned, zipped};

#[test]
fn a_hidden_rule_counts_and_only_staff_see_why() {
    let course = Course::new(PROBLEM);
    let (student, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
    let served = Served::start(&course, &[]);
    let (student, staff) = (served.client(&student), served.client(&staff));
    assert_eq!(staff.grade_of("s1")["score"], 0);

    let id = student.hand_in(SQUARE);
    let result = student.result(id);
    assert_eq!((failures(&result), &result["student"]), (owned(&[("H", "wrong-answer")]), &json!("s1")));
    assert!(!result.to_string().contains("98765"));
    assert!(staff.result(id).to_string().contains("98765"));

    student.judged(RIGHT);
    student.judged(SQUARE);
    assert_eq!(staff.grade_of("s1")["score"], 10);
}

#[test]
fn a_validator_is_served_with_its_problem() {
    let course = Course::new("rules:\n  - {name: H, hidden: true, data: data, validator: {program: v/check.py}}");
    let validator = "import sys\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('98765')\nsys.exit(int(input()))";
    course
        .write("problems/p/v/check.py", validator)
        .write("problems/p/data/1.in", "")
        .write("problems/p/data/1.ans", "");
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let student = served.client(&token);
    assert_eq!(failures(&student.judged("print(42)")), []);
    let rejected = student.judged("print(43)");
    assert_eq!(failures(&rejected), owned(&[("H", "wrong-answer")]));
    assert!(!rejected.to_string().contains("98765"));
}

#[test]
fn a_run_leaves_out_hidden_rules_and_counts_for_nothing() {
    let course = Course::new(PROBLEM);
    let (student, staff) = (account(&course, "s1"), account(&course, "t1 --staff"));
    let served = Served::start(&course, &[]);
    let student = served.client(&student);
    assert_eq!(failures(&student.result(student.offer("runs", RIGHT).id())), owned(&[("H", "not-run")]));
    assert_eq!(served.client(&staff).grade_of("s1")["submissions"], 0);
    assert_eq!(student.get("/api/v1/submissions").json(), json!([]));
}

#[test]
fn a_run_stops_at_an_endless_loop_and_a_submission_goes_on() {
    let rules = ["A", "B", "C"].map(|name| format!("  - {{name: {name}, cases: {{c: f(1) -> 2}}}}\n")).concat();
    let course = Course::new(&format!("limits: {{time_ms: 150}}\nrules:\n{rules}"));
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let student = served.client(&token);
    for (kind, last) in [("runs", "not-run"), ("submissions", "time-limit")] {
        let result = student.result(student.offer(kind, "def f(n):\n    while n: pass\n").id());
        assert_eq!(failures(&result), owned(&[("A", "time-limit"), ("B", "time-limit"), ("C", last)]));
    }
}

#[test]
fn what_cannot_be_judged_is_refused_with_the_reason() {
    let course = Course::new(PROBLEM);
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let student = served.client(&token);
    let offer = |files| student.post("/api/v1/submissions", &json!({"problem": "p", "files": files}));
    offer(json!({})).is(422).says("no files");
    offer(json!({"main.js": ""})).is(422).says("this problem takes");
    offer(json!({"notes.txt": ""})).is(422).says("no source file");
    for path in ["../main.py", "/main.py", "a//main.py", "a\\main.py", "ma\0in.py", &"x".repeat(256)] {
        offer(json!({path: RIGHT})).is(422).says("cannot be a file's path");
    }
    offer(json!({"main.py": RIGHT, "main.py/x": ""})).is(422).says("also a file");
    offer(json!({"main.py": RIGHT, "big.txt": "x".repeat(17 << 20)})).is(413).says("16 MB");
    student.send("POST", "/api/v1/submissions", b"{").is(400).says("\"message\"");
    student.post("/api/v1/submissions", &json!({"problem": "q", "files": {"main.py": RIGHT}})).is(404);
    student.get("/api/v1/submissions/1?wait=-1").is(422);
    assert!(student.get("/api/v1/submissions/x").is(400).json()["message"].is_string());
    assert_eq!(student.get("/api/v1/submissions").json(), json!([]));
}

#[test]
fn a_zip_is_opened() {
    use base64::prelude::*;
    let course = Course::new(PROBLEM);
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let student = served.client(&token);
    let zip =
        BASE64_STANDARD.encode(zipped(&[("lab/main.py", b"from util import f"), ("lab/util.py", RIGHT.as_bytes())]));
    let body = json!({"problem": "p", "files": {}, "binary_files": {"lab.zip": zip}});
    assert_eq!(student.result(student.post("/api/v1/submissions", &body).id())["score"], 10);

    let zip = BASE64_STANDARD.encode(zipped(&[("main.py", RIGHT.as_bytes()), ("data.txt", &vec![b'x'; 17 << 20])]));
    let body = json!({"problem": "p", "files": {}, "binary_files": {"lab.zip": zip}});
    student.post("/api/v1/submissions", &body).is(413).says("16 MB");
}

#[test]
fn a_key_hands_in_once_for_each_student() {
    let course = Course::new(PROBLEM);
    let tokens = [account(&course, "s1"), account(&course, "s2")];
    let served = Served::start(&course, &[]);
    let [one, two] = tokens.map(|token| served.client(&token).with("Idempotency-Key", "k"));
    let ids: Vec<i64> = std::thread::scope(|scope| {
        let requests: Vec<_> = (0..6).map(|_| scope.spawn(|| one.hand_in(RIGHT))).collect();
        requests.into_iter().map(|request| request.join().unwrap()).collect()
    });
    assert_eq!(ids, [ids[0]; 6]);
    one.result(ids[0]);
    assert_eq!(one.offer("submissions", RIGHT).json()["state"], "done");
    assert_ne!(two.hand_in(RIGHT), ids[0]);
    one.offer("submissions", SQUARE).is(422);
    one.offer("runs", RIGHT).is(422);
}

#[test]
fn rules_come_as_they_are_judged() {
    let course = Course::new(&format!("limits: {{time_ms: 60000}}{PROBLEM}"));
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let student = served.client(&token);
    let id = student.hand_in("import time\ndef f(n):\n    time.sleep(n > 2 and 50)\n    return 4\n");
    let mut answer = student.look_at(id);
    while answer["judged"][0]["verdict"] != "passed" && answer["state"] != "done" {
        answer =
            student.get(&format!("/api/v1/submissions/{id}?wait=30&seen={}", answer["mark"].as_str().unwrap())).json();
    }
    assert_eq!((&answer["state"], &answer["result"]), (&json!("running"), &json!(null)));
}

#[test]
fn a_draft_is_never_overwritten_unseen() {
    let course = Course::new(PROBLEM);
    let tokens = [account(&course, "s1"), account(&course, "s2")];
    let served = Served::start(&course, &[]);
    let [one, two] = tokens.map(|token| served.client(&token));
    let save = |revision: i64, text: &str| {
        one.put("/api/v1/problems/p/drafts/python", &json!({"revision": revision, "files": {"main.py": text}}))
    };
    assert_eq!(save(0, "a").json()["revision"], 1);
    assert_eq!(save(1, "b\0").json()["revision"], 2);
    assert_eq!(save(1, "b\0").json()["revision"], 2);
    save(1, "c").is(409);
    save(0, "c").is(409);
    save(2, &"x".repeat(17 << 20)).is(413);
    assert_eq!(one.get("/api/v1/problems/p/drafts").json()[0]["files"]["main.py"], "b\0");
    assert_eq!(two.get("/api/v1/problems/p/drafts").json(), json!([]));
}

#[test]
#[ignore = "needs a JDK, g++ and the sanitisers"]
fn every_language_is_judged_on_the_server_and_from_a_handout() {
    let course = Course::empty();
    course.run(&["init", "."]).exits(0);
    course.run(&["export", "handout", "handout"]).exits(0);
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let student = served.client(&token);
    let hand_in =
        |files: &Value| student.post("/api/v1/submissions", &json!({"problem": "token-bucket", "files": files})).id();
    let starters = student.get("/api/v1/problems/token-bucket").json()["starters"].take();
    assert_eq!(starters.as_object().unwrap().len(), 7);
    for starter in starters.as_object().unwrap().values() {
        let name = starter["files"].as_object().unwrap().keys().next().unwrap();
        let reference = course.read(&format!("problems/token-bucket/reference/{name}"));
        assert_eq!(student.result(hand_in(&starter["files"]))["score"], 0, "{name}");
        assert_eq!(student.result(hand_in(&json!({name: reference})))["status"], "passed", "{name}");
        let path = format!("work/{name}/token-bucket/{name}");
        course.write(&path, &reference).run(&[&path, "--problems", "handout/problems"]).exits(0);
    }
}
