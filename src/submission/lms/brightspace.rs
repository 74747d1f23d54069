//! Brightspace's `ID - Full Name - Oct 3, 2027 1159 PM`: a folder for each attempt, or the start of a file's name.

use std::sync::LazyLock;

use regex::Regex;

use super::Label;
use super::attempt::{Attempt, Time};
use crate::outcome::{Lms, Student};
use crate::submission::names;

/// The page that lists the attempts.
pub const INDEX: &str = "index.html";

/// How each month begins in English, French, Spanish, Portuguese, Dutch and German.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene"],
    &["feb", "fév", "fev"],
    &["mar", "maa", "mrt", "mär", "mrz"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mei"],
    &["jun", "juin"],
    &["jul", "juil"],
    &["aug", "aoû", "ago"],
    &["sep", "set"],
    &["oct", "okt", "out"],
    &["nov"],
    &["dec", "déc", "dic", "dez"],
];

pub fn label(name: &str) -> Option<Label> {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let date = r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[^-]*[0-9][^-0-9]+[0-9]{4}";
        let clock = r"[0-9]{1,2}[^-0-9]{0,3}[0-9]{2}";
        let time = format!(r"(?<time>(?:{date})[^-0-9]+{clock}[^-]*?)");
        Regex::new(&format!(r"^(?<id>[0-9]+(?:-[0-9]+)?) - (?<name>.+?) ?- {time}(?: ?- ?(?<original>.+))?$")).ok()
    });
    if !name.contains(" - ") {
        return None;
    }
    let found = PATTERN.as_ref()?.captures(name)?;
    let part = |name| found.name(name).map(|part| part.as_str().to_owned());
    let student = Student { name: part("name")?, id: part("id"), lms: Some(Lms::Brightspace), ..Student::default() };
    let written = part("time")?.split_whitespace().collect::<Vec<_>>().join(" ");
    let attempt = Attempt { assignment: String::new(), time: time(&written), written };
    Some(Label { student, original: part("original"), attempt: Some(attempt), ..Label::default() })
}

/// The day and the month may come in either order, and the clock may have lost its colon.
fn time(written: &str) -> Option<Time> {
    let written = names::composed(written).to_lowercase();
    let numbers: Vec<u32> = written.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
    let (year, month, day, clock) = match numbers[..] {
        [year @ 1000..=9999, month, day, ref clock @ ..] => (year, month, day, clock),
        [day, year @ 1000..=9999, ref clock @ ..] => (year, month_in(&written)?, day, clock),
        _ => return None,
    };
    let (hour, minute, second) = match *clock {
        [joined] => (joined / 100, joined % 100, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let after_clock = written.rsplit(|c: char| c.is_ascii_digit()).next()?;
    let half: String = after_clock.chars().filter(|c| c.is_alphabetic()).take(2).collect();
    let hour = match half.as_str() {
        "am" => hour % 12,
        "pm" => hour % 12 + 12,
        _ => hour,
    };
    Some([year, month, day, hour, minute, second])
}

/// From 1. It is the last word that could be one, since a weekday such as `mardi` comes first.
fn month_in(written: &str) -> Option<u32> {
    written.rsplit(|c: char| !c.is_alphabetic()).find_map(|word| {
        let is_named = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
        (1..).zip(MONTHS).find(|(_, starts)| is_named(starts)).map(|(number, _)| number)
    })
}
