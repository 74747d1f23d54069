//! What the judge found, rule by rule and case by case. It holds hidden cases, and cannot be serialised.

use std::time::Duration;

use super::failure::{FailedCell, Failure};
use super::verdict::{Tally, Verdict};
use crate::points::Points;

/// One submission's outcome on one problem.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub problem: String,
    pub language: &'static str,
    /// The entry file, by its path in what was handed in, and by its name where it was run.
    pub file: String,
    pub entry: String,
    /// What is worth knowing about how the files were read.
    pub notes: Vec<String>,
    /// Those of a notebook, when it was loaded with no case in sight.
    pub failed_cells: Vec<FailedCell>,
    pub time: Duration,
    /// Whether rules were left unrun because others had run out of time in the same place.
    pub is_cut_short: bool,
    /// What kept the submission from loading. It stands for each failed rule that has no cases.
    pub load_failure: Option<Failure>,
    pub rules: Vec<RuleOutcome>,
}

#[derive(Clone, Debug)]
pub struct RuleOutcome {
    pub name: String,
    pub max_score: Points,
    pub hidden: bool,
    pub hint: Option<String>,
    pub is_generated: bool,
    pub verdict: Verdict,
    /// For a rule that gives partial credit, and was run.
    pub tally: Option<Tally>,
    /// Empty if the rule was not run.
    pub cases: Vec<CaseOutcome>,
}

/// A case, a test of a suite, or one thing that was found in the source.
#[derive(Clone, Debug)]
pub struct CaseOutcome {
    /// Empty for what concerns the rule as a whole.
    pub name: String,
    /// The time that was charged.
    pub time: Duration,
    pub result: CaseResult,
}

#[derive(Clone, Debug)]
pub enum CaseResult {
    Passed,
    Failed(Box<Failure>),
    /// An earlier case had failed.
    NotRun,
}

impl RuleOutcome {
    pub fn failures(&self) -> impl Iterator<Item = (&CaseOutcome, &Failure)> {
        self.cases.iter().filter_map(|case| Some((case, case.failure()?)))
    }

    /// The time charged for its slowest case.
    pub fn slowest(&self) -> Option<Duration> {
        self.cases.iter().map(|case| case.time).max()
    }
}

impl CaseOutcome {
    pub fn new(name: &str, time: Duration, failure: Option<Failure>) -> CaseOutcome {
        let result = failure.map_or(CaseResult::Passed, |failure| CaseResult::Failed(failure.into()));
        CaseOutcome { name: name.to_owned(), time, result }
    }

    /// For what concerns the rule as a whole.
    pub fn unnamed(failure: Option<Failure>) -> CaseOutcome {
        CaseOutcome::new("", Duration::ZERO, failure)
    }

    pub fn failure(&self) -> Option<&Failure> {
        if let CaseResult::Failed(failure) = &self.result { Some(failure) } else { None }
    }
}
