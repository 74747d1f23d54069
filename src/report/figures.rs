//! A class's figures. The terminal and the page both show these, so they cannot disagree.

use std::cmp::Reverse;

use serde::Serialize;

use crate::outcome::{Class, Explanation, Record, Row, Status, Verdict};
use crate::points::Points;
use crate::text;

/// Each student's result on only the problem at this position.
pub fn rows_on(class: &Class, problem: usize) -> Vec<Row<'_>> {
    class.rows().map(|row| Row { results: row.results.get(problem..=problem).unwrap_or_default(), ..row }).collect()
}

/// Of those who handed something in and were graded.
#[derive(Serialize)]
pub struct Scores {
    pub graded: usize,
    /// Rounded as it is shown, like the median.
    pub mean: String,
    pub median: String,
    pub lowest: Points,
    pub highest: Points,
}

impl Scores {
    /// `None` if no one has a score.
    pub fn of(rows: &[Row]) -> Option<Scores> {
        let attempts = rows.iter().filter(|row| row.status() != Status::Missing);
        let mut scores: Vec<Points> = attempts.filter_map(Row::total).collect();
        scores.sort();
        let (lowest, highest, graded) = (*scores.first()?, *scores.last()?, scores.len());
        let median = (scores[(graded - 1) / 2].as_float() + scores[graded / 2].as_float()) / 2.0;
        let mean = scores.into_iter().sum::<Points>().as_float() / graded as f64;
        Some(Scores { graded, mean: format!("{mean:.1}"), median: format!("{median:.1}"), lowest, highest })
    }
}

/// How one rule went, among the submissions that loaded. Problems, rules and students are given by their positions.
#[derive(Serialize)]
pub struct Rate {
    pub problem: usize,
    pub rule: usize,
    pub passed: usize,
    pub failed: Vec<usize>,
}

/// For each rule that the judge scores, the most failed first.
pub fn rates(class: &Class) -> Vec<Rate> {
    let mut rates = Vec::new();
    for (problem, summary) in class.problems.iter().enumerate() {
        for (rule, _) in summary.rules.iter().enumerate().filter(|(_, rule)| !rule.manual) {
            rates.push(rate(class, problem, rule));
        }
    }
    rates.sort_by_key(|rate| Reverse(rate.failed.len()));
    rates
}

fn rate(class: &Class, problem: usize, rule: usize) -> Rate {
    let mut rate = Rate { problem, rule, passed: 0, failed: Vec::new() };
    for (student, row) in class.rows().enumerate() {
        let loaded = row.results.get(problem).filter(|record| record.fault.is_none());
        let Some(result) = loaded.and_then(|record| record.rules.get(rule)) else { continue };
        if result.has_failed() {
            rate.failed.push(student);
        } else if result.verdict == Verdict::Passed || result.is_overridden() {
            rate.passed += 1;
        }
    }
    rate
}

/// Why a student needs attention, the most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Concern {
    Ungraded,
    NotLoaded,
    Missing,
    PartlyMissing,
    /// Something that they handed in could not be read or matched, though every problem has an answer.
    CheckFiles,
}

/// A student's most urgent concern, with the reason in a line.
pub fn concern(row: &Row) -> Option<(Concern, String)> {
    if let Some(record) = row.results.iter().find(|record| record.status == Status::Ungraded) {
        let of_rules = record.rules.iter().filter(|rule| rule.score.is_none()).flat_map(|rule| &rule.failures);
        let reason = record.fault.iter().chain(of_rules).next().map(Explanation::headline);
        return Some((Concern::Ungraded, format!("ungraded: {}", reason.unwrap_or_default())));
    }
    if let Some(fault) = row.results.iter().find_map(load_fault) {
        return Some((Concern::NotLoaded, fault.headline()));
    }
    let missing: Vec<&Record> = row.results.iter().filter(|record| record.status == Status::Missing).collect();
    match missing.first() {
        None => Some((Concern::CheckFiles, row.student.trouble.clone()?)),
        Some(first) if missing.len() == row.results.len() => Some((Concern::Missing, first.fault.as_ref()?.headline())),
        Some(_) => {
            let problems = text::listed(missing.iter().map(|record| &record.problem));
            Some((Concern::PartlyMissing, format!("Nothing was handed in for {problems}.")))
        }
    }
}

/// What kept a submission from loading, if that was the submission's own fault.
pub fn load_fault(record: &Record) -> Option<&Explanation> {
    record.fault.as_ref().filter(|_| matches!(record.status, Status::Failed | Status::Passed))
}
