//! `grade submit`, from a computer that has no problems/ folder.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::served::{Client, PROBLEM, RIGHT, SQUARE, Served, account};
use super::uploads::notebook;
use crate::course::{Course, Run, zipped};

struct Class {
    course: Course,
    served: Served,
    token: String,
    /// The student's computer.
    home: Course,
}

impl Class {
    /// Each of the `problems` is [`PROBLEM`].
    fn with(problems: &[&str], options: &[&str]) -> Class {
        let course = Course::empty();
        for id in problems {
            course.write(&format!("problems/{id}/problem.yaml"), PROBLEM);
        }
        let token = account(&course, "ada");
        Class { served: Served::start(&course, options), course, token, home: Course::empty() }
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = self.home.command(&[&["submit"], args].concat());
        command.env("GRADE_SERVER", &self.served.url).env("GRADE_TOKEN", &self.token);
        command
    }

    fn submit(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    fn client(&self) -> Client {
        self.served.client(&self.token)
    }

    fn history(&self) -> Vec<Value> {
        self.client().get("/api/v1/submissions").json().as_array().unwrap().clone()
    }

    #[track_caller]
    fn agrees_with_grade(&self, args: &[&str], status: i32) {
        let local = Run::of(self.home.command(args).env("GRADE_PROBLEMS", self.course.path("problems")));
        let varying = regex::Regex::new(r#" · \d+ ms|"time_ms": \d+|(time|timestamp)="[^"]*"|[0-9a-f]{32}"#).unwrap();
        let steady = |run: &Run| varying.replace_all(&run.exits(status).out, "").into_owned();
        assert_eq!(steady(&self.submit(args)), steady(&local), "{args:?}");
    }
}

/// A server of the test's own, which keeps the head of each request.
pub struct Mock {
    pub port: u16,
    heads: Arc<Mutex<Vec<String>>>,
}

impl Mock {
    /// `answer` takes a request's head and body. To drop the connection, it gives nothing.
    pub fn start(mut answer: impl FnMut(&str, &[u8]) -> String + Send + 'static) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Mock { port: listener.local_addr().unwrap().port(), heads: Arc::default() };
        let heads = mock.heads.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().take(100) {
                let (head, body) = read_request(&stream);
                heads.lock().unwrap().push(head.clone());
                let _ = stream.write_all(answer(&head, &body).as_bytes());
            }
        });
        mock
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn heads(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }
}

fn read_request(stream: &TcpStream) -> (String, Vec<u8>) {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).unwrap() > "\r\n".len() {}
    let mut body = vec![0; header(&head, "content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    (head, body)
}

fn header<'a>(head: &'a str, name: &str) -> Option<&'a str> {
    head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
}

/// `status` may be followed by lines of headers.
pub fn response(status: &str, body: &Value) -> String {
    format!("HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}", body.to_string().len())
}

#[test]
fn every_format_is_as_grade_prints_it() {
    let class = Class::with(&["p", "q", "r"], &[]);
    class
        .home
        .write("ada/p/main.py", RIGHT)
        .write("ada/q/main.py", "def f(n): return n\n")
        .write("ada/r/main.py", "def f(");
    for format in ["text", "json", "junit", "github", "gradescope"] {
        class.agrees_with_grade(&["ada", "--format", format], 1);
    }
}

