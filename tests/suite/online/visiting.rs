//! What a browser does with the forms about accounts.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::served::{Answer, Client, PROBLEM, Served};
use crate::course::Course;

pub const PASSWORD: &str = "plum pudding";

/// A server that judges nothing.
pub fn site(options: &[&str]) -> (Course, Served) {
    let course = Course::new(PROBLEM);
    let served = Served::start(&course, &[&["--jobs", "0"], options].concat());
    (course, served)
}

/// The path of the first link in `text`.
#[track_caller]
pub fn link_in(text: &str) -> String {
    format!("/join/{}", secret_in(text.split_once("/join/").unwrap_or_else(|| panic!("no link in:\n{text}")).1))
}

#[track_caller]
pub fn secret_in(text: &str) -> String {
    let rest = &text[text.find("grade_").unwrap_or_else(|| panic!("no secret in:\n{text}"))..];
    rest.chars().take_while(|c| c.is_ascii_alphanumeric() || "-_".contains(*c)).collect()
}

/// The statuses of `count` requests that are made together, in order.
pub fn at_once(count: usize, request: impl Fn(usize) -> Answer + Sync) -> Vec<u16> {
    let request = &request;
    let mut statuses: Vec<u16> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|number| scope.spawn(move || request(number).status)).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    statuses.sort();
    statuses
}

impl Course {
    /// Gives the path of their link.
    pub fn invite(&self, arguments: &[&str]) -> String {
        link_in(&self.run(&[&["users", "add"], arguments].concat()).exits(0).out)
    }
}

impl Served {
    /// With the cookie that `answer` has set.
    #[track_caller]
    pub fn browser_after(&self, answer: &Answer) -> Client {
        self.stranger().with("Cookie", answer.is(303).header("set-cookie").split(';').next().unwrap())
    }

    #[track_caller]
    pub fn join(&self, link: &str) -> Client {
        self.browser_after(&self.stranger().fill_in(link, &[("password", PASSWORD)]))
    }
}

impl Client {
    pub fn fill_in(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let encode = |(name, value): &(&str, &str)| format!("{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC));
        let body = fields.iter().map(encode).collect::<Vec<_>>().join("&");
        self.with("Content-Type", "application/x-www-form-urlencoded").send("POST", path, body.as_bytes())
    }

    pub fn try_password(&self, login: &str, password: &str) -> Answer {
        self.fill_in("/sign-in", &[("login", login), ("password", password)])
    }

    pub fn ask_for_token(&self, login: &str, password: &str) -> Answer {
        self.post("/api/v1/tokens", &json!({"login": login, "password": password}))
    }

    pub fn is_let_in(&self) -> bool {
        self.get("/api/v1/me").status == 200
    }
}
