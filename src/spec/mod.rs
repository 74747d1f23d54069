//! Problem files, read into a [`Problem`] that is valid by construction.

mod cases;
mod course;
mod error;
mod expand;
mod expect;
pub mod file;
mod generate;
mod load;
mod rule;
mod yaml;

use std::borrow::Cow;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

pub use course::{Course, CourseError};
pub use error::SpecError;
pub use expect::Expect;
pub use generate::{Draw, Drawn, Generator};
pub use load::files_under;

use crate::call::Expr;
use crate::language::{Job, Language};
use crate::points::Points;
use crate::sandbox::{Limits, SourceFile};
use crate::syntax::interface::Interface;
use crate::value::output::Comparison;

/// The file that holds a problem's `satisfies` and `checker` functions.
pub const CHECKS_FILE: &str = "checks.py";

pub struct Problem {
    pub id: String,
    pub path: PathBuf,
    /// `None` for a problem that is one file with nothing beside it.
    pub folder: Option<PathBuf>,
    /// As written, for what needs no checking and for handouts.
    pub file: file::ProblemFile,
    pub languages: Vec<&'static dyn Language>,
    /// The entry file's name, without its extension.
    pub module: String,
    pub limits: Limits,
    pub interface: Interface,
    pub rules: Vec<Rule>,
    pub provided: Vec<SourceFile>,
    pub checks: Option<SourceFile>,
}

pub struct Rule {
    pub name: String,
    pub points: Points,
    pub hint: Option<String>,
    pub hidden: bool,
    pub limits: Limits,
    pub twice: bool,
    pub bounded_memory: bool,
    pub output: OutputRules,
    pub kind: RuleKind,
}

pub enum RuleKind {
    Cases(Vec<Case>),
    Generate(Generator),
    Declares(Vec<String>),
    Mypy {
        snippet: String,
        strict: bool,
    },
    Forbids(Vec<String>),
    /// `FILE[::NODE]` with the file's folder taken off, and the files to lay out for it.
    Pytest {
        target: String,
        files: Vec<SourceFile>,
    },
    /// Left out of a handout.
    Withheld,
}

/// How a whole program's output is judged.
pub struct OutputRules {
    pub comparison: Comparison,
    pub ignore_prompts: bool,
    pub checker: Option<String>,
}

#[derive(Clone)]
pub enum Case {
    Script(Script),
    Program(ProgramCase),
}

#[derive(Clone)]
pub struct Script {
    pub name: String,
    pub stdin: String,
    /// The set-up's steps come first.
    pub steps: Vec<Arc<Step>>,
}

#[derive(Clone)]
pub struct ProgramCase {
    pub name: String,
    pub input: Content,
    pub answer: Content,
}

/// Text from the problem file, or a data file, which is read only when it is needed.
#[derive(Clone)]
pub enum Content {
    Inline(String),
    File(PathBuf),
}

#[derive(Clone)]
pub struct Step {
    /// The step as the problem wrote it, up to any arrow. A generated one has none.
    pub written: Option<String>,
    pub binds: Option<String>,
    pub expr: Arc<Expr>,
    pub expect: Option<Expect>,
    pub expect_written: Option<String>,
}

impl Problem {
    pub fn title(&self) -> &str {
        self.file.title.as_deref().unwrap_or(&self.id)
    }

    pub fn cases(&self) -> impl Iterator<Item = (&Rule, &Case)> {
        self.rules.iter().flat_map(|rule| rule.cases().iter().map(move |case| (rule, case)))
    }

    pub fn job(&self) -> Job<'_> {
        Job {
            interface: &self.interface,
            program: self.cases().any(|(_, case)| matches!(case, Case::Program(_))),
            hash_seed: 0,
        }
    }

    /// Something beside the problem file, if it is there.
    pub fn beside(&self, name: &str) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(name)).filter(|path| path.exists())
    }

    pub fn statement(&self) -> io::Result<String> {
        let bytes = self.beside("statement.md").map(std::fs::read).transpose()?.unwrap_or_default();
        Ok(crate::text::decode(&bytes).into_owned())
    }
}

impl Rule {
    pub fn cases(&self) -> &[Case] {
        if let RuleKind::Cases(cases) = &self.kind { cases } else { &[] }
    }
}

impl Case {
    /// None, for a whole program.
    pub fn steps(&self) -> &[Arc<Step>] {
        if let Case::Script(script) = self { &script.steps } else { &[] }
    }

    pub fn name(&self) -> &str {
        match self {
            Case::Script(Script { name, .. }) | Case::Program(ProgramCase { name, .. }) => name,
        }
    }
}

impl Content {
    /// With Unix line ends and no byte order mark, however it was saved.
    pub fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        let path = match self {
            Content::Inline(text) => return Ok(text.as_bytes().into()),
            Content::File(path) => path,
        };
        let mut bytes = crate::text::without_bom(std::fs::read(path)?);
        if bytes.contains(&b'\r') {
            bytes.dedup_by(|next, kept| (*kept == b'\r' && *next == b'\n').then(|| *kept = b'\n').is_some());
        }
        Ok(bytes.into())
    }
}

impl Step {
    /// The step up to any arrow.
    pub fn call(&self) -> Cow<'_, str> {
        match (&self.written, &self.binds) {
            (Some(written), _) => written.into(),
            (None, Some(name)) => format!("{name} = {}", self.expr).into(),
            (None, None) => self.expr.to_string().into(),
        }
    }

    /// What follows the arrow.
    pub fn expected(&self) -> Option<Cow<'_, str>> {
        self.expect_written
            .as_ref()
            .map(Cow::from)
            .or_else(|| self.expect.as_ref().map(|expect| expect.to_string().into()))
    }
}

impl std::fmt::Display for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.call())?;
        self.expected().map_or(Ok(()), |expected| write!(f, " -> {expected}"))
    }
}
