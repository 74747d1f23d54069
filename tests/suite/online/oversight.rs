//! What staff see of the judge at work: its page, its metrics and its log.

use rustix::process::Signal;
use serde_json::json;

use super::served::{PROBLEM, RIGHT, Served, account};
use super::visiting::{PASSWORD, secret_in};
use crate::course::{Course, eventually};

#[test]
fn the_queue_and_broken_files_are_on_the_page_and_in_the_metrics() {
    let course = Course::new(PROBLEM);
    course.write("problems/torn.yaml", "rules: <b>");
    let (student, staff) = (account(&course, "okapi"), account(&course, "t1 --staff"));
    let served = Served::start(&course, &["--jobs", "0"]);
    served.client(&student).hand_in(RIGHT);
    served.client(&student).hand_in(RIGHT);
    course.write("course.yaml", "titel: x");
    let look = || Some(served.client(&staff).get("/staff/judge")).filter(|page| page.text.contains("titel"));
    let page = eventually("the mistake", look);
    page.says("torn has a mistake").says("course.yaml has a mistake").says("No worker is running").says(">2</td>");
    assert!(!page.text.contains("<b>"));

    served.client("grade_revoked").get("/metrics").is(401);
    let metrics = served.client(&staff).get("/metrics");
    assert!(metrics.header("Content-Type").starts_with("text/plain; version=0.0.4"));
    metrics.says("grade_jobs_waiting{language=\"python\"} 2\n").says("grade_jobs_running{language=\"python\"} 0\n");
    metrics.says("grade_workers 0\n").says("grade_broken_files 2\n").says("grade_submissions{problem=\"p\"} 2\n");
    let well_formed = regex::Regex::new(r#"^(# (HELP|TYPE) \w+ .+|\w+(\{\w+="[^"]*"\})? [\d.]+)$"#).unwrap();
    assert!(metrics.text.lines().all(|line| well_formed.is_match(line)), "{}", metrics.text);
    assert!(!metrics.text.contains("okapi"));
}

#[test]
fn a_worker_is_listed_until_it_stops_or_has_long_been_silent() {
    let course = Course::new(PROBLEM);
    let staff = account(&course, "t1 --staff");
    let mut served = Served::start(&course, &["--jobs", "3"]);
    let staff = served.client(&staff);
    eventually("the worker", || staff.get("/metrics").text.contains("grade_worker_cores 3\n").then_some(()));
    course.query("INSERT INTO workers VALUES (1, 'long gone', 1, '[]', 0) RETURNING id");
    course.query("INSERT INTO workers SELECT 2, 'frozen', 1, '[]', MAX(seen_at) - 60000 FROM workers RETURNING id");
    let page = staff.get("/staff/judge");
    page.says(&format!("process {}<", served.process.id())).says("python").says("frozen <span class=\"tag bad\">");
    assert!(!page.text.contains("long gone"));
    staff.get("/metrics").says("grade_workers 1\n");
    served.signal(Signal::TERM);
    served.process.wait().unwrap();
    assert_eq!(course.query("SELECT COUNT(*) FROM workers"), 1);
}

#[test]
fn the_log_holds_no_code_password_token_or_link() {
    let course = Course::new(PROBLEM);
    let mut served = Served::start(&course, &[]);
    let first_link = secret_in(&served.next_line());
    let (link, staff_token) = (course.invite(&["s1"]), account(&course, "t1 --staff"));
    let (stranger, staff) = (served.stranger(), served.client(&staff_token));
    served.join(&link).get("/account").is(200);
    stranger.get(&link);
    stranger.try_password("s1", "walrus pudding");
    stranger.try_password("walrus", PASSWORD);
    served.client("grade_walrus").get("/api/v1/me").is(401);
    let token = secret_in(&stranger.ask_for_token("s1", PASSWORD).text);
    let student = served.client(&token);
    for source in ["def f(walrus): return 4", "walrus(", "raise SystemExit('walrus')", "def f(n): print('walrus')"] {
        student.judged(source);
    }
    student.send("POST", "/api/v1/submissions", b"{\"files\": \"walrus").is(400);
    student.post("/api/v1/submissions", &json!({"problem": "p", "files": {"../x": "walrus"}})).is(422);

    // The problem's own code now fails, with what the student's code gave it in its message.
    student.judged("def f(n): return 'walrus'");
    course.write("problems/p/checks.py", "def fits(value, n):\n    return int(value) == 4\n");
    course.write("problems/p/problem.yaml", "rules: [{name: R, cases: {c: 'f(2) -> satisfies(fits)'}}]");
    staff.post("/api/v1/problems/p/rejudge", &json!({})).is(202);
    eventually("the rejudge", || staff.get("/staff/judge/rejudges/1").text.contains("Done:").then_some(()));

    staff.get("/staff/judge").says("walrus");

    let new_link = secret_in(&staff.fill_in("/staff/people/1", &[("action", "reset")]).text);
    let log = course.read("serve.log");
    assert!(log.contains("t1 reset the account s1") && log.contains("could not be graded"), "{log}");
    for secret in ["walrus", PASSWORD, &token, &staff_token, &first_link, &secret_in(&link), &new_link] {
        assert!(!log.contains(secret), "{secret} is in:\n{log}");
    }
}
