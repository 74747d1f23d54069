//! One file that was handed in. It is read only when it is wanted.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::error::SubmissionError;
use super::limits::{self, MB};
use super::names;
use crate::language::{self, Language, Languages, NOTEBOOK_MB, NotebookError};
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
    /// Unset where the data beside it is secret, so that it is of use only as source.
    pub(super) may_be_data: bool,
    /// Those in which it counts as source.
    languages: Languages,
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
    /// Fails if it is longer than its archive says. `path` is what an error calls it.
    fn unpack(&self, path: &str, consumer: Consumer) -> Result<(), SubmissionError>;
}

/// Takes a file's bytes as they come.
pub(super) type Consumer<'a> = &'a mut dyn FnMut(&mut dyn Read) -> io::Result<()>;

impl File {
    fn new(path: String, size: u64, content: Content) -> File {
        File {
            path,
            size,
            root: None,
            upload: None,
            is_borrowed: false,
            may_be_data: true,
            languages: Languages::ANY,
            content,
        }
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

    /// The same file where only `languages` are source.
    pub fn among(&self, languages: Languages) -> File {
        File { languages, ..self.clone() }
    }

    pub(super) fn location(&self) -> Option<&Path> {
        if let Content::OnDisk(location) = &self.content { Some(location) } else { None }
    }

    pub fn language(&self) -> Option<&'static dyn Language> {
        self.languages.of_file(self.name())
    }

    pub(super) fn is_header(&self) -> bool {
        self.language().is_some_and(|language| language.is_header(self.name()))
    }

    /// As opposed to data, which never counts as an answer.
    pub fn is_source(&self) -> bool {
        self.language().is_some()
    }

    /// Whether it is source whatever the problem.
    pub(super) fn is_never_data(&self) -> bool {
        Languages::never_data().of_file(self.name()).is_some()
    }

    pub(super) fn is_notebook(&self) -> bool {
        language::notebook_format(self.name()).is_some()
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

    fn stream_up_to(&self, megabytes: u64, consumer: Consumer) -> Result<(), SubmissionError> {
        let too_large = || SubmissionError::TooLarge(self.path.clone(), format!("{megabytes} MB"));
        let unreadable = |error| SubmissionError::Unreadable(self.path.clone(), error);
        let most = megabytes * MB;
        if self.size > most {
            return Err(too_large());
        }
        match &self.content {
            Content::InMemory(bytes) => consumer(&mut &bytes[..]).map_err(unreadable),
            Content::Packed(packed) => packed.unpack(&self.path, consumer),
            Content::OnDisk(location) => {
                let mut file = fs::File::open(location).map_err(unreadable)?.take(most + 1);
                consumer(&mut file).map_err(unreadable)?;
                if file.limit() == 0 { Err(too_large()) } else { Ok(()) }
            }
        }
    }

    pub(super) fn read_up_to(&self, megabytes: u64) -> Result<Vec<u8>, SubmissionError> {
        let mut bytes = Vec::new();
        self.stream_up_to(megabytes, &mut |file| {
            bytes.reserve(self.size.min(limits::SOURCE_FILE_MB * MB) as usize + 1);
            file.read_to_end(&mut bytes).map(drop)
        })?;
        Ok(bytes)
    }

    /// Of a notebook, only its code.
    pub(super) fn read_source(&self) -> Result<Vec<u8>, SubmissionError> {
        match language::notebook_format(self.name()) {
            Some(format) => self.read_notebook(|file, most| format.read(file, most)),
            None => self.read_up_to(limits::SOURCE_FILE_MB).map(text::without_bom),
        }
    }

    /// Like [`File::read_source`], but a notebook stays one, and loses only its stored outputs.
    #[cfg(feature = "server")]
    pub(super) fn read_portable_source(&self) -> Result<Vec<u8>, SubmissionError> {
        match language::notebook_format(self.name()) {
            Some(format) => self.read_notebook(|file, most| format.without_outputs(file, most)),
            None => self.read_source(),
        }
    }

    /// Says where it lay on its author's machine, which can decide the entry file and what an import means.
    #[cfg(feature = "server")]
    pub fn placed(self, root: Option<&str>, is_borrowed: bool) -> File {
        File { root: root.map(Arc::from), is_borrowed, ..self }
    }

    fn read_notebook(
        &self,
        read: impl Fn(&mut dyn Read, usize) -> Result<String, NotebookError>,
    ) -> Result<Vec<u8>, SubmissionError> {
        let mut code = Ok(String::new());
        self.stream_up_to(NOTEBOOK_MB, &mut |file| {
            code = match read(file, (limits::SOURCE_FILE_MB * MB) as usize) {
                // Whose fault that is depends on where the file lies.
                Err(NotebookError::Io(error)) => return Err(error),
                read => read,
            };
            Ok(())
        })?;
        code.map(String::into_bytes).map_err(|error| match error {
            NotebookError::TooMuchCode => {
                SubmissionError::TooLarge(self.path.clone(), format!("{} MB of code", limits::SOURCE_FILE_MB))
            }
            _ => SubmissionError::BadNotebook(self.path.clone(), error),
        })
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

/// `files` where only `languages` are source.
pub(super) fn narrowed<'a>(files: impl IntoIterator<Item = &'a File>, languages: Languages) -> Vec<File> {
    let files = files.into_iter().map(|file| file.among(languages));
    files.filter(|file| file.is_source() || file.may_be_data).collect()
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
