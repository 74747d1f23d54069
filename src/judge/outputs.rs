//! Judges what a whole run has printed and written.

use std::io;

use super::grading::RuleRun;
use super::ungraded::Ungraded;
use super::validator::Validation;
use super::{checks, difference, stop};
use crate::language::{Cause, Raised, Session};
use crate::outcome::failure::{Channel, Excerpt, Excess};
use crate::outcome::{Failure, FailureKind};
use crate::sandbox::MAX_SCRATCH_MB;
use crate::sandbox::written::Written;
use crate::spec::{Case, Output};
use crate::text;
use crate::value::Transcript;
use crate::value::contest::Spacing;

/// A run that has ended as it should.
#[derive(Clone, Copy)]
pub struct Ended<'e> {
    pub session: &'e Session<'e>,
    /// The error that it ended with, if it did.
    pub raised: Option<&'e Raised>,
}

impl Ended<'_> {
    /// What went to `channel`, or why there is nothing to compare.
    pub fn read(&self, channel: &Channel) -> io::Result<Result<Transcript, FailureKind>> {
        let bytes = match channel {
            Channel::Stdout => return self.session.output().map(Ok),
            Channel::Stderr => self.errors().into_bytes(),
            Channel::File(path) => match self.session.written(path)? {
                Written::File(bytes) => text::without_bom(bytes),
                Written::Absent(others) => return Ok(Err(self.not_written(path, &others))),
                Written::TooLarge => return Ok(Err(FailureKind::Exceeded(Excess::Files { mb: MAX_SCRATCH_MB }))),
            },
        };
        Ok(Ok(Transcript { bytes, prompts: Vec::new() }))
    }

    /// A harness reports the last error to us, where the runtime itself would have printed it.
    fn errors(&self) -> String {
        let printed = self.session.errors();
        let is_compiled = self.session.code.language.conventions().interpreter.is_none();
        match self.raised {
            None => printed,
            // A compiled program's runtime may have had its say already.
            Some(raised) if is_compiled && printed.trim_end().ends_with(raised.message.trim_end()) => printed,
            Some(raised) if raised.cause != Cause::Exit => printed + &self.session.code.language.last_words(raised),
            Some(exit) if exit.message.is_empty() || exit.message.parse::<i64>().is_ok() => printed,
            Some(exit) => format!("{printed}{}\n", exit.message),
        }
    }

    fn not_written(&self, path: &str, others: &[String]) -> FailureKind {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_new = |other: &&str| *other != name && !self.session.code.files.iter().any(|file| file.path == *other);
        let similar = text::near_match(name, others.iter().map(String::as_str).filter(is_new));
        FailureKind::NotWritten { name: path.to_owned(), similar: similar.map(str::to_owned) }
    }
}

/// The first of the case's outputs that is not as it should be.
pub fn judge(run: RuleRun, ended: Ended, case: &Case, stdin: &[u8]) -> Result<Option<Failure>, Ungraded> {
    for (channel, expected) in &case.outputs {
        let kind = match ended.read(channel)? {
            Ok(actual) => compare(run, channel, expected, &actual, stdin)?,
            // A file of the case's own is no attempt at the one that is due.
            Err(FailureKind::NotWritten { name, similar }) => {
                let similar = similar.filter(|similar| !case.files.iter().any(|(given, _)| given.ends_with(similar)));
                Some(FailureKind::NotWritten { name, similar })
            }
            Err(kind) => Some(kind),
        };
        let Some(kind) = kind else { continue };
        // What is being compared is shown with the difference, and need not be shown again.
        let is_shown = matches!(kind, FailureKind::WrongOutput(..) | FailureKind::UnmetOutput(..));
        let stdout = if is_shown && *channel == Channel::Stdout { 0..0 } else { 0..u64::MAX };
        let mut printed = stop::printed(&ended.session.aftermath(stdout));
        if is_shown && *channel == Channel::Stderr {
            printed.stderr.clear();
        }
        let trace = ended.raised.map(|raised| stop::trace(ended.session.code, &raised.frames)).unwrap_or_default();
        return Ok(Some(Failure { printed, trace, ..kind.into() }));
    }
    Ok(None)
}

fn compare(
    run: RuleRun,
    channel: &Channel,
    expected: &Output,
    actual: &Transcript,
    stdin: &[u8],
) -> Result<Option<FailureKind>, Ungraded> {
    let comparison = run.rule.output.comparison;
    if let (Output::Text(answer), Some(validator)) = (expected, &run.rule.output.validator) {
        // An interactive one has had its say.
        if validator.is_interactive {
            return Ok(None);
        }
        let validation = Validation { context: run.context, validator, input: stdin, answer: &answer.read()? };
        let said = validation.complaint(&actual.bytes, None)?;
        return Ok(said.map(|said| FailureKind::Unsatisfied { actual: None, said }));
    }
    match (expected, &run.rule.output.checker) {
        (Output::Text(answer), Some(checker)) if *channel == Channel::Stdout => {
            let said = complaint(run, checker, actual, stdin, &answer.read()?)?;
            Ok(said.map(|said| FailureKind::Unsatisfied { actual: None, said }))
        }
        (Output::Text(answer), _) => {
            let answer = answer.read()?;
            if let Some(difference) = difference::of_outputs(comparison, &answer, actual) {
                return Ok(Some(FailureKind::WrongOutput(channel.clone(), difference.into())));
            }
            Ok(comparison.contest.and_then(|flags| flags.wrong_spacing(&answer, &actual.bytes)).map(misspaced))
        }
        (Output::Phrases(phrases), _) => {
            let Some(unmet) = phrases.unmet(comparison, &actual.bytes) else { return Ok(None) };
            if !actual.prompts.is_empty() && phrases.unmet(comparison, &actual.without_prompts()).is_none() {
                return Ok(None);
            }
            Ok(Some(FailureKind::UnmetOutput(channel.clone(), unmet, Excerpt::of_bytes(&actual.bytes))))
        }
        (Output::Reference, _) => {
            Err(Ungraded::Bug("a case was judged before the reference had answered it".to_owned()))
        }
    }
}

/// Said as the default validator's message, since a diff would not show it.
fn misspaced(Spacing { line, expected, actual }: Spacing) -> FailureKind {
    let shown = |space: &[u8]| match space {
        [] => "none".to_owned(),
        _ => format!("\"{}\"", space[..space.len().min(20)].escape_ascii()),
    };
    let (line, expected, actual) = (line + 1, shown(expected), shown(actual));
    let said = format!("The white space on line {line} must be exact: expected {expected}, got {actual}.");
    FailureKind::Unsatisfied { actual: None, said: Excerpt::of(&said) }
}

/// What `checker` says against the output, unless it accepts some reading of it.
fn complaint(
    run: RuleRun,
    checker: &str,
    output: &Transcript,
    stdin: &[u8],
    answer: &[u8],
) -> Result<Option<Excerpt>, Ungraded> {
    let mut first_complaint = None;
    for reading in output.readings(run.rule.output.comparison, answer) {
        match checks::checker(run.context, checker, [&reading, stdin, answer]) {
            Ok(None) => return Ok(None),
            Ok(Some(said)) => _ = first_complaint.get_or_insert(said),
            Err(error) if first_complaint.is_none() => return Err(error),
            // It need not cope with prompts, which it was told nothing of.
            Err(_) => {}
        }
    }
    Ok(first_complaint)
}
