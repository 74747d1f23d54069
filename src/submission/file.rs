//! One file that was handed in. It is read only when it is wanted.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::SubmissionError;
use super::limits::{self, MB};
use super::names;
use crate::language::{self, Language};
use crate::text;

#[derive(Clone)]
pub struct File {
    /// With `/` between its parts.
    pub path: String,
    pub size: u64,
    /// The name of the folder that `path` starts from, where that was itself handed in.
    pub(super) root: Option<Arc<str>>,
    /// Where an LMS numbers its uploads, that of this file or of its archive. A later one is higher.
    pub(super) upload: Option<u64>,
    /// Set for a source that was given to a problem only in case its answer needs it.
    pub(super) is_borrowed: bool,
    content: Content,
}

#[derive(Clone)]
enum Content {
    OnDisk(PathBuf),
    InMemory(Arc<[u8]>),
    Packed(Arc<dyn Packed>),
}

/// A file that is still in its archive.
pub(super) trait Packed: Send + Sync {
    /// Its first `most` bytes. `path` is what an error calls it.
    fn unpack(&self, path: &str, most: u64) -> Result<Vec<u8>, SubmissionError>;
}

impl File {
    fn new(path: String, size: u64, content: Content) -> File {
        File { path, size, root: None, upload: None, is_borrowed: false, content }
    }

    pub fn in_memory(path: &str, bytes: &[u8]) -> File {
        File::new(path.to_owned(), bytes.len() as u64, Content::InMemory(bytes.into()))
    }

    pub(super) fn on_disk(path: String, location: PathBuf) -> Result<File, SubmissionError> {
        match fs::metadata(&location) {
            Ok(metadata) => Ok(File::new(path, metadata.len(), Content::OnDisk(location))),
            Err(error) => Err(SubmissionError::Unreadable(path, error)),
        }
    }

    pub(super) fn packed(path: String, size: u64, content: impl Packed + 'static) -> File {
        File::new(path, size, Content::Packed(Arc::new(content)))
    }

    pub(super) fn at(self, path: String) -> File {
        File { path, ..self }
    }

    pub(super) fn location(&self) -> Option<&Path> {
        if let Content::OnDisk(location) = &self.content { Some(location) } else { None }
    }

    pub fn language(&self) -> Option<&'static dyn Language> {
        language::of_file(self.name())
    }

    /// As opposed to data, which never counts as an answer.
    pub fn is_source(&self) -> bool {
        self.language().is_some()
    }

    pub fn name(&self) -> &str {
        &self.path[self.folder().len()..]
    }

    pub fn stem(&self) -> &str {
        names::split(self.name()).0
    }

    /// With its final `/`, or empty.
    pub fn folder(&self) -> &str {
        &self.path[..self.path.rfind('/').map_or(0, |at| at + 1)]
    }

    /// Whether it is named as a student's own tests usually are.
    pub(super) fn is_test(&self) -> bool {
        let is_mark = |part: &str| matches!(part, "test" | "tests" | "spec" | "conftest");
        self.stem().split(['_', '.', '-']).chain(self.folder().split('/')).any(is_mark)
    }

    pub(super) fn read_up_to(&self, megabytes: u64) -> Result<Vec<u8>, SubmissionError> {
        let too_large = || SubmissionError::TooLarge(self.path.clone(), format!("{megabytes} MB"));
        let most = megabytes * MB;
        if self.size > most {
            return Err(too_large());
        }
        let bytes = match &self.content {
            Content::InMemory(bytes) => bytes.to_vec(),
            Content::Packed(packed) => packed.unpack(&self.path, self.size + 1)?,
            Content::OnDisk(location) => {
                let mut bytes = Vec::with_capacity(self.size as usize + 1);
                let read = fs::File::open(location).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
                read.map_err(|error| SubmissionError::Unreadable(self.path.clone(), error))?;
                bytes
            }
        };
        if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
    }

    pub(super) fn read_source(&self) -> Result<Vec<u8>, SubmissionError> {
        self.read_up_to(limits::SOURCE_FILE_MB).map(text::without_bom)
    }

    /// Empty if it is damaged or too large, which is told when it is graded.
    pub(super) fn text(&self) -> Result<String, SubmissionError> {
        match self.read_source() {
            Ok(bytes) => Ok(text::decode(&bytes).into_owned()),
            Err(error) if error.is_our_trouble() => Err(error),
            Err(_) => Ok(String::new()),
        }
    }
}

/// The files that a folder or an archive holds, without the litter.
#[derive(Default)]
pub(super) struct Contents {
    pub files: Vec<File>,
    /// What was left out, or may have been misread.
    pub notes: Vec<String>,
}

impl Contents {
    pub fn append(&mut self, other: Contents) {
        self.files.extend(other.files);
        self.notes.extend(other.notes);
    }
}
