//! Joining, signing in, and taking access away.

use serde_json::json;

use super::served::{Client, PROBLEM, Served};
use super::visiting::{PASSWORD, at_once, link_in, secret_in, site};
use crate::course::Course;

fn token_for(served: &Served, login: &str) -> Client {
    served.client(served.stranger().ask_for_token(login, PASSWORD).is(201).json()["token"].as_str().unwrap())
}

#[test]
fn of_all_the_first_links_one_makes_a_staff_account() {
    let (course, mut earlier) = site(&[]);
    let mut served = Served::start(&course, &["--jobs", "0"]);
    let links = [link_in(&earlier.next_line()), link_in(&served.next_line())];
    let found = |link: &str, login: &str| served.stranger().fill_in(link, &[("login", login), ("password", PASSWORD)]);
    served.stranger().get(&links[0]).is(200).says("first staff account");
    course.invite(&["s1"]);
    found(&links[0], "s1").is(409);
    assert_eq!(at_once(4, |number| found(&links[number % 2], &format!("t{number}"))), [303, 404, 404, 404]);
    assert_eq!(course.query("SELECT COUNT(*) FROM users WHERE is_staff = 1"), 1);
}

#[test]
fn a_first_link_is_useless_once_there_is_staff() {
    let (course, mut served) = site(&[]);
    let link = link_in(&served.next_line());
    course.invite(&["t1", "--staff"]);
    served.stranger().fill_in(&link, &[("login", "t2"), ("password", PASSWORD)]).is(404);
}

#[test]
fn a_link_works_once_and_only_its_form_spends_it() {
    let (course, served) = site(&[]);
    let (link, stranger) = (course.invite(&["S1@Example.edu", "--name", "<b>One"]), served.stranger());
    assert!(!stranger.get(&link).is(200).says("s1@example.edu").text.contains("<b>"));
    for (password, why) in [("short", "at least 8"), (&"x".repeat(257), "at most 256"), ("S1@example.edu", "not your")]
    {
        stranger.fill_in(&link, &[("password", password)]).is(422).says(why);
    }
    assert_eq!(at_once(3, |_| stranger.fill_in(&link, &[("password", PASSWORD)])), [303, 404, 404]);
    stranger.get(&link).is(404).says("for a new link");
    let browser = served.browser_after(&stranger.try_password(" s1@EXAMPLE.edu ", PASSWORD));
    assert_eq!(
        browser.get("/api/v1/me").json(),
        json!({"login": "s1@example.edu", "name": "<b>One", "is_staff": false})
    );
}

#[test]
fn links_and_sign_ins_expire_and_pass_for_nothing_else() {
    let (course, served) = site(&[]);
    let (browser, link) = (served.join(&course.invite(&["s1"])), course.invite(&["s2"]));
    let token = secret_in(&course.run(&["users", "token", "s1"]).out);
    assert!(!served.client(&secret_in(&link)).is_let_in());
    served.stranger().get(&format!("/join/{token}")).is(404);
    course.query("UPDATE credentials SET expires_at = 1 WHERE expires_at IS NOT NULL RETURNING id");
    served.stranger().fill_in(&link, &[("password", PASSWORD)]).is(404).says("expired");
    assert!(!browser.is_let_in());
}

#[test]
fn signing_in_leads_only_to_a_path_of_ours() {
    let (course, served) = site(&[]);
    served.join(&course.invite(&["s1"]));
    let after = |next: &str| {
        let answer =
            served.stranger().fill_in(&format!("/sign-in?next={next}"), &[("login", "s1"), ("password", PASSWORD)]);
        answer.is(303).header("location").to_owned()
    };
    assert_eq!(after("%2Faccount%3Fa%3Db"), "/account?a=b");
    for next in ["//x.example", "/%5Cx.example", "/%09/x.example", "https://x.example", "/%0D%0Aa:b", "/%C3%A9", ""] {
        assert_eq!(after(next), "/", "{next}");
    }
}

#[test]
fn the_cookie_is_guarded_and_signing_out_ends_it() {
    for (options, is_secure) in [(&[][..], false), (&["--public-url", "https://judge.example"], true)] {
        let (course, served) = site(options);
        let answer = served.stranger().fill_in(&course.invite(&["s1"]), &[("password", PASSWORD)]);
        let (cookie, browser) = (answer.header("set-cookie"), served.browser_after(&answer));
        assert!(cookie.contains("; HttpOnly; SameSite=Lax"), "{cookie}");
        assert_eq!((cookie.starts_with("__Host-"), cookie.ends_with("; Secure")), (is_secure, is_secure));
        browser.with("Origin", "https://x.example").fill_in("/sign-out", &[]).is(403);
        assert!(browser.is_let_in());
        assert!(browser.fill_in("/sign-out", &[]).is(303).header("set-cookie").contains("Max-Age=0"));
        assert!(!browser.is_let_in());
    }
}

#[test]
fn a_new_password_ends_the_other_sign_ins() {
    let (course, served) = site(&[]);
    let other = served.join(&course.invite(&["s1"]));
    let browser = served.browser_after(&served.stranger().try_password("s1", PASSWORD));
    let change = |current| {
        browser.fill_in(
            "/account",
            &[("action", "change-password"), ("current", current), ("password", "cre\u{300}me caramel")],
        )
    };
    change("a wrong one").is(422).says("not your current password");
    assert!(served.browser_after(&change(PASSWORD)).is_let_in() && !other.is_let_in());
    served.stranger().try_password("s1", PASSWORD).is(401);
    served.stranger().try_password("s1", "crème caramel").is(303);
}

