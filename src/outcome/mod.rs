//! Results as plain data. Every report is made from these, and `results.json` holds them as they are.

mod class;
mod proof;
mod shown;

use serde::{Deserialize, Serialize};

pub use class::{Class, FailureGroup, MergeError, ProblemSummary, Row, RuleSummary, Shard, Student};
pub use proof::{Proof, Solution, Survivor};
pub use shown::Shown;

use crate::points::Points;

pub const FORMAT_VERSION: u32 = 1;

/// One student's result on one problem.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Outcome {
    pub student: String,
    pub problem: String,
    pub language: Option<String>,
    /// The entry file.
    pub file: Option<String>,
    pub status: Status,
    /// `None` when ungraded.
    pub score: Option<Points>,
    pub max_score: Points,
    pub time_ms: u64,
    /// What is worth knowing about how the files were read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What kept the submission from loading. It stands for each failed rule that has no failure of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Failure>,
    pub rules: Vec<RuleOutcome>,
    /// In a class's results, for its report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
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

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct RuleOutcome {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub max_score: Points,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// Only for a rule that failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The time charged for its slowest case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u64>,
    /// Only with `--verbose`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passed_cases: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<Failure>,
}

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

/// All that there is to say about one failure. Each part may be empty. The text is raw: a report must make it safe.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Failure {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub case: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// The steps that led up to it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<String>,
    /// The step that failed, up to its arrow.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub step: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// What happened, in one sentence.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    /// For what is too long to compare at a glance.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
    /// Outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<Frame>,
    /// A compiler's own words.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub printed: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DiffLine {
    Same(String),
    Expected(String),
    Actual(String),
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Frame {
    pub file: String,
    pub line: usize,
    pub function: String,
    pub source: String,
    /// How many frames like those above were left out after this one.
    pub folded: usize,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Source {
    pub path: String,
    pub text: String,
}

impl Outcome {
    /// Works out the status and the score from the rules.
    pub fn totalled(mut self) -> Outcome {
        self.max_score = self.rules.iter().map(|rule| rule.max_score).sum();
        self.score =
            self.rules.iter().map(|rule| rule.score).sum::<Option<Points>>().filter(|_| !self.rules.is_empty());
        self.status = match self.score {
            None => Status::Ungraded,
            Some(_) if self.rules.iter().any(|rule| rule.verdict.is_failure()) => Status::Failed,
            Some(_) => Status::Passed,
        };
        self
    }

    /// The failures that explain a rule's verdict: its own, or else the whole submission's.
    pub fn failures_of<'a>(&'a self, rule: &'a RuleOutcome) -> &'a [Failure] {
        if rule.is_unexplained() { self.fault.as_slice() } else { &rule.failures }
    }
}

impl RuleOutcome {
    /// This rule, with `verdict` and the score that goes with it.
    pub fn judged(self, verdict: Verdict) -> RuleOutcome {
        let score = (verdict != Verdict::Ungraded).then_some(if verdict == Verdict::Passed {
            self.max_score
        } else {
            Points::ZERO
        });
        RuleOutcome { verdict, score, ..self }
    }

    fn is_unexplained(&self) -> bool {
        self.failures.is_empty() && !matches!(self.verdict, Verdict::Passed | Verdict::NotRun)
    }
}

impl Verdict {
    /// Whether this is held against the submission.
    pub fn is_failure(self) -> bool {
        !matches!(self, Verdict::Passed | Verdict::NotRun | Verdict::Ungraded)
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

impl Failure {
    pub fn saying(message: impl Into<String>) -> Failure {
        Failure { message: message.into(), ..Failure::default() }
    }

    /// The failure in one line. Submissions that went wrong in the same way have the same one.
    pub fn headline(&self) -> String {
        let message = self.message.lines().chain(self.detail.lines()).next().unwrap_or_default();
        let differing =
            self.diff.iter().find_map(|line| if let DiffLine::Actual(text) = line { Some(text.trim()) } else { None });
        let what = match (&self.actual, &self.expected, differing) {
            (Some(actual), Some(expected), _) => format!("{} gave {actual}, not {expected}", self.step),
            (_, _, Some(line)) => format!("{message} Yours has: {line}"),
            _ => message.to_owned(),
        };
        // A crash is the same crash whichever case met it.
        let line = if self.case.is_empty() || (self.actual.is_none() && !self.step.is_empty()) {
            what
        } else {
            format!("{}: {what}", self.case)
        };
        crate::text::clip(&line, 300)
    }
}
