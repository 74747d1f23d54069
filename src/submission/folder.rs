//! Finds the files in a folder on disk, and leaves the litter.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::error::SubmissionError;
use super::file::{Contents, File};
use super::{limits, names};
use crate::text;

/// Nothing is taken from the folder of `problems`, should it lie inside.
pub fn contents(folder: &Path, problems: Option<&Path>) -> Result<Contents, SubmissionError> {
    let is_wanted = |entry: &DirEntry| {
        let is_left_out = || {
            names::is_litter(&entry.file_name().to_string_lossy())
                || (entry.file_type().is_dir() && is_foreign(entry.path(), problems))
        };
        entry.depth() == 0 || !is_left_out()
    };
    let (mut files, mut links, mut misread) = (Vec::new(), Vec::new(), Vec::new());
    let mut entries = 0;
    for entry in WalkDir::new(folder).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| unreadable(folder, error))?;
        let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        let path = relative.to_string_lossy().into_owned();
        if entry.file_type().is_dir() || names::is_never_data(&path) {
            entries += 1;
        }
        if entries > limits::ENTRIES {
            let limit = format!("{} source files and folders", limits::ENTRIES);
            return Err(SubmissionError::TooLarge(folder.display().to_string(), limit));
        }
        if entry.file_type().is_dir() {
            continue;
        }
        if relative.to_str().is_none() {
            misread.push(path.clone());
        }
        if entry.file_type().is_file() || is_own_file(entry.path(), folder, problems) {
            files.push(File::on_disk(path, entry.into_path())?);
        } else {
            links.push(path);
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    links.sort();
    misread.sort();
    let mut notes = Vec::new();
    match &links[..] {
        [] => {}
        [only] => notes.push(format!("{only} was left out: it is a link, or not a plain file.")),
        _ => notes.push(format!("These were left out, being links or not plain files: {}.", text::listed(&links))),
    }
    if !misread.is_empty() {
        notes.push(names::misread(&misread));
    }
    Ok(Contents { files, notes })
}

fn unreadable(folder: &Path, error: walkdir::Error) -> SubmissionError {
    let path = error.path().unwrap_or(folder).display().to_string();
    SubmissionError::Unreadable(
        path,
        error.into_io_error().unwrap_or_else(|| io::Error::other("its links form a loop")),
    )
}

/// Whether `folder` is a tool's or the course's, and no part of a student's work.
pub fn is_foreign(folder: &Path, problems: Option<&Path>) -> bool {
    names::foreign_folder_marks().any(|mark| folder.join(mark).exists())
        || problems.is_some_and(|problems| is_same(folder, problems))
}

pub fn is_same(a: &Path, b: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|metadata| (metadata.dev(), metadata.ino()));
    identity(a).is_some_and(|a| identity(b) == Some(a))
}

/// Whether `folder` is that of the `problems`, or of one of them. The data there holds hidden cases.
pub fn holds_problems(folder: &Path, problems: Option<&Path>) -> bool {
    problems.is_some_and(|problems| is_same(folder, problems) || is_same(&folder.join(".."), problems))
}

/// Whether `path` is a plain file that, with any links followed, is inside `folder` and not in any `problems` there.
pub fn is_own_file(path: &Path, folder: &Path, problems: Option<&Path>) -> bool {
    if !path.is_file() {
        return false;
    }
    let (Ok(real), Ok(folder)) = (path.canonicalize(), folder.canonicalize()) else { return false };
    let mut folders_between = real.ancestors().skip(1).take_while(|ancestor| *ancestor != folder);
    real.starts_with(&folder) && !folders_between.any(|between| is_foreign(between, problems))
}

/// Its own name, even where it was given as `.`.
pub fn name_of(folder: &Path) -> String {
    let whole = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    whole.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
