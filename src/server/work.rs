//! A submission's files, as they travel and as they are stored.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::limits::{self, MB};
use crate::sandbox::SourceFile;
use crate::spec::Problem;
use crate::submission::{Capacity, File, Files, Parcel, Submission, SubmissionError};
use crate::text;

/// The longest name that a file system takes.
const NAME_BYTES: usize = 255;
const CAPACITY: Capacity =
    Capacity { megabytes: limits::WORK_MB as u64, files: limits::WORK_FILES, fault_of: fault_in };

#[derive(Clone, Default, Deserialize, JsonSchema, PartialEq, Serialize)]
pub struct Work {
    /// Each file's text, by its path.
    pub files: BTreeMap<String, String>,
    /// In base64, the files that are not UTF-8, such as a zip of the others.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub binary_files: BTreeMap<String, String>,
    /// The path of the file to grade, where that might be unclear.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// The name of the folder that held the files, for code that imports them by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// The paths of sources that lay outside the answer. Any other is sooner the file to grade.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub borrowed: BTreeSet<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    #[error("there are no files")]
    Empty,
    #[error("there is nothing to hand in from {0}: hidden files and what tools leave behind are passed over")]
    OnlyLitter(String),
    #[error("the files are too large: the limit is {0} in all")]
    TooLarge(String),
    #[error("`{}` cannot be a file's path: {}", text::inert(&text::clip(.0, 100)), .1)]
    BadPath(String, &'static str),
    #[error("{0} is not in base64")]
    NotBase64(String),
    #[error(transparent)]
    Submission(#[from] SubmissionError),
}

impl Work {
    pub fn of<'a>(files: impl IntoIterator<Item = &'a SourceFile>) -> Work {
        let mut work = Work::default();
        for file in files {
            match str::from_utf8(&file.bytes) {
                // JSON would take six bytes for each zero.
                Ok(text) if !text.contains('\0') => work.files.insert(file.path.clone(), text.to_owned()),
                _ => work.binary_files.insert(file.path.clone(), BASE64.encode(&file.bytes)),
            };
        }
        work
    }

    /// The `files` of one answer, and notes on what was left out.
    pub fn of_answer(files: &[File], entry: Option<&str>) -> Result<(Work, Vec<String>), WorkError> {
        let (work, notes) = Work::of_parcel(Parcel::of(files, entry, CAPACITY)?);
        Ok((Work { entry: entry.map(str::to_owned), ..work }, notes))
    }

    /// Likewise for one file, which may be an archive.
    pub fn of_upload(name: &str, bytes: &[u8]) -> Result<(Work, Vec<String>), WorkError> {
        if let Some(reason) = fault_in(name) {
            return Err(WorkError::BadPath(name.to_owned(), reason));
        }
        let parcel = Parcel::of_upload(name, bytes, CAPACITY)?;
        if parcel.files.is_empty() && parcel.notes.is_empty() {
            return Err(WorkError::OnlyLitter(name.to_owned()));
        }
        Ok(Work::of_parcel(parcel))
    }

    fn of_parcel(Parcel { files, folder, borrowed, notes }: Parcel) -> (Work, Vec<String>) {
        (Work { folder, borrowed: borrowed.into_iter().collect(), ..Work::of(&files) }, notes)
    }

    /// Whether it could be laid out in a folder, and is within the limits.
    pub fn check(&self) -> Result<(), WorkError> {
        let binary_bytes = self.binary_files.values().map(|text| text.len() / 4 * 3);
        if self.files.values().map(String::len).chain(binary_bytes).sum::<usize>() > limits::WORK_MB * MB {
            return Err(too_large());
        } else if self.paths().count() > limits::WORK_FILES {
            return Err(WorkError::TooLarge(format!("{} files", limits::WORK_FILES)));
        }
        for path in self.paths() {
            if let Some(reason) = self.fault_of(path) {
                return Err(WorkError::BadPath(path.clone(), reason));
            }
        }
        if let Some(folder) = &self.folder
            && let Some(reason) = fault_in(folder)
        {
            return Err(WorkError::BadPath(folder.clone(), reason));
        }
        match self.entry.iter().chain(&self.borrowed).find(|path| !self.has(path)) {
            Some(path) => Err(WorkError::BadPath(path.clone(), "it is not among the files")),
            None => Ok(()),
        }
    }

    pub fn submission(&self, problem: &Problem) -> Result<Submission, WorkError> {
        if self.paths().next().is_none() {
            return Err(WorkError::Empty);
        }
        let mut files: Vec<File> =
            self.files.iter().map(|(path, text)| File::in_memory(path, text.as_bytes())).collect();
        for (path, encoded) in &self.binary_files {
            let bytes = BASE64.decode(encoded).map_err(|_| WorkError::NotBase64(path.clone()))?;
            files.push(File::in_memory(path, &bytes));
        }
        let mut found = Files::among(files)?;
        // Those in an archive have not been read yet.
        if found.files.iter().map(|file| file.size).sum::<u64>() > (limits::WORK_MB * MB) as u64 {
            return Err(too_large());
        }
        let placed = |file: File| {
            let is_borrowed = self.borrowed.contains(&file.path);
            file.placed(self.folder.as_deref(), is_borrowed)
        };
        found.files = found.files.into_iter().map(placed).collect();
        let mut submission = Submission::new(problem, &found.files, self.entry.as_deref())?;
        submission.notes.extend(found.notes);
        Ok(submission)
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys().chain(self.binary_files.keys())
    }

    fn has(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.binary_files.contains_key(path)
    }

    fn fault_of(&self, path: &str) -> Option<&'static str> {
        let mut folders = Path::new(path).ancestors().skip(1).filter_map(Path::to_str);
        if let Some(fault) = fault_in(path) {
            Some(fault)
        } else if folders.any(|folder| self.has(folder)) {
            Some("one of its folders is also a file")
        } else if self.files.contains_key(path) && self.binary_files.contains_key(path) {
            Some("it is given twice")
        } else {
            None
        }
    }
}

fn too_large() -> WorkError {
    WorkError::TooLarge(format!("{} MB", limits::WORK_MB))
}

/// What is wrong with a path by itself.
fn fault_in(path: &str) -> Option<&'static str> {
    if path.len() > limits::PATH_BYTES || path.split('/').any(|name| name.len() > NAME_BYTES) {
        Some("it is too long")
    } else if path.split('/').any(|name| matches!(name, "" | "." | "..")) {
        Some("write it from the submission's own folder, as in `src/main`")
    } else if path.contains(|c: char| c == '\\' || c.is_control()) {
        Some("it holds a backslash or a control character")
    } else {
        None
    }
}
