//! Tells a suite that is broken from one that the submission breaks, where there is no reference to say.
//!
//! `from main import f` fails in the suite's own code, and so does `import numpy`. So the suite is run again on a
//! stand-in that has every name: if it then comes to the same end, the submission was not the cause.

use super::plan::{self, SuiteRun};
use crate::language::code::Code;
use crate::language::error::LanguageError;
use crate::language::exchange::Stop;
use crate::language::protocol::Place;
use crate::language::tools::{Extent, Subject, Suite, TestEnd, TestId};
use crate::sandbox::{Limits, SourceFile};
use crate::text;

pub const STAND_IN: &str = include_str!("../harness/_grade/tools/unit_tests/stand_in.py");

/// Fails if `run` judged nothing, and the suite is why.
pub fn check_suite(subject: Subject, suite: &Suite, run: &SuiteRun, limits: Limits) -> Result<(), LanguageError> {
    let with_stand_in = |missing_name: &str| {
        plan::run(
            Subject { code: &stand_in(subject.code, missing_name), ..subject },
            suite,
            None,
            limits,
            Extent::UntilStopped,
        )
    };
    if let Some(stop) = collecting_stop(run) {
        let is_in_submission = |place: &Place| subject.code.files.iter().any(|file| file.path == place.file);
        if stop.aftermath.shortage.is_some() || frames(stop).iter().any(is_in_submission) {
            return Ok(());
        }
        let again = with_stand_in(stop.raised.as_ref().map_or("", |raised| &raised.unknown))?;
        if collecting_stop(&again).is_some_and(|other| is_alike(&reason(other), &reason(stop))) {
            let (target, reason) = (&suite.target, reason(stop));
            return Err(LanguageError::Broken(format!("the problem's tests in {target} cannot be loaded: {reason}")));
        }
    } else if matches!(run, SuiteRun::NoneCounted(_)) && matches!(with_stand_in("")?, SuiteRun::NoneCounted(_)) {
        return Err(LanguageError::Broken(format!(
            "the problem's {} has no tests, or only ones that it skips or expects to fail",
            suite.target
        )));
    }
    Ok(())
}

/// If the submission is why some test was left out of `run`, all the tests that should have counted.
pub fn tests_that_count(
    subject: Subject,
    suite: &Suite,
    run: &SuiteRun,
    limits: Limits,
) -> Result<Option<Vec<TestId>>, LanguageError> {
    let SuiteRun::Ran(results, excused) = run else { return Ok(None) };
    if excused.is_empty() {
        return Ok(None);
    }
    let mut tests = plan::unexcused(Subject { code: &stand_in(subject.code, ""), ..subject }, suite, excused, limits)?;
    if tests.is_empty() {
        return Ok(None);
    }
    tests.extend(results.iter().map(|result| result.id.clone()));
    Ok(Some(tests))
}

/// `code` with the stand-in for each of its sources. `import *` takes `missing_name` from it.
fn stand_in(code: &Code, missing_name: &str) -> Code {
    let names: Vec<&str> = text::words(missing_name).collect();
    let source = format!("{STAND_IN}\n__all__ = {}\n", serde_json::json!(names));
    let replaced = |file: &SourceFile| match code.language.has_extension_of(&file.path) {
        true => SourceFile::new(file.path.clone(), source.clone()),
        false => file.clone(),
    };
    Code { files: code.files.iter().map(replaced).collect(), ..code.clone() }
}

fn collecting_stop(run: &SuiteRun) -> Option<&Stop> {
    match run {
        SuiteRun::NotCollected(TestEnd::Failed(stop) | TestEnd::Crashed(stop)) => Some(stop),
        _ => None,
    }
}

fn frames(stop: &Stop) -> &[Place] {
    stop.raised.as_ref().map_or(&stop.aftermath.crash.frames, |raised| &raised.frames)
}

/// But for any addresses in them.
fn is_alike(first: &str, second: &str) -> bool {
    let is_lasting = |word: &&str| !word.starts_with("0x");
    text::words(first).filter(is_lasting).eq(text::words(second).filter(is_lasting))
}

/// What happened, and on which of the suite's lines.
fn reason(stop: &Stop) -> String {
    let what = match &stop.raised {
        Some(raised) => format!("{}: {}", raised.kind, text::clip(raised.message.trim(), 300)),
        None => "it crashed, or passed a limit".to_owned(),
    };
    match frames(stop).iter().rev().find_map(|place| Some((place.file.strip_prefix(Suite::FOLDER)?, place.line))) {
        Some((file, line)) => format!("{what} ({file}:{line})"),
        None => what,
    }
}
