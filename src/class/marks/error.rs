//! Why a sheet of marks is refused. All but the last of these are known before any grading.

use std::io;
use std::path::PathBuf;

use crate::points::Points;

const MOST_ROWS_TOLD: usize = 10;

#[derive(Debug, thiserror::Error)]
pub enum MarksError {
    #[error("{0} cannot be read: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0} cannot be read as CSV: {1}")]
    Malformed(PathBuf, csv::Error),
    #[error("{0} is over {1} MB, which no sheet of marks is")]
    TooLarge(PathBuf, u64),
    #[error("{0} is a spreadsheet's own kind of file\nhelp: save it as CSV UTF-8")]
    Workbook(PathBuf),
    #[error("row {1} of {0} is not in UTF-8, so its accents would be lost\nhelp: save the sheet as CSV UTF-8")]
    NotUtf8(PathBuf, usize),
    #[error("{0} has no column `{1}`\nhelp: its first row should be: student, problem, rule, points, comment")]
    NoColumn(PathBuf, &'static str),
    #[error("{0} has two columns for `{1}`\nhelp: remove one, or give it another title")]
    TwoColumns(PathBuf, &'static str),
    #[error("{0} cannot be used\n{rows}", rows = listed(.1))]
    Rows(PathBuf, Vec<RowMistake>),
    #[error(
        "the results in the --out folder have marks that no sheet gives now: {0}\nhelp: run this again with each of its --marks sheets. To take a mark back, keep its row and empty it"
    )]
    Forgotten(String),
}

#[derive(Debug)]
pub struct RowMistake {
    /// As a spreadsheet counts.
    pub row: usize,
    pub mistake: Mistake,
}

#[derive(Debug, thiserror::Error)]
pub enum Mistake {
    #[error("it names no {0}")]
    Unnamed(&'static str),
    #[error("there is no {kind} `{name}`; {help}")]
    Unknown { kind: &'static str, name: String, help: String },
    #[error("`{name}` could be any of: {among}")]
    Unclear { name: String, among: String },
    #[error("`{0}` is not a number of points; write one such as 2 or 1.5")]
    NotPoints(String),
    #[error("`{0}` is out of something else than the rule's {1}")]
    OtherMaximum(String, Points),
    #[error("its comment opens a quote that takes in the rows below; close it")]
    OpenQuote,
    #[error("{0} points is above the rule's maximum of {1}")]
    AboveMaximum(Points, Points),
    #[error("it has more cells than there are columns; put quotes around a cell that holds the separator")]
    ExtraCells,
    #[error("it reads as {0} points and the comment `{1}`; if that is one number, write {0}.{1}")]
    SplitNumber(String, String),
    #[error("row {row}{} gives this student another mark for this rule", of_file(.elsewhere))]
    Twice { row: usize, elsewhere: Option<PathBuf> },
}

fn of_file(file: &Option<PathBuf>) -> String {
    file.as_ref().map(|file| format!(" of {}", file.display())).unwrap_or_default()
}

fn listed(mistakes: &[RowMistake]) -> String {
    let told = mistakes.iter().take(MOST_ROWS_TOLD);
    let mut lines: Vec<String> = told.map(|each| format!("row {}: {}", each.row, each.mistake)).collect();
    if mistakes.len() > MOST_ROWS_TOLD {
        lines.push(format!("… and {} more", mistakes.len() - MOST_ROWS_TOLD));
    }
    lines.join("\n")
}