#[test]
fn a_token_is_shown_once_and_only_its_owner_revokes_it() {
    let (course, served) = site(&[]);
    let (owner, other) = (served.join(&course.invite(&["s1"])), served.join(&course.invite(&["s2"])));
    let token = secret_in(&owner.fill_in("/account", &[("action", "make-token"), ("label", "laptop")]).is(200).text);
    assert!(!owner.get("/account").says("laptop").text.contains(&token));
    let id = course.query("SELECT id FROM credentials WHERE kind = 'token'").to_string();
    for (who, still_works) in [(other, true), (owner, false)] {
        who.fill_in("/account", &[("action", "revoke"), ("id", &id)]).is(303);
        assert_eq!(served.client(&token).is_let_in(), still_works);
    }
    let script = token_for(&served, "s1");
    script.send("DELETE", "/api/v1/tokens/current", b"").is(204);
    assert!(!script.is_let_in());
}

#[test]
fn an_account_holds_only_so_many_credentials() {
    let (course, served) = site(&[]);
    let oldest = served.join(&course.invite(&["s1"]));
    let statuses = at_once(52, |_| oldest.fill_in("/account", &[("action", "make-token"), ("label", "")]));
    assert_eq!(statuses[49..], [200, 409, 409]);
    course.run(&["users", "token", "s1"]).exits(2).says(&["50 tokens"]);
    assert_eq!(at_once(20, |_| served.stranger().try_password("s1", PASSWORD)), [303; 20]);
    assert!(!oldest.is_let_in());
    assert_eq!(course.query("SELECT COUNT(*) FROM credentials WHERE kind = 'sign-in'"), 20);
}

#[test]
fn staff_reset_and_drop_an_account() {
    let (course, served) = site(&[]);
    let staff = served.join(&course.invite(&["t1", "--staff"]));
    let mut link = link_in(&staff.fill_in("/staff/people/add", &[("login", "s1")]).is(200).text);
    staff.fill_in("/staff/people/add", &[("login", "S1")]).is(409);
    staff.fill_in("/staff/people/1", &[("action", "drop")]).is(422);
    for action in ["reset", "drop"] {
        let (browser, script) = (served.join(&link), token_for(&served, "s1"));
        browser.fill_in("/staff/people/1", &[("action", action)]).is(403);
        let answer = staff.fill_in("/staff/people/2", &[("action", action)]);
        assert!(!browser.is_let_in() && !script.is_let_in());
        served.stranger().try_password("s1", PASSWORD).is(401);
        if action == "reset" {
            link = link_in(&answer.text);
        }
    }
    course.run(&["users", "token", "s1"]).exits(2).says(&["was dropped"]);
    course.run(&["users", "list", "s1"]).says(&["dropped"]).omits(&["t1"]);
    let browser = served.join(&link_in(&course.run(&["users", "reset", "s1"]).out));
    course.run(&["users", "revoke", "s1"]).exits(0);
    assert!(!browser.is_let_in());
}

#[test]
fn signing_up_is_by_leave_and_takes_nobodys_login() {
    let (course, closed) = site(&[]);
    let sign_up =
        |served: &Served, login| served.stranger().fill_in("/sign-up", &[("login", login), ("password", PASSWORD)]);
    sign_up(&closed, "s2").is(403).says("by invitation");
    drop(closed);
    let link = course.write("course.yaml", "sign_up: true\n").invite(&["s1"]);
    let served = Served::start(&course, &["--jobs", "0"]);
    sign_up(&served, "Ｓ1").is(409);
    served.join(&link);
    assert_eq!(served.browser_after(&sign_up(&served, "s2")).get("/api/v1/me").json()["is_staff"], false);
    course.write("roster.csv", "login,email\ns2,s2@example.edu\n");
    course.run(&["users", "import", "roster.csv"]).exits(0).says(&["s2 was made by signing up"]);
}

#[test]
fn no_secret_is_in_the_database_or_the_log() {
    let course = Course::new(PROBLEM).embedded();
    let mut served = Served::start(&course, &[]);
    let (first_link, link) = (link_in(&served.next_line()), course.invite(&["s1"]));
    let joined = served.stranger().fill_in(&link, &[("password", PASSWORD)]);
    let token = served.stranger().ask_for_token("s1", PASSWORD).text;
    served.stranger().try_password("typed-in-the-wrong-box", PASSWORD).is(401);
    let files = [".grade/grade.db", ".grade/grade.db-wal", "serve.log"];
    let kept =
        String::from_utf8_lossy(&files.map(|file| std::fs::read(course.path(file)).unwrap()).concat()).into_owned();
    assert!(kept.contains("$argon2id$"));
    for secret in [&first_link, &link, &token, joined.header("set-cookie")].map(secret_in) {
        assert!(!kept.contains(&secret["grade_".len()..]));
    }
    assert!(!kept.contains(PASSWORD) && !kept.contains("wrong-box"));
}

#[test]
fn the_commands_name_what_was_mistyped() {
    let course = Course::new(PROBLEM);
    course.run(&["users", "list", "--database", "gone.db"]).exits(2).says(&["no database at gone.db"]);
    assert!(!course.path("gone.db").exists());
    course.run(&["users", "add", "student1"]).exits(0).says(&["no server has used the database"]);
    course.run(&["users", "reset", "studnet1"]).exits(2).says(&["no account studnet1", "`student1`"]);
    let bad_logins = [
        ("s 1", "a space"),
        ("s\u{200b}1", "U+200B"),
        ("s\u{3164}", "invisible"),
        ("\u{430}da", "look alike"),
        ("+1", "start"),
    ];
    for (login, why) in bad_logins {
        course.run(&["users", "add", login]).exits(2).says(&[why]);
    }
    course.run(&["users", "add", "s1", "--name", "a\x1b[2J"]).exits(2).says(&["U+001B"]);
}
