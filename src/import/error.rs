//! Why a package cannot be imported.

use std::io;

use crate::judge::Ungraded;
use crate::spec::CourseError;

#[derive(Debug, thiserror::Error)]
pub enum ImportError {
    #[error("{0} cannot be read: {1}")]
    Unreadable(String, io::Error),
    #[error("{0} is not a problem package\nhelp: name the folder, or the zip, that holds problem.yaml and data/")]
    NotAPackage(String),
    #[error("{0} is a link that leads out of the package\nhelp: put a copy of the file in its place")]
    LeadsOut(String),
    /// A path in the package, and what is wrong with it.
    #[error("{0}: {1}")]
    Invalid(String, String),
    #[error("this package cannot be judged here as its contest would: {0}")]
    Unsupported(String),
    #[error("none of the package's accepted solutions passes here, so it would not be judged rightly\n{0}")]
    NothingPasses(String),
    #[error(transparent)]
    Validator(#[from] Ungraded),
    #[error("the problem that was made of this package is not valid:\n{0}")]
    Made(#[from] CourseError),
    #[error("the problem cannot be written: {0}")]
    Unwritable(#[from] io::Error),
}

impl ImportError {
    pub fn invalid(path: &str, reason: impl ToString) -> ImportError {
        ImportError::Invalid(path.to_owned(), reason.to_string())
    }
}

pub fn unsupported<T>(reason: impl Into<String>) -> Result<T, ImportError> {
    Err(ImportError::Unsupported(reason.into()))
}
