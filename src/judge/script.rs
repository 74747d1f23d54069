//! Runs one case made of steps.

use super::listener::{Heard, Listener, Wrong};
use super::{Trial, Ungraded, fault, growth, step_failure};
use crate::call::Action;
use crate::language::{Session, Task};
use crate::outcome::{Failure, Verdict};
use crate::spec::{Script, Step};
use crate::text;

const SECOND_TIME: &str = "right the first time, wrong the second time in the same process";

pub struct Found {
    pub verdict: Verdict,
    pub failure: Failure,
    /// The position of the step that failed.
    pub step: usize,
}

pub struct Attempt {
    pub found: Option<Found>,
    pub reused_process: bool,
}

pub fn judge(trial: &mut Trial, session: &mut Session, script: &Script) -> Result<Option<Found>, Ungraded> {
    let Attempt { mut found, reused_process } = attempt(trial, session, script)?;
    // An earlier case may have left something behind. It cannot have left a slow clock.
    if reused_process && found.as_ref().is_some_and(|found| found.verdict != Verdict::TimeLimit) {
        session.retire();
        found = attempt(trial, session, script)?.found;
    }
    if let Some(found) = &mut found
        && trial.rule.twice
        && !trial.options.verdicts_only
        && matches!(found.verdict, Verdict::SharedState | Verdict::WrongAnswer)
    {
        let once: Vec<Action> = script.steps.iter().map(|step| action(step)).collect();
        let kept = if found.verdict == Verdict::SharedState {
            "kept its contents from the first run"
        } else {
            "changes while the steps run"
        };
        for culprit in session.code.language.culprits(session, &once, trial.limits).iter().take(3) {
            let place = format!("{} ({}:{})", culprit.name, culprit.file, culprit.line);
            found
                .failure
                .notes
                .extend([format!("{} {kept}.", text::clip(&place, 200)), text::clip(&culprit.advice, 200)]);
        }
    }
    Ok(found)
}

pub fn action(step: &Step) -> Action {
    match (&step.binds, &step.expect) {
        (Some(name), _) => Action::Bind(name.clone(), step.expr.clone()),
        (None, None) => Action::Do(step.expr.clone()),
        (None, Some(_)) => Action::Show(step.expr.clone()),
    }
}

pub fn attempt(trial: &mut Trial, session: &mut Session, script: &Script) -> Result<Attempt, Ungraded> {
    let mut actions: Vec<Action> = script.steps.iter().map(|step| action(step)).collect();
    if trial.rule.twice {
        actions = [&actions[..], &[Action::Again(())], &actions[..]].concat();
    } else if trial.rule.bounded_memory {
        actions = growth::with_weighings(actions);
    }
    let mut listener = Listener::new(trial, script, &actions);
    let request = trial.request(Task::Steps(&actions), script.stdin.as_bytes());
    let run = session.run(&request, &mut |reply, stdout| listener.hear(reply, stdout))?;
    let Heard { loaded, steps_done, printed, weights, wrong } = listener.finish(run.ending)?;
    trial.slowest = trial.slowest.max(run.charged);
    let second_time = trial.rule.twice && steps_done >= script.steps.len();
    let step = (steps_done - if second_time { script.steps.len() } else { 0 }).min(script.steps.len() - 1);
    let ended = matches!(wrong, Some(Wrong::Ended(_)));
    let (mut verdict, mut failure) = match wrong {
        None => match growth::judge(&weights, script.steps.iter().filter(|step| step.binds.is_none()).count()) {
            Some(failure) => (Verdict::MemoryLimit, failure),
            None => return Ok(Attempt { found: None, reused_process: run.reused }),
        },
        Some(Wrong::Raised(raised)) if !loaded => {
            fault::while_loading(session, Some(&raised), run.ending, trial.limits)
        }
        Some(Wrong::Ended(ending)) if !loaded => fault::while_loading(session, None, ending, trial.limits),
        Some(wrong) => step_failure::explain(trial, session, &script.steps[..=step], wrong, printed),
    };
    if ended {
        // It may have rung the bell itself, and still be running.
        session.retire();
    }
    failure.case.clone_from(&script.name);
    failure.input = text::excerpt(&script.stdin, 10);
    if second_time && matches!(verdict, Verdict::WrongAnswer | Verdict::Error) {
        verdict = Verdict::SharedState;
        failure.case = format!("{}: {SECOND_TIME}", script.name);
    }
    Ok(Attempt { found: Some(Found { verdict, failure, step }), reused_process: run.reused })
}