#[test]
fn every_kind_of_path_earns_what_it_does_here() {
    let class = Class::with(&["p", "q"], &[]);
    let reads = "def f(n): return n * int(open('factor.txt').read())\n";
    class.home.write("lone/p.py", "from q import f\n").write("lone/q.py", reads).write("lone/factor.txt", "2");
    class.home.write("lab/main.py", "from lab.lib.twice import f\n").write("lab/lib/twice.py", RIGHT);
    class.home.write_bytes("p.zip", &zipped(&[("hw/main.py", reads.as_bytes()), ("hw/factor.txt", b"2")]));
    class.home.write_bytes("p.ipynb", &notebook(RIGHT, 17 << 20));
    class.home.write_bytes("q.ipynb", &notebook("def f(n): return 1 / 0", 0));
    class.home.write("two/a/p.py", RIGHT).write("two/b/q.py", RIGHT);
    class.home.write("kept/p/main.py", RIGHT).write("kept/p/old.ipynb", "{").write("kept/p/backup.zip", "PK");
    for args in [&["lone/p.py"][..], &["lab", "--problem", "q"], &["p.zip"], &["p.ipynb"], &["two"], &["kept/p"]] {
        class.agrees_with_grade(args, 0);
    }
    class.agrees_with_grade(&["q.ipynb"], 1);
    assert_eq!(class.history().len(), 8);
}

#[test]
fn an_unclear_problem_is_never_guessed() {
    let class = Class::with(&["p", "q"], &[]);
    class.home.write("work/main.py", RIGHT).write("work/q.py", RIGHT);
    for path in ["work/main.py", "work"] {
        class.submit(&[path]).exits(2).says(&["not clear which problem", "--problem"]);
    }
    class.submit(&["work", "--problem", "z"]).exits(2).says(&["there is no problem `z`", "p, q"]);
    assert!(class.history().is_empty());
}

#[test]
fn problems_hidden_files_and_litter_stay_here() {
    let class = Class::with(&["p"], &[]);
    for path in
        ["main.py", ".env", ".draft.py", "__pycache__/main.pyc", "venv/a.py", "problems/p.yaml", "old/problems/b.py"]
    {
        class.home.write(path, RIGHT);
    }
    class.submit(&["."]).exits(0);
    let sent = class.client().get(&format!("/api/v1/submissions/{}/files", class.history()[0]["id"])).json();
    assert_eq!(sent["files"], json!({"main.py": RIGHT}));
    for path in ["problems", ".draft.py"] {
        class.submit(&[path]).exits(2).says(&["never sent"]);
    }
}

#[test]
fn a_run_leaves_hidden_rules_and_staff_must_ask_to_see_them() {
    let mut class = Class::with(&["p"], &[]);
    class.home.write("main.py", SQUARE);
    class.submit(&["main.py", "--run"]).exits(0).says(&["1 not run"]).omits(&["Handed in"]);
    class.submit(&["main.py", "--reveal"]).exits(1).omits(&["98765"]);
    class.token = account(&class.course, "staff-1 --staff");
    class.submit(&["main.py"]).exits(1).omits(&["98765"]);
    class.submit(&["main.py", "--format", "json"]).exits(1).omits(&["98765"]);
    class.submit(&["main.py", "--reveal"]).exits(1).says(&["98765"]);
}

#[test]
fn a_refusal_gives_its_cause() {
    let mut class = Class::with(&["p"], &[]);
    class.home.write("w/a.py", RIGHT).write("w/b.py", RIGHT);
    class.submit(&["w"]).exits(2).says(&["any of these could be the file to grade"]);
    class.agrees_with_grade(&["w", "--format", "gradescope"], 1);
    class.home.write("big/main.py", "open('a.csv')").write_bytes("big/a.csv", &vec![b'1'; 17 << 20]);
    class.submit(&["big"]).exits(2).says(&["a.csv", "16 MB"]);
    class.token = "grade_wrong".to_owned();
    class.submit(&["w"]).exits(2).says(&["grade login"]);
}

