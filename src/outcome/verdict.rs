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
        !matches!(self, Verdict::Passed | Verdict::NotRun | Verdict::Ungraded)
    }

    /// What a rule that is worth `points` earns. `None` if it is ungraded.
    pub fn score(self, points: Points) -> Option<Points> {
        match self {
            Verdict::Passed => Some(points),
            Verdict::Ungraded => None,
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
