//! Finds the gradebook's rows for each student of a class. Where there is any doubt, it finds none.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::cells::{self, folded};
use super::sheet::{Person, Sheet};
use crate::outcome::{Lms, Student};

/// One way to recognise a row.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    Id(String),
    Account(String),
    /// Folded words, in any order.
    Name(Vec<String>),
    /// As the system would spell it in a file's name.
    Group(String),
}

/// Positions in [`Sheet::people`].
type Rows = BTreeSet<usize>;

/// For each of `students`, their row, their team's rows, or none.
pub fn rows_of(sheet: &Sheet, students: &[&Student]) -> Vec<Vec<usize>> {
    let index = Index::of(sheet);
    let is_a_team = |student: &&Student| !index.moodle_team(student).is_empty();
    let has_teams = sheet.has_group_column || students.iter().any(is_a_team);
    let found: Vec<Rows> = students.iter().map(|student| index.rows_of(student, has_teams)).collect();
    let mut claims = vec![0; sheet.people.len()];
    for at in found.iter().flatten() {
        claims[*at] += 1;
    }
    let undisputed = |rows: Rows| rows.into_iter().filter(|at| claims[*at] == 1).collect();
    found.into_iter().map(undisputed).collect()
}

/// Whether Canvas's download has a group's name for this student, who then stands for the rest.
pub fn stands_for_a_canvas_group(student: &Student, person: &Person) -> bool {
    student.lms == Some(Lms::Canvas)
        && person.name.as_ref().is_some_and(|name| folded(name) != folded(student.own_name()))
}

struct Index<'a> {
    sheet: &'a Sheet,
    rows: HashMap<Key, Rows>,
}

