//! Who an account is for, in texts that are safe to show and to compare.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use super::limits::{LINE_CHARS, LOGIN_CHARS};
use crate::text;

/// In lower case and one Unicode form, so that two which look the same are the same.
#[derive(Clone, PartialEq)]
pub struct Login(String);

/// Any part but the login may be empty.
#[derive(Clone, PartialEq)]
pub struct Person {
    pub login: Login,
    pub name: String,
    pub email: String,
    /// The school's own number for them.
    pub school_id: String,
    /// The `ID` of a Canvas gradebook. Moodle's exports have none that outlasts an assignment.
    pub lms_id: String,
}

#[derive(Debug, thiserror::Error)]
pub enum PersonError {
    #[error("the login is empty")]
    NoLogin,
    #[error("a login cannot hold {}; use letters, digits and . _ - + ' @", described(*.0))]
    LoginHolds(char),
    #[error("a login must start with a letter or a digit")]
    LoginStart,
    #[error("a login cannot mix Latin letters with Greek or Cyrillic ones, which look alike")]
    MixedAlphabets,
    #[error("the {0} is longer than {1} characters")]
    TooLong(&'static str, usize),
    #[error("the {} cannot hold {}", .0, described(*.1))]
    Holds(&'static str, char),
    #[error("`{0}` is not an e-mail address")]
    NotAnEmail(String),
}

impl Login {
    pub fn parse(typed: &str) -> Result<Login, PersonError> {
        let login: String = typed.trim().nfkc().flat_map(char::to_lowercase).collect();
        let is_allowed = |c: char| (c.is_alphanumeric() && !text::is_unseen(c)) || "._-+'@".contains(c);
        let is_greek_or_cyrillic = |c: char| matches!(c, '\u{370}'..='\u{52f}');
        if login.is_empty() {
            Err(PersonError::NoLogin)
        } else if login.chars().count() > LOGIN_CHARS {
            Err(PersonError::TooLong("login", LOGIN_CHARS))
        } else if let Some(c) = login.chars().find(|c| !is_allowed(*c)) {
            Err(PersonError::LoginHolds(c))
        } else if !login.starts_with(char::is_alphanumeric) {
            Err(PersonError::LoginStart)
        } else if login.contains(is_greek_or_cyrillic) && login.contains(|c: char| c.is_ascii_alphabetic()) {
            Err(PersonError::MixedAlphabets)
        } else {
            Ok(Login(login))
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Login {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl Person {
    pub fn parse(login: &str, name: &str, email: &str) -> Result<Person, PersonError> {
        let (login, name, email) = (Login::parse(login)?, line("name", name)?, line("e-mail address", email)?);
        if !email.is_empty() && !is_email(&email) {
            return Err(PersonError::NotAnEmail(email));
        }
        Ok(Person { login, name, email, school_id: String::new(), lms_id: String::new() })
    }
}

/// A short text, without the stray spaces and unseen marks that pasting brings. `what` it is goes in the error.
pub fn line(what: &'static str, typed: &str) -> Result<String, PersonError> {
    if let Some(c) = typed.trim().chars().find(|c| c.is_control() && *c != '\t') {
        return Err(PersonError::Holds(what, c));
    }
    // Persian and Indic names are spelt with the two joiners.
    let is_kept = |c: &char| !text::is_invisible(*c) || c.is_whitespace() || matches!(c, '\u{200c}' | '\u{200d}');
    let kept: String = typed.nfc().filter(is_kept).collect();
    let line = kept.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().count() > LINE_CHARS { Err(PersonError::TooLong(what, LINE_CHARS)) } else { Ok(line) }
}

pub fn is_email(text: &str) -> bool {
    let is_part = |part: &str| !part.is_empty() && !part.contains([' ', '@', ',', ';', ':', '<', '>']);
    text.split_once('@').is_some_and(|(mailbox, host)| is_part(mailbox) && is_part(host))
}

fn described(c: char) -> String {
    match c {
        ' ' => "a space".to_owned(),
        '\n' | '\r' => "a line break".to_owned(),
        _ if text::is_unseen(c) => format!("the invisible character U+{:04X}", c as u32),
        _ => format!("`{c}`"),
    }
}
