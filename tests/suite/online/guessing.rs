//! Guessing passwords, and signing up without end.

use super::served::{Client, PROBLEM, Served};
use super::visiting::{PASSWORD, at_once, site};
use crate::course::Course;

/// As our proxy would pass it on, after an entry that the client has made up.
fn from(served: &Served, machine: usize, made_up: usize) -> Client {
    served.stranger().with("X-Forwarded-For", &format!("198.51.100.{made_up}, 192.0.2.{machine}"))
}

#[test]
fn a_burst_gets_ten_guesses_whether_or_not_the_login_exists() {
    let (course, served) = site(&[]);
    served.join(&course.invite(&["s1"]));
    served.join(&course.invite(&["s2"]));
    let guess = |login| served.stranger().ask_for_token(login, "a guess");
    assert_eq!(guess("s1").is(401).text, guess("nobody").is(401).text);
    for login in ["S1", "nobody"] {
        // With no --public-url there is no proxy to believe.
        let statuses = at_once(20, |number| from(&served, number, 0).try_password(login, "a guess"));
        assert_eq!(statuses, [&[401; 9][..], &[429; 11]].concat());
    }
    for answer in [served.stranger().try_password("s1", PASSWORD), served.stranger().ask_for_token("s1", PASSWORD)] {
        let seconds: u64 = answer.is(429).says("too many wrong passwords").header("retry-after").parse().unwrap();
        assert!((1..=121).contains(&seconds));
    }
    served.stranger().try_password("s2", PASSWORD).is(303);
}

#[test]
fn one_guesser_does_not_shut_the_owner_out_but_many_are_stopped() {
    let (course, served) = site(&["--public-url", "https://judge.example"]);
    served.join(&course.invite(&["s1"]));
    assert_eq!(at_once(12, |number| from(&served, 1, number).try_password("s1", "a guess"))[9..], [401, 429, 429]);
    from(&served, 2, 0).try_password("s1", PASSWORD).is(303);
    assert_eq!(
        at_once(22, |number| from(&served, 10 + number, 0).try_password("s1", "a guess"))[19..],
        [401, 429, 429]
    );
}

#[test]
fn one_address_has_room_for_a_class_and_no_more() {
    let course = Course::new(PROBLEM);
    course.write("course.yaml", "sign_up: true\n").invite(&["taken"]);
    let served = Served::start(&course, &["--jobs", "0"]);
    let stranger = served.stranger();
    let sign_up = || stranger.fill_in("/sign-up", &[("login", "taken"), ("password", PASSWORD)]);
    assert!((0..600).take_while(|_| sign_up().status == 409).count() >= 500);
    assert!(!sign_up().is(429).header("retry-after").is_empty());
}
