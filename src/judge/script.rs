//! Runs one case made of steps, and judges each reply as it comes.

use std::ops::ControlFlow;

use super::{Trial, Ungraded, checks, diff, fault, growth};
use crate::call::{Action, Expr};
use crate::language::{Cause, Raised, Reply, Session, Task};
use crate::outcome::{Failure, Verdict};
use crate::sandbox::{Ending, Limit, Stream};
use crate::spec::{Expect, Script, Step};
use crate::syntax::interface::Item;
use crate::text;
use crate::value::{Pattern, Value};

const SECOND_TIME: &str = "right the first time, wrong the second time in the same process";
/// The longest that a value, and a step, may be in a line of a failure.
const VALUE_WIDTH: usize = 60;
const STEP_WIDTH: usize = 200;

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

/// What a step did that it should not have.
enum Wrong {
    Value(Value),
    /// What a check said of it.
    Unsatisfying(Value, String),
    Printed(Vec<u8>),
    Raised(Box<Raised>),
    Ended(Ending),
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
    let mut listener = Listener {
        trial,
        script,
        actions: actions.iter(),
        loaded: false,
        steps_done: 0,
        printed: None,
        weights: Vec::new(),
        wrong: Ok(None),
    };
    let run = session.run(&trial.request(Task::Steps(&actions), script.stdin.as_bytes()), &mut |reply, stdout| {
        listener.hear(reply, stdout)
    })?;
    let Listener { loaded, steps_done, printed, weights, wrong, actions: unanswered, .. } = listener;
    let finished = loaded && unanswered.len() == 0;
    let wrong = wrong?.or(match run.ending {
        Ending::Answered { .. } if finished => None,
        other => Some(Wrong::Ended(other)),
    });
    trial.slowest = trial.slowest.max(run.charged);
    let second_time = steps_done >= script.steps.len() && trial.rule.twice;
    let step = if second_time { steps_done - script.steps.len() } else { steps_done }
        .min(script.steps.len().saturating_sub(1));
    let (mut verdict, mut failure) = match wrong {
        None => match growth::judge(&weights, script.steps.iter().filter(|step| step.binds.is_none()).count()) {
            Some(failure) => (Verdict::MemoryLimit, failure),
            None => return Ok(Attempt { found: None, reused_process: run.reused }),
        },
        Some(Wrong::Raised(raised)) if !loaded => {
            fault::while_loading(session, Some(&raised), run.ending, trial.limits)
        }
        Some(Wrong::Ended(ending)) if !loaded => fault::while_loading(session, None, ending, trial.limits),
        Some(wrong) => {
            let is_over = matches!(wrong, Wrong::Ended(_));
            let shows_output = !matches!(wrong, Wrong::Printed(_));
            let (verdict, mut failure) = explain(trial, session, &script.steps[step], wrong);
            let (from, to) = printed.unwrap_or_default();
            failure.printed =
                fault::printed(session, if shows_output { from..if is_over { u64::MAX } else { to } } else { 0..0 });
            failure.steps = lead_up(&script.steps[..step], trial.options.verbose);
            (verdict, failure)
        }
    };
    // It may have rung the bell itself, and still be running.
    if !finished && verdict != Verdict::WrongAnswer && failure.trace.is_empty() {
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

struct Listener<'l> {
    trial: &'l Trial<'l, 'l>,
    script: &'l Script,
    /// Those that have no reply yet.
    actions: std::slice::Iter<'l, Action>,
    loaded: bool,
    steps_done: usize,
    /// The part of the standard output that the current step wrote.
    printed: Option<(u64, u64)>,
    weights: Vec<i64>,
    wrong: Result<Option<Wrong>, Ungraded>,
}

impl Listener<'_> {
    fn hear(&mut self, reply: Reply, stdout: &Stream) -> ControlFlow<()> {
        let (from, to) = self.printed.get_or_insert((stdout.start(), stdout.start()));
        if let Reply::Printed(offset) = reply {
            *to = offset.max(*from);
            let flooded = *to - stdout.start() > self.trial.limits.output_kb << 10;
            self.wrong = Ok(flooded.then_some(Wrong::Ended(Ending::Exceeded(Limit::Output))));
        } else {
            let (from, to) = (*from, *to);
            self.wrong = self.judge(reply, || stdout.read(from, to - from).unwrap_or_default());
            if matches!(self.wrong, Ok(None)) {
                self.printed = Some((to, to));
            }
        }
        if matches!(self.wrong, Ok(None)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn judge(&mut self, reply: Reply, printed: impl Fn() -> Vec<u8>) -> Result<Option<Wrong>, Ungraded> {
        let garbled = Ok(Some(Wrong::Ended(Ending::Garbled)));
        if !self.loaded {
            self.loaded = matches!(reply, Reply::Loaded);
            return match reply {
                Reply::Loaded => Ok(None),
                Reply::Raised(raised) => Ok(Some(Wrong::Raised(raised))),
                _ => garbled,
            };
        }
        let step = &self.script.steps[self.steps_done % self.script.steps.len()];
        let wrong = match (self.actions.next(), reply, &step.expect) {
            (Some(Action::Again(())), Reply::Done, _) => return Ok(None),
            (Some(Action::Weigh(())), Reply::Value(Value::Int(bytes)), _) => {
                self.weights.push(bytes);
                return Ok(None);
            }
            (Some(Action::Show(_)), Reply::Raised(raised), Some(Expect::Raises { kind, message }))
                if is_expected(&raised, kind, message.as_ref()) =>
            {
                None
            }
            (_, Reply::Raised(raised), _) => Some(Wrong::Raised(raised)),
            (Some(Action::Do(_) | Action::Bind(..)), Reply::Done, _) => None,
            (Some(Action::Show(_)), Reply::Value(value), Some(expect)) => match expect {
                Expect::Value(pattern) if pattern.accepts(&value) => None,
                Expect::Prints(text) => Some(printed())
                    .filter(|printed| self.trial.rule.output.comparison.mismatch(text.as_bytes(), printed).is_some())
                    .map(Wrong::Printed),
                Expect::Satisfies { check, arguments } => checks::satisfies(self.trial, check, &value, arguments)?
                    .map(|said| Wrong::Unsatisfying(value, said)),
                _ => Some(Wrong::Value(value)),
            },
            _ => return garbled,
        };
        self.steps_done += usize::from(wrong.is_none());
        Ok(wrong)
    }
}

fn is_expected(raised: &Raised, kind: &str, message: Option<&Pattern>) -> bool {
    let is_kind = match raised.cause {
        Cause::Raised if raised.types.is_empty() => true,
        Cause::Raised => raised.types.iter().any(|name| name == kind),
        // A missing method, or a starter that is still empty, must not pass for `raises(Exception)`.
        _ => raised.types.iter().any(|name| name == kind && !name.ends_with("Exception")),
    };
    is_kind
        && match message {
            Some(Pattern::Exact(Value::Str(part))) => raised.message.contains(&**part),
            Some(pattern) => pattern.accepts(&raised.message.as_str().into()),
            None => true,
        }
}

fn explain(trial: &Trial, session: &Session, step: &Step, wrong: Wrong) -> (Verdict, Failure) {
    let gave = |value: &Value, failure: Failure| {
        (Verdict::WrongAnswer, Failure { actual: Some(value.brief(VALUE_WIDTH)), ..failure })
    };
    let (verdict, failure) = match (wrong, &step.expect) {
        (Wrong::Value(value), Some(Expect::Value(pattern))) => {
            let mut failure = diff::values(pattern, &value, VALUE_WIDTH);
            let forgot_return = matches!(value, Value::None) && is_never_none(&step.expr, trial);
            failure.notes.extend(forgot_return.then(|| "Yours gave nothing. Is a `return` missing?".to_owned()));
            gave(&value, failure)
        }
        (Wrong::Value(value), _) => gave(&value, Failure::saying("It should have raised an error.")),
        (Wrong::Unsatisfying(value, said), _) => gave(&value, Failure::saying(said)),
        (Wrong::Printed(printed), expect) => {
            let wanted = if let Some(Expect::Prints(text)) = expect { text.as_bytes() } else { &[] };
            let mut failure = diff::outputs(trial.rule.output.comparison, wanted, &printed).unwrap_or_default();
            failure
                .notes
                .extend(printed.is_empty().then(|| "This step should print its answer, not return it.".to_owned()));
            (Verdict::WrongAnswer, failure)
        }
        (Wrong::Raised(raised), Some(Expect::Raises { .. })) if raised.cause == Cause::Raised => {
            let actual = format!(
                "raises({}, {})",
                text::clip(&raised.kind, 60),
                Value::from(raised.message.as_str()).brief(VALUE_WIDTH)
            );
            (Verdict::WrongAnswer, Failure { actual: Some(actual), ..fault::raised(session, &raised, trial.limits).1 })
        }
        (Wrong::Raised(raised), _) => fault::raised(session, &raised, trial.limits),
        (Wrong::Ended(ending), _) => fault::ended(session, ending, trial.limits),
    };
    let expected = match (&step.expect, &step.expect_written) {
        (Some(Expect::Value(Pattern::Exact(value))), None) => Some(value.brief(VALUE_WIDTH)),
        _ => step.expected().map(|expected| one_line(&expected, VALUE_WIDTH)),
    };
    (verdict, Failure { step: one_line(&step.call(), STEP_WIDTH), expected, ..failure })
}

fn is_never_none(expr: &Expr, trial: &Trial) -> bool {
    let Expr::Call(callee, ..) = expr else { return false };
    let may_be_none = |item: &&Item| item.header.contains("None") || item.header.contains("Optional");
    !trial.job.interface.meanings(callee).iter().any(may_be_none)
}

/// The steps before a failure. Of many, only the first few, which make the objects, and the last few.
fn lead_up(steps: &[std::sync::Arc<Step>], verbose: bool) -> Vec<String> {
    let (first, last) = if verbose { (100, 100) } else { (3, 7) };
    let shown = |steps: &[std::sync::Arc<Step>]| {
        steps.iter().map(|step| one_line(&step.to_string(), STEP_WIDTH)).collect::<Vec<_>>()
    };
    match steps.len().saturating_sub(first + last) {
        0 | 1 => shown(steps),
        skipped => {
            [shown(&steps[..first]), vec![format!("# … {skipped} more steps")], shown(&steps[first + skipped..])]
                .concat()
        }
    }
}

fn one_line(written: &str, most: usize) -> String {
    text::clip(&written.lines().take(most).map(str::trim).collect::<Vec<_>>().join(" "), most)
}
