//! A running `grade serve`, and the people who use it.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use super::postgres::numbers;
use crate::course::Course;

pub const PROBLEM: &str = "
rules:
  - name: R
    cases:
      c: f(2) -> 4
  - name: H
    hidden: true
    points: 9
    cases:
      zebra: f(98765) -> 197530
";
pub const RIGHT: &str = "def f(n): return n + n\n";
/// Passes the visible rule alone.
pub const SQUARE: &str = "def f(n): return n * n\n";

/// It is killed when this is dropped.
pub struct Served {
    pub url: String,
    pub process: Child,
    /// After its first line.
    pub printed: BufReader<ChildStdout>,
}

pub struct Client {
    url: String,
    agent: ureq::Agent,
    /// Sent with every request.
    headers: Vec<(String, String)>,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub bytes: Vec<u8>,
}

/// Makes the account, and gives its token. `login` may be followed by options.
pub fn account(course: &Course, login: &str) -> String {
    let words: Vec<&str> = login.split(' ').collect();
    course.run(&[&["users", "add"], &words[..]].concat()).exits(0);
    course.run(&["users", "token", words[0]]).exits(0).out.trim().to_owned()
}

impl Course {
    /// One number from its database, for what no page shows.
    pub fn query(&self, sql: &str) -> i64 {
        let file = format!("sqlite:{}", self.path(".grade/grade.db").display());
        numbers(self.postgres().unwrap_or(&file), sql)[0]
    }
}

impl Served {
    pub fn start(course: &Course, options: &[&str]) -> Served {
        Served::by(course.command(&[&["serve", "--listen", "127.0.0.1:0"], options].concat()), course)
    }

    /// A server or a worker. Its log goes to `serve.log`.
    pub fn spawn(mut command: Command, course: &Course) -> Served {
        let log = std::fs::File::options().create(true).append(true).open(course.path("serve.log")).unwrap();
        // It will be killed, and can't clear up.
        command.env("TMPDIR", course.path(""));
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        Served { url: String::new(), printed: BufReader::new(process.stdout.take().unwrap()), process }
    }

    /// Returns once it is listening.
    pub fn by(command: Command, course: &Course) -> Served {
        let mut served = Served::spawn(command, course);
        let line = served.next_line();
        served.url =
            line.strip_prefix("Listening on ").unwrap_or_else(|| panic!("{}", course.read("serve.log"))).to_owned();
        served
    }

    pub fn next_line(&mut self) -> String {
        let mut line = String::new();
        self.printed.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    pub fn stranger(&self) -> Client {
        let config = ureq::config::Config::builder().http_status_as_error(false).max_redirects(0).proxy(None);
        Client { url: self.url.clone(), agent: config.build().into(), headers: Vec::new() }
    }

    pub fn client(&self, token: &str) -> Client {
        self.stranger().with("Authorization", &format!("Bearer {token}"))
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Client {
    pub fn with(&self, name: &str, value: &str) -> Client {
        let headers = [&self.headers[..], &[(name.to_owned(), value.to_owned())]].concat();
        Client { url: self.url.clone(), agent: self.agent.clone(), headers }
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Answer {
        let mut request = Request::builder().method(method).uri(format!("{}{path}", self.url));
        for (name, value) in &self.headers {
            request = request.header(name, value);
        }
        let response = match method {
            "GET" => self.agent.run(request.body(()).unwrap()),
            _ => self.agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        let bytes = body.with_config().read_to_vec().unwrap();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Answer { status: head.status.as_u16(), headers: head.headers, text, bytes }
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send("GET", path, b"")
    }

    pub fn post(&self, path: &str, body: &Value) -> Answer {
        self.send("POST", path, body.to_string().as_bytes())
    }

    pub fn put(&self, path: &str, body: &Value) -> Answer {
        self.send("PUT", path, body.to_string().as_bytes())
    }

    /// Sends `source` for the problem `p` to `submissions` or `runs`.
    pub fn offer(&self, to: &str, source: &str) -> Answer {
        self.post(&format!("/api/v1/{to}"), &json!({"problem": "p", "files": {"main.py": source}}))
    }

    #[track_caller]
    pub fn hand_in(&self, source: &str) -> i64 {
        self.offer("submissions", source).id()
    }

    #[track_caller]
    pub fn look_at(&self, id: i64) -> Value {
        self.get(&format!("/api/v1/submissions/{id}")).is(200).json()
    }

    #[track_caller]
    pub fn result(&self, id: i64) -> Value {
        let mut answer = self.get(&format!("/api/v1/submissions/{id}?wait=60")).is(200).json();
        assert_eq!(answer["state"], "done", "{answer}");
        answer["result"].take()
    }

    #[track_caller]
    pub fn judged(&self, source: &str) -> Value {
        self.result(self.hand_in(source))
    }

    /// As staff: the grade of `student` on the problem `p`.
    #[track_caller]
    pub fn grade_of(&self, student: &str) -> Value {
        let grades = self.get("/api/v1/grades").is(200).json();
        grades
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["student"] == student && row["problem"] == "p")
            .unwrap()
            .clone()
    }
}

impl Answer {
    #[track_caller]
    pub fn is(&self, status: u16) -> &Answer {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, phrase: &str) -> &Answer {
        assert!(self.text.contains(phrase), "no {phrase:?} in:\n{}", self.text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("not JSON:\n{}", self.text))
    }

    /// Of what it has just accepted.
    #[track_caller]
    pub fn id(&self) -> i64 {
        self.is(201).json()["id"].as_i64().unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}
