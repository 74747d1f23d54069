//! What became of a rule, and of a whole submission.

use serde::{Deserialize, Serialize};

use crate::points::Points;

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    WrongAnswer,
    SharedState,
    Error,
    NotLoaded,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    NotRun,
    /// Staff are to give its points.
    Unmarked,
    /// They have.
    Marked,
    #[default]
    Ungraded,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Missing,
    #[default]
    Ungraded,
}

/// How many of a rule's cases, or tests, passed.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Tally {
    pub passed: usize,
    pub total: usize,
}

impl Verdict {
    /// Whether this is held against the submission.
    pub fn is_failure(self) -> bool {
        self.needs_explaining() && self != Verdict::Ungraded
    }

    /// Whether the judge tried the rule at all.
    pub fn is_judged(self) -> bool {
        !matches!(self, Verdict::NotRun | Verdict::Unmarked | Verdict::Marked)
    }

    /// Whether something went wrong, be it the submission's fault or ours.
    pub fn needs_explaining(self) -> bool {
        self.is_judged() && self != Verdict::Passed
    }

    /// What a rule that is worth `points` earns from the judge. `None` if it is ungraded, or is for staff to mark.
    pub fn score(self, points: Points) -> Option<Points> {
        match self {
            Verdict::Passed => Some(points),
            Verdict::Ungraded | Verdict::Unmarked | Verdict::Marked => None,
            _ => Some(Points::ZERO),
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Verdict::Passed => "passed",
            Verdict::WrongAnswer => "wrong answer",
            Verdict::SharedState => "shared state",
            Verdict::Error => "error",
            Verdict::NotLoaded => "not loaded",
            Verdict::TimeLimit => "time limit",
            Verdict::MemoryLimit => "memory limit",
            Verdict::OutputLimit => "output limit",
            Verdict::NotRun => "not run",
            Verdict::Unmarked => "unmarked",
            Verdict::Marked => "marked",
            Verdict::Ungraded => "ungraded",
        }
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Passed => "passed",
            Status::Failed => "failed",
            Status::Missing => "missing",
            Status::Ungraded => "ungraded",
        }
    }
}
