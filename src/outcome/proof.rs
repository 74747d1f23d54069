//! What `grade check` found out about one problem.

use serde::Serialize;

use super::{Explanation, Record, Verdict};

#[derive(Default, Serialize)]
pub struct Proof {
    pub problem: String,
    /// The problem file.
    pub file: String,
    /// Where a mistake in that file is.
    #[serde(skip)]
    pub line: Option<usize>,
    pub rules: Vec<String>,
    pub solutions: Vec<Solution>,
    /// Where the problem falls short, apart from any one solution.
    pub errors: Vec<String>,
    /// What kept the problem from being checked at all, or in part.
    pub obstacles: Vec<String>,
    pub warnings: Vec<String>,
    /// How many mutants were graded, if that was asked for.
    pub mutants: Option<usize>,
    pub survivors: Vec<Survivor>,
}

#[derive(Serialize)]
pub struct Solution {
    /// Its path in the problem's folder.
    pub name: String,
    /// Whether it is meant to pass every rule.
    pub is_right: bool,
    /// How its result differs from what the problem promises.
    pub errors: Vec<String>,
    #[serde(serialize_with = "Record::serialize")]
    pub result: Record,
}

/// A change to the reference that no rule noticed.
#[derive(Serialize)]
pub struct Survivor {
    pub file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    pub line: usize,
    pub before: String,
    pub after: String,
}

impl Solution {
    /// The first few failures that explain its errors.
    pub fn surprises(&self) -> Vec<Explanation> {
        let unexpected = self.result.rules.iter().filter(|rule| self.is_right || rule.verdict == Verdict::Ungraded);
        let failures = self.result.fault.iter().chain(unexpected.flat_map(|rule| &rule.failures));
        failures.take(if self.errors.is_empty() { 0 } else { 2 }).cloned().collect()
    }
}

impl Proof {
    pub fn falls_short(&self) -> bool {
        !self.errors.is_empty() || self.solutions.iter().any(|solution| !solution.errors.is_empty())
    }
}
