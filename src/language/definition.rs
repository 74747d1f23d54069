//! What a language must tell and do.

use std::sync::Arc;

use super::code::{Code, Job};
use super::error::LanguageError;
use super::notebook::{Cell, NotebookFormat};
use super::protocol::{Place, Raised};
use super::runnable::Build;
use super::runtimes::Runner;
use super::toolchain::{Search, Toolchain};
use crate::call::Calls;
use crate::interface::Interface;
use crate::outcome::failure::Culprit;
use crate::sandbox::{Command, Limits};
use crate::text;
use crate::value::Value;

pub struct Conventions {
    pub name: &'static str,
    /// The usual one first.
    pub extensions: &'static [&'static str],
    /// File stems that also mark the entry file.
    pub other_entries: &'static [&'static str],
    /// The stem of a file that, if it has all of the interface, comes before the usual entry file.
    pub library_entry: Option<&'static str>,
    /// Words that mark a line as naming another source file.
    pub import_words: &'static [&'static str],
    /// What starts a comment that runs to the end of its line.
    pub comment: &'static str,
    /// The command that a person would run a source file with. `None` where it is compiled first.
    pub interpreter: Option<&'static str>,
    pub calls: Calls,
    /// The names that a step may use with no definition, in a problem for this language alone.
    pub builtins: &'static [&'static str],
    /// Whether standard input can be read afresh within one process.
    pub rewinds_input: bool,
    pub search: Search,
}

/// What a process's standard error tells of its sudden end.
#[derive(Clone, Default)]
pub struct CrashReport {
    /// Where it was, outermost first.
    pub frames: Vec<Place>,
    /// The same, where that is left for `Runnable::places` to read.
    pub trace: String,
    pub out_of_memory: bool,
    /// Whether a segmentation fault can only mean that the stack ran out.
    pub is_memory_safe: bool,
    /// What the submission itself wrote there.
    pub printed: String,
}

/// How well a source would do as the entry file, going by what is in it. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fitness {
    /// It has something that the problem asks for. The lower the `rank`, the more that matters.
    Declares {
        rank: usize,
        is_misnamed: bool,
    },
    Helper,
    Test,
}

/// Given a submission's sources, and how many of the first of them are rivals: the position of the program, if it is plain.
pub type ProgramAmong = fn(&[String], usize) -> Option<usize>;

pub trait Language: Sync {
    fn conventions(&self) -> &'static Conventions;

    fn build(&self, runner: Runner, code: &Code, job: Job) -> Build;

    /// How most of its code is started, where that is known before the code is.
    fn usual_command(&self, _: Runner, _seed: u64, _: Limits) -> Option<Command> {
        None
    }

    fn read_crash(&self, stderr: &str) -> CrashReport;

    /// Fills in what a harness cannot tell of an error, for want of the source.
    fn read_error(&self, _: &mut Raised, _: &Code, _: Job) {}

    /// What to do about the error with this message, where only the source shows its cause.
    fn advice_from_source(&self, _message: &str, _: &Code) -> Option<String> {
        None
    }

