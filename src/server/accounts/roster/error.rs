//! Why a roster is refused. Nobody is added from one that is.

use crate::server::limits::{ROSTER_MB, ROSTER_PEOPLE};
use crate::server::person::PersonError;

#[derive(Debug, thiserror::Error)]
pub enum RosterError {
    #[error("the roster is too large: the limits are {ROSTER_MB} MB and {ROSTER_PEOPLE} people")]
    TooLarge,
    #[error("the roster is not CSV in UTF-8\nhelp: save it from the spreadsheet as \"CSV UTF-8\"")]
    NotUtf8,
    #[error("the roster cannot be read as CSV: {0}")]
    Malformed(#[from] csv::Error),
    #[error("the roster lists nobody")]
    Empty,
    #[error(
        "the roster has no column of logins, e-mail addresses or student ids\nhelp: give it a first row of titles, such as login,name,email"
    )]
    NoLogins,
    #[error("line {0} of the roster: {1}\nhelp: nobody was added; mend or delete that line, and import it again")]
    Row(u64, RowError),
}

#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error(transparent)]
    Person(#[from] PersonError),
    #[error("it has more cells than there are titles, as when a name with a comma is not in quotes")]
    TooWide,
    #[error("a quote opens here, and takes in the lines after it")]
    OpenQuote,
    #[error("it looks like a total or a note, and not like a person")]
    NotAPerson,
    #[error("a spreadsheet has rounded an id to `{0}`, so that its digits are lost")]
    Rounded(String),
    #[error("line {line} also has the {what} `{value}`, with other details")]
    Shared { line: u64, what: &'static str, value: String },
}
