//! A course in other forms: for students, and for Gradescope.

pub mod gradescope;
pub mod handout;

use std::io;
use std::path::{Path, PathBuf};

use crate::judge::Ungraded;
use crate::sandbox::SourceFile;
use crate::spec::{self, CourseError, Problem};
use crate::{language, text};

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

/// What a student starts from in one language: the problem's `starter/`, or else one made from its interface.
pub fn starter(problem: &Problem, language: &'static dyn language::Language) -> io::Result<Vec<SourceFile>> {
    let mut files = problem.beside("starter").map_or(Ok(Vec::new()), |folder| files_under(&folder, ""))?;
    files.retain(|file| language::of_file(&file.path).is_none_or(|its| its == language));
    if files.iter().all(|file| language::of_file(&file.path).is_none()) {
        files.push(SourceFile::new(language.file_name(&problem.module), language.starter(problem.job())));
    }
    Ok(files)
}

/// Each with `prefix` before its path.
fn files_under(folder: &Path, prefix: &str) -> io::Result<Vec<SourceFile>> {
    let read = |(path, _): (String, u64)| {
        std::fs::read(folder.join(&path)).map(|bytes| SourceFile::new(format!("{prefix}{path}"), bytes))
    };
    spec::files_under(folder)?.into_iter().map(read).collect()
}

/// Writes new files under `folder`. It fails before it would replace one.
pub fn create_all(folder: &Path, files: &[SourceFile]) -> io::Result<()> {
    for file in files {
        let path = folder.join(&file.path);
        let create = || {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            io::Write::write_all(&mut std::fs::File::create_new(&path)?, &file.bytes)
        };
        create().map_err(|error| {
            io::Error::new(
                error.kind(),
                format!("{} cannot be written: {error}", text::inert(&path.display().to_string())),
            )
        })?;
    }
    Ok(())
}

/// Whether something new can go at `path`: there is nothing, or a folder with nothing visible in it.
pub fn is_vacant(path: &Path) -> bool {
    let is_empty =
        |entries: std::fs::ReadDir| entries.flatten().all(|entry| entry.file_name().to_string_lossy().starts_with('.'));
    path.symlink_metadata().is_err() || std::fs::read_dir(path).is_ok_and(is_empty)
}
