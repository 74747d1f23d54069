//! Judges one rule's cases in turn, and stops at the first that fails unless there is partial credit.

use std::time::Duration;

use super::grading::{RuleRun, needs_reference};
use super::ungraded::{Ungraded, tried_twice};
use super::{program, shrink, steps};
use crate::language::Session;
use crate::outcome::{CaseOutcome, CaseResult};
use crate::spec::{Case, RuleKind};

/// Adds to `outcomes` as it goes, so that they stand even if a later case cannot be graded.
pub fn judge_cases(run: RuleRun, session: &mut Session, outcomes: &mut Vec<CaseOutcome>) -> Result<(), Ungraded> {
    if !needs_reference(run.rule) {
        return run.rule.cases().iter().try_for_each(|case| judge_next(run, session, case, outcomes));
    }
    let (key, reference) = run.context.answers()?;
    loop {
        match tried_twice(|| key.case(&reference, run.index, outcomes.len())) {
            Ok(Some(drawn)) => judge_next(run, session, &drawn.case, outcomes)?,
            Ok(None) => return Ok(()),
            // Whether the reference fails must not depend on how far a submission gets.
            Err(error) => {
                outcomes.retain(|outcome| matches!(outcome.result, CaseResult::Passed));
                return Err(error);
            }
        }
    }
}

fn judge_next(
    run: RuleRun,
    session: &mut Session,
    case: &Case,
    outcomes: &mut Vec<CaseOutcome>,
) -> Result<(), Ungraded> {
    let goes_on = run.rule.partial && !run.context.options.verdicts_only;
    let outcome = if goes_on || outcomes.last().is_none_or(|last| matches!(last.result, CaseResult::Passed)) {
        tried_twice(|| judge_case(run, session, case, outcomes))?
    } else {
        CaseOutcome { name: case.name.clone(), time: Duration::ZERO, result: CaseResult::NotRun }
    };
    outcomes.push(outcome);
    Ok(())
}

fn judge_case(
    run: RuleRun,
    session: &mut Session,
    case: &Case,
    earlier: &[CaseOutcome],
) -> Result<CaseOutcome, Ungraded> {
    if case.is_program() {
        let outcome = program::judge(run, session, case)?;
        if outcome.failure().is_some() {
            session.rule_out_the_machine()?;
        }
        return Ok(outcome);
    }
    let attempt = steps::attempt(run, session, case)?;
    if attempt.failure.is_some() {
        session.rule_out_the_machine()?;
    }
    if let RuleKind::Generate(generator) = &run.rule.kind
        && !run.context.options.verdicts_only
        && attempt.failure.is_some()
        && earlier.iter().all(|outcome| outcome.failure().is_none())
        && let Some((smaller, its_attempt)) = shrink::shrink(run, session, generator, earlier.len(), &attempt)
    {
        return steps::outcome(run, session, &smaller.case, steps::Attempt { time: attempt.time, ..its_attempt });
    }
    steps::outcome(run, session, case, attempt)
}
