//! What a language may offer besides running code: reading its source, and running a suite of tests on it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::code::{Code, Job};
use super::definition::Language;
use super::error::LanguageError;
use super::exchange::Stop;
use super::protocol::CellError;
use super::runtimes::Runner;
use crate::interface::Interface;
use crate::sandbox::{Limits, SourceFile};

/// For the tools themselves, not for the code that they look at.
pub const TOOL_LIMITS: Limits = Limits { time: Duration::from_secs(60), memory_mb: 2048, output_kb: 1024 };

/// The code that a tool is put to.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub runner: Runner<'a>,
    pub code: &'a Code,
    pub job: Job<'a>,
}

/// What one language offers. The registry lists these.
pub struct Toolbox {
    pub language: &'static dyn Language,
    /// One that is fetched, and that nothing in the language runs without.
    pub compiler: Option<&'static dyn Package>,
    pub analyser: Option<&'static dyn Analyser>,
    pub test_runner: Option<&'static dyn TestRunner>,
}

/// Something that is fetched on first use.
pub trait Package: Sync {
    fn name(&self) -> &'static str;
    fn version(&self) -> &'static str;
    fn is_installed(&self, runner: Runner) -> bool;
    fn install(&self, runner: Runner) -> Result<(), LanguageError>;
}

/// Reads source in the sandbox, and runs none of it. `own` are the author's files that are in use.
pub trait Analyser: Sync {
    /// Where the declarations at `paths` differ from the interface's.
    fn declarations(&self, subject: Subject, paths: &[String]) -> Result<Vec<Finding>, LanguageError>;

    /// Why `name` could never be found by [`Analyser::misuses`], if it could not.
    fn cannot_find(&self, name: &str, interface: &Interface, reference: &[SourceFile]) -> Option<String>;

    /// Where the code uses what is forbidden, or what it lacks that is required. Code that holds no work yet gets a
    /// finding that says so.
    fn misuses(&self, subject: Subject, usage: &Usage, setting: &Setting) -> Result<Vec<Finding>, LanguageError>;

    fn type_checker(&self) -> &'static dyn Package;

    /// Checks `snippet` against the code and, if `strict`, the code itself.
    fn type_errors(
        &self,
        subject: Subject,
        snippet: &str,
        strict: bool,
        own: &[&str],
    ) -> Result<TypeErrors, LanguageError>;

    fn mutants(&self, subject: Subject) -> Result<Vec<Mutant>, LanguageError>;

    /// The entry file without its comments, and with only what the functions `names` need.
    fn pruned(&self, subject: Subject, names: &[&str]) -> Result<String, LanguageError>;
}

/// Names that the source must use, or must not.
#[derive(Serialize)]
pub struct Usage {
    pub demand: Demand,
    pub names: Vec<String>,
    /// The one function, class or `Class.method` to look in.
    pub within: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Demand {
    Forbids,
    Requires,
}

/// What tells a student's work from the code around it.
#[derive(Serialize)]
pub struct Setting<'a> {
    /// The author's files that are in use, the entry file first.
    pub own: &'a [&'a str],
    /// The sources that they were given to start from.
    pub starters: Vec<String>,
    /// All the names that the problem may call, if it tells.
    pub called: Option<Vec<String>>,
}

/// Something to say about one line of the source.
#[derive(Debug, Deserialize)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    pub message: String,
    /// Both sides, where a declaration differs from the interface's.
    pub differs: Option<(String, String)>,
}

pub struct TypeErrors {
    /// For each line of the snippet, with the import of the code as line 0.
    pub snippet: Vec<SnippetLine>,
    /// Errors and suppressions in the code itself.
    pub elsewhere: Vec<Finding>,
}

pub struct SnippetLine {
    pub code: String,
    /// The text of each error that the snippet says is due here.
    pub expected: Vec<String>,
    pub reported: Vec<String>,
}

/// A small change to the entry file.
#[derive(Debug, Deserialize)]
pub struct Mutant {
    pub line: usize,
    pub before: String,
    pub after: String,
    pub source: String,
}

pub trait TestRunner: Sync {
    fn package(&self) -> &'static dyn Package;

