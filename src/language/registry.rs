//! The languages that there are, and what each offers.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::code::{Code, Job};
use super::definition::Language;
use super::error::LanguageError;
use super::exchange::Request;
use super::notebook::NotebookFormat;
use super::protocol::{Reply, Task};
use super::runtimes::Runner;
use super::session::{Opened, Session};
use super::tools::{Analyser, Package, TOOL_LIMITS, TestRunner, Toolbox};
use super::{java, javascript, native, python, rust, typescript};
use crate::sandbox::{Limits, SourceFile};
use crate::text;

pub static ALL: [&dyn Language; 7] = [
    &python::Python,
    &javascript::JavaScript,
    &rust::Rust,
    &typescript::TypeScript,
    &java::Java,
    &native::CPP,
    &native::C,
];

/// Their files are source to every problem. Those of any other language are data to a problem that does not take it.
static NEVER_DATA: [&dyn Language; 3] = [&python::Python, &javascript::JavaScript, &rust::Rust];

static TOOLBOXES: [Toolbox; 2] = [
    Toolbox {
        language: &python::Python,
        compiler: None,
        analyser: Some(&python::SourceReader),
        test_runner: Some(&python::Pytest),
    },
    Toolbox {
        language: &typescript::TypeScript,
        compiler: Some(&typescript::Esbuild),
        analyser: None,
        test_runner: None,
    },
];

/// The file that holds a problem's own functions for judging a result.
pub const CHECKS_FILE: &str = "checks.py";

/// For a problem that names none.
pub fn default() -> &'static dyn Language {
    &python::Python
}

/// Whether the language of this `name` is the one that steps are written in.
pub fn is_that_of_steps(name: &str) -> bool {
    name == python::Python.conventions().name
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

/// The language that a file is written in, going by its name. A header may be another's too, so ask a language itself
/// whether a file is one of its own.
pub fn of_file(path: &str) -> Option<&'static dyn Language> {
    ALL.into_iter().find(|language| language.has_extension_of(path))
}

/// The languages whose files count as source in some setting, by their places in [`ALL`].
#[derive(Clone, Copy)]
pub struct Languages(u32);

impl Languages {
    /// While the problem is not known.
    pub const ANY: Languages = Languages(u32::MAX);

    /// Where only `taken` can be handed in.
    pub fn taking(taken: &[&'static dyn Language]) -> Languages {
        let counts = |at: &usize| taken.contains(&ALL[*at]) || NEVER_DATA.contains(&ALL[*at]);
        Languages((0..ALL.len()).filter(counts).map(|at| 1 << at).sum())
    }

    /// Those that count whatever the problem.
    pub fn never_data() -> Languages {
        Languages::taking(&[])
    }

    /// The language that a file is written in, going by its name. `None` for data.
    pub fn of_file(self, path: &str) -> Option<&'static dyn Language> {
        let mut counted = (0..ALL.len()).filter(|at| self.0 & (1 << at) != 0).map(|at| ALL[at]);
        counted.find(|language| language.has_extension_of(path))
    }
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

    pub fn compiler(&self) -> Option<&'static dyn Package> {
        self.toolbox()?.compiler
    }

    /// Whether this machine has, or can fetch, what it needs.
    pub fn can_run(&self, runner: Runner) -> bool {
        self.toolchain(runner).is_ok() && self.compiler().is_none_or(|compiler| compiler.install(runner).is_ok())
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
    let job = Job::bare();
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
