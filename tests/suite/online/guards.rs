//! What keeps other sites, other machines and submissions themselves from what is not theirs.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use super::served::{PROBLEM, RIGHT, Served, account};
use crate::course::{Course, eventually};

#[test]
fn it_serves_nobody_else_without_the_sandbox() {
    let course = Course::new(PROBLEM);
    for exposure in [["--listen", "0.0.0.0:0"], ["--public-url", "https://judge.example"]] {
        course.run(&[&["serve", "--no-sandbox"], &exposure[..]].concat()).exits(2).says(&["without the sandbox"]);
    }
    course.run(&["serve", "--public-url", "https://judge.example/path"]).exits(2).says(&["no path"]);
}

#[test]
fn host_and_origin_are_checked() {
    let course = Course::new(PROBLEM);
    let token = account(&course, "s1");
    let served = Served::start(&course, &["--public-url", "https://Judge.example:443/"]);
    let student = served.client(&token);
    student.with("Host", "other.example").get("/api/v1/problems").is(421);
    let answer = student.with("Host", "judge.example").get("/api/v1/problems");
    assert!(answer.is(200).header("Content-Security-Policy").starts_with("default-src 'none'"));
    assert_eq!(answer.header("Cache-Control"), "no-store");
    for origin in ["null", "https://other.example", "http://judge.example", "https://judge.example:8443"] {
        let answer = student.with("Host", "judge.example").with("Origin", origin).offer("runs", RIGHT);
        assert_eq!(answer.is(403).header("Connection"), "close");
    }
    student.with("Origin", "https://judge.example").offer("runs", RIGHT).is(201);
}

#[test]
fn a_body_past_its_limit_is_refused_before_it_is_sent() {
    let course = Course::new(PROBLEM);
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    for (authorization, status) in [(token.as_str(), "413"), ("none", "401")] {
        let mut stream = TcpStream::connect(served.url.trim_start_matches("http://")).unwrap();
        let head = "POST /api/v1/runs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999999";
        write!(stream, "{head}\r\nAuthorization: Bearer {authorization}\r\n\r\n").unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(String::from_utf8_lossy(&start), format!("HTTP/1.1 {status}"));
    }
}

#[test]
fn one_account_can_wait_on_only_so_many_results() {
    let course = Course::new(PROBLEM);
    let token = account(&course, "s1");
    let served = Served::start(&course, &["--jobs", "0"]);
    let path = format!("/api/v1/submissions/{}", served.client(&token).hand_in(RIGHT));
    let wait = || {
        let mut stream = TcpStream::connect(served.url.trim_start_matches("http://")).unwrap();
        write!(stream, "GET {path}?wait=60 HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n")
            .unwrap();
        stream
    };
    let (student, mut waiting) = (served.client(&token), Vec::new());
    while student.get(&path).status != 429 {
        assert!(waiting.len() < 500);
        waiting.push(wait());
    }
    assert!(waiting.len() >= 32);
    drop(waiting);
    eventually("room again", || (student.get(&path).status == 200).then_some(()));
}

#[test]
fn a_submission_cannot_read_the_database_or_the_problem() {
    let course = Course::new("rules: [{name: R, cases: {c: 'f() -> []'}}]").embedded();
    let token = account(&course, "s1");
    let served = Served::start(&course, &[]);
    let paths = [".grade/grade.db", ".grade/grade.db-wal", "problems/p/problem.yaml"].map(|path| course.path(path));
    let source = format!(
        "def opens(path):\n    try:\n        return open(path)\n    except OSError:\n        return None\n\
         def f(): return [path for path in {paths:?} if opens(path)]\n"
    );
    assert_eq!(served.client(&token).judged(&source)["status"], "passed");
    assert_eq!(paths[0].metadata().unwrap().permissions().mode() & 0o077, 0);
    assert_eq!(course.read(".grade/.gitignore"), "*\n");
}

#[test]
fn bodies_that_are_promised_and_held_back_delay_nobody() {
    let course = Course::new(PROBLEM);
    let [one, two] = ["s1", "s2"].map(|login| account(&course, login));
    let served = Served::start(&course, &["--jobs", "0"]);
    let promise = |_| {
        let mut stream = TcpStream::connect(served.url.trim_start_matches("http://")).unwrap();
        let head = "POST /api/v1/runs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 33000000\r\nExpect: 100-continue";
        write!(stream, "{head}\r\nAuthorization: Bearer {one}\r\n\r\n").unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(&start, b"HTTP/1.1 100");
        stream
    };
    let _held: Vec<TcpStream> = (0..5).map(promise).collect();
    served.client(&two).hand_in(&format!("{RIGHT}#{}", "x".repeat(1 << 20)));
}
