//! Why the database could not do what was asked.

use std::io;
use std::path::PathBuf;

/// SQLite's `SQLITE_FULL`, and PostgreSQL's `disk_full`.
const DISK_FULL: [&str; 2] = ["13", "53100"];
/// PostgreSQL's `character_not_in_repertoire`, which valid UTF-8 gets only for a NUL.
const BAD_CHARACTER: &str = "22021";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("the database's disk is full")]
    Full,
    #[error("the database cannot keep text that holds a NUL character")]
    Nul,
    #[error("the database {} cannot be opened: {}", .0, cause_of(.1))]
    Unreachable(String, sqlx::Error),
    #[error("the database's encoding is {0}\nhelp: make one with `createdb --encoding UTF8 --template template0`")]
    Encoding(String),
    #[error("{0} is not empty, so nothing was copied: its table `{1}` has rows\nhelp: make a new one with `createdb`")]
    NotEmpty(String, String),
    #[error("the database failed: {0}")]
    Database(sqlx::Error),
    #[error("the database holds something that cannot be read: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("{0} cannot be used for the database: {1}")]
    Unusable(PathBuf, io::Error),
    #[error(
        "this database is in format {found}, from a newer grade; this one knows formats up to {known}, and has left it as it is\nhelp: upgrade grade"
    )]
    Newer { found: i64, known: usize },
}

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> StoreError {
        let code = error.as_database_error().and_then(|error| error.code());
        match code.as_deref() {
            Some(code) if DISK_FULL.contains(&code) => StoreError::Full,
            Some(BAD_CHARACTER) => StoreError::Nul,
            _ => StoreError::Database(error),
        }
    }
}

/// Without the line of PostgreSQL's own source, which sqlx adds.
fn cause_of(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |refusal| refusal.message().to_owned())
}

pub type Result<T> = std::result::Result<T, StoreError>;
