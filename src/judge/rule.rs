//! Judges one rule's cases in turn, and stops at the first that fails unless there is partial credit.

use std::ops::ControlFlow;
use std::time::Duration;

use super::grading::{RuleRun, needs_reference};
use super::lanes::Lanes;
use super::ungraded::{Ungraded, tried_twice};
use super::{program, second_weighing, shrink, steps};
use crate::language::Session;
use crate::outcome::{CaseOutcome, CaseResult};
use crate::spec::{Case, RuleKind};

/// Adds to `outcomes` as it goes, so that they stand even if a later case cannot be graded.
pub fn judge_cases(run: RuleRun, session: &mut Session, outcomes: &mut Vec<CaseOutcome>) -> Result<(), Ungraded> {
    let listed = run.rule.cases();
    if !listed.is_empty() && listed.iter().all(Case::is_program) {
        return judge_programs(run, session, outcomes);
    }
    if !needs_reference(run.rule) {
        return listed.iter().try_for_each(|case| judge_next(run, session, case, outcomes));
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

/// Those that need a process of their own can as well run side by side.
fn judge_programs(run: RuleRun, session: &mut Session, outcomes: &mut Vec<CaseOutcome>) -> Result<(), Ungraded> {
    let cases = tried_twice(|| run.context.answered_cases(run.index))?;
    while let Some(case) = cases.get(outcomes.len())
        && (session.has_process_waiting() || !goes_on(run, outcomes))
    {
        judge_next(run, session, case, outcomes)?;
    }
    if outcomes.len() == cases.len() {
        return Ok(());
    }
    session.retire();
    let stop = &run.context.runner.cancel.part();
    let another = &|| session.sibling(stop);
    let lanes = Lanes { cores: &run.context.cores, head_start: Duration::ZERO, first: another(), another, stop };
    let mut trouble = None;
    let judge = |session: &mut Session, case: &Case| tried_twice(|| judge_case(run, session, case, &[]));
    lanes.run(&cases[outcomes.len()..], judge, |judged| {
        match judged {
            Ok(outcome) => outcomes.push(outcome),
            Err(error) => trouble = Some(error),
        }
        if trouble.is_none() && goes_on(run, outcomes) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    trouble.map_or(Ok(()), Err)?;
    outcomes.extend(cases[outcomes.len()..].iter().map(not_run));
    Ok(())
}

fn judge_next(
    run: RuleRun,
    session: &mut Session,
    case: &Case,
    outcomes: &mut Vec<CaseOutcome>,
) -> Result<(), Ungraded> {
    let outcome =
        if goes_on(run, outcomes) { tried_twice(|| judge_case(run, session, case, outcomes))? } else { not_run(case) };
    outcomes.push(outcome);
    Ok(())
}

fn goes_on(run: RuleRun, so_far: &[CaseOutcome]) -> bool {
    let counts_each = run.rule.partial && !run.context.options.verdicts_only;
    counts_each || so_far.last().is_none_or(|last| matches!(last.result, CaseResult::Passed))
}

fn not_run(case: &Case) -> CaseOutcome {
    CaseOutcome { name: case.name.clone(), time: Duration::ZERO, result: CaseResult::NotRun }
}

fn judge_case(
    run: RuleRun,
    session: &mut Session,
    case: &Case,
    earlier: &[CaseOutcome],
) -> Result<CaseOutcome, Ungraded> {
    let mut outcome = match run.context.hangs.foretell(run, case) {
        Some(outcome) => outcome,
        None => run_case(run, session, case, earlier)?,
    };
    if let CaseResult::Failed(failure) = &mut outcome.result
        && let Some(advice) = failure.wrong_result().and_then(|result| session.code.language.advice_from_result(result))
    {
        failure.help = advice.to_owned();
    }
    Ok(outcome)
}

fn run_case(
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
    let mut attempt = steps::attempt(run, session, case)?;
    second_weighing::reconsider(run, session, case, earlier.len(), &mut attempt)?;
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
