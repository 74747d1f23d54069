//! Judges each reply to a case's steps as it comes, and stops at the first that is wrong.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::grading::RuleRun;
use super::ungraded::Ungraded;
use super::{checks, difference};
use crate::call::{Action, Expr};
use crate::language::{Cause, Raised, Reply, StepOutput};
use crate::outcome::difference::OutputDifference;
use crate::outcome::failure::{ErrorMismatch, Excerpt};
use crate::sandbox::Ending;
use crate::spec::{Expect, Prints, Step};
use crate::value::{Pattern, Value};

/// What a step did that it should not have.
pub enum Misstep {
    Value(Value),
    /// What a check said of it.
    Unsatisfying(Value, Excerpt),
    Printed(Box<OutputDifference>),
    /// An error was due, but not this one.
    WrongError(Box<Raised>, ErrorMismatch),
    Raised(Box<Raised>),
    Ended(Ending),
}

pub struct Listener<'l> {
    run: RuleRun<'l>,
    steps: &'l [Arc<Step>],
    /// Those that have no reply yet.
    actions: std::slice::Iter<'l, Action<'l>>,
    result: ScriptResult,
    trouble: Option<Ungraded>,
}

#[derive(Default)]
pub struct ScriptResult {
    pub loaded: bool,
    /// How many steps were right, counting both runs of a `twice` case.
    pub steps_done: usize,
    /// The part of the standard output that the next step wrote.
    pub printed: Range<u64>,
    pub weights: Vec<i64>,
    pub misstep: Option<Misstep>,
}

impl<'l> Listener<'l> {
    pub fn new(run: RuleRun<'l>, steps: &'l [Arc<Step>], actions: &'l [Action]) -> Self {
        Listener { run, steps, actions: actions.iter(), result: ScriptResult::default(), trouble: None }
    }

    pub fn hear(&mut self, reply: Reply, output: &StepOutput) -> ControlFlow<()> {
        self.result.printed = output.range.clone();
        match self.judge(reply, output) {
            Ok(None) => {
                self.result.printed.start = output.range.end;
                return ControlFlow::Continue(());
            }
            Ok(misstep) => self.result.misstep = misstep,
            Err(trouble) => self.trouble = Some(trouble),
        }
        ControlFlow::Break(())
    }

    pub fn finish(self, ending: Ending) -> Result<ScriptResult, Ungraded> {
        let Listener { mut result, trouble, actions, .. } = self;
        trouble.map_or(Ok(()), Err)?;
        let is_complete = result.loaded && actions.len() == 0 && matches!(ending, Ending::Answered { .. });
        if result.misstep.is_none() && !is_complete {
            result.misstep = Some(Misstep::Ended(ending));
        }
        // A step that never came back has not said where its output ends.
        if matches!(result.misstep, Some(Misstep::Ended(_))) {
            result.printed.end = u64::MAX;
        }
        Ok(result)
    }

    fn judge(&mut self, reply: Reply, output: &StepOutput) -> Result<Option<Misstep>, Ungraded> {
        let garbled = Ok(Some(Misstep::Ended(Ending::Garbled)));
        if !self.result.loaded {
            self.result.loaded = matches!(reply, Reply::Loaded);
            return match reply {
                Reply::Loaded => Ok(None),
                Reply::Raised(raised) => Ok(Some(Misstep::Raised(raised))),
                _ => garbled,
            };
        }
        let step = &self.steps[self.result.steps_done % self.steps.len()];
        let misstep = match (self.actions.next(), reply, &step.expect) {
            (Some(Action::Again | Action::FindLeaks), Reply::Done, _) => return Ok(None),
            (Some(Action::Weigh), Reply::Value(Value::Int(bytes)), _) => {
                self.result.weights.push(bytes);
                return Ok(None);
            }
            (_, Reply::Raised(raised), _) if raised.cause == Cause::Problem => {
                return Err(Ungraded::in_step(&step.call(), Some(&raised)));
            }
            (Some(Action::Step(_)), Reply::Raised(raised), Some(Expect::Raises { kind, message })) => {
                judge_error(raised, &step.expr, kind, message.as_ref())
            }
            (_, Reply::Raised(raised), _) => Some(Misstep::Raised(raised)),
            (Some(Action::Step(_)), Reply::Done, None) => None,
            (Some(Action::Step(_)), Reply::Value(value), Some(expect)) => self.judge_value(value, expect)?,
            _ => return garbled,
        };
        if misstep.is_some() {
            return Ok(misstep);
        }
        if let Some(Prints::Text(text)) = &step.prints
            && let Some(difference) =
                difference::of_outputs(self.run.rule.output.comparison, text.as_bytes(), &output.read()?)
        {
            return Ok(Some(Misstep::Printed(difference.into())));
        }
        self.result.steps_done += 1;
        Ok(None)
    }

    fn judge_value(&self, value: Value, expect: &Expect) -> Result<Option<Misstep>, Ungraded> {
        Ok(match expect {
            Expect::Value(pattern) if pattern.accepts(&value) => None,
            Expect::Satisfies { check, arguments } if value.is_data() => {
                let said = checks::satisfies(self.run.context, check, &value, arguments)?;
                said.map(|said| Misstep::Unsatisfying(value, said))
            }
            _ => Some(Misstep::Value(value)),
        })
    }
}

fn judge_error(raised: Box<Raised>, step: &Expr, kind: &str, message: Option<&Pattern>) -> Option<Misstep> {
    let is_kind = match raised.cause {
        Cause::Raised if raised.types.is_empty() => true,
        Cause::Raised | Cause::Accident => raised.types.iter().any(|name| name == kind),
        // A step may check that an attribute is not there, but a missing function is never the error that was meant.
        Cause::Missing if !matches!(step, Expr::Attr(..)) => false,
        // Nor may a slip, or a starter that is still empty, pass for a broader error.
        _ => raised.types.first().is_some_and(|name| name == kind),
    };
    let has_message = match message {
        Some(Pattern::Exact(Value::Str(part))) => raised.message.contains(&**part),
        Some(pattern) => pattern.accepts(&raised.message.as_str().into()),
        None => true,
    };
    match raised.cause {
        _ if is_kind && has_message => None,
        Cause::Raised | Cause::Accident if is_kind => Some(Misstep::WrongError(raised, ErrorMismatch::Message)),
        Cause::Raised => Some(Misstep::WrongError(raised, ErrorMismatch::Type)),
        Cause::Accident => Some(Misstep::WrongError(raised, ErrorMismatch::Accident)),
        _ => Some(Misstep::Raised(raised)),
    }
}
