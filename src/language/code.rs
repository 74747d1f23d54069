//! One solution's files, and what they will be asked to do.

use std::borrow::Cow;

use super::definition::Language;
use super::requirement::Requirement;
use crate::interface::Interface;
use crate::sandbox::{Limits, SourceFile};
use crate::text;

/// One solution's files.
#[derive(Clone)]
pub struct Code {
    pub language: &'static dyn Language,
    /// The name of the file to load. If that is a notebook's, the file holds only its code, as plain source.
    pub entry: String,
    /// What the problem calls that file, without its extension.
    pub module: String,
    /// Where that file lies in what was handed in: empty, or a path that ends in `/`. The code runs there.
    pub folder: String,
    /// By their paths from `folder`. One that lies outside it starts with a `../` for each level, and no more.
    pub files: Vec<SourceFile>,
}

/// What the code will be asked to do.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub interface: &'a Interface,
    /// Whether it is ever run as a whole program.
    pub program: bool,
    /// Whether a suite of tests is ever run on it, so that it may import their framework.
    pub has_suite: bool,
    /// What it may import besides the standard library.
    pub packages: &'a [Requirement],
    /// Whether it is built with checks for overflow, memory errors and undefined behaviour, where those are optional.
    pub sanitize: bool,
    /// What random numbers, hash order and their like start from, in every case.
    pub seed: u64,
    /// Those of its cases, unless they have their own.
    pub usual_limits: Option<Limits>,
    /// A name for the work that the code is one version of, if its builds may draw on those of earlier versions.
    pub draft: Option<&'a str>,
}

impl Job<'static> {
    /// For code that is no answer to a problem.
    pub fn bare() -> Job<'static> {
        static NOTHING: Interface = Interface { text: String::new(), imports: Vec::new(), items: Vec::new() };
        Job {
            interface: &NOTHING,
            program: false,
            has_suite: false,
            packages: &[],
            sanitize: true,
            seed: 0,
            usual_limits: None,
            draft: None,
        }
    }
}

impl Code {
    /// Code that is `entry` and nothing else.
    pub fn of_file(language: &'static dyn Language, entry: SourceFile) -> Code {
        let module = entry.path.rsplit_once('.').map_or(entry.path.as_str(), |(stem, _)| stem).to_owned();
        Code { language, entry: entry.path.clone(), module, folder: String::new(), files: vec![entry] }
    }

    /// How its author would start it from a shell.
    pub fn command_line(&self) -> Vec<String> {
        match self.language.conventions().interpreter {
            Some(interpreter) => vec![interpreter.to_owned(), self.entry.clone()],
            None => vec![format!("./{}", self.module)],
        }
    }

    pub fn text(&self, path: &str) -> Option<Cow<'_, str>> {
        self.files.iter().find(|file| file.path == path).map(|file| text::decode(&file.bytes))
    }

    /// A line of a file as its author counts it. In a notebook that is from the start of a cell.
    pub fn cell_and_line(&self, path: &str, line: usize) -> (Option<usize>, usize) {
        let source = self.language.notebook_format_of(path).and_then(|_| self.text(path)).unwrap_or_default();
        match self.language.cells(path, &source).iter().rfind(|cell| cell.offset < line) {
            Some(cell) => (Some(cell.number), line - cell.offset),
            None => (None, line),
        }
    }

    /// The files that are in this code's language, as opposed to data.
    pub fn sources(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| self.language.has_extension_of(&file.path))
    }
}

/// Errs toward yes, in any language.
pub fn may_read_the_clock(source: &str) -> bool {
    const CLOCKS: [&str; 11] = [
        "time",
        "ctime",
        "chrono",
        "datetime",
        "datetime64",
        "Timestamp",
        "Date",
        "Calendar",
        "currentTimeMillis",
        "nanoTime",
        "performance",
    ];
    CLOCKS.iter().any(|word| text::has_word(source, word))
}
