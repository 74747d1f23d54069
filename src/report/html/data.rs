//! The one JSON value that the page is drawn from. `scripts/data.js` has its types.

use std::collections::HashMap;

use serde::Serialize;

use crate::outcome::{
    Class, Explanation, FailureGroup, ProblemSummary, Record, Row, RuleRecord, Source, Status, Student, Verdict,
    failure_groups,
};
use crate::points::Points;
use crate::report::failure;
use crate::report::figures::{self, Concern, Rate, Scores};
use crate::report::text::{override_words, penalty_words};
use crate::report::wording::part;

#[derive(Serialize)]
pub struct Data<'a> {
    problems: &'a [ProblemSummary],
    students: Vec<HandIn<'a>>,
    overall: Summary,
    by_problem: Vec<Summary>,
    rates: Vec<Rate>,
    groups: Vec<FailureGroup>,
    /// Each distinct failure, laid out as the terminal shows it.
    explanations: Vec<String>,
}

/// The class on one problem, or on all of them.
#[derive(Serialize)]
struct Summary {
    max_score: Points,
    scores: Option<Scores>,
    /// One for each student.
    standings: Vec<Standing>,
}

#[derive(Serialize)]
struct Standing {
    status: Status,
    score: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    concern: Option<Concern>,
}

#[derive(Serialize)]
struct HandIn<'a> {
    #[serde(flatten)]
    student: &'a Student,
    results: Vec<Work<'a>>,
}

#[derive(Serialize)]
struct Work<'a> {
    status: Status,
    score: Option<Points>,
    /// Why no rule could be run, as a position in `explanations`.
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<usize>,
    not_loaded: bool,
    notes: Vec<String>,
    /// The entry file comes first.
    sources: Vec<Listing<'a>>,
    rules: Vec<Cell<'a>>,
}

#[derive(Serialize)]
struct Listing<'a> {
    /// With the cell, in a notebook.
    path: String,
    text: &'a str,
}

#[derive(Serialize)]
struct Cell<'a> {
    verdict: Verdict,
    score: Option<Points>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    failed: bool,
    /// A position in `explanations`.
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<usize>,
    /// The listing and line that it failed on.
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<(String, usize)>,
    /// The step that failed.
    #[serde(skip_serializing_if = "str::is_empty")]
    step: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    comment: &'a str,
    /// What staff changed, in a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    overridden: Option<String>,
}

/// Keeps one copy of each text, as many students fail alike.
#[derive(Default)]
struct Explanations {
    positions: HashMap<String, usize>,
}

impl Explanations {
    fn position_of(&mut self, failures: &[Explanation]) -> Option<usize> {
        if failures.is_empty() {
            return None;
        }
        let next = self.positions.len();
        Some(*self.positions.entry(failure::plain(failures, None)).or_insert(next))
    }

    fn into_list(self) -> Vec<String> {
        let mut list = vec![String::new(); self.positions.len()];
        for (text, at) in self.positions {
            list[at] = text;
        }
        list
    }
}

impl Data<'_> {
    pub fn of(class: &Class) -> Data<'_> {
        let rows: Vec<Row> = class.rows().collect();
        let mut explanations = Explanations::default();
        let mut students = Vec::new();
        for row in &rows {
            let results = row.results.iter().map(|record| work(record, &mut explanations)).collect();
            students.push(HandIn { student: row.student, results });
        }
        let mut by_problem = Vec::new();
        for (at, problem) in class.problems.iter().enumerate() {
            by_problem.push(summary(&figures::rows_on(class, at), problem.max_score()));
        }
        Data {
            problems: &class.problems,
            students,
            overall: summary(&rows, class.max_score()),
            by_problem,
            rates: figures::rates(class),
            groups: failure_groups(class),
            explanations: explanations.into_list(),
        }
    }
}

fn summary(rows: &[Row], max_score: Points) -> Summary {
    let standing = |row: &Row| Standing {
        status: row.status(),
        score: row.total(),
        concern: figures::concern(row).map(|(concern, _)| concern),
    };
    Summary { max_score, scores: Scores::of(rows), standings: rows.iter().map(standing).collect() }
}

fn work<'a>(record: &'a Record, explanations: &mut Explanations) -> Work<'a> {
    let listing = |source: &'a Source| Listing { path: part(&source.path, source.cell), text: &source.text };
    Work {
        status: record.status,
        score: record.score,
        fault: explanations.position_of(record.fault.as_slice()),
        not_loaded: figures::load_fault(record).is_some(),
        notes: penalty_words(record).into_iter().chain(record.notes.iter().cloned()).collect(),
        sources: record.sources.iter().map(listing).collect(),
        rules: record.rules.iter().map(|rule| cell(record, rule, explanations)).collect(),
    }
}

fn cell<'a>(record: &'a Record, rule: &'a RuleRecord, explanations: &mut Explanations) -> Cell<'a> {
    let failures = record.failures_of(rule);
    let innermost = failures.iter().find_map(|failure| failure.trace.last());
    Cell {
        verdict: rule.verdict,
        score: rule.score,
        failed: rule.has_failed(),
        explanation: explanations.position_of(failures),
        at: innermost.map(|frame| (part(&frame.file, frame.cell), frame.line)),
        step: failures.first().map_or("", |failure| &failure.step),
        comment: rule.mark.as_ref().map_or("", |mark| &mark.comment),
        overridden: override_words(rule),
    }
}
