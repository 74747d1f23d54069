//! One version of a problem: a private copy of its files, and what they say.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::server::store::StoreError;
use crate::spec::{Course, CourseError, Problem, SpecError};

pub struct Version {
    /// Of all its files.
    pub digest: String,
    pub problem: Arc<Problem>,
    /// It lasts for as long as any job or page has this version in hand.
    folder: TempDir,
}

#[derive(Debug, thiserror::Error)]
pub enum VersionError {
    #[error(transparent)]
    Invalid(#[from] CourseError),
    #[error(transparent)]
    InvalidSyllabus(#[from] Box<SpecError>),
    #[error("the course cannot be served\n{0}")]
    NoSyllabusYet(String),
    #[error("{0}\nhelp: `grade check` tells more")]
    CannotGrade(String),
    #[error("{0} has no problem.yaml\nhelp: put it back, or take the whole folder out of the course")]
    NoFile(PathBuf),
    #[error("{0} cannot be read: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0} is too large to serve: the limit is {1}")]
    TooLarge(PathBuf, String),
    #[error("the problem's files cannot be copied: {0}")]
    NotCopied(#[from] io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Version {
    /// `folder` is laid out as a course's `problems/` is.
    pub(super) fn load(id: &str, digest: String, folder: TempDir) -> Result<Version, VersionError> {
        let problem = Course::open(folder.path())?.frozen(id)?;
        Ok(Version { digest, problem, folder })
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }
}

pub(super) fn write_file(folder: &Path, path: &str, content: &[u8]) -> io::Result<()> {
    let file = folder.join(path);
    std::fs::create_dir_all(file.parent().unwrap_or(folder))?;
    std::fs::write(file, content)
}
