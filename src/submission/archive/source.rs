//! What reading any kind of archive needs: its bytes, whom its faults are laid to, and its members' names.

use std::fs;
use std::io::{self, BufReader, Cursor, Read, Seek};

use crate::submission::error::SubmissionError;
use crate::submission::file::{Contents, File};
use crate::submission::{limits, names};

pub trait Bytes: Read + Seek + Send {}
impl<T: Read + Seek + Send> Bytes for T {}

/// Who packed an archive. Damage to it is held against a student only if they did.
#[derive(Clone, Copy, PartialEq)]
pub enum Maker {
    Student,
    Staff,
}

pub struct ArchiveBytes {
    pub path: String,
    pub maker: Maker,
}

impl ArchiveBytes {
    pub fn open(file: &File, maker: Maker) -> Result<(ArchiveBytes, Box<dyn Bytes>), SubmissionError> {
        let source = ArchiveBytes { path: file.path.clone(), maker };
        let bytes: Box<dyn Bytes> = match file.location() {
            Some(location) => {
                Box::new(BufReader::new(fs::File::open(location).map_err(|error| source.failure(error))?))
            }
            None => Box::new(Cursor::new(file.read_up_to(limits::ARCHIVE_MB)?)),
        };
        Ok((source, bytes))
    }

    pub fn failure(&self, error: io::Error) -> SubmissionError {
        if is_the_machines(&error) { SubmissionError::Unreadable(self.path.clone(), error) } else { self.damaged() }
    }

    pub fn damaged(&self) -> SubmissionError {
        let kind = if names::has_extension(&self.path, &["zip"]) { "a zip file" } else { "an archive" };
        SubmissionError::BadArchive(self.path.clone(), kind)
    }

    pub fn unsupported(&self, kind: &'static str) -> SubmissionError {
        SubmissionError::UnsupportedArchive(self.path.clone(), kind)
    }
}

/// As opposed to a decoder's complaint about the bytes. A bad offset in them makes a seek invalid.
pub fn is_the_machines(error: &io::Error) -> bool {
    error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput
}

/// An archive's members, as they are found.
#[derive(Default)]
pub struct Listing {
    files: Vec<File>,
    misread: Vec<String>,
}

impl Listing {
    pub fn add(&mut self, file: File, raw_name: &[u8]) {
        if str::from_utf8(raw_name).is_err() && !file.path.split('/').any(names::is_litter) {
            self.misread.push(file.path.clone());
        }
        self.files.push(file);
    }

    pub fn into_contents(mut self) -> Contents {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        let notes = if self.misread.is_empty() { Vec::new() } else { vec![names::misread(&self.misread)] };
        Contents { files: self.files, notes }
    }
}

/// With `/` between its parts, and no part that is empty or `.`. A `/` at either end stays.
pub fn tidy_path(name: &str) -> String {
    let mut path = String::new();
    for (at, part) in name.replace('\\', "/").split_inclusive('/').enumerate() {
        if part != "./" && (part != "/" || at == 0) {
            path.push_str(part);
        }
    }
    path
}
