//! Why an export was not written.

use std::io;
use std::path::PathBuf;

use crate::judge::Ungraded;
use crate::spec::CourseError;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("{0} is already there\nhelp: remove it, or name a new place")]
    Exists(PathBuf),
    #[error("the handout for {0} was not written, as its reference does not pass it: {1}\nhelp: run `grade check {0}`")]
    Unsound(String, String),
    #[error("{0}: {1}")]
    Unanswered(String, Ungraded),
    #[error(transparent)]
    Course(#[from] CourseError),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Yaml(#[from] serde_yaml::Error),
    #[error(transparent)]
    Zip(#[from] zip::result::ZipError),
}
