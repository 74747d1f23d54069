//! The languages that there are, and what each offers.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::definition::{Code, Job, Language};
use super::error::LanguageError;
use super::notebook::NotebookFormat;
use super::protocol::{Reply, Task};
use super::runtimes::Runner;
use super::session::{Opened, Request, Session};
use super::tools::{Analyser, Package, TOOL_LIMITS, TestRunner, Toolbox};
use super::{javascript, python, rust};
use crate::interface::Interface;
use crate::sandbox::{Limits, SourceFile};
use crate::text;

pub static ALL: [&dyn Language; 3] = [&python::Python, &javascript::JavaScript, &rust::Rust];

static TOOLBOXES: [Toolbox; 1] =
    [Toolbox { language: &python::Python, analyser: Some(&python::SourceReader), test_runner: Some(&python::Pytest) }];

/// The file that holds a problem's own functions for judging a result.
pub const CHECKS_FILE: &str = "checks.py";

/// For a problem that names none.
pub fn default() -> &'static dyn Language {
    &python::Python
}

/// A problem's [`CHECKS_FILE`] as code, with `beside` for it to import.
pub fn checks(file: &SourceFile, beside: &[SourceFile]) -> Code {
    let mut code = Code::of_file(&python::Python, file.clone());
    code.files.splice(..0, beside.iter().cloned());
    code
}

pub fn named(name: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.name() == name)
}

/// What to offer for a `name` that is none of ours. One that merely begins ours may well be another language.
pub fn suggest(name: &str) -> String {
    let names = ALL.map(|language| language.name());
    let misspelt = text::near_match(name, names).filter(|near| near.len().abs_diff(name.len()) <= 2);
    let by_extension = of_file(&format!(".{name}")).map(|language| language.name());
    match misspelt.or(by_extension) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("choose from: {}", text::listed(names)),
    }
}

/// The language that a file is written in, going by its name.
pub fn of_file(path: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.has_extension_of(path))
}

/// How to read a file, if its name is a notebook's.
pub fn notebook_format(path: &str) -> Option<&'static dyn NotebookFormat> {
    ALL.into_iter().find_map(|language| language.notebook_format_of(path))
}

/// The text of one of a problem's own files, or the code if it is a notebook. `grade check` tells of a damaged one.
pub fn source_of(file: &SourceFile) -> Cow<'_, str> {
    match notebook_format(&file.path) {
        Some(format) => format.read(&mut &file.bytes[..], usize::MAX).unwrap_or_default().into(),
        None => text::decode(&file.bytes),
    }
}

impl dyn Language {
    fn toolbox(&self) -> Option<&'static Toolbox> {
        TOOLBOXES.iter().find(|toolbox| toolbox.language == self)
    }

    pub fn analyser(&self) -> Option<&'static dyn Analyser> {
        self.toolbox()?.analyser
    }

    pub fn test_runner(&self) -> Option<&'static dyn TestRunner> {
        self.toolbox()?.test_runner
    }

    /// What its analyser and its test runner fetch on first use.
    pub fn packages(&self) -> Vec<&'static dyn Package> {
        let type_checker = self.analyser().map(Analyser::type_checker);
        type_checker.into_iter().chain(self.test_runner().map(TestRunner::package)).collect()
    }
}

/// Builds and loads an empty solution, as a submission would be, to see that this machine can.
pub fn try_out(runner: Runner, language: &'static dyn Language) -> Result<(), LanguageError> {
    let job = Job {
        interface: &Interface::default(),
        program: false,
        has_suite: false,
        packages: &[],
        sanitize: true,
        seed: 0,
    };
    let code = Code::of_file(language, SourceFile::new(language.file_name("main"), language.starter(job)));
    let mut session = match Session::open(runner, &code, job)? {
        Opened::Ready(session) => session,
        Opened::Rejected(words) => return Err(LanguageError::Broken(format!("it compiles nothing: {words}"))),
    };
    let mut loaded = false;
    // As little memory as a problem gets by default.
    let request = Request::new(Task::Steps(&[]), Limits { memory_mb: 256, ..TOOL_LIMITS });
    let run = session.run(&request, &mut |reply, _| {
        loaded |= matches!(reply, Reply::Loaded);
        ControlFlow::Continue(())
    })?;
    if loaded {
        return Ok(());
    }
    let said = session.aftermath(0..0).crash.printed;
    Err(LanguageError::Broken(format!("it loads nothing ({:?}) {said}", run.ending)))
}
