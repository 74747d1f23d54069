//! One step of a case, and what is expected of it.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::call::{Calls, Expr, Fate, Inexpressible, LoweredStep, Lowering};
use crate::interface::Interface;
use crate::value::{Pattern, Value};

#[derive(Clone)]
pub struct Step {
    /// The step as the problem wrote it, up to any arrow. A generated one has none.
    pub written: Option<String>,
    pub binds: Option<String>,
    pub expr: Arc<Expr>,
    /// Of what it gives or raises, and of what it prints meanwhile.
    pub expect: Option<Expect>,
    pub prints: Option<Prints>,
    pub expect_written: Option<String>,
    /// For each way of making calls, once any submission has needed it.
    pub(super) lowered: [OnceLock<LoweredStep>; 3],
}

#[derive(Clone)]
pub enum Expect {
    Value(Pattern),
    /// A plain text need only be part of the error's message.
    Raises {
        kind: String,
        message: Option<Pattern>,
    },
    /// Whatever the reference solution gives or raises.
    Reference,
    /// With the call's arguments, and the keyword of each that has one.
    Satisfies {
        check: String,
        arguments: Vec<(Option<String>, Value)>,
    },
}

#[derive(Clone)]
pub enum Prints {
    Text(String),
    /// Whatever the reference solution does.
    Reference,
}

/// A case's `steps` as a harness reads them. Only the set-up is shared among cases, and it comes first in each.
pub fn lowered<'s>(
    steps: &'s [Arc<Step>],
    interface: &Interface,
    calls: Calls,
) -> Result<Vec<&'s LoweredStep>, Inexpressible> {
    if let Some(known) = steps.iter().map(|step| step.lowered[calls as usize].get()).collect() {
        return Ok(known);
    }
    let mut lowering = Lowering::new(interface, calls);
    let lower = |step: &'s Arc<Step>| {
        let operations = lowering.step(&step.expr, step.fate())?;
        Ok(step.lowered[calls as usize].get_or_init(|| operations.encode()))
    };
    steps.iter().map(lower).collect()
}

impl Step {
    pub fn fate(&self) -> Fate<'_> {
        match (&self.binds, &self.expect) {
            (Some(name), _) => Fate::Bind(name),
            (None, Some(_)) => Fate::Show,
            (None, None) => Fate::Drop,
        }
    }

    pub fn checks_anything(&self) -> bool {
        self.expect.is_some() || self.prints.is_some()
    }

    pub fn asks_reference(&self) -> bool {
        matches!(self.expect, Some(Expect::Reference)) || matches!(self.prints, Some(Prints::Reference))
    }

    /// The step up to any arrow.
    pub fn call(&self) -> Cow<'_, str> {
        match (&self.written, &self.binds) {
            (Some(written), _) => written.into(),
            (None, Some(name)) => format!("{name} = {}", self.expr).into(),
            (None, None) => self.expr.to_string().into(),
        }
    }

    /// What follows the arrow.
    pub fn expected(&self) -> Option<impl fmt::Display> {
        self.checks_anything().then_some(fmt::from_fn(|f| match (&self.expect_written, &self.expect, &self.prints) {
            (Some(written), ..) => f.write_str(written),
            (None, Some(expect), Some(prints)) => write!(f, "{expect} and {prints}"),
            (None, Some(expect), None) => write!(f, "{expect}"),
            (None, None, Some(prints)) => write!(f, "{prints}"),
            (None, None, None) => Ok(()),
        }))
    }
}

impl fmt::Display for Prints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Prints::Text(text) => write!(f, "prints({})", Value::from(text.as_str())),
            Prints::Reference => f.write_str("prints(reference)"),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.call())?;
        self.expected().map_or(Ok(()), |expected| write!(f, " -> {expected}"))
    }
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expect::Value(pattern) => pattern.fmt(f),
            Expect::Raises { kind, message: None } => write!(f, "raises({kind})"),
            Expect::Raises { kind, message: Some(message) } => write!(f, "raises({kind}, {message})"),
            Expect::Reference => f.write_str("reference"),
            Expect::Satisfies { check, .. } => write!(f, "satisfies({check})"),
        }
    }
}
