//! A path, a zip or an LMS download into named source files. Knows nothing of rules.

mod archive;
mod assign;
mod entry;
mod files;
mod lms;
mod roster;

use std::collections::HashSet;
use std::path::Path;

pub use assign::{Assignment, assign, assign_file};
pub use files::{File, Files};
pub use roster::{HandIn, Roster};

use crate::language::Code;
use crate::sandbox::SourceFile;
use crate::spec::Problem;
use crate::text;

#[derive(Debug, thiserror::Error)]
pub enum SubmissionError {
    #[error("{0} cannot be read: {1}")]
    Unreadable(String, std::io::Error),
    #[error("{0} is too large: the limit is {1}")]
    TooLarge(String, String),
    #[error("{0} is not a zip file that can be read: {1}")]
    BadArchive(String, String),
    #[error("{0} holds a path that leaves its folder: {1}")]
    EscapingPath(String, String),
    #[error("there is no source file to grade in {0}\nhelp: `grade start ID` writes one to begin from")]
    Nothing(String),
    #[error("there is no source file to grade; this problem takes {0}")]
    NoSource(String),
    #[error("{0} is in {1}, and this problem takes {2}")]
    OtherLanguage(String, &'static str, String),
    #[error("any of these could be the file to grade: {0}\nhelp: keep one, named {1}")]
    SeveralEntries(String, String),
    #[error(
        "it is not clear which problem {0} answers; it could be: {1}\nhelp: put it in a folder named after the problem, or pass --problem ID"
    )]
    UnknownProblem(String, String),
}

/// One solution to one problem, ready to be judged.
#[derive(Clone)]
pub struct Submission {
    /// With the problem's provided files laid over it.
    pub code: Code,
    /// The paths in `code` that are the author's own.
    pub own: Vec<String>,
    /// The entry file, by its path in what was handed in.
    pub file: String,
    pub notes: Vec<String>,
}

impl Submission {
    /// Picks the entry file from `files`, unless `entry` names it.
    pub fn new(problem: &Problem, files: &[File], entry: Option<&str>) -> Result<Submission, SubmissionError> {
        entry::prepare(problem, files, entry)
    }

    /// A solution that lies in the problem's own folder: a file with what it imports, or a folder.
    pub fn at(problem: &Problem, path: &Path) -> Result<Submission, SubmissionError> {
        let Files { files, entry, .. } = Files::at(path, None)?;
        Submission::new(problem, &files, entry.as_deref())
    }

    /// The solutions in one of the problem's folders, such as `reference`: at most one for each language.
    pub fn each_language(problem: &Problem, folder: &[SourceFile]) -> Vec<Result<Submission, SubmissionError>> {
        let files: Vec<File> = folder.iter().map(|file| File::in_memory(&file.path, &file.bytes)).collect();
        let of_language =
            |language| files.iter().filter(|file| file.language() == Some(language)).cloned().collect::<Vec<_>>();
        let listed = crate::language::ALL.into_iter().filter(|language| problem.languages.contains(language));
        listed
            .map(of_language)
            .filter(|files| !files.is_empty())
            .map(|files| Submission::new(problem, &files, None))
            .collect()
    }

    /// The author's files that the entry file could lead to, going by the names in them. Not their tests or old drafts.
    pub fn files_in_use(&self) -> Vec<&str> {
        let (mut used, mut unused): (Vec<&str>, Vec<&str>) =
            self.own.iter().map(String::as_str).partition(|path| *path == self.code.entry);
        let mut next = 0;
        while let Some(source) = used.get(next).and_then(|path| self.code.text(path)) {
            next += 1;
            let words: HashSet<&str> = text::words(&source).collect();
            let name_of = |path: &&str| {
                path.rsplit(['/', '.'])
                    .skip(1)
                    .find(|part| *part != "__init__")
                    .is_some_and(|name| words.contains(name))
            };
            used.extend(unused.extract_if(.., |path| name_of(&&**path)));
        }
        used
    }

    pub fn from_source(problem: &Problem, name: &str, source: &str) -> Result<Submission, SubmissionError> {
        Submission::new(problem, &[File::in_memory(name, source.as_bytes())], Some(name))
    }
}
