//! A sheet of marks, as a spreadsheet saved it.

use std::fs;
use std::path::Path;

use super::error::{MarksError, Mistake};
use crate::points::Points;
use crate::report::gradebook::cells::{self, Entered};
use crate::report::gradebook::table::{ROWS_TO_LOOK_AT, Table};
use crate::text;

const MAX_SHEET_MB: u64 = 64;
/// How .xlsx, .ods and .numbers begin, and how .xls does.
const WORKBOOKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];
/// Each column's own title, and then others that it may have.
const STUDENT: &[&str] = &["student", "students", "student name", "student id", "name", "login"];
const PROBLEM: &[&str] = &["problem"];
const RULE: &[&str] = &["rule", "rule name"];
const POINTS: &[&str] = &["points", "point", "score", "mark", "marks"];
const COMMENT: &[&str] = &["comment", "comments", "feedback"];

pub struct Sheet {
    table: Table,
    header: usize,
    student: usize,
    problem: Option<usize>,
    rule: usize,
    points: usize,
    comment: Option<usize>,
}

pub struct Line {
    /// As a spreadsheet counts.
    pub row: usize,
    pub student: String,
    pub problem: String,
    pub rule: String,
    points: String,
    pub comment: String,
    has_extra_cells: bool,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Sheet, MarksError> {
        let table = table_at(path)?;
        let names_rules = |row: &usize| table.row(*row).iter().any(|title| cells::is_one_of(title, RULE));
        let header = (0..ROWS_TO_LOOK_AT).find(names_rules).unwrap_or(0);
        let titles = table.row(header);
        let optional = |names: &'static [&str]| {
            // A column under our own title is the one, whatever else there is.
            let is_own_there = titles.iter().any(|title| cells::is_one_of(title, &names[..1]));
            let wanted = if is_own_there { &names[..1] } else { names };
            let mut found = (0..titles.len()).filter(|at| cells::is_one_of(&titles[*at], wanted));
            match (found.next(), found.next()) {
                (_, Some(_)) => Err(MarksError::TwoColumns(path.to_owned(), names[0])),
                (column, None) => Ok(column),
            }
        };
        let needed =
            |names: &'static [&str]| optional(names)?.ok_or_else(|| MarksError::NoColumn(path.to_owned(), names[0]));
        let (student, rule, points) = (needed(STUDENT)?, needed(RULE)?, needed(POINTS)?);
        let is_about_comments = |title: &String| COMMENT.iter().any(|word| cells::folded(title).contains(word));
        let comment = optional(COMMENT)?.or_else(|| titles.iter().position(is_about_comments));
        Ok(Sheet { problem: optional(PROBLEM)?, comment, table, header, student, rule, points })
    }

    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let titles = self.table.row(self.header);
        // In our own sheet, the rest of a comment that was split would land under `max`.
        let (width, maximum) = (titles.len(), titles.iter().position(|title| title == "max"));
        (self.header + 1..self.table.height()).map(move |row| {
            let cell = |column: Option<usize>| column.map(|column| self.table.cell(row, column)).unwrap_or_default();
            Line {
                row: self.table.spreadsheet_row(row),
                student: cell(Some(self.student)),
                problem: cell(self.problem),
                rule: cell(Some(self.rule)),
                points: cell(Some(self.points)),
                comment: cell(self.comment).replace("\r\n", "\n").replace('\r', "\n"),
                has_extra_cells: self.table.row(row).iter().skip(width).any(|cell| !cell.is_empty())
                    || cell(maximum).contains(char::is_alphabetic),
            }
        })
    }
}

fn table_at(path: &Path) -> Result<Table, MarksError> {
    let unreadable = |error| MarksError::Unreadable(path.to_owned(), error);
    if fs::metadata(path).map_err(unreadable)?.len() > MAX_SHEET_MB << 20 {
        return Err(MarksError::TooLarge(path.to_owned(), MAX_SHEET_MB));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    if WORKBOOKS.iter().any(|start| bytes.starts_with(start)) {
        return Err(MarksError::Workbook(path.to_owned()));
    }
    let table = Table::read(bytes).map_err(|error| MarksError::Malformed(path.to_owned(), error))?;
    match table.first_row_not_in_utf8() {
        Some(row) => Err(MarksError::NotUtf8(path.to_owned(), table.spreadsheet_row(row))),
        None => Ok(table),
    }
}

impl Line {
    /// Whether it is yet to be filled in.
    pub fn is_blank(&self) -> bool {
        Entered::read(&self.points) == Entered::None && self.comment.is_empty()
    }

    /// For a rule that is worth `most`. `None` if the cell is empty.
    pub fn points(&self, most: Points) -> Result<Option<Points>, Mistake> {
        if self.has_extra_cells {
            return Err(Mistake::ExtraCells);
        }
        if text::is_digits(&self.points) && text::is_digits(&self.comment) {
            return Err(Mistake::SplitNumber(text::clip(&self.points, 20), text::clip(&self.comment, 20)));
        }
        if Entered::read(&self.points) == Entered::None {
            return Ok(None);
        }
        let cell = cells::plain(&self.points);
        let given = match cell.split_once('/') {
            Some((_, out_of)) if number(out_of).is_some_and(|out_of| out_of != most) => {
                return Err(Mistake::OtherMaximum(text::clip(&self.points, 40), most));
            }
            Some((given, out_of)) => number(out_of).and(number(given)),
            None => number(&cell),
        };
        let could_be_thousands = cells::may_be_thousands(&cell) && most.as_float() >= 1000.0;
        match given.filter(|_| !could_be_thousands) {
            None => Err(Mistake::NotPoints(text::clip(&self.points, 40))),
            Some(points) if points > most => Err(Mistake::AboveMaximum(points, most)),
            points => Ok(points),
        }
    }
}

/// With one decimal point or comma at most, so that a number that a spreadsheet has made a date is no number.
fn number(cell: &str) -> Option<Points> {
    let cell = cell.trim().trim_start_matches('\'');
    let is_plain = cell.replacen(['.', ','], "", 1).bytes().all(|byte| byte.is_ascii_digit());
    cells::number(cell).filter(|_| is_plain).and_then(Points::of)
}
