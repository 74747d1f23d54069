//! A problem as it was when it was read. Editing its files changes nothing here.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use super::case::Case;
use super::content::Content;
use super::file::ProblemFile;
use super::folder::solutions_in;
use super::generate::Generator;
use super::names::Names;
use crate::digest;
use crate::interface::Interface;
use crate::language::{self, Code, Job, Language, Languages, Requirement, Suite, TestRunner, Usage};
use crate::points::Points;
use crate::sandbox::{Limits, SourceFile};
use crate::value::output::Comparison;

/// How much of a problem's data is kept in memory. The rest is read when it is needed, and must not have changed.
const MAX_HELD_BYTES: u64 = 32 << 20;

pub struct Problem {
    pub id: String,
    pub(crate) path: PathBuf,
    /// `None` for a problem that is one file with nothing beside it.
    pub(crate) folder: Option<PathBuf>,
    /// As written, for what needs no checking and for handouts.
    pub(crate) file: ProblemFile,
    pub(crate) languages: Vec<&'static dyn Language>,
    pub(crate) packages: Vec<Requirement>,
    /// The entry file's name, without its extension.
    pub(crate) module: String,
    pub(crate) limits: Limits,
    pub(crate) interface: Interface,
    pub(crate) names: Names,
    pub(crate) rules: Vec<Rule>,
    pub(crate) provided: Vec<SourceFile>,
    pub(crate) reference: Vec<SourceFile>,
    pub(crate) starter: Vec<SourceFile>,
    pub(crate) checks: Option<SourceFile>,
    pub(super) statement: Content,
    pub(super) source: String,
    pub(super) digest: OnceLock<String>,
}

pub struct Rule {
    pub name: String,
    pub points: Points,
    pub hint: Option<String>,
    pub hidden: bool,
    pub limits: Limits,
    /// Whether it earns points in proportion to the cases that pass.
    pub partial: bool,
    pub twice: bool,
    pub bounded_memory: bool,
    pub freed_memory: bool,
    pub output: OutputRules,
    /// The check that talks to the program, and is given each case's input in its place.
    pub interactor: Option<String>,
    pub kind: RuleKind,
    /// In a handout: what its written cases came from.
    pub drawn_from: Option<Generator>,
}

pub enum RuleKind {
    Cases(Vec<Case>),
    Generate(Generator),
    Source(SourceCheck),
    Suite(Suite),
    Catches(Catches),
    /// Staff give the points.
    Manual,
    /// Left out of a handout.
    Withheld,
}

/// The solutions that a student's own tests are tried on.
pub struct Catches {
    /// The reference first.
    pub right: Vec<Implementation>,
    pub mistakes: Vec<Implementation>,
}

pub struct Implementation {
    /// In the problem's folder.
    pub path: String,
    /// Without any tests that lie with it.
    pub files: Vec<SourceFile>,
}

impl Implementation {
    /// What a student is told: `off-by-one` for `wrong/off-by-one.py`.
    pub fn name(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        language::of_file(name).and(name.rsplit_once('.')).map_or(name, |(stem, _)| stem)
    }
}

/// What a rule wants of the source itself.
pub enum SourceCheck {
    Declares(Vec<String>),
    Uses(Usage),
    Types { snippet: String, strict: bool },
}

/// How what is printed is judged.
pub struct OutputRules {
    pub comparison: Comparison,
    pub ignore_prompts: bool,
    pub checker: Option<String>,
    pub validator: Option<Validator>,
}

/// A program of the problem's own that judges output, or talks to the submission.
pub struct Validator {
    pub code: Code,
    /// Where its files lie in the problem's folder.
    pub folder: String,
    pub flags: Vec<String>,
    pub is_interactive: bool,
    /// Held while it is built, so that jobs that start together find the first one's build.
    pub building: Mutex<()>,
}

impl Problem {
    pub fn max_score(&self) -> Points {
        self.rules.iter().map(|rule| rule.points).sum()
    }

    pub fn title(&self) -> &str {
        self.file.title.as_deref().unwrap_or(&self.id)
    }

