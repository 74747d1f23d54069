//! Builds, loads and calls code. A language is one folder here, and one line in [`ALL`].

pub mod cache;
mod javascript;
mod positional;
mod protocol;
mod python;
mod rust;
mod session;
mod toolchain;

use std::path::PathBuf;

pub use protocol::{Cause, Culprit, Place, Raised, Reply, Task};
pub use python::tools;
pub use session::{Opened, Request, Run, Session};
pub use toolchain::Toolchain;

use crate::call::{Action, Expr};
use crate::sandbox::{Command, Limits, Sandbox, SandboxError, SourceFile};
use crate::syntax::interface::Interface;

pub static ALL: [&dyn Language; 3] = [
    &python::Python, // The default, and the language of `interface`, `checks.py` and the `tools`.
    &javascript::JavaScript,
    &rust::Rust,
];

pub fn default() -> &'static dyn Language {
    ALL[0]
}

pub fn named(name: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.name() == name)
}

/// The language that a file is written in, going by its name.
pub fn of_file(path: &str) -> Option<&'static dyn Language> {
    let extension = path.rsplit_once('.')?.1.to_ascii_lowercase();
    ALL.into_iter().find(|language| language.conventions().extensions.contains(&extension.as_str()))
}

/// Something of ours is missing or broken. Never the submission's fault.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LanguageError {
    #[error("{problem}\nhelp: {remedy}")]
    Unavailable { problem: String, remedy: String },
    #[error("{0}")]
    Broken(String),
}

impl From<SandboxError> for LanguageError {
    fn from(error: SandboxError) -> LanguageError {
        LanguageError::Broken(error.to_string())
    }
}

impl From<std::io::Error> for LanguageError {
    fn from(error: std::io::Error) -> LanguageError {
        LanguageError::Broken(error.to_string())
    }
}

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
    /// Whether calls can have keyword arguments and default values. If not, the grader fills them in.
    pub keywords: bool,
    /// Whether standard input can be read afresh within one process.
    pub rewinds_input: bool,
}

/// One solution's source files.
#[derive(Clone)]
pub struct Code {
    pub language: &'static dyn Language,
    /// The path of the file to load.
    pub entry: String,
    /// What the problem calls that file, without its extension.
    pub module: String,
    pub files: Vec<SourceFile>,
}

/// What the code will be asked to do.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub interface: &'a Interface,
    /// Whether it is ever run as a whole program.
    pub program: bool,
    /// Decides the order of sets and the like, where the runtime lets us.
    pub hash_seed: u32,
}

pub enum Build {
    Ready(Built),
    /// The compiler's own words.
    Rejected(String),
}

#[derive(Default)]
pub struct Built {
    pub executable: Option<PathBuf>,
    /// What a fork server should prepare.
    pub warm: Vec<String>,
    pub hash_seed: u32,
    /// Set when loading the code again in one process would not be a fresh start.
    pub needs_fresh_process: bool,
}

/// What a process's standard error tells of its sudden end.
#[derive(Default)]
pub struct Autopsy {
    /// Where it was, outermost first.
    pub frames: Vec<Place>,
    pub out_of_memory: bool,
    /// Whether a segmentation fault can only mean that the stack ran out.
    pub is_memory_safe: bool,
    /// What the submission itself wrote there.
    pub printed: String,
}

pub trait Language: Sync {
    fn conventions(&self) -> &'static Conventions;

    fn toolchain(&self) -> Result<&'static Toolchain, LanguageError>;

    fn build(&self, sandbox: &Sandbox, code: &Code, job: Job) -> Result<Build, LanguageError>;

    /// How to start the harness. It is `metered` if it will be asked to weigh its live memory.
    fn command(&self, built: &Built, limits: Limits, metered: bool) -> Result<Command, LanguageError>;

    fn autopsy(&self, stderr: &str) -> Autopsy;

    /// What keeps its contents after `actions` have run.
    fn culprits(&self, session: &mut Session, actions: &[Action], limits: Limits) -> Vec<Culprit> {
        let request = Request { secret: true, ..Request::new(Task::Culprits(actions), limits) };
        session.collect(&request).unwrap_or_default()
    }

    /// Source that loads, and does nothing yet.
    fn starter(&self, job: Job) -> String;

    /// Why this language cannot implement the interface, if it cannot.
    fn cannot_implement(&self, _: &Interface) -> Option<String> {
        None
    }

    /// Why this language cannot evaluate `expr` itself, its parts aside, if it cannot.
    fn cannot_evaluate(&self, _expr: &Expr, _: &Interface) -> Option<String> {
        None
    }
}

impl dyn Language {
    pub fn name(&self) -> &'static str {
        self.conventions().name
    }

    /// `main.py` for `main`.
    pub fn file_name(&self, stem: &str) -> String {
        format!("{stem}.{}", self.conventions().extensions[0])
    }

    pub fn cannot_express(&self, expr: &Expr, interface: &Interface) -> Option<String> {
        let within = |expr: &Expr| expr.find(&|part| self.cannot_evaluate(part, interface));
        if self.conventions().keywords {
            within(expr)
        } else {
            positional::rewrite(expr, interface).map_or_else(Some, |e| within(&e))
        }
    }

    /// The words of those lines of `source` that bring in other files.
    pub fn imported<'a>(&self, source: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let markers = self.conventions().import_words;
        let imports = source.lines().filter(move |line| markers.iter().any(|marker| line.contains(marker)));
        imports.flat_map(crate::text::words)
    }
}

impl PartialEq for dyn Language {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Code {
    pub fn text(&self, path: &str) -> Option<std::borrow::Cow<'_, str>> {
        self.files.iter().find(|file| file.path == path).map(|file| crate::text::decode(&file.bytes))
    }

    /// The files that are in this code's language, as opposed to data.
    pub fn sources(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().filter(|file| of_file(&file.path) == Some(self.language))
    }
}
