//! Where a database is.

use std::fmt;
use std::path::{Path, PathBuf};

/// It is shown without any password.
#[derive(Clone)]
pub enum Location {
    File(PathBuf),
    /// By its URL.
    Postgres(String),
}

/// None of these quotes what was given, since that may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum LocationError {
    #[error("a database is a file, or a URL such as postgres://USER@HOST/NAME")]
    UnknownKind,
    #[error("the database's URL cannot be read\nhelp: in a password, write @ / ? # as %40 %2F %3F %23")]
    Unescaped,
}

impl Location {
    pub fn parse(given: &Path) -> Result<Location, LocationError> {
        let text = given.to_string_lossy();
        match text.split_once("://") {
            Some(("postgres" | "postgresql", rest)) => {
                let after_host = rest.find(['/', '?', '#']).map_or("", |start| &rest[start..]);
                if after_host.contains('@') {
                    return Err(LocationError::Unescaped);
                }
                Ok(Location::Postgres(text.into_owned()))
            }
            Some(_) => Err(LocationError::UnknownKind),
            // Meant for PostgreSQL, and not to become a file's name.
            None if text.starts_with("postgres:") || text.contains("password=") => Err(LocationError::UnknownKind),
            None => Ok(Location::File(given.to_owned())),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Location::File(file) => Some(file),
            Location::Postgres(_) => None,
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Location::File(file) => file.display().fmt(out),
            Location::Postgres(url) => {
                let without_options = url.split(['?', '#']).next().unwrap_or_default();
                let from_host = without_options.rsplit_once('@').or(without_options.split_once("://"));
                write!(out, "postgres://{}", from_host.unwrap_or_default().1)
            }
        }
    }
}