impl<'a> Index<'a> {
    fn of(sheet: &'a Sheet) -> Index<'a> {
        let mut rows = HashMap::<Key, Rows>::new();
        for (at, person) in sheet.people.iter().enumerate() {
            let mut keys = vec![Key::Id(person.id.clone())];
            keys.extend(person.name.as_deref().map(name_key));
            keys.extend(person.groups.iter().map(|group| group_key(sheet.lms, group)));
            for account in &person.accounts {
                keys.push(account_key(account));
                keys.extend(account.split_once('@').map(|(user, _)| account_key(user)));
            }
            for key in keys {
                rows.entry(key).or_default().insert(at);
            }
        }
        Index { sheet, rows }
    }

    fn all(&self, key: &Key) -> Rows {
        self.rows.get(key).cloned().unwrap_or_default()
    }

    /// The row that every key that is known points to, if there is just one.
    fn only(&self, keys: impl IntoIterator<Item = Key>) -> Rows {
        let known = keys.into_iter().map(|key| self.all(&key)).filter(|rows| !rows.is_empty());
        known.reduce(|a, b| &a & &b).filter(|rows| rows.len() == 1).unwrap_or_default()
    }

    fn by_id(&self, student: &Student) -> Rows {
        self.only(student.id.as_deref().and_then(cells::whole_number).map(Key::Id))
    }

    fn rows_of(&self, student: &Student, has_teams: bool) -> Rows {
        let name = student.own_name();
        match self.origin(student) {
            Some(Lms::CanvasAnonymous) => Rows::new(),
            Some(Lms::Gradescope) if student.email.is_some() || student.id.is_some() => {
                self.only(student.email.iter().chain(&student.id).map(|account| account_key(account)))
            }
            Some(Lms::Moodle) if self.sheet.lms == Lms::Moodle => self.moodle_rows(student, has_teams),
            Some(Lms::Canvas) if self.sheet.lms == Lms::Canvas => self.canvas_rows(student),
            Some(Lms::Blackboard) => {
                self.only([&student.name].into_iter().chain(&student.logins).map(|login| account_key(login)))
            }
            Some(Lms::Grade) => self.account_rows(student),
            // Another system's id means nothing here.
            Some(_) => self.only([name_key(name)]),
            None => {
                let mut keys = vec![account_key(name), name_key(name)];
                keys.extend(cells::whole_number(name).map(Key::Id));
                if !keys.iter().any(|key| self.rows.contains_key(key)) {
                    keys = student.logins.iter().map(|login| account_key(login)).collect();
                }
                self.only(keys)
            }
        }
    }

    /// Results that were stored before `lms` was have only an id or an email to tell by.
    fn origin(&self, student: &Student) -> Option<Lms> {
        match student {
            Student { lms: Some(lms), .. } => Some(*lms),
            Student { email: Some(_), .. } => Some(Lms::Gradescope),
            Student { id: Some(_), .. } => Some(self.sheet.lms),
            _ => None,
        }
    }

    /// Never by name, nor by the start of an e-mail address: a whole gradebook may hold someone else with the same.
    fn account_rows(&self, student: &Student) -> Rows {
        let keys = || student.logins.iter().map(|login| account_key(login));
        if self.sheet.lms == Lms::Canvas && student.id.is_some() {
            let (by_id, by_account) = (self.by_id(student), self.only(keys()));
            return if by_account.is_subset(&by_id) { by_id } else { Rows::new() };
        }
        let is_theirs = |account: &String| keys().any(|key| key == account_key(account));
        self.only(keys()).into_iter().filter(|at| self.sheet.people[*at].accounts.iter().any(is_theirs)).collect()
    }

    /// A group's download has one member's id. The rest are known only if a column of groups was added.
    fn canvas_rows(&self, student: &Student) -> Rows {
        let (own, group) = (self.by_id(student), self.all(&group_key(Lms::Canvas, student.own_name())));
        if !own.is_empty() && own.is_subset(&group) && !folded(student.own_name()).is_empty() { group } else { own }
    }

    /// A team's id is its group's, which may be anyone's participant number. So a number alone is never trusted.
    fn moodle_rows(&self, student: &Student, has_teams: bool) -> Rows {
        let team = self.moodle_team(student);
        if !team.is_empty() {
            return team;
        }
        if student.id.is_none() && self.sheet.has_group_column {
            // The default team, which is all who are in no group.
            return self.all(&Key::Group(String::new()));
        }
        let name = student.own_name();
        let is_theirs = |person: &Person| match &person.name {
            _ if is_blind(name, person) => true,
            Some(theirs) if has_teams => words(theirs).iter().all(|word| words(name).contains(word)),
            Some(theirs) => could_be_short_for(name, theirs) || could_be_short_for(theirs, name),
            None => !has_teams,
        };
        self.by_id(student).into_iter().filter(|at| is_theirs(&self.sheet.people[*at])).collect()
    }

    fn moodle_team(&self, student: &Student) -> Rows {
        let name = student.own_name();
        let is_one_person = !self.by_id(student).is_disjoint(&self.all(&name_key(name)));
        if self.origin(student) != Some(Lms::Moodle)
            || self.sheet.lms != Lms::Moodle
            || is_one_person
            || name.is_empty()
        {
            return Rows::new();
        }
        self.all(&group_key(Lms::Moodle, name))
    }
}

/// Blind marking calls everyone `Participant`, in the download as in the worksheet.
fn is_blind(name: &str, person: &Person) -> bool {
    cells::participant(&person.identifier).is_some_and(|(word, _)| folded(word) == folded(name))
}

/// Sites show more or less of a name, and what is not ASCII may have been misread on the way.
fn could_be_short_for(short: &str, long: &str) -> bool {
    let long = words(long);
    let is_plain = |word: &&str| word.is_ascii() && !word.contains('?');
    let mut plain = short.split([' ', ',', '_']).filter(is_plain).flat_map(words);
    plain.all(|word| long.iter().any(|other| other.starts_with(&word)))
}

/// Folded, and in order of the alphabet.
fn words(name: &str) -> Vec<String> {
    let parts = name.split(|c: char| c.is_whitespace() || matches!(c, ',' | '_'));
    let mut words: Vec<String> = parts.map(folded).filter(|word| !word.is_empty()).collect();
    words.sort();
    words
}

fn name_key(name: &str) -> Key {
    Key::Name(words(name))
}

/// A spreadsheet drops the leading zeros of one that is a number.
fn account_key(account: &str) -> Key {
    Key::Account(cells::whole_number(account).unwrap_or_else(|| account.to_lowercase().nfc().collect()))
}

fn group_key(lms: Lms, name: &str) -> Key {
    if lms == Lms::Canvas {
        return Key::Group(folded(name));
    }
    // Moodle escapes a group's name as HTML, and then drops what a file's name cannot hold. `1.1` is not `11`.
    let name = name.replace("amp;", "").replace('_', " ");
    let kept: String = name.nfc().filter(|c| !r#"&<>"`|':\/*?"#.contains(*c)).collect();
    Key::Group(kept.split_whitespace().collect::<Vec<_>>().join(" "))
}
