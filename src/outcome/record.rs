//! An outcome put into words, as version 1 of the JSON results holds it. Every report is made from these, so that
//! stored results can be reported on as new ones are.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::conversation::Said;
use super::failure::Frame;
use super::verdict::{Status, Tally, Verdict};
use crate::points::Points;

pub const FORMAT_VERSION: u32 = 1;

/// One student's result on one problem, hidden rules and all.
///
/// So that it cannot be sent to a student by accident, it is not `Serialize`. It is written out as `Redacted`, or by
/// calling `Record::serialize` by name.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, remote = "Self")]
pub struct Record {
    pub student: String,
    pub problem: String,
    pub language: Option<String>,
    /// The entry file.
    pub file: Option<String>,
    pub status: Status,
    /// `None` when ungraded. It leaves out what is unmarked.
    pub score: Option<Points>,
    pub max_score: Points,
    /// Only in a server's results for a class. It has been taken off `score`, and off no rule's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<LatePenalty>,
    pub time_ms: u64,
    /// What is worth knowing about how the files were read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What kept the submission from loading. It stands for each failed rule that has no failure of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Explanation>,
    #[serde(serialize_with = "whole_rules")]
    pub rules: Vec<RuleRecord>,
    /// In a class's results, for its report.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct LatePenalty {
    pub days: u32,
    /// For all of those days together.
    pub percent: Points,
    pub score_before: Points,
}

/// Like a [`Record`], it is not `Serialize`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, remote = "Self")]
pub struct RuleRecord {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<Points>,
    pub max_score: Points,
    /// Only for a rule that gives partial credit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cases: Option<Tally>,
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
    pub failures: Vec<Explanation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
}

/// What staff have said of one rule. Its student sees it, even if the rule is hidden.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Mark {
    /// They take the place of the judge's. `None` for a comment alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
}

/// All that there is to say about one failure. Each part may be empty. The text is raw: a report must make it safe.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Explanation {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub case: String,
    /// A program's command line, as a shell would take it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub command: String,
    /// The start of each file that the case laid in the folder.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<Source>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub input: String,
    /// In place of `input`, where that went to the problem's interactor and not to the program.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub secret_input: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conversation: Vec<Said>,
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

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Source {
    pub path: String,
    /// Set where the text is one cell of a notebook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<usize>,
    pub text: String,
}

impl<'de> Deserialize<'de> for Record {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Record, D::Error> {
        Record::deserialize(input)
    }
}

impl<'de> Deserialize<'de> for RuleRecord {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<RuleRecord, D::Error> {
        RuleRecord::deserialize(input)
    }
}

fn whole_rules<S: Serializer>(rules: &[RuleRecord], out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Whole<'a>(#[serde(serialize_with = "RuleRecord::serialize")] &'a RuleRecord);
    out.collect_seq(rules.iter().map(Whole))
}

/// A record on its way to staff, as it is.
pub struct ForStaff<'a>(pub &'a Record);

impl Serialize for ForStaff<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Record::serialize(self.0, out)
    }
}

impl Record {
    /// Works out the status and the score from the rules alone.
    pub fn totalled(mut self) -> Record {
        self.late_penalty = None;
        self.max_score = self.rules.iter().map(|rule| rule.max_score).sum();
        let settled = self.rules.iter().filter(|rule| rule.verdict != Verdict::Unmarked);
        self.score = settled.map(|rule| rule.score).sum::<Option<Points>>().filter(|_| !self.rules.is_empty());
        self.status = match self.score {
            None => Status::Ungraded,
            Some(_) if self.status == Status::Missing => Status::Missing,
            Some(_) if self.rules.iter().any(RuleRecord::has_failed) => Status::Failed,
            Some(_) => Status::Passed,
        };
        self
    }

    pub fn unmarked(&self) -> impl Iterator<Item = &RuleRecord> {
        self.rules.iter().filter(|rule| rule.verdict == Verdict::Unmarked)
    }

    /// The score, once nothing is ungraded or unmarked.
    pub fn final_score(&self) -> Option<Points> {
        self.score.filter(|_| self.unmarked().next().is_none())
    }

    /// The failures that explain a rule's verdict: its own, or else the whole submission's.
    pub fn failures_of<'a>(&'a self, rule: &'a RuleRecord) -> &'a [Explanation] {
        if rule.is_unexplained() { self.fault.as_slice() } else { &rule.failures }
    }
}

impl RuleRecord {
    /// This rule, with `verdict` and the score that goes with it.
    pub fn judged(self, verdict: Verdict) -> RuleRecord {
        let rule = RuleRecord { verdict, ..self };
        RuleRecord { score: rule.judges_score(), ..rule }
    }

    /// What it would earn with no mark.
    pub fn judges_score(&self) -> Option<Points> {
        match self.cases {
            Some(Tally { passed, total }) if self.verdict.is_failure() => Some(self.max_score.share(passed, total)),
            _ => self.verdict.score(self.max_score),
        }
    }

    pub fn is_manual(&self) -> bool {
        matches!(self.verdict, Verdict::Unmarked | Verdict::Marked)
    }

    /// Takes the place of any mark that it had. Its record must then be totalled again.
    pub fn set_mark(&mut self, mark: Mark) {
        if self.is_manual() {
            self.verdict = if mark.points.is_some() { Verdict::Marked } else { Verdict::Unmarked };
        }
        self.score = mark.points.map(|points| points.min(self.max_score)).or(self.judges_score());
        self.mark = Some(mark);
    }

    /// Whether staff have given points for a rule that is the judge's to score.
    pub fn is_overridden(&self) -> bool {
        self.verdict != Verdict::Marked && self.mark.as_ref().is_some_and(|mark| mark.points.is_some())
    }

    /// By its points, if it is overridden. A manual rule never fails.
    pub fn has_failed(&self) -> bool {
        if self.is_overridden() { self.score < Some(self.max_score) } else { self.verdict.is_failure() }
    }

    fn is_unexplained(&self) -> bool {
        self.failures.is_empty() && self.verdict.needs_explaining()
    }
}

impl Explanation {
    pub fn saying(message: impl Into<String>) -> Explanation {
        Explanation { message: message.into(), ..Explanation::default() }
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
