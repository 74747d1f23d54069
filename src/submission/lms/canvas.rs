//! Canvas's `NAME_[LATE_]USERID_FILEID_ORIGINAL`.
//!
//! A group's NAME can end in a number and an ORIGINAL can start with one, so some names can be read in two ways.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use super::Label;
use crate::outcome::{Lms, Student};
use crate::text;

/// The name that a gradebook has for each user id.
pub type KnownUsers = HashMap<String, String>;

/// One way to read a file's name.
#[derive(Clone, Copy)]
struct Reading<'a> {
    name: &'a str,
    user: &'a str,
    /// `None` for a text or a link that was typed in.
    file: Option<&'a str>,
    original: Option<&'a str>,
    is_late: bool,
    is_anonymous: bool,
}

/// The first pair of numbers taken as the ids and, if that could be, the second.
#[derive(Clone, Copy)]
struct Readings<'a> {
    first: Reading<'a>,
    second: Option<Reading<'a>>,
}

pub fn could_have_named(file: &str) -> bool {
    readings(file).is_some()
}

/// A label for each of the `files` that Canvas named.
pub fn labels<'a>(files: &[&'a str], known: &KnownUsers) -> HashMap<&'a str, Label> {
    let all: Vec<(&str, Readings)> = files.iter().filter_map(|file| Some((*file, readings(file)?))).collect();
    let evidence = Evidence::of(all.iter().map(|(_, readings)| *readings), known);
    let settled: Vec<(&str, Reading)> =
        all.iter().map(|(file, readings)| (*file, evidence.settle(*readings))).collect();
    if only_looks_like_canvas(&settled) {
        return HashMap::new();
    }
    settled.into_iter().map(|(file, reading)| (file, reading.label())).collect()
}

fn readings(file: &str) -> Option<Readings<'_>> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let anonymous = r"^(?<late>LATE_)?(?<name>(?<anonymous>anon))_(?<user>[0-9A-Za-z]{5})_(?:(?<file>[0-9]+)_)?(?<original>.+)$";
        let named = r"^(?<name>.*?)_(?<late>LATE_|late_)?(?<user>[0-9]+)_(?:(?<file>[0-9]+)_(?<original>.+)|text\.html|link\.html)$";
        [anonymous, named].into_iter().flat_map(Regex::new).collect()
    });
    if file.matches('_').count() < 2 {
        return None;
    }
    let found = PATTERNS.iter().find_map(|pattern| pattern.captures(file))?;
    let part = |name| found.name(name).map(|part| part.as_str());
    let first = Reading {
        name: part("name")?,
        user: part("user")?,
        file: part("file"),
        original: part("original"),
        is_late: part("late").is_some(),
        is_anonymous: part("anonymous").is_some(),
    };
    Some(Readings { first, second: first.with_a_longer_name(file) })
}

impl<'a> Reading<'a> {
    /// The reading of `whole` in which this one's user id is the end of the name.
    fn with_a_longer_name(self, whole: &'a str) -> Option<Reading<'a>> {
        if self.is_late || self.is_anonymous {
            return None;
        }
        let shifted = Reading { name: &whole[..self.name.len() + 1 + self.user.len()], user: self.file?, ..self };
        if matches!(self.original?, "text.html" | "link.html") {
            return Some(Reading { file: None, original: None, ..shifted });
        }
        let (file, original) = self.original?.split_once('_')?;
        let is_number = text::is_digits(file);
        (is_number && !original.is_empty()).then_some(Reading { file: Some(file), original: Some(original), ..shifted })
    }

    fn label(self) -> Label {
        let student = Student {
            name: self.name.to_owned(),
            id: Some(self.user.to_owned()),
            late: self.is_late,
            lms: Some(if self.is_anonymous { Lms::CanvasAnonymous } else { Lms::Canvas }),
            ..Student::default()
        };
        let upload = self.file.and_then(|id| id.parse().ok());
        Label { student, original: self.original.map(str::to_owned), upload, ..Label::default() }
    }
}

/// What the download as a whole, and the gradebook, tell of a name that can be read in two ways.
struct Evidence<'a> {
    known: &'a KnownUsers,
    /// The name and user id of each file that can be read in only one.
    sure: HashSet<(&'a str, &'a str)>,
    /// How many files start with each name and pair of numbers.
    starts: HashMap<(&'a str, &'a str, Option<&'a str>), usize>,
    /// How many digits a user id and a file id usually have.
    usual_digits: Option<(usize, usize)>,
}

impl<'a> Evidence<'a> {
    fn of(all: impl Iterator<Item = Readings<'a>>, known: &'a KnownUsers) -> Evidence<'a> {
        let (mut sure, mut starts, mut digits) = (HashSet::new(), HashMap::new(), Vec::new());
        for Readings { first, second } in all {
            *starts.entry((first.name, first.user, first.file)).or_default() += 1;
            if second.is_none() {
                sure.insert((first.name, first.user));
                digits.extend(first.file.map(|file| (first.user.len(), file.len())));
            }
        }
        digits.sort();
        Evidence { known, sure, starts, usual_digits: digits.get(digits.len() / 2).copied() }
    }

    fn settle(&self, Readings { first, second }: Readings<'a>) -> Reading<'a> {
        second.filter(|second| self.favours_second(first, *second)).unwrap_or(first)
    }

    /// The surest sign comes first.
    fn favours_second(&self, first: Reading<'a>, second: Reading<'a>) -> bool {
        // No two files have one file id.
        if self.starts[&(first.name, first.user, first.file)] > 1 || self.sure.contains(&(second.name, second.user)) {
            return true;
        }
        let is_their_name = |name: &String| text::are_alike(name, first.name);
        if self.sure.contains(&(first.name, first.user)) || self.known.get(first.user).is_some_and(is_their_name) {
            return false;
        }
        if self.known.contains_key(second.user) && !self.known.contains_key(first.user) {
            return true;
        }
        if let Some((user_digits, file_digits)) = self.usual_digits {
            let oddness = |reading: Reading| {
                reading.user.len().abs_diff(user_digits)
                    + reading.file.map_or(0, |file| file.len().abs_diff(file_digits))
            };
            if oddness(first) != oddness(second) {
                return oddness(second) < oddness(first);
            }
        }
        // A group's number is small, and a site has more files than users.
        first.user.len() <= 2 && second.file.is_none_or(|file| file.len() >= second.user.len())
    }
}

/// As `lab_1_2024_a.py` and `lab_1_2024_b.py` do. One odd file does not decide that for a whole class.
fn only_looks_like_canvas(settled: &[(&str, Reading)]) -> bool {
    let mut users_by_file = HashMap::<&str, Vec<(&str, &str)>>::new();
    for (_, reading) in settled {
        if let Some(file) = reading.file {
            users_by_file.entry(file).or_default().push((reading.name, reading.user));
        }
    }
    // The members of a group do share a file id, but no one user has it twice.
    let repeats_a_user = |users: &&Vec<(&str, &str)>| users.iter().collect::<HashSet<_>>().len() < users.len();
    let impossible: usize = users_by_file.values().filter(repeats_a_user).map(Vec::len).sum();
    impossible * 2 > settled.len()
}
