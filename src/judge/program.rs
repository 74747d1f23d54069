//! Runs the submission as a whole program, and judges what came of it.

use std::ops::ControlFlow;

use super::grading::RuleRun;
use super::ungraded::Ungraded;
use super::{checks, difference, stop};
use crate::language::{Cause, Reply, Session, Task};
use crate::outcome::failure::{Excerpt, Input, Phase};
use crate::outcome::{CaseOutcome, Failure, FailureKind};
use crate::sandbox::Ending;
use crate::spec::{Case, Expectation};

pub fn judge(run: RuleRun, session: &mut Session, case: &Case) -> Result<CaseOutcome, Ungraded> {
    let input = case.stdin.read()?;
    let mut raised = None;
    let ran = session.run(&run.request(Task::Program, &input), &mut |reply, _| {
        if let Reply::Raised(error) = reply {
            raised.get_or_insert(error);
        }
        ControlFlow::Continue(())
    })?;
    let is_unloadable = raised.as_ref().is_some_and(|error| error.cause == Cause::Unloadable);
    for expectation in &case.expectations {
        let failure = match expectation {
            Expectation::ExitStatus(status) if ran.ending == Ending::Exited(*status) => None,
            Expectation::ExitStatus(_) => Some(stop::failure(
                &session.stop(raised.take(), ran.ending, run.limits),
                session.code,
                run.job.interface,
            )),
            Expectation::Stdout(answer) => judge_output(run, session, &input, &answer.read()?)?,
        };
        if let Some(failure) = failure {
            let phase = if is_unloadable { Phase::Loading } else { Phase::AsProgram };
            let folder = run.context.problem.folder.as_ref();
            let file = case.stdin.path().and_then(|path| Some(path.strip_prefix(folder?).ok()?.display().to_string()));
            let input = Some(Input { text: Excerpt::of(&String::from_utf8_lossy(&input)), file });
            return Ok(CaseOutcome::new(&case.name, ran.charged, Some(Failure { phase, input, ..failure })));
        }
    }
    Ok(CaseOutcome::new(&case.name, ran.charged, None))
}

fn judge_output(run: RuleRun, session: &Session, input: &[u8], answer: &[u8]) -> Result<Option<Failure>, Ungraded> {
    let (output, comparison) = (session.output()?, run.rule.output.comparison);
    let with_printed =
        |kind: FailureKind, range| Failure { printed: stop::printed(&session.aftermath(range)), ..kind.into() };
    let Some(checker) = &run.rule.output.checker else {
        let difference = difference::of_outputs(comparison, answer, &output);
        return Ok(difference.map(|difference| with_printed(FailureKind::WrongOutput(difference.into()), 0..0)));
    };
    let mut first_complaint = None;
    for reading in output.readings(comparison, answer) {
        match checks::checker(run.context, checker, [&reading, input, answer]) {
            Ok(None) => return Ok(None),
            Ok(Some(said)) => _ = first_complaint.get_or_insert(said),
            Err(error) if first_complaint.is_none() => return Err(error),
            // It need not cope with prompts, which it was told nothing of.
            Err(_) => {}
        }
    }
    Ok(first_complaint.map(|said| with_printed(FailureKind::Unsatisfied { actual: None, said }, 0..u64::MAX)))
}