#[test]
fn a_lost_answer_and_a_busy_server_hand_in_once() {
    let class = Class::with(&["p"], &[]);
    let (client, mut posts) = (class.client(), 0);
    let flaky = Mock::start(move |head, body| {
        let words: Vec<&str> = head.split(' ').collect();
        let key = header(head, "idempotency-key");
        let answer = client.with("Idempotency-Key", key.unwrap_or("none")).send(words[0], words[1], body);
        posts += usize::from(key.is_some());
        match posts {
            1 => String::new(),
            2 => response("429 Busy", &json!({"message": "Busy."})),
            3 => response("502 Bad Gateway", &json!(null)),
            _ => response(&format!("{} As Before", answer.status), &answer.json()),
        }
    });
    class.home.write("main.py", RIGHT);
    Run::of(class.command(&["main.py"]).env("GRADE_SERVER", flaky.url())).exits(0).says(&["Trying again"]);
    assert_eq!(flaky.heads().iter().filter(|head| head.starts_with("POST")).count(), 4);
    assert_eq!(class.history().len(), 1);
}

#[test]
fn it_waits_out_a_restart_or_says_where_the_result_will_be() {
    let mut class = Class::with(&["p"], &["--jobs", "0"]);
    class.home.write("main.py", RIGHT);
    let [patient, hasty] = ["60", "0"].map(|seconds| {
        let mut command = class.command(&["main.py", "--retry-for", seconds]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        child
    });
    class.served.process.kill().unwrap();
    class.served.process.wait().unwrap();
    let ended = |child: std::process::Child| {
        let output = child.wait_with_output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Run { code: output.status.code().unwrap(), out: String::new(), text }
    };
    ended(hasty).exits(2).says(&["was handed in", &format!("{}/submissions/2", class.served.url)]);
    let address = class.served.url.trim_start_matches("http://");
    let _again = Served::by(class.course.command(&["serve", "--listen", address]), &class.course);
    ended(patient).exits(0).says(&["10/10"]);
}

#[test]
fn rules_are_printed_before_the_last_is_judged() {
    let class = Class::with(&["p"], &[]);
    class.course.write("problems/p/problem.yaml", &format!("limits: {{time_ms: 60000}}{PROBLEM}"));
    crate::course::eventually("the edit", || {
        (class.client().get("/api/v1/problems/p").json()["limits"]["time_ms"] == 60_000).then_some(())
    });
    class.home.write("main.py", "import time\ndef f(n):\n    time.sleep(0 if n == 2 else 50)\n    return 4\n");
    let mut child = class.command(&["main.py"]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines: Vec<String> = BufReader::new(child.stdout.take().unwrap()).lines().take(3).map(Result::unwrap).collect();
    let state = class.client().look_at(1)["state"].take();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(lines, ["p · python · main.py", "", "  ✓ R"]);
    assert_eq!(state, "running");
}

#[test]
fn what_a_server_says_cannot_steer_the_terminal() {
    const WORDS: &str = "\x1b[2J\n::error::forged";
    let server = Mock::start(|head, _| match head.split(' ').nth(1).unwrap() {
        "/api/v1/problems" => response("200 OK", &json!([{"id": WORDS}])),
        "/api/v1/submissions" => response("201 Created", &json!({"id": 1})),
        path if path.starts_with("/api/v1/submissions/1") => {
            let rule = json!({"name": WORDS, "verdict": "error", "hint": WORDS, "failures": [{"message": WORDS}]});
            let result =
                json!({"problem": WORDS, "file": WORDS, "notes": [WORDS], "status": "failed", "rules": [rule]});
            response("200 OK", &json!({"mark": "done", "judged": [], "result": result}))
        }
        _ => response("403 Forbidden", &json!({"message": WORDS})),
    });
    let home = Course::empty();
    home.write("w/main.py", RIGHT);
    for option in
        ["--run", "--format=text", "--format=json", "--format=junit", "--format=github", "--format=gradescope"]
    {
        let mut command = home.command(&["submit", "w", option]);
        let run = Run::of(command.env("GRADE_SERVER", server.url()).env("GRADE_TOKEN", "t"));
        run.says(&["forged"]).omits(&["\x1b"]);
        assert!(!run.text.lines().any(|line| line.trim_start().starts_with("::error::forged")), "{}", run.text);
    }
}
