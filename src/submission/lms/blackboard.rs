//! Blackboard's `Assignment_username_attempt_2027-01-03-23-59-01_ORIGINAL`, with a receipt for each attempt.
//!
//! Both the assignment and the username may hold underscores, so one name alone does not show where they part.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use super::Label;
use super::attempt::Attempt;
use crate::outcome::{Lms, Student};

struct Reading<'a> {
    /// `Assignment_username`.
    start: &'a str,
    date: &'a str,
    clock: &'a str,
    original: Option<&'a str>,
    is_receipt: bool,
}

pub fn has_named(name: &str) -> bool {
    reading(name).is_some()
}

/// A label for each of the `names` that Blackboard gave. `text_of` reads a receipt.
pub fn labels<'a>(names: &[&'a str], text_of: impl Fn(&str) -> Option<String>) -> HashMap<&'a str, Label> {
    let readings: Vec<(&str, Reading)> = names.iter().filter_map(|name| Some((*name, reading(name)?))).collect();
    let mut by_receipt = HashMap::new();
    for (name, reading) in readings.iter().filter(|(_, reading)| reading.is_receipt) {
        if let Some(assignment) = text_of(name).and_then(|receipt| assignment_by_receipt(reading.start, &receipt)) {
            by_receipt.insert(reading.start, assignment);
        }
    }
    let assignments: BTreeSet<&str> = by_receipt.values().copied().collect();
    let shared = shared_assignment(readings.iter().map(|(_, reading)| reading.start).collect());
    let mut labels = HashMap::new();
    for (name, reading) in &readings {
        // Their own receipt comes first, as one assignment's name may begin with another's.
        let own = by_receipt.get(reading.start).copied();
        let label = match own.or_else(|| known_assignment(reading.start, &assignments)) {
            Some(assignment) => reading.label(assignment),
            None => reading.guessed_label(shared),
        };
        labels.insert(*name, label);
    }
    labels
}

fn reading(name: &str) -> Option<Reading<'_>> {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let time = r"(?<date>[0-9]{4}-[0-9]{2}-[0-9]{2})-(?<clock>[0-9]{2}-[0-9]{2}-[0-9]{2})";
        Regex::new(&format!(r"^(?<start>.+?_.+?)_attempt_{time}(?:(?<receipt>\.txt)|_(?<original>.+)|\.\w+)?$")).ok()
    });
    if !name.contains("_attempt_") {
        return None;
    }
    let found = PATTERN.as_ref()?.captures(name)?;
    let part = |name| found.name(name).map(|part| part.as_str());
    Some(Reading {
        start: part("start")?,
        date: part("date")?,
        clock: part("clock")?,
        original: part("original"),
        is_receipt: part("receipt").is_some(),
    })
}

/// Each way to part `start` into an assignment and a username, the shortest username first.
fn partings(start: &str) -> impl Iterator<Item = (&str, &str)> {
    start.rmatch_indices('_').map(|(at, _)| (&start[..at], &start[at + 1..]))
}

fn known_assignment<'a>(start: &'a str, known: &BTreeSet<&str>) -> Option<&'a str> {
    partings(start).map(|(assignment, _)| assignment).find(|assignment| known.contains(assignment))
}

/// A receipt begins `Name: Full Name (username)`.
fn assignment_by_receipt<'a>(start: &'a str, receipt: &str) -> Option<&'a str> {
    let (_, username) = receipt.lines().next()?.trim_end().strip_suffix(')')?.rsplit_once('(')?;
    start.strip_suffix(username)?.strip_suffix('_')
}

/// The longest that all begin with.
fn shared_assignment(starts: BTreeSet<&str>) -> Option<&str> {
    let (first, last) = (*starts.first()?, *starts.last()?);
    let mut assignments = partings(first).map(|(assignment, _)| assignment);
    assignments.find(|assignment| last.strip_prefix(assignment).is_some_and(|rest| rest.starts_with('_')))
}

impl Reading<'_> {
    /// `assignment` is what `start` begins with.
    fn label(&self, assignment: &str) -> Label {
        let username = self.start.get(assignment.len() + 1..).unwrap_or(self.start);
        let numbers = self.date.split('-').chain(self.clock.split('-')).flat_map(str::parse);
        let attempt = Attempt {
            assignment: assignment.to_owned(),
            time: numbers.collect::<Vec<u32>>().try_into().ok(),
            written: format!("{} {}", self.date, self.clock.replace('-', ":")),
        };
        Label {
            student: Student { name: username.to_owned(), lms: Some(Lms::Blackboard), ..Student::default() },
            original: self.original.map(str::to_owned),
            upload: None,
            attempt: Some(attempt),
            is_receipt: self.is_receipt,
        }
    }

    /// With no receipt to go by, the username may be longer than it seems.
    fn guessed_label(&self, shared: Option<&str>) -> Label {
        let longest = partings(self.start).next().map(|(assignment, _)| assignment);
        let mut label = self.label(shared.or(longest).unwrap_or_default());
        let usernames = partings(self.start).map(|(_, username)| username.to_owned());
        label.student.logins = usernames.filter(|username| username.len() > label.student.name.len()).collect();
        label
    }
}
