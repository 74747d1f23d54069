//! The results of a class so far, so that a run that is interrupted loses none.
//!
//! Each is one line, added as soon as it is known. Its key is a hash of all that it depends on, so one that no longer
//! holds is simply never asked for.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::digest;
use crate::outcome::{ForStaff, Record};
use crate::submission::Submission;

const NAME: &str = ".grade-progress";

#[derive(Debug, thiserror::Error)]
#[error("the results so far cannot be saved in {0}: {1}\nhelp: {help}", help = crate::text::write_failure_help(.1))]
pub struct JournalError(PathBuf, io::Error);

pub struct Journal {
    folder: PathBuf,
    file: Mutex<File>,
    /// What every result of this run depends on.
    settings: String,
    earlier: HashMap<String, Record>,
    recalled: AtomicUsize,
}

impl Journal {
    /// The journal in `folder`. Results count only if they were reached under the same `options`.
    pub fn open(folder: &Path, options: &str) -> Result<Journal, JournalError> {
        let failed = |error| JournalError(folder.to_owned(), error);
        let mut file = File::options().read(true).append(true).create(true).open(folder.join(NAME)).map_err(failed)?;
        let mut lines = Vec::new();
        file.read_to_end(&mut lines).map_err(failed)?;
        // A line that was cut short does not parse. The next must not run on from it.
        if lines.last().is_some_and(|last| *last != b'\n') {
            file.write_all(b"\n").map_err(failed)?;
        }
        Ok(Journal {
            folder: folder.to_owned(),
            file: Mutex::new(file),
            settings: format!("{} {options}", this_build()),
            earlier: lines.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect(),
            recalled: AtomicUsize::new(0),
        })
    }

    /// `problem` is a digest of its files.
    pub(super) fn key(&self, problem: &str, student: &str, submission: &Submission) -> String {
        let notes = submission.notes.join("\n");
        let facts = [&self.settings, problem, student, &submission.file, &notes].map(str::as_bytes);
        let files = submission.code.files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        digest::of(facts.into_iter().chain(files))
    }

    pub(super) fn recall(&self, key: &str) -> Option<Record> {
        let record = self.earlier.get(key)?;
        self.recalled.fetch_add(1, Ordering::Relaxed);
        Some(record.clone())
    }

    /// It is not forced to disk, which would cost more than grading. A power cut loses only the last few.
    pub(super) fn add(&self, key: &str, record: &Record) -> Result<(), JournalError> {
        let failed = |error| JournalError(self.folder.clone(), error);
        let mut line = serde_json::to_vec(&(key, ForStaff(record))).map_err(|error| failed(error.into()))?;
        line.push(b'\n');
        self.file.lock().unwrap_or_else(PoisonError::into_inner).write_all(&line).map_err(failed)
    }

    /// How many results were taken from an earlier run.
    pub fn recalled(&self) -> usize {
        self.recalled.load(Ordering::Relaxed)
    }

    /// For when the outputs are written.
    pub fn discard(self) {
        let _ = fs::remove_file(self.folder.join(NAME));
    }
}

/// Two builds can have one version, so the program's own size and date count too.
fn this_build() -> String {
    let program = std::env::current_exe().and_then(fs::metadata).ok();
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), program.map(|program| (program.len(), program.modified().ok())))
}
