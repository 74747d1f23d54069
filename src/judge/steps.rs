//! Runs one case made of steps.

use std::time::Duration;

use super::given::Given;
use super::grading::RuleRun;
use super::listener::{Listener, Misstep};
use super::outputs::{self, Ended};
use super::ungraded::Ungraded;
use super::{growth, misstep, stop};
use crate::call::Action;
use crate::language::{Request, Session, Task};
use crate::outcome::failure::{Culprit, Phase};
use crate::outcome::{CaseOutcome, Failure, FailureKind, Verdict};
use crate::spec::{self, Case};

/// One run of a case.
pub struct Attempt {
    pub time: Duration,
    pub reused_process: bool,
    /// As yet without what only helps to understand it.
    pub failure: Option<Failure>,
    /// The position of the step that failed.
    pub step: usize,
    /// The live bytes as it went, under `memory: bounded`.
    pub weights: Vec<i64>,
}

impl Attempt {
    pub fn verdict(&self) -> Verdict {
        self.failure.as_ref().map_or(Verdict::Passed, Failure::verdict)
    }
}

pub fn attempt(run: RuleRun, session: &mut Session, case: &Case) -> Result<Attempt, Ungraded> {
    let steps = case.steps();
    let mut actions = once(run, case)?;
    if run.rule.twice {
        actions = [&actions[..], &[Action::Again], &actions[..]].concat();
    } else if run.rule.bounded_memory {
        actions = growth::with_weighings(&actions);
    }
    if run.rule.freed_memory && session.code.language.finds_leaks() {
        actions.push(Action::FindLeaks);
    }
    let mut listener = Listener::new(run, steps, &actions);
    let given = Given::read(run.context.problem, run.rule, case)?;
    let request = given.request(Task::Steps(&actions), run.limits);
    let ran = session.run(&request, &mut |reply, output| listener.hear(reply, output))?;
    let result = listener.finish(ran.ending)?;

    let is_repeating = run.rule.twice && result.steps_done >= steps.len();
    let step = (result.steps_done - if is_repeating { steps.len() } else { 0 }).min(steps.len() - 1);
    let has_ended = matches!(result.misstep, Some(Misstep::Ended(_)));
    let while_loading = |raised, ending| {
        let failure = stop::failure(&session.stop(raised, ending, run.limits), session.code, run.job.interface);
        Some(Failure { phase: Phase::Loading, ..failure })
    };
    let failure = match result.misstep {
        // Growth comes last, as a second weighing may clear it.
        None => outputs::judge(run, Ended { session, raised: None }, case, &given.stdin)?.or_else(|| {
            growth::judge(&result.weights, steps.iter().filter(|step| step.binds.is_none()).count()).map(Into::into)
        }),
        Some(Misstep::Raised(raised)) if !result.loaded => while_loading(Some(raised), ran.ending),
        Some(Misstep::Ended(ending)) if !result.loaded => while_loading(None, ending),
        Some(misstep) => {
            let failure = misstep::failure(run, session, &steps[..=step], misstep, result.printed)?;
            Some(Failure { phase: if is_repeating { Phase::Repeating } else { Phase::Running }, ..failure })
        }
    };
    if let Some(failure) = failure.as_ref().filter(|_| ran.has_hung_blindly && !result.loaded) {
        run.note_hang(case, failure);
    }
    let is_wrong = failure.as_ref().is_some_and(|it| matches!(it.verdict(), Verdict::WrongAnswer | Verdict::Error));
    if is_wrong && ran.has_guessed && !are_guesses_proven(run, session)? {
        return Err(Ungraded::UnknownIdentity(session.code.language.name()));
    }
    if has_ended {
        // It may have rung the bell itself, and still be running.
        session.retire();
    }
    Ok(Attempt { time: ran.charged, reused_process: ran.reused, failure, step, weights: result.weights })
}

/// The outcome of an `attempt` at `case`, with all that explains its failure.
pub fn outcome(run: RuleRun, session: &mut Session, case: &Case, attempt: Attempt) -> Result<CaseOutcome, Ungraded> {
    let Some(mut failure) = attempt.failure else { return Ok(CaseOutcome::new(&case.name, attempt.time, None)) };
    let given = Given::read(run.context.problem, run.rule, case)?;
    failure.input = Some(given.shown(session.code));
    if failure.phase != Phase::Loading && !matches!(failure.kind, FailureKind::MemoryGrows { .. }) {
        failure.steps = Some(misstep::trail(&case.steps()[..attempt.step], &case.steps()[attempt.step]));
    }
    let may_be_shared_state =
        run.rule.twice && matches!(failure.verdict(), Verdict::SharedState | Verdict::WrongAnswer);
    if may_be_shared_state && !run.context.options.verdicts_only {
        failure.culprits = culprits(run, session, case)?;
    }
    Ok(CaseOutcome::new(&case.name, attempt.time, Some(failure)))
}

/// A reference that leaves identity to be guessed, as this submission does, shows that the guesses suit the steps.
fn are_guesses_proven(run: RuleRun, session: &Session) -> Result<bool, Ungraded> {
    let language = session.code.language;
    // Any submission could send the word, to turn a failure into no grade.
    if !language.guesses_identity() {
        return Ok(true);
    }
    let mut references = run.context.answers()?.0.solutions.iter().flatten().map(|solution| &solution.code);
    Ok(references.any(|code| code.language == language && !language.gives_identity(code)))
}

/// One action for each step.
pub fn once<'c>(run: RuleRun, case: &'c Case) -> Result<Vec<Action<'c>>, Ungraded> {
    let calls = run.submission.code.language.conventions().calls;
    Ok(spec::lowered(case.steps(), run.job.interface, calls)?.into_iter().map(Action::Step).collect())
}

/// What keeps its contents after the case's steps have run.
pub fn culprits(run: RuleRun, session: &mut Session, case: &Case) -> Result<Vec<Culprit>, Ungraded> {
    let (code, actions) = (session.code, once(run, case)?);
    let given = Given::read(run.context.problem, run.rule, case)?;
    let request = Request { secret: true, ..given.request(Task::Culprits(&actions), run.limits) };
    let mut culprits =
        code.language.culprits_in_source(code).or_else(|| session.collect(&request).ok()).unwrap_or_default();
    culprits.truncate(10);
    for culprit in &mut culprits {
        (culprit.cell, culprit.line) = code.cell_and_line(&culprit.file, culprit.line);
    }
    Ok(culprits)
}
