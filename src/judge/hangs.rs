//! Keeps an endless loop from being paid for again and again.

use std::sync::{Mutex, PoisonError};

use super::given::Given;
use super::grading::RuleRun;
use crate::language::{Code, Task};
use crate::outcome::{CaseOutcome, Failure, Frame, RuleOutcome, Verdict};
use crate::sandbox::Limits;
use crate::spec::Case;
use crate::text;

const LOOP_WORDS: [&str; 4] = ["while", "for", "loop", "do"];

/// Code that ran out of time before it had looked at anything that tells one case from another.
pub struct Hang {
    pub is_program: bool,
    pub limits: Limits,
    /// What a hidden case's process prints is for hidden rules only, however it ends.
    pub is_secret: bool,
    pub failure: Failure,
}

/// One submission's.
#[derive(Default)]
pub struct Hangs(Mutex<Vec<Hang>>);

impl Hangs {
    pub fn note(&self, hang: Hang) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(hang);
    }

    /// What would come of `case`, if it can only hang likewise.
    pub fn foretell(&self, run: RuleRun, case: &Case) -> Option<CaseOutcome> {
        let is_alike = |hang: &&Hang| {
            hang.is_program == case.is_program() && hang.limits == run.limits && (run.rule.hidden || !hang.is_secret)
        };
        let failure = self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().find(is_alike)?.failure.clone();
        let given = Given::read(run.context.problem, run.rule, case).ok()?;
        let has_partner = run.rule.interactor.is_some() || run.rule.interactive_validator().is_some();
        if has_partner || !case.before().is_empty() || !given.request(Task::Compile, run.limits).has_only_stdin() {
            return None;
        }
        let failure = Failure { input: Some(given.shown(&run.submission.code)), ..failure };
        Some(CaseOutcome::new(&case.name, run.limits.time, Some(failure)))
    }
}

/// Where `rule` ran out of time, as a file and a line.
///
/// The line on which a loop is stopped is a matter of chance, so its first line stands for it.
pub fn place_of_time_out(rule: &RuleOutcome, code: &Code) -> Option<(String, usize)> {
    let (_, failure) = rule.failures().find(|(_, failure)| failure.verdict() == Verdict::TimeLimit)?;
    let in_a_loop = |frame: &Frame| Some((frame.file.clone(), outermost_loop(code, frame)?));
    let innermost = failure.trace.last().map(|frame| (frame.file.clone(), frame.line));
    failure.trace.iter().rev().find_map(in_a_loop).or(innermost)
}

/// Going by indentation, which serves in every language.
fn outermost_loop(code: &Code, frame: &Frame) -> Option<usize> {
    let source = code.text(&frame.file).filter(|_| frame.cell.is_none())?;
    let lines: Vec<&str> = source.lines().take(frame.line).collect();
    let (mut depth, mut found) = (usize::MAX, None);
    for (at, line) in lines.iter().enumerate().rev() {
        let indent = line.len() - line.trim_start().len();
        if let Some(word) = text::words(line).next().filter(|_| indent < depth) {
            depth = indent;
            if LOOP_WORDS.contains(&word) {
                found = Some(at + 1);
            }
        }
    }
    found
}
