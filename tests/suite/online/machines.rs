//! Several servers and workers on one database.

use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;

use super::postgres::{Cluster, numbers};
use super::served::{PROBLEM, RIGHT, SQUARE, Served, account};
use crate::course::{Course, eventually};

const ONLY_JUDGING_ELSEWHERE: &[&str] = &["--jobs", "0"];

/// One for the database of `course`, to run in the folder `away`.
fn worker_command(course: &Course, away: &Course) -> Command {
    let mut command = away.command(&["worker", "--jobs", "1", "--database"]);
    match course.postgres() {
        Some(url) => command.arg(url),
        None => command.arg(course.path(".grade/grade.db")),
    };
    command
}

fn start_worker(course: &Course, away: &Course) -> Served {
    Served::spawn(worker_command(course, away), away)
}

#[test]
fn a_worker_with_no_course_takes_only_its_own_languages() {
    let (course, away) = (Course::new(&format!("languages: [python, javascript]{PROBLEM}")), Course::empty());
    let token = account(&course, "s1");
    let served = Served::start(&course, ONLY_JUDGING_ELSEWHERE);
    let student = served.client(&token);
    let script = json!({"problem": "p", "files": {"main.js": "export const f = (n) => n + n;"}});
    let waiting = student.post("/api/v1/submissions", &script).id();

    let mut command = worker_command(&course, &away);
    command.env("GRADE_NODE", "no-such-node");
    let mut lacking = Served::spawn(command, &away);
    let greeting = lacking.next_line();
    assert!(greeting.contains("python") && !greeting.contains("javascript"), "{greeting}");
    assert_eq!(student.judged(RIGHT)["score"], 10);
    assert_eq!(student.look_at(waiting)["state"], "queued");
    lacking.signal(Signal::TERM);
    assert!(lacking.process.wait().unwrap().success());

    let _whole = start_worker(&course, &away);
    assert_eq!(student.result(waiting)["score"], 10);
}

#[test]
fn a_lone_server_ends_a_job_in_a_language_that_it_lacks() {
    let course = Course::new(PROBLEM).embedded();
    let token = account(&course, "s1");
    let mut command = course.command(&["serve", "--listen", "127.0.0.1:0"]);
    command.env("GRADE_PYTHON", "no-such-python");
    assert_eq!(Served::by(command, &course).client(&token).judged(RIGHT)["status"], "ungraded");
}

#[test]
fn two_servers_keep_one_attempt_limit_and_one_key() {
    let course = Course::new(PROBLEM);
    course.write("course.yaml", "assignments: {lab: {problems: [p], attempts: 2}}");
    let tokens = ["s1", "s2"].map(|login| account(&course, login));
    let servers = [0, 1].map(|_| Served::start(&course, ONLY_JUDGING_ELSEWHERE));
    thread::scope(|scope| {
        for served in servers.iter().cycle().take(12) {
            let (eager, repeating) =
                (served.client(&tokens[0]), served.client(&tokens[1]).with("Idempotency-Key", "k"));
            scope.spawn(move || assert!(matches!(eager.offer("submissions", RIGHT).status, 201 | 403)));
            scope.spawn(move || assert!(matches!(repeating.offer("submissions", RIGHT).status, 200 | 201)));
        }
    });
    assert_eq!(course.query("SELECT COUNT(*) FROM submissions WHERE idempotency_key IS NULL"), 2);
    assert_eq!(course.query("SELECT COUNT(idempotency_key) FROM submissions"), 1);
}

#[test]
fn a_nul_is_no_fault_of_the_servers() {
    let course = Course::new(PROBLEM);
    let token = account(&course, "t1 --staff");
    let served = Served::start(&course, &[]);
    let staff = served.client(&token);
    assert_eq!(staff.judged(&format!("print('\\0')\n{RIGHT}"))["score"], 10);
    let answers = [
        served.stranger().ask_for_token("t\0", "a password"),
        staff.get("/api/v1/submissions?problem=%00"),
        staff.get("/api/v1/problems/%00/drafts"),
        staff.get("/staff/people?search=%00"),
    ];
    for answer in answers {
        assert!(answer.status < 500, "{}", answer.text);
    }
}

