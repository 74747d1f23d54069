//! `report.html`: one page that needs nothing else. Its script draws everything from the data embedded here.

use std::collections::HashMap;

use serde::Serialize;

use super::failure;
use super::wording::part;
use crate::outcome::{Class, Explanation, FailureGroup, ProblemSummary, Record, Source, Status, Student, Verdict};
use crate::points::Points;

const PAGE: &str = include_str!("page.html");
/// One script, in which each file may use the names of the others.
const SCRIPT: &str = concat!(
    include_str!("dom.js"),
    include_str!("data.js"),
    include_str!("parts.js"),
    include_str!("overview.js"),
    include_str!("groups.js"),
    include_str!("grid.js"),
    include_str!("detail.js"),
    include_str!("report.js"),
);

#[derive(Serialize)]
struct Data<'a> {
    problems: &'a [ProblemSummary],
    max_score: Points,
    students: Vec<Row<'a>>,
    /// A result's position is its student's times the number of problems, plus its problem's.
    groups: Vec<FailureGroup<'a>>,
    /// Each distinct failure, laid out as the terminal shows it.
    explanations: Vec<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    student: &'a Student,
    status: Status,
    total: Option<Points>,
    results: Vec<Work<'a>>,
}

#[derive(Serialize)]
struct Work<'a> {
    status: Status,
    score: Option<Points>,
    notes: &'a [String],
    /// The entry file comes first.
    sources: Vec<Listing<'a>>,
    rules: Vec<Cell>,
}

#[derive(Serialize)]
struct Listing<'a> {
    /// With the cell, in a notebook.
    path: String,
    text: &'a str,
}

#[derive(Serialize)]
struct Cell {
    verdict: Verdict,
    /// A position in `explanations`.
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<usize>,
    /// The listing and line that it failed on.
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<(String, usize)>,
}

pub fn report(class: &Class) -> serde_json::Result<String> {
    let mut positions = HashMap::new();
    let mut students = Vec::new();
    for row in class.rows() {
        let results = row.results.iter().map(|record| work(record, &mut positions)).collect();
        students.push(Row { student: row.student, status: row.status(), total: row.total(), results });
    }
    let mut explanations = vec![String::new(); positions.len()];
    positions.into_iter().for_each(|(text, at)| explanations[at] = text);
    let data = Data {
        problems: &class.problems,
        max_score: class.max_score(),
        students,
        groups: class.failure_groups(),
        explanations,
    };
    // With no `<` in it, nothing in the data can end its element.
    let data = serde_json::to_string(&data)?.replace('<', "\\u003c");
    let page = PAGE.replace("/* report.css */", include_str!("report.css")).replace("/* report.js */", SCRIPT);
    Ok(page.replacen("/* data */", &data, 1))
}

fn work<'a>(record: &'a Record, positions: &mut HashMap<String, usize>) -> Work<'a> {
    let mut cell = |verdict, failures: &'a [Explanation]| {
        let next = positions.len();
        let explanation =
            (!failures.is_empty()).then(|| *positions.entry(failure::plain(failures, None)).or_insert(next));
        Cell {
            verdict,
            explanation,
            at: failures
                .iter()
                .find_map(|failure| failure.trace.last())
                .map(|frame| (part(&frame.file, frame.cell), frame.line)),
        }
    };
    let rules = record.rules.iter().map(|rule| cell(rule.verdict, record.failures_of(rule))).collect();
    let listing = |source: &'a Source| Listing { path: part(&source.path, source.cell), text: &source.text };
    let sources = record.sources.iter().map(listing).collect();
    Work { status: record.status, score: record.score, notes: &record.notes, sources, rules }
}
