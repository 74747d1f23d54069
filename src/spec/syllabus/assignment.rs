//! Problems that are set together, and on what terms.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use rust_decimal::Decimal;

use super::file::{AssignmentFile, Counts};
use super::times::{self, Deadline, TimeError};
use crate::spec::error::RoutedError;
use crate::spec::yaml::route;

pub struct Assignment {
    pub id: String,
    pub title: String,
    pub problems: Vec<String>,
    pub opens: Option<Timestamp>,
    /// There are both of these or neither, and `closes` is not the earlier.
    pub due: Option<Deadline>,
    pub closes: Option<Deadline>,
    /// In per cent of the score, for each day begun.
    pub late_penalty: Decimal,
    /// For each problem.
    pub attempts: Option<u32>,
    pub counts: Counts,
}

impl Assignment {
    pub(super) fn of(id: &str, file: &AssignmentFile, zone: Option<&TimeZone>) -> Result<Assignment, RoutedError> {
        let mistake =
            |key: &str, message: &str, help: &str| RoutedError::new(route!("assignments", id, key), message, help);
        let bad_time = |key, error: TimeError| mistake(key, &error.to_string(), &error.help());
        let deadline = |key, text: &Option<String>| {
            text.as_deref().map(|text| Deadline::parse(text, zone).map_err(|error| bad_time(key, error))).transpose()
        };
        let opens = file.opens.as_deref().map(|text| times::opening(text, zone)).transpose();
        let opens = opens.map_err(|error| bad_time("opens", error))?;
        let (due, closes) = (deadline("due", &file.due)?, deadline("closes", &file.closes)?);
        let (due, closes) = (due.or(closes), closes.or(due));
        let late_penalty = file.late_penalty.as_deref().map_or(Some(Decimal::ZERO), percentage);
        if file.problems.is_empty() {
            return Err(mistake("problems", "an assignment needs a problem", "write `problems: [first, second]`"));
        } else if closes < due {
            return Err(mistake("closes", "this is before `due`", "late work is taken from `due` until `closes`"));
        } else if opens.zip(due).is_some_and(|(opens, due)| due.has_passed_at(opens)) {
            return Err(mistake("opens", "it would open only after it is due", "check both dates"));
        } else if file.attempts == Some(0) {
            return Err(mistake("attempts", "nobody could hand in", "for no limit, leave `attempts` out"));
        }
        Ok(Assignment {
            id: id.to_owned(),
            title: file.title.clone().unwrap_or_else(|| id.to_owned()),
            problems: file.problems.0.clone(),
            opens,
            due,
            closes,
            late_penalty: late_penalty.ok_or_else(|| {
                mistake("late_penalty", "this is not a percentage", "write one from 0% to 100%, as in `10%`")
            })?,
            attempts: file.attempts,
            counts: file.counts,
        })
    }

    pub fn is_open_at(&self, time: Timestamp) -> bool {
        self.opens.is_none_or(|opens| opens <= time)
    }
}

/// Its sign is needed, since `0.5` could be meant as a half.
fn percentage(text: &str) -> Option<Decimal> {
    let number = if text.trim() == "0" { "0" } else { text.trim().strip_suffix('%')? };
    let percent = Decimal::from_str_exact(&number.trim().replace(',', ".")).ok()?;
    (Decimal::ZERO..=Decimal::ONE_HUNDRED).contains(&percent).then(|| percent.normalize())
}