    /// What to look for, where a wrong `result` shows its cause.
    fn advice_from_result(&self, _result: &str) -> Option<&'static str> {
        None
    }

    /// What its runtime would print of an error that ends a program, but for the places.
    fn last_words(&self, error: &Raised) -> String {
        format!("{}: {}\n", error.kind, error.message)
    }

    /// `line` with nothing in it that could end a comment, given that it has no line break.
    fn safe_in_comment(&self, line: &str) -> String {
        line.to_owned()
    }

    /// `text` as lines of comment.
    fn commented(&self, text: &str) -> String {
        let mark = self.conventions().comment;
        let comment = |line| format!("{mark} {}", self.safe_in_comment(&crate::text::inert(line)));
        text.lines().map(|line| comment(line).trim_end().to_owned() + "\n").collect()
    }

    /// Source that loads, and does nothing yet.
    fn starter(&self, job: Job) -> String;

    /// The language that its own compiler writes. A file in that is either built from one of its own, or a helper.
    fn compiles_to(&self) -> Option<&'static dyn Language> {
        None
    }

    /// False for a source that, by its name, could only ever serve another.
    fn can_be_entry(&self, _path: &str) -> bool {
        true
    }

    /// What a file is called that the problem calls `module`, without its extension.
    fn file_stem(&self, module: &str) -> String {
        module.to_owned()
    }

    /// Where files are named for what they declare: how to weigh one, given its stem and its source.
    fn fitness_as_entry(&self) -> Option<fn(&str, &str, Job) -> Fitness> {
        None
    }

    /// Where any file may have a `main` of its own: how to tell the program from its parts and its trials.
    fn program_among(&self) -> Option<ProgramAmong> {
        None
    }

    /// What could outlive a case, if the source alone tells. Otherwise the harness is asked.
    fn culprits_in_source(&self, _: &Code) -> Option<Vec<Culprit>> {
        None
    }

    /// Whether `source` defines `name` at its top level. It matters only for a name among the `builtins`.
    /// Where steps can reach only what the interface declares, no other name is in their way.
    fn defines(&self, _source: &str, _name: &str) -> bool {
        false
    }

    /// Those that any of its versions has. It matters only where steps can import.
    fn standard_modules(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn notebook_format(&self) -> Option<&'static dyn NotebookFormat> {
        None
    }

    /// Whether the file is there to be included, so that any other source comes before it as the entry file.
    fn is_header(&self, _path: &str) -> bool {
        false
    }

    /// Where all sources are compiled together: how much `source` looks like the one to start from.
    fn rank_as_entry(&self, _source: &str, _: Job) -> Option<usize> {
        None
    }

    /// Whether code frees its own memory, and the harness can tell what it has not.
    fn finds_leaks(&self) -> bool {
        false
    }

    /// Whether its values may have no identity, so that its harness must guess which one a name stands for.
    fn guesses_identity(&self) -> bool {
        false
    }

    /// Whether the objects of this code can be told apart by more than what they hold.
    fn gives_identity(&self, _: &Code) -> bool {
        true
    }

    /// Why this language cannot implement the interface, if it cannot.
    fn cannot_implement(&self, _: &Interface) -> Option<String> {
        None
    }

    /// Why this language has nothing for `value` itself, whatever is inside it, if it has not.
    fn cannot_hold(&self, _value: &Value) -> Option<&'static str> {
        None
    }
}

impl dyn Language {
    pub fn name(&self) -> &'static str {
        self.conventions().name
    }

    /// `main.py` for `main`.
    pub fn file_name(&self, stem: &str) -> String {
        format!("{}.{}", self.file_stem(stem), self.conventions().extensions[0])
    }

    pub fn has_extension_of(&self, path: &str) -> bool {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        self.conventions().extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
    }

    /// Whether a file of this name is code that its own code can bring in.
    pub fn can_import(&self, path: &str) -> bool {
        self.has_extension_of(path) || self.compiles_to().is_some_and(|target| target.has_extension_of(path))
    }

    pub fn notebook_format_of(&self, path: &str) -> Option<&'static dyn NotebookFormat> {
        let (_, extension) = path.rsplit_once('.')?;
        self.notebook_format().filter(|format| format.extension().eq_ignore_ascii_case(extension))
    }

    /// Those of `source`, if the file that it was read from is a notebook.
    pub fn cells<'a>(&self, path: &str, source: &'a str) -> Vec<Cell<'a>> {
        self.notebook_format_of(path).map_or_else(Vec::new, |format| format.cells(source))
    }

    pub fn toolchain(&self, runner: Runner) -> Result<Arc<Toolchain>, LanguageError> {
        runner.toolchain(&self.conventions().search)
    }

    /// The words of those lines of `source` that bring in other files.
    pub fn imported<'a>(&self, source: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let markers = self.conventions().import_words;
        let imports = source.lines().filter(move |line| markers.iter().any(|marker| line.contains(marker)));
        imports.flat_map(text::words)
    }

    /// Whether two sources differ only in their layout and their comments.
    pub fn is_same_source(&self, a: &str, b: &str) -> bool {
        fn bare<'a>(source: &'a str, comment: &'a str) -> impl Iterator<Item = char> {
            let code = source.lines().map(move |line| line.split_once(comment).map_or(line, |(code, _)| code));
            code.flat_map(str::chars).filter(|c| !c.is_whitespace())
        }
        let comment = self.conventions().comment;
        bare(a, comment).eq(bare(b, comment))
    }
}

impl PartialEq for dyn Language {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}
