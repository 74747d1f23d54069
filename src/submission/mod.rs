//! A path, an archive or an LMS download into named files. Knows nothing of rules.

mod archive;
mod assign;
mod copies;
mod data;
mod entry;
mod error;
mod file;
mod files;
mod folder;
mod glance;
mod layout;
mod limits;
mod listing;
mod lms;
mod lone;
mod mentions;
mod names;
mod own_tests;
mod owner;
#[cfg(feature = "server")]
mod parcel;
mod problems;
mod roster;

use std::collections::HashSet;
use std::path::Path;

pub use assign::{Assignment, assign, assign_file};
pub use error::SubmissionError;
pub use file::File;
pub use files::Files;
pub use glance::Glance;
#[cfg(feature = "server")]
pub use lms::is_one_students;
#[cfg(feature = "server")]
pub use parcel::{Capacity, Parcel};
pub use problems::Problems;
pub use roster::{HandIn, Roster};

use crate::language::{self, Code, Languages};
use crate::sandbox::SourceFile;
use crate::spec::Problem;
use crate::text;
use layout::Layout;

/// One solution to one problem, ready to be judged.
#[derive(Clone)]
pub struct Submission {
    /// With its own data, and the problem's provided files laid over it.
    pub code: Code,
    /// The sources in `code` that are the author's own. Of those outside its folder, only what it could lead to.
    pub own: Vec<String>,
    /// The files in `code` that are the author's tests, if the problem grades those. The entry file may be one.
    pub tests: Vec<String>,
    /// The entry file, by its path in what was handed in.
    pub file: String,
    pub notes: Vec<String>,
}

impl Submission {
    /// Picks the entry file from `files`, unless `named` is its path.
    pub fn new(problem: &Problem, files: &[File], named: Option<&str>) -> Result<Submission, SubmissionError> {
        let mut notes = Vec::new();
        let files = file::narrowed(files, problem.source_languages());
        let files = copies::newest(problem, &files, &mut notes)?;
        let named = match own_tests::entry(problem, &files)? {
            Some(tests) => Some(tests.path.as_str()),
            None => own_tests::unless_a_test(problem, &files, named)?,
        };
        let entry = match named {
            Some(path) => entry::named(problem, &files, path)?,
            None => entry::choose(problem, &files, &mut notes)?,
        };
        // To an answer in one language, a file in another is data even if the problem takes both.
        let laid = file::narrowed(files.iter().copied(), Languages::taking(&[entry.language]));
        let files: Vec<&File> = laid.iter().collect();
        let Layout { code, mut own } = Layout::of(problem, entry, &files, &mut notes)?;
        let is_outer = |path: &String| path.starts_with("../");
        if own.iter().any(is_outer) {
            let in_use: HashSet<String> = reachable(&code, &own).into_iter().map(str::to_owned).collect();
            own.retain(|path| !is_outer(path) || in_use.contains(path));
        }
        Ok(Submission { tests: own_tests::paths(problem, &code), code, own, file: entry.file.path.clone(), notes })
    }

    /// A solution that lies in the problem's own folder: a file with what it names, or a folder.
    pub fn at(problem: &Problem, path: &Path) -> Result<Submission, SubmissionError> {
        let Files { files, entry, .. } = Files::at(path, None)?;
        Submission::new(problem, &files, entry.as_deref())
    }

    /// The solutions in one of the problem's folders, such as `reference`: at most one for each language.
    pub fn each_language(problem: &Problem, folder: &[SourceFile]) -> Vec<Result<Submission, SubmissionError>> {
        let all: Vec<File> = folder.iter().map(|file| File::in_memory(&file.path, &file.bytes)).collect();
        let mut solutions = Vec::new();
        for language in language::ALL.into_iter().filter(|language| problem.languages.contains(language)) {
            let mut files = file::narrowed(&all, problem.source_languages());
            files.retain(|file| !file.is_source() || language.has_extension_of(file.name()));
            // Headers alone are this language's answer only if they serve no other's.
            let others = || all.iter().filter(|file| !file.is_header()).filter_map(File::language);
            let is_an_answer = |file: &File| {
                !file.is_header()
                    || (language.can_be_entry(file.name()) && !others().any(|it| it.has_extension_of(file.name())))
            };
            if files.iter().any(|file| file.is_source() && is_an_answer(file)) {
                solutions.push(Submission::new(problem, &files, None));
            }
        }
        solutions
    }

    pub fn from_source(problem: &Problem, name: &str, source: &str) -> Result<Submission, SubmissionError> {
        Submission::new(problem, &[File::in_memory(name, source.as_bytes())], Some(name))
    }

    /// Whether there is more to it than tests.
    pub fn has_solution(&self) -> bool {
        !self.tests.contains(&self.code.entry)
    }

    /// The author's files that the entry file could lead to. Not their tests or old drafts.
    pub fn files_in_use(&self) -> Vec<&str> {
        reachable(&self.code, &self.own)
    }
}

/// The entry file, and those of `sources` that it could lead to, going by the names in them.
fn reachable<'a>(code: &Code, sources: &'a [String]) -> Vec<&'a str> {
    let (mut used, mut unused): (Vec<&str>, Vec<&str>) =
        sources.iter().map(String::as_str).partition(|path| *path == code.entry);
    // Nothing can import a notebook.
    unused.retain(|path| code.language.notebook_format_of(path).is_none());
    let mut next = 0;
    while let Some(source) = used.get(next).and_then(|path| code.text(path)) {
        next += 1;
        let words: HashSet<&str> = text::words(&source).collect();
        let is_named = |name: &str| text::words(name).all(|word| words.contains(word));
        let is_led_to = |path: &mut &str| {
            let mut parts = names::split(path).0.rsplit('/');
            let (stem, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
            // Such a file stands for its folder. One around the entry file needs no name at all.
            let is_its_folders = language::litter::FOLDER_STEMS.contains(&stem)
                || code.language.conventions().other_entries.contains(&stem);
            is_named(stem) || (is_its_folders && is_named(folder))
        };
        used.extend(unused.extract_if(.., is_led_to));
    }
    used
}
