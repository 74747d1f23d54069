//! Runs the submission as a whole program, and judges what it prints.

use std::ops::ControlFlow;

use super::{Failed, Trial, Ungraded, checks, diff, fault};
use crate::language::{Cause, Reply, Session, Task};
use crate::outcome::{Failure, Verdict};
use crate::sandbox::Ending;
use crate::spec::{Content, ProgramCase};
use crate::text;

/// An input of up to this many lines is shown whole.
const MAX_INPUT_LINES: usize = 24;

pub fn judge(trial: &mut Trial, session: &mut Session, case: &ProgramCase) -> Result<Option<Failed>, Ungraded> {
    let unreadable = |error: std::io::Error| Ungraded::Cases(error.to_string());
    let rules = &trial.rule.output;
    let input = case.input.read().map_err(unreadable)?;
    let mut raised = None;
    let run = session.run(&trial.request(Task::Program, &input), &mut |reply, _| {
        if let Reply::Raised(error) = reply {
            raised.get_or_insert(error);
        }
        ControlFlow::Continue(())
    })?;
    trial.slowest = trial.slowest.max(run.charged);
    let (verdict, mut failure) = if run.ending == Ending::Exited(0) {
        let output = session
            .stdout()
            .map_or(Ok(Vec::new()), |stdout| stdout.read(0, trial.limits.output_kb << 10))
            .map_err(unreadable)?;
        let answer = case.answer.read().map_err(unreadable)?;
        let failure = match &rules.checker {
            Some(name) => checks::checker(trial, name, [&output, &input, &answer])?
                .map(|said| Failure { printed: fault::printed(session, 0..u64::MAX), ..Failure::saying(said) }),
            None => diff::outputs(rules.comparison, &answer, &output)
                .map(|failure| Failure { printed: fault::printed(session, 0..0), ..failure }),
        };
        let Some(failure) = failure else { return Ok(None) };
        (Verdict::WrongAnswer, failure)
    } else {
        let (verdict, mut failure) = fault::stopped(session, raised.as_deref(), run.ending, trial.limits);
        let cause = raised.map(|error| error.cause);
        if cause == Some(Cause::Exit)
            || (cause.is_none() && verdict == Verdict::Error && matches!(run.ending, Ending::Exited(_)))
        {
            failure.notes.push("A program must end with status 0.".to_owned());
        }
        (if cause == Some(Cause::Unloadable) { Verdict::NotLoaded } else { verdict }, failure)
    };
    let input = String::from_utf8_lossy(&input);
    let is_short = input.lines().nth(MAX_INPUT_LINES).is_none();
    if let (Content::File(path), Some(folder), false) = (&case.input, &trial.judge.problem.folder, is_short) {
        failure
            .notes
            .push(format!("The whole input is the problem's {}.", path.strip_prefix(folder).unwrap_or(path).display()));
    }
    let input = text::excerpt(&input, if is_short { MAX_INPUT_LINES } else { MAX_INPUT_LINES / 3 });
    Ok(Some(Failed::new(verdict, Failure { case: case.name.clone(), input, ..failure })))
}
