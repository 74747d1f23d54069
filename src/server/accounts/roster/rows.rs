//! Reads the people in a roster.

use std::collections::HashMap;

use super::columns::Columns;
use super::error::{RosterError, RowError};
use super::titles;
use crate::report::gradebook::cells::{self, is_one_of};
use crate::report::gradebook::table::Table;
use crate::server::limits::{MB, ROSTER_MB, ROSTER_PEOPLE};
use crate::server::person::{self, Person};
use crate::text;

pub struct Roster {
    /// No two share a login, an address or an id.
    pub people: Vec<Person>,
    /// The title of the column that the logins are from, if it has one.
    pub logins_from: Option<String>,
}

impl Roster {
    pub fn read(bytes: Vec<u8>) -> Result<Roster, RosterError> {
        // A row costs far more memory than an empty line takes in the file.
        let lines = bytes.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
        if bytes.len() > ROSTER_MB * MB || lines > 5 * ROSTER_PEOPLE {
            return Err(RosterError::TooLarge);
        }
        let table = Table::read(bytes)?;
        if !table.is_utf8() {
            return Err(RosterError::NotUtf8);
        }
        let columns = Columns::find(&table)?;
        let mut list = List::default();
        for at in columns.first_row..table.height() {
            let (row, line) = (Row { cells: table.row(at), columns: &columns }, table.line_of(at));
            if !row.is_filler(list.people.is_empty()) {
                row.person().and_then(|person| list.add(person, line)).map_err(|why| RosterError::Row(line, why))?;
            }
        }
        let title = columns.for_logins().and_then(|column| columns.titles.get(column));
        match list.people.len() {
            0 => Err(RosterError::Empty),
            1..=ROSTER_PEOPLE => Ok(Roster { people: list.people, logins_from: title.map(|it| text::clip(it, 60)) }),
            _ => Err(RosterError::TooLarge),
        }
    }
}

/// What only one person can have, each with its name. The surest comes first, and those that are empty are left out.
pub fn marks(login: &str, school_id: &str, email: &str, lms_id: &str) -> Vec<Mark> {
    let all = [("login", login), ("student id", school_id), ("e-mail address", email), ("Canvas id", lms_id)];
    all.into_iter().filter(|(_, value)| !value.is_empty()).map(|(what, value)| (what, value.to_lowercase())).collect()
}

pub type Mark = (&'static str, String);

#[derive(Default)]
struct List {
    people: Vec<Person>,
    /// The place in `people`, and the line, where each was first seen.
    seen: HashMap<Mark, (usize, u64)>,
}

impl List {
    fn add(&mut self, person: Person, line: u64) -> Result<(), RowError> {
        for mark in marks(person.login.as_str(), &person.school_id, &person.email, &person.lms_id) {
            match self.seen.get(&mark) {
                // Someone in two sections is listed twice.
                Some(&(place, _)) if self.people.get(place) == Some(&person) => return Ok(()),
                Some(&(_, line)) => return Err(RowError::Shared { line, what: mark.0, value: mark.1 }),
                None => self.seen.insert(mark, (self.people.len(), line)),
            };
        }
        self.people.push(person);
        Ok(())
    }
}

struct Row<'a> {
    cells: Vec<String>,
    columns: &'a Columns,
}

impl Row<'_> {
    /// Empty also where it only says that there is nothing.
    fn cell(&self, column: Option<usize>) -> &str {
        let cell = column.and_then(|column| self.cells.get(column)).map_or("", String::as_str);
        if ["-", "–", "—", "n/a", "#n/a"].contains(&cell.to_lowercase().as_str()) { "" } else { cell }
    }

    fn filled(&self) -> impl Iterator<Item = &String> {
        self.cells.iter().filter(|cell| !cell.is_empty())
    }

    /// An empty row, the titles again, or one that Canvas adds.
    fn is_filler(&self, is_above_everyone: bool) -> bool {
        let columns = self.columns;
        if self.filled().next().is_none() || self.cells == columns.titles {
            return true;
        }
        if columns.canvas_id.is_none() {
            return false;
        }
        let (name, login) = (self.name(), self.cell(columns.login));
        let ids = [columns.canvas_id, columns.login, columns.email, columns.school_id];
        // `Points Possible` comes first in any language, and moves only if the file is sorted.
        let is_about_grades = ids.iter().all(|column| self.cell(*column).is_empty())
            && (is_above_everyone || name.is_empty() || is_one_of(&name, &["Points Possible"]));
        // Its name is translated, but its login is always a long hash.
        let is_test_student = self.cell(columns.school_id).is_empty()
            && (name == "Test Student" || (login.len() == 40 && login.chars().all(|c| c.is_ascii_hexdigit())));
        is_about_grades || is_test_student
    }

    fn name(&self) -> String {
        let parts: Vec<&str> = self.columns.name.iter().map(|column| self.cell(Some(*column))).collect();
        let name = parts.join(" ");
        match name.split_once(',') {
            Some((family, given)) if self.columns.canvas_id.is_some() && parts.len() == 1 && !given.contains(',') => {
                format!("{} {family}", given.trim())
            }
            _ => name.trim().to_owned(),
        }
    }

    fn person(&self) -> Result<Person, RowError> {
        self.check_shape()?;
        let columns = self.columns;
        let (login, school_id) = (id(self.cell(columns.login))?, id(self.cell(columns.school_id))?);
        let email = person::line("e-mail address", self.cell(columns.email))?;
        let email = email.strip_prefix("mailto:").unwrap_or(&email);
        let login = match (columns.login, columns.email) {
            (Some(_), _) if !login.is_empty() => &login,
            (None, None) => &school_id,
            _ => email,
        };
        let lms_id = id(self.cell(columns.canvas_id))?;
        let lms_id = cells::whole_number(&lms_id).unwrap_or(lms_id);
        Ok(Person { lms_id, school_id: school_id.clone(), ..Person::parse(login, &self.name(), email)? })
    }

    fn check_shape(&self) -> Result<(), RowError> {
        let width = self.columns.titles.len();
        let holds_rows = |cell: &String| {
            let is_a_row = |line: &str| line.matches([',', ';', '\t']).count() + 1 >= width;
            cell.split(['\r', '\n']).skip(1).any(is_a_row)
        };
        let is_footer = |cell: &String| is_one_of(cell, titles::FOOTER) && self.cell(self.columns.email).is_empty();
        if width > 0 && self.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            Err(RowError::TooWide)
        } else if self.cells.len() <= width && self.cells.last().is_some_and(holds_rows) {
            Err(RowError::OpenQuote)
        } else if self.filled().next().is_some_and(is_footer) {
            Err(RowError::NotAPerson)
        } else {
            Ok(())
        }
    }
}

/// As it was before a spreadsheet took it for a number. Leading zeros stay.
fn id(cell: &str) -> Result<String, RowError> {
    let cell = cells::plain(&person::line("login or id", cell)?);
    let cell = cell.strip_prefix("=\"").and_then(|quoted| quoted.strip_suffix('"')).unwrap_or(&cell);
    let cell = cell.trim_start_matches('\'');
    if cell.to_uppercase().contains("E+") && cells::number(cell).is_some() {
        return Err(RowError::Rounded(cell.to_owned()));
    }
    let number = cells::whole_number(cell).filter(|_| !cell.starts_with('0'));
    Ok(number.unwrap_or_else(|| cell.to_owned()))
}
