//! Why no verdict can be given: a fault of ours, the machine's or the problem's, never the submission's.

use crate::call::Inexpressible;
use crate::language::{LanguageError, Raised};
use crate::outcome::{Failure, FailureKind};
use crate::text;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Ungraded {
    #[error(transparent)]
    Language(#[from] LanguageError),
    #[error("this rule needs the problem's reference solution, and {0}")]
    Reference(String),
    #[error("the problem's check `{0}` failed: {1}")]
    Check(String, String),
    #[error("the problem's validator failed: {0}")]
    Validator(String),
    #[error("the problem's cases could not be made: {0}")]
    Cases(String),
    #[error(
        "a step calls `{0}`, which could be a builtin or the submission's own\nhelp: the problem's author can settle that with an `interface` or a reference"
    )]
    UnclearName(String),
    #[error("the problem's own step `{0}` failed: {1}")]
    Step(String, String),
    #[error(
        "a step names an object, and a later one changes what holds it. In {0} we cannot be sure which object the name then stands for, and the case fails on our guess\nhelp: the problem's author can add a {0} reference that shares no objects, or have the steps read the object again"
    )]
    UnknownIdentity(&'static str),
    #[error("grade itself failed, which is a bug: {0}")]
    Bug(String),
}

impl Ungraded {
    /// For a step that could not be run, through no fault of the submission's.
    pub(super) fn in_step(step: &str, raised: Option<&Raised>) -> Ungraded {
        let reason =
            raised.map_or("it did not finish".to_owned(), |raised| format!("{}: {}", raised.kind, raised.message));
        Ungraded::Step(text::clip(step.lines().next().unwrap_or_default(), 100), text::clip(&reason, 300))
    }
}

impl From<std::io::Error> for Ungraded {
    fn from(error: std::io::Error) -> Ungraded {
        Ungraded::Cases(error.to_string())
    }
}

impl From<Inexpressible> for Ungraded {
    fn from(error: Inexpressible) -> Ungraded {
        Ungraded::Cases(error.to_string())
    }
}

impl From<Ungraded> for Failure {
    fn from(error: Ungraded) -> Failure {
        let is_for_the_author = matches!(error, Ungraded::Reference(_));
        FailureKind::Ungraded { reason: error.to_string(), is_for_the_author }.into()
    }
}

/// The trouble may be a passing one, such as a fork server that has died. No failure was seen, so none is lost.
pub fn tried_twice<T>(mut work: impl FnMut() -> Result<T, Ungraded>) -> Result<T, Ungraded> {
    work().or_else(|_| work())
}