#[test]
fn no_error_shows_a_password() {
    let course = Course::new(PROBLEM);
    for (url, cause) in [
        ("postgres://u:hush@127.0.0.1:port/db", "invalid port"),
        ("postgres://127.0.0.1:port/db?password=hush", "invalid port"),
        ("postgres://u:1/hush@127.0.0.1/db", "%2F"),
        ("mysql://u:hush@127.0.0.1/db", "a file, or a URL"),
        ("host=127.0.0.1 password=hush", "a file, or a URL"),
    ] {
        let run = course.run(&["users", "list", "--database", url]);
        assert!(!run.exits(2).says(&[cause]).text.contains("hush"), "{}", run.text);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn postgres_is_opened_with_care() {
    let cluster = Cluster::start();
    let course = cluster.course(PROBLEM);
    let adding = ["s1", "s2", "s3", "s4", "s5", "s6"]
        .map(|login| course.command(&["users", "add", login]).stdout(Stdio::null()).stderr(Stdio::null()).spawn());
    assert!(adding.into_iter().all(|child| child.unwrap().wait().unwrap().success()));

    let url = course.postgres().unwrap();
    let wrong = course.run(&["serve", "--listen", "127.0.0.1:0", "--database", &url.replace('@', "hush@")]);
    assert!(!wrong.exits(2).says(&["password authentication failed"]).text.contains("hush"));
    let mut worker = Served::spawn(course.command(&["worker", "--database", &format!("{url}?pasword=hush")]), &course);
    assert!(worker.next_line().contains("from postgres://127.0.0.1:"));
    assert!(!course.read("serve.log").contains("hush"));
    course.run(&["worker", "--no-sandbox"]).exits(2).says(&["without the sandbox"]);
    course.run(&["serve", "--listen", "127.0.0.1:0", "--no-sandbox"]).exits(2).says(&["without the sandbox"]);

    course.query("INSERT INTO migrations VALUES (99) RETURNING number");
    course.run(&["users", "add", "s7"]).exits(2).says(&["from a newer grade"]);
    assert_eq!(course.query("SELECT COUNT(*) FROM users"), 6);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn servers_and_workers_tell_each_other_the_news() {
    let cluster = Cluster::start();
    let course = cluster.course(PROBLEM);
    let token = account(&course, "s1");
    let (served, _worker) = (Served::start(&course, ONLY_JUDGING_ELSEWHERE), start_worker(&course, &course));
    let listeners = "SELECT COUNT(*) FROM pg_stat_activity WHERE query LIKE 'LISTEN%'";
    eventually("both to listen", || (course.query(listeners) == 2).then_some(()));
    cluster.crash();
    eventually("both to listen again", || (course.query(listeners) == 2).then_some(()));
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut listener = sqlx::postgres::PgListener::connect(course.postgres().unwrap()).await.unwrap();
        listener.listen("grade").await.unwrap();
        served.client(&token).judged(RIGHT);
        let mut heard = String::new();
        while !(heard.contains("Queued") && heard.contains(r#"{"Moved":1}"#)) {
            heard += tokio::time::timeout(Duration::from_secs(60), listener.recv()).await.unwrap().unwrap().payload();
        }
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_embedded_file_moves_whole() {
    let (cluster, course) = (Cluster::start(), Course::new(PROBLEM).embedded());
    let [token, staff] = ["s1", "t1 --staff"].map(|login| account(&course, login));
    let roster: String = (0..1200).map(|number| format!("r{number}\n")).collect();
    course.write("roster.csv", &format!("login\n{roster}")).run(&["users", "import", "roster.csv"]).exits(0);
    let served = Served::start(&course, &[]);
    let first = served.client(&token).hand_in(SQUARE);
    let result = served.client(&token).result(first);
    drop(served);
    let waiting = Served::start(&course, ONLY_JUDGING_ELSEWHERE).client(&token).hand_in(RIGHT);
    course.query("UPDATE credentials SET label = 'a' || char(0) RETURNING id");

    let url = cluster.new_database();
    course.run(&["move-database", &url]).exits(0).says(&["Copied"]);
    course.run(&["move-database", &url]).exits(2).says(&["is not empty"]);
    for table in ["users", "credentials", "blobs", "version_files", "submissions", "works", "settings"] {
        let count = format!("SELECT COUNT(*) FROM {table}");
        assert_eq!(numbers(&url, &count), [course.query(&count)], "{table}");
    }
    course.run(&["users", "add", "s2", "--database", &url]).exits(0);
    let served = Served::start(&course, &["--database", &url]);
    let student = served.client(&token);
    assert_eq!(student.result(first), result);
    assert_eq!(student.result(waiting)["score"], 10);
    assert_eq!(served.client(&staff).grade_of("s1")["score"], 10);
    assert_eq!(student.hand_in(RIGHT), waiting + 1);
}

/// Makes the database itself keep a row for each result that is ever written.
const AUDIT: [&str; 3] = [
    "CREATE TABLE written (id BIGINT)",
    "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO written VALUES (NEW.id); RETURN NEW; END'",
    "CREATE TRIGGER noting AFTER UPDATE OF record ON submissions FOR EACH ROW EXECUTE FUNCTION note()",
];

#[test]
#[ignore = "needs PostgreSQL, and outwaits several leases"]
fn every_accepted_submission_gets_one_result_whatever_fails() {
    let (cluster, away) = (Cluster::start(), Course::empty());
    let course = cluster.course(PROBLEM);
    let tokens: Vec<String> = (0..8).map(|number| account(&course, &format!("s{number}"))).collect();
    for statement in AUDIT {
        numbers(course.postgres().unwrap(), statement);
    }
    let [doomed_server, server] = [0, 1].map(|_| Served::start(&course, ONLY_JUDGING_ELSEWHERE));
    let urls = [doomed_server.url.clone(), server.url.clone()];
    let running = || numbers(course.postgres().unwrap(), "SELECT id FROM submissions WHERE lease <> 0");
    let results = || course.query("SELECT COUNT(status) FROM submissions");
    let (accepted, is_over) = (Mutex::new(Vec::new()), AtomicBool::new(false));

    let _workers = thread::scope(|scope| {
        for token in &tokens {
            let (urls, accepted, is_over) = (&urls, &accepted, &is_over);
            scope.spawn(move || {
                for number in (0..200).take_while(|_| !is_over.load(Ordering::Relaxed)) {
                    let id = hand_in_anywhere(urls, token, number);
                    accepted.lock().unwrap().push((token, id));
                }
            });
        }
        let frozen = start_worker(&course, &away);
        let held = eventually("a worker to freeze with a job", || {
            frozen.signal(Signal::CONT);
            thread::sleep(Duration::from_millis(100));
            frozen.signal(Signal::STOP);
            running().pop()
        });
        let before = running().len();
        let killed = start_worker(&course, &away);
        eventually("another to take a job", || (running().len() > before).then_some(()));
        drop(killed);
        let steady = start_worker(&course, &away);
        drop(doomed_server);
        let is_judged = format!("SELECT COUNT(status) FROM submissions WHERE id = {held}");
        eventually("the frozen job to be taken over", || (course.query(&is_judged) == 1).then_some(()));
        frozen.signal(Signal::CONT);
        cluster.crash();
        let before = results();
        eventually("judging to go on", || (results() > before + 5).then_some(()));
        is_over.store(true, Ordering::Relaxed);
        [frozen, steady]
    });

    let accepted = accepted.into_inner().unwrap();
    for (token, id) in &accepted {
        assert_eq!(server.client(token).result(*id)["score"], 10);
    }
    assert!(course.query("SELECT COUNT(*) FROM submissions WHERE tries > 1") >= 2);
    for count in ["COUNT(*) FROM submissions", "COUNT(*) FROM written", "COUNT(DISTINCT id) FROM written"] {
        assert_eq!(course.query(&format!("SELECT {count}")), accepted.len() as i64, "{count}");
    }
}

/// Tries the servers in turn under one key, as a client behind a load balancer would.
fn hand_in_anywhere(urls: &[String], token: &str, number: usize) -> i64 {
    let agent: ureq::Agent = ureq::config::Config::builder().proxy(None).build().into();
    let body = json!({"problem": "p", "files": {"main.py": format!("import time\ntime.sleep(0.1)\n{RIGHT}")}});
    let mut urls = urls.iter().cycle().skip(number);
    eventually("a server to take it", || {
        thread::sleep(Duration::from_millis(400));
        let request = agent.post(format!("{}/api/v1/submissions", urls.next()?));
        let request = request.header("Authorization", format!("Bearer {token}")).header("Idempotency-Key", number);
        let answer = request.send(body.to_string()).ok()?.into_body().read_to_string().ok()?;
        serde_json::from_str::<serde_json::Value>(&answer).ok()?["id"].as_i64()
    })
}