    /// Reads the file of tests, and the helpers and data beside it that it needs.
    fn read_suite(&self, place: &SuitePlace) -> io::Result<Suite>;

    /// Runs the `required` tests or, without such a list, those that count. Each has `limits` of its own.
    ///
    /// It is an error if the suite cannot be loaded or has no test that counts, unless the code is the cause.
    fn run(
        &self,
        subject: Subject,
        suite: &Suite,
        required: Option<&[TestId]>,
        limits: Limits,
        extent: Extent,
    ) -> Result<Vec<TestResult>, LanguageError>;

    /// Whether a student's file belongs to their tests of `module`.
    fn is_own_test(&self, path: &str, source: &str, module: &str) -> bool;

    /// A file of tests that imports `module`, and checks nothing yet.
    fn own_starter(&self, module: &str, interface: &Interface) -> SourceFile;

    /// Runs a student's tests on the subject, as far as the first that fails. They share `limits`.
    fn try_own(&self, subject: Subject, suite: &OwnSuite, limits: Limits) -> Result<Trial, LanguageError>;

    /// Why none of a student's `tests` was found, if their source tells.
    fn advice_on_no_tests(&self, tests: &Code) -> Option<String>;

    /// Code that tests can load in the place of a solution, and that gives none away.
    fn stand_in(&self, like: &Code, interface: &Interface) -> Code;
}

/// How far a suite is run.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Until a test ends its process, by a crash or by passing a limit.
    UntilStopped,
    /// Going on in a new process.
    EveryTest,
}

/// A student's own tests.
pub struct OwnSuite {
    /// With their helpers and data.
    pub files: Vec<SourceFile>,
    /// The paths of those that hold tests.
    pub tests: Vec<String>,
}

/// What a student's tests make of one solution.
#[derive(Clone)]
pub struct Trial {
    pub end: TrialEnd,
    /// Those of their notebooks. These may hold anything that the tests could read.
    pub failed_cells: Vec<CellError>,
}

#[derive(Clone)]
pub enum TrialEnd {
    /// At least one counted.
    Passed,
    /// With the function's name, if that stands in the student's own source.
    Failed(Option<String>),
    /// This may hold anything that the tests could read.
    NotLoaded(Box<Stop>),
    NoTests,
}

/// Where a rule's tests are, and what must be left out of their suite.
pub struct SuitePlace<'a> {
    pub file: &'a Path,
    /// `::NODE`, or nothing.
    pub node: &'a str,
    /// The solution's name, which is no helper.
    pub module: &'a str,
    /// The problem's other parts, such as its reference.
    pub off_limits: &'a [PathBuf],
    /// The files of hidden rules' tests, unless this rule is hidden too. Data that only they name is left out.
    pub hidden_tests: &'a [PathBuf],
}

pub struct Suite {
    /// `FILE[::NODE]`, with the file's folder taken off.
    pub target: String,
    /// The file of tests first. Each path starts with [`Suite::FOLDER`].
    pub files: Vec<SourceFile>,
    /// Whether it may run the code as a whole program.
    pub runs_program: bool,
}

impl Suite {
    /// Where an instructor's tests lie. No submission has a hidden folder.
    pub const FOLDER: &str = ".tests/";
}

/// What tells a test in one run from the others, and finds it again in the next.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct TestId {
    /// With its parameters. Empty where the trouble is not any one test's.
    pub name: String,
    /// Without them.
    pub function: String,
    /// Among the tests of that function.
    pub position: usize,
}

impl TestId {
    /// For something that is no test.
    pub fn named(name: &str) -> TestId {
        TestId { name: name.to_owned(), ..TestId::default() }
    }
}

pub struct TestResult {
    pub id: TestId,
    pub time: Duration,
    pub end: TestEnd,
}

pub enum TestEnd {
    Passed,
    /// An assertion did not hold, or the code had the test skipped.
    Failed(Box<Stop>),
    Crashed(Box<Stop>),
    /// It was required, and nothing was heard of it.
    Absent,
    /// The code leaves the suite with no tests.
    Empty,
    /// The code changes how tests are run or reported.
    Tampered,
}