    /// The same for two problems only if they are shown and graded alike. It reads all of their data, once.
    pub fn digest(&self) -> io::Result<&str> {
        if let Some(digest) = self.digest.get() {
            return Ok(digest);
        }
        let mut parts = vec![self.id.clone(), digest::of([&self.source]), digest::of([self.statement.read()?])];
        let mut groups = vec![&self.provided[..], &self.reference, &self.starter, self.checks.as_slice()];
        groups.extend(self.rules.iter().filter_map(Rule::suite).map(|suite| &suite.files[..]));
        groups.extend(self.validators().map(|validator| &validator.code.files[..]));
        for catches in self.rules.iter().filter_map(Rule::catches) {
            groups.extend(catches.right.iter().chain(&catches.mistakes).map(|solution| &solution.files[..]));
        }
        for files in groups {
            parts.push(digest::of(files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes])));
        }
        for (_, case) in self.cases() {
            for content in case.contents().filter(|content| content.path().is_some()) {
                parts.push(digest::of([case.name.as_bytes(), &content.read()?]));
            }
        }
        Ok(self.digest.get_or_init(|| digest::of(parts)))
    }

    pub(crate) fn cases(&self) -> impl Iterator<Item = (&Rule, &Case)> {
        self.rules.iter().flat_map(|rule| rule.cases().iter().map(move |case| (rule, case)))
    }

    pub(crate) fn validators(&self) -> impl Iterator<Item = &Validator> {
        self.rules.iter().filter_map(|rule| rule.output.validator.as_ref())
    }

    /// Whether a reference in one language proves it for all: there are only whole programs, and stored answers.
    pub(crate) fn is_alike_in_every_language(&self) -> bool {
        let is_stored = |case: &Case| case.is_program() && !case.asks_reference();
        self.rules.iter().all(|rule| match &rule.kind {
            RuleKind::Cases(cases) => cases.iter().all(is_stored),
            kind => matches!(kind, RuleKind::Manual | RuleKind::Withheld),
        })
    }

    /// The cases that are shown beside its statement.
    pub(crate) fn examples(&self) -> impl Iterator<Item = (&Rule, &Case)> {
        let named = |name| self.cases().find(|(rule, case)| !rule.hidden && case.name == name);
        self.file.examples.0.iter().map(String::as_str).filter_map(named)
    }

    /// A file in any other language is data to it.
    pub(crate) fn source_languages(&self) -> Languages {
        Languages::taking(&self.languages)
    }

    /// The names in `accepted/` or `wrong/`. Each source file is one solution, and so is each folder.
    pub(crate) fn solutions_in(&self, folder: &str) -> Vec<String> {
        solutions_in(self.beside(folder), self.source_languages())
    }

    pub(crate) fn job(&self) -> Job<'_> {
        let program = self.cases().any(|(_, case)| case.is_program());
        let has_suite = self.rules.iter().any(|rule| rule.suite().is_some());
        let sanitize = self.file.sanitize.unwrap_or(true);
        Job {
            interface: &self.interface,
            program,
            has_suite,
            packages: &self.packages,
            sanitize,
            seed: 0,
            usual_limits: Some(self.limits),
            draft: None,
        }
    }

    /// Whether any rule grades the student's own tests.
    pub(crate) fn grades_tests(&self) -> bool {
        self.file.rules.iter().any(|rule| rule.catches.is_some())
    }

    pub(crate) fn grades_only_tests(&self) -> bool {
        self.file.rules.iter().all(|rule| rule.catches.is_some())
    }

    fn runner_of_own_tests(&self) -> Option<&'static dyn TestRunner> {
        self.languages.first().filter(|_| self.grades_tests())?.test_runner()
    }

    /// Whether a file that was handed in belongs to the tests that it grades.
    pub(crate) fn is_own_test(&self, path: &str, source: &str) -> bool {
        self.runner_of_own_tests().is_some_and(|runner| runner.is_own_test(path, source, &self.module))
    }

    /// The file of tests that we make for a student to start from, if it grades tests.
    pub(crate) fn test_starter(&self) -> Option<SourceFile> {
        Some(self.runner_of_own_tests()?.own_starter(&self.module, &self.interface))
    }

    /// Something beside the problem file, if it is there now.
    pub(crate) fn beside(&self, name: &str) -> Option<PathBuf> {
        self.folder.as_ref().map(|folder| folder.join(name)).filter(|path| path.exists())
    }

    pub fn statement(&self) -> io::Result<String> {
        Ok(String::from_utf8_lossy(&self.statement.read()?).into_owned())
    }

    /// Reads its data into memory, as far as there is room.
    pub(super) fn hold(&self) {
        let mut room = MAX_HELD_BYTES;
        for content in [&self.statement].into_iter().chain(self.cases().flat_map(|(_, case)| case.contents())) {
            content.hold(&mut room);
        }
    }
}

impl Rule {
    /// Those that are written out.
    pub fn cases(&self) -> &[Case] {
        if let RuleKind::Cases(cases) = &self.kind { cases } else { &[] }
    }

    pub fn is_manual(&self) -> bool {
        matches!(self.kind, RuleKind::Manual)
    }

    pub fn interactive_validator(&self) -> Option<&Validator> {
        self.output.validator.as_ref().filter(|validator| validator.is_interactive)
    }

    pub fn catches(&self) -> Option<&Catches> {
        if let RuleKind::Catches(catches) = &self.kind { Some(catches) } else { None }
    }

    pub fn suite(&self) -> Option<&Suite> {
        if let RuleKind::Suite(suite) = &self.kind { Some(suite) } else { None }
    }
}
