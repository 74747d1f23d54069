//! A student's own tests: which files they are, how they start out, and what they make of a solution.

use std::time::Duration;

use super::blame::STAND_IN;
use super::driver::{Answer, Driver, End, PYTESTS_TIME, Step};
use super::{bytecode, files};
use crate::interface::Interface;
use crate::language::code::Code;
use crate::language::error::LanguageError;
use crate::language::exchange::Stop;
use crate::language::python::notebook;
use crate::language::tools::{OwnSuite, Subject, Suite, Trial, TrialEnd};
use crate::sandbox::{Limits, SandboxError, SourceFile};
use crate::text;

const FIXTURES: &str = "conftest";

fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// A notebook here is already its code.
fn is_source(path: &str) -> bool {
    path.ends_with(".py") || path.to_lowercase().ends_with(".ipynb")
}

/// By its name, or else by having tests and importing the solution.
pub fn is_test_file(path: &str, source: &str, module: &str) -> bool {
    let name = stem(path).to_lowercase();
    let is_named_so =
        name.starts_with("test_") || name.ends_with("_test") || ["test", "tests", FIXTURES].contains(&name.as_str());
    let imports_it = |line: &str| line.contains("import") && text::words(line).any(|word| word == module);
    let holds_tests = || source.contains("def test") && source.lines().any(imports_it);
    is_source(path) && stem(path) != module && (is_named_so || holds_tests())
}

pub fn starter(module: &str, interface: &Interface) -> SourceFile {
    let names = interface.items.iter().map(|item| item.name.as_str()).collect::<Vec<_>>().join(", ");
    let import = if names.is_empty() { format!("import {module}") } else { format!("from {module} import {names}") };
    let source = format!(
        "# Each function whose name starts with `test_` is one test. pytest runs them all.

{import}


def test_something() -> None:
    # Call the code, and `assert` what a right solution gives.
    pass
"
    );
    SourceFile::new(format!("test_{module}.py"), source)
}

pub fn trial(subject: Subject, suite: &OwnSuite, limits: Limits) -> Result<Trial, LanguageError> {
    let in_folder = |file: &SourceFile| SourceFile { path: format!("{}{}", Suite::FOLDER, file.path), ..file.clone() };
    let targets: Vec<&str> = suite.tests.iter().map(String::as_str).filter(|path| stem(path) != FIXTURES).collect();
    if targets.is_empty() {
        return Ok(Trial { end: TrialEnd::NoTests, failed_cells: Vec::new() });
    }
    let laid = Suite { target: String::new(), files: suite.files.iter().map(in_folder).collect(), runs_program: false };
    let code = files::laid_over_as(subject.code, &laid, |file| is_source(&file.path));
    let code = bytecode::added_to(code, subject)?;
    let mut driver = Driver::new(subject, &code)?;

    let collecting = driver.ask(Step::Collect { targets: &targets }, Limits { time: total_time(limits), ..limits })?;
    let mut failed_cells = driver.failed_cells().to_vec();
    failed_cells.retain(|cell| cell.place.file.starts_with(Suite::FOLDER));
    Ok(Trial { end: run_tests(&mut driver, collecting, suite, limits)?, failed_cells })
}

fn total_time(limits: Limits) -> Duration {
    limits.time + PYTESTS_TIME
}

fn run_tests(
    driver: &mut Driver,
    collecting: Answer,
    suite: &OwnSuite,
    limits: Limits,
) -> Result<TrialEnd, LanguageError> {
    if let Some(stop) = failure(collecting.end)? {
        return Ok(TrialEnd::NotLoaded(stop));
    }
    let mut time_left = total_time(limits).saturating_sub(collecting.time);
    let tests = collecting.collected;
    let order: Vec<usize> = (0..tests.len()).filter(|&index| !tests[index].is_expected_to_fail).collect();
    let mut outcome = TrialEnd::NoTests;
    for (at, &index) in order.iter().enumerate() {
        let step = Step::Test { index, next: order.get(at + 1).copied() };
        let answer = driver.ask(step, Limits { time: limits.time.min(time_left), ..limits })?;
        time_left = time_left.saturating_sub(answer.time);
        if matches!(answer.end, End::Passed) && !answer.is_excused {
            outcome = TrialEnd::Passed;
        }
        let has_failed = failure(answer.end)?.is_some() && !answer.is_excused;
        if has_failed || !answer.can_go_on || time_left.is_zero() {
            return Ok(TrialEnd::Failed(written_name(&tests[index].id.function, suite)));
        }
    }
    Ok(outcome)
}

/// It is an error if the machine may be to blame.
fn failure(end: End) -> Result<Option<Box<Stop>>, LanguageError> {
    let (End::Failed(stop) | End::Crashed(stop)) = end else { return Ok(None) };
    match &stop.aftermath.shortage {
        Some(shortage) => Err(SandboxError::Short(shortage.clone()).into()),
        None => Ok(Some(stop)),
    }
}

/// What the process calls a test could be any text, so it only picks one of the functions in the student's source.
fn written_name(reported: &str, suite: &OwnSuite) -> Option<String> {
    let name = reported.rsplit("::").next()?;
    let defines_it = |line: &str| {
        let mut words = text::words(line).skip_while(|word| *word == "async");
        words.next() == Some("def") && words.next() == Some(name)
    };
    let mut sources = suite.files.iter().filter(|file| is_source(&file.path));
    sources.any(|file| text::decode(&file.bytes).lines().any(defines_it)).then(|| name.to_owned())
}

/// A test can be in a notebook's cell that is left out, and so in a comment.
pub fn advice_on_no_tests(tests: &Code) -> Option<String> {
    tests.sources().find_map(|file| {
        let source = text::decode(&file.bytes);
        let mut functions = source.lines().filter_map(|line| text::words(line.strip_prefix("# def ")?).next());
        notebook::advice_on_name(functions.find(|name| name.starts_with("test"))?, tests)
    })
}

/// A solution that holds no secret, with a mock for each name in the interface, or for any name if there is none.
pub fn stand_in(like: &Code, interface: &Interface) -> Code {
    let mut source = if interface.items.is_empty() { STAND_IN } else { "import unittest.mock\n" }.to_owned();
    for item in &interface.items {
        source += &format!("{} = unittest.mock.MagicMock()\n", item.name);
    }
    Code::of_file(like.language, SourceFile::new(like.language.file_name(&like.module), source))
}
