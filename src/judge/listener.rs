//! Judges each reply to a case's steps as it comes, and stops at the first that is wrong.

use std::ops::{ControlFlow, Range};

use super::{Trial, Ungraded, checks};
use crate::call::{Action, Expr};
use crate::language::{Cause, Raised, Reply};
use crate::sandbox::{Ending, Limit, Stream};
use crate::spec::{Expect, Script};
use crate::value::{Pattern, Value};

/// What a step did that it should not have.
pub enum Wrong {
    Value(Value),
    /// What a check said of it.
    Unsatisfying(Value, String),
    Printed(Vec<u8>),
    Raised(Box<Raised>),
    Ended(Ending),
}

pub struct Listener<'l> {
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

pub struct Heard {
    pub loaded: bool,
    /// How many steps were right, counting both runs of a `twice` case.
    pub steps_done: usize,
    /// The part of the standard output that the next step wrote.
    pub printed: Range<u64>,
    pub weights: Vec<i64>,
    pub wrong: Option<Wrong>,
}

impl<'l> Listener<'l> {
    pub fn new(trial: &'l Trial, script: &'l Script, actions: &'l [Action]) -> Self {
        Listener {
            trial,
            script,
            actions: actions.iter(),
            loaded: false,
            steps_done: 0,
            printed: None,
            weights: Vec::new(),
            wrong: Ok(None),
        }
    }

    pub fn finish(self, ending: Ending) -> Result<Heard, Ungraded> {
        let is_complete = self.loaded && self.actions.len() == 0 && matches!(ending, Ending::Answered { .. });
        let wrong = self.wrong?.or((!is_complete).then_some(Wrong::Ended(ending)));
        let (from, to) = self.printed.unwrap_or_default();
        // A step that never came back has not said where its output ends.
        let printed = from..if matches!(wrong, Some(Wrong::Ended(_))) { u64::MAX } else { to };
        Ok(Heard { loaded: self.loaded, steps_done: self.steps_done, printed, weights: self.weights, wrong })
    }

    pub fn hear(&mut self, reply: Reply, stdout: &Stream) -> ControlFlow<()> {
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
                if is_expected(&raised, &step.expr, kind, message.as_ref()) =>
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

fn is_expected(raised: &Raised, step: &Expr, kind: &str, message: Option<&Pattern>) -> bool {
    let is_kind = match raised.cause {
        Cause::Raised if raised.types.is_empty() => true,
        Cause::Raised => raised.types.iter().any(|name| name == kind),
        // A step may check that an attribute is not there, but a missing function is never the error that was meant.
        Cause::Missing if !matches!(step, Expr::Attr(..)) => false,
        // Nor may a slip, or a starter that is still empty, pass for a broader error.
        _ => raised.types.first().is_some_and(|name| name == kind),
    };
    is_kind
        && match message {
            Some(Pattern::Exact(Value::Str(part))) => raised.message.contains(&**part),
            Some(pattern) => pattern.accepts(&raised.message.as_str().into()),
            None => true,
        }
}
