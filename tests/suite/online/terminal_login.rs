//! `grade login` and `grade logout`, and where a token may go.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::{Value, json};

use super::served::RIGHT;
use super::served::{PROBLEM, Served};
use super::terminal::{Mock, response};
use crate::course::{Course, Run};

const STORED: &str = ".config/grade/logins.json";

fn home() -> Course {
    let home = Course::empty();
    home.write("main.py", RIGHT);
    home
}

fn command(home: &Course, args: &[&str], typed: &str) -> Command {
    home.write(".typed", typed);
    let mut command = home.command(args);
    command.env("XDG_CONFIG_HOME", home.path(".config")).stdin(fs::File::open(home.path(".typed")).unwrap());
    for name in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command
}

fn run(home: &Course, args: &[&str], typed: &str) -> Run {
    Run::of(&mut command(home, args, typed))
}

fn granting() -> Mock {
    Mock::start(|_, _| response("201 Created", &json!({"token": "grade_mock", "login": "ada"})))
}

#[test]
fn a_token_is_kept_privately_until_logout() {
    let home = home();
    let server = Mock::start(|_, body| match serde_json::from_slice::<Value>(body) {
        Ok(given) if given["login"] == "ada" && given["password"] == "a pass phrase " => {
            response("201 Created", &json!({"token": "grade_mock", "login": "ada"}))
        }
        Ok(_) => response("401 Unauthorized", &json!({"message": "Wrong password."})),
        Err(_) => response("200 OK", &json!(null)),
    });
    run(&home, &["login", &server.url()], "ada\nwrong\n").exits(2).says(&["Wrong password."]);
    assert!(!home.path(STORED).exists());
    run(&home, &["login", &server.url()], "ada\r\na pass phrase \r\n").exits(0).says(&["as ada"]).omits(&["grade_"]);
    assert_eq!(fs::metadata(home.path(STORED)).unwrap().permissions().mode() & 0o777, 0o600);

    run(&home, &["logout"], "").exits(0);
    let last = server.heads().pop().unwrap();
    assert!(last.starts_with("DELETE /api/v1/tokens/current ") && last.contains("Bearer grade_mock"), "{last}");
    assert!(!home.read(STORED).contains("grade_"));
    run(&home, &["submit", "main.py"], "").exits(2).says(&["not logged in", "grade login"]);
}

#[test]
fn a_stored_token_goes_only_where_it_came_from() {
    let (home, other) = (home(), granting());
    let first = Mock::start(|head, _| match head.split(' ').nth(1) {
        Some("/api/v1/me") => response("200 OK", &json!({"login": "ada"})),
        _ => response("200 OK", &json!([])),
    });
    Run::of(command(&home, &["login", &first.url(), "--token"], "grade_first").env("ALL_PROXY", other.url())).exits(0);
    for args in [&["submit", "main.py"][..], &["logout"]] {
        Run::of(command(&home, args, "").env("GRADE_SERVER", other.url())).exits(2).says(&["not logged in to"]);
    }
    assert!(other.heads().is_empty());

    run(&home, &["login", &other.url()], "ada\npassword\n").exits(0);
    Run::of(command(&home, &["submit", "main.py"], "").env("GRADE_SERVER", first.url())).says(&["no problem open"]);
    assert!(first.heads().iter().all(|head| head.contains("Bearer grade_first")));
    assert!(!other.heads().concat().contains("grade_first"));
}

#[test]
fn a_redirect_is_not_followed() {
    let (home, other) = (home(), granting());
    let moved = format!("307 Moved\r\nlocation: {}/api/v1/tokens", other.url());
    let first = Mock::start(move |_, _| response(&moved, &json!(null)));
    run(&home, &["login", &first.url()], "ada\npassword\n").exits(2).says(&["follows no redirect", &other.url()]);
    assert!(other.heads().is_empty());
}

#[test]
fn plain_http_beyond_loopback_must_be_asked_for() {
    let (home, server) = (home(), granting());
    // No loopback address, and yet it leads to the mock.
    let url = format!("http://0.0.0.0:{}", server.port);
    run(&home, &["login", &url], "ada\npassword\n").exits(2).says(&["--allow-http"]);
    let mut submit = command(&home, &["submit", "main.py"], "");
    Run::of(submit.env("GRADE_SERVER", &url).env("GRADE_TOKEN", "t")).exits(2).says(&["--allow-http"]);
    assert!(server.heads().is_empty());
    run(&home, &["login", &url, "--allow-http"], "ada\npassword\n").exits(0);
    run(&home, &["logout"], "").exits(0);
}

#[test]
fn a_password_gives_a_token_until_logout() {
    let (course, home) = (Course::new(PROBLEM), home());
    let served = Served::start(&course, &[]);
    let link = course.run(&["users", "add", "s1"]).exits(0).out.clone();
    let form = served.stranger().with("Content-Type", "application/x-www-form-urlencoded");
    form.send("POST", link[link.find("/join/").unwrap()..].trim(), b"password=a+long+pass+phrase").is(303);

    run(&home, &["submit", "main.py"], "").exits(2).says(&["not logged in", "grade login"]);
    run(&home, &["login", &served.url], "s1\nwrong\n").exits(2);
    assert!(!home.path(STORED).exists());
    run(&home, &["login", &served.url], "s1\r\na long pass phrase\r\n").exits(0).says(&["as s1"]).omits(&["grade_"]);
    assert_eq!(fs::metadata(home.path(STORED)).unwrap().permissions().mode() & 0o777, 0o600);
    run(&home, &["submit", "main.py"], "").exits(0);

    let stored = home.read(STORED);
    run(&home, &["logout"], "").exits(0);
    assert!(!home.read(STORED).contains("grade_"));
    home.write(STORED, &stored);
    run(&home, &["submit", "main.py"], "").exits(2).says(&["grade login"]);
}
