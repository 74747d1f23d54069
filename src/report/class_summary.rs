//! The few lines that end a class's run: scores, the most failed rules, and who needs attention.

use super::{Page, Style, Tone};
use crate::outcome::{Class, Row, Status};
use crate::text;

const MOST_RULES: usize = 5;
const MOST_STUDENTS: usize = 10;

pub fn text(class: &Class, style: Style) -> String {
    let mut page = Page::new(style);
    let mut counts = vec![text::count(class.students.len(), "student")];
    for status in [Status::Passed, Status::Failed, Status::Missing, Status::Ungraded] {
        let count = class.rows().filter(|row| row.status() == status).count();
        if count > 0 {
            counts.push(format!("{count} {}", status.name()));
        }
    }
    page.prose(0, Tone::Strong, &counts.join(" · "));
    scores(&mut page, class);
    most_failed(&mut page, class);
    attention(&mut page, class);
    page.take()
}

fn scores(page: &mut Page, class: &Class) {
    for (at, problem) in class.problems.iter().enumerate() {
        let attempts =
            class.rows().filter_map(|row| row.results.get(at)).filter(|outcome| outcome.status != Status::Missing);
        let mut scores: Vec<_> = attempts.filter_map(|outcome| outcome.score).collect();
        scores.sort();
        let (Some(lowest), Some(highest)) = (scores.first(), scores.last()) else { continue };
        let median = (scores[(scores.len() - 1) / 2].as_float() + scores[scores.len() / 2].as_float()) / 2.0;
        let mean = scores.iter().map(|score| score.as_float()).sum::<f64>() / scores.len() as f64;
        let most = problem.max_score();
        let figures = format!(
            "{} graded, mean {mean:.1}, median {median:.1}, range {lowest} to {highest} of {most}",
            scores.len()
        );
        page.labelled(2, (Tone::Plain, &format!("{}: ", problem.id)), Tone::Plain, &figures);
        if class.problems.len() > 1 && scores.len() * 3 <= class.students.len() {
            page.prose(
                4,
                Tone::Warning,
                "Few handed this in, yet it counts for all. If it was not set, choose with --problem.",
            );
        }
    }
}

fn most_failed(page: &mut Page, class: &Class) {
    let mut rules = Vec::new();
    for (at, problem) in class.problems.iter().enumerate() {
        for (index, rule) in problem.rules.iter().enumerate() {
            let fails = |row: &Row| {
                let loaded = row.results.get(at).filter(|outcome| outcome.fault.is_none());
                loaded.and_then(|outcome| outcome.rules.get(index)).is_some_and(|rule| rule.verdict.is_failure())
            };
            let name =
                if class.problems.len() > 1 { format!("{}: {}", problem.id, rule.name) } else { rule.name.clone() };
            rules.push((class.rows().filter(fails).count(), name));
        }
    }
    rules.retain(|(count, _)| *count > 0);
    rules.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
    if !rules.is_empty() {
        page.blank();
        page.prose(0, Tone::Strong, "Most failed");
    }
    for (count, name) in rules.iter().take(MOST_RULES) {
        page.labelled(2, (Tone::Bad, &format!("{count:>5}  ")), Tone::Plain, name);
    }
}

/// Why a student needs attention, the most urgent first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Concern {
    Ungraded,
    NotLoaded,
    Missing,
}

/// With the reason, in a line.
fn concern(row: &Row) -> Option<(Concern, String)> {
    if let Some(outcome) = row.results.iter().find(|outcome| outcome.status == Status::Ungraded) {
        let of_rules = outcome.rules.iter().filter(|rule| rule.score.is_none()).flat_map(|rule| &rule.failures);
        let reason = outcome.fault.iter().chain(of_rules).next().map(|failure| failure.headline());
        return Some((Concern::Ungraded, format!("ungraded: {}", reason.unwrap_or_default())));
    }
    if row.status() == Status::Missing {
        return Some((Concern::Missing, row.results.first()?.fault.as_ref()?.headline()));
    }
    let mut attempts = row.results.iter().filter(|outcome| outcome.status != Status::Missing);
    Some((Concern::NotLoaded, attempts.find_map(|outcome| outcome.fault.as_ref())?.headline()))
}

fn attention(page: &mut Page, class: &Class) {
    let mut concerns: Vec<_> = class.rows().filter_map(|row| Some((concern(&row)?, &row.student.name))).collect();
    concerns.sort_by_key(|((concern, _), _)| *concern);
    if !concerns.is_empty() {
        page.blank();
        page.prose(0, Tone::Strong, "Needs attention");
    }
    // What has left a crowd ungraded is the machine's or the problem's, and is said once.
    if let Some((shared @ (Concern::Ungraded, _), _)) = concerns.first().cloned() {
        let crowd = concerns.iter().filter(|(concern, _)| *concern == shared).count();
        if crowd > MOST_STUDENTS {
            page.labelled(2, (Tone::Warning, &format!("{crowd} students: ")), Tone::Plain, &text::clip(&shared.1, 400));
            concerns.retain(|(concern, _)| *concern != shared);
        }
    }
    for ((_, reason), name) in concerns.iter().take(MOST_STUDENTS) {
        page.labelled(
            2,
            (Tone::Warning, &format!("{}: ", text::clip(name, 30))),
            Tone::Plain,
            &text::clip(reason, 160),
        );
    }
    if concerns.len() > MOST_STUDENTS {
        page.prose(2, Tone::Quiet, &format!("… and {} more, in report.html", concerns.len() - MOST_STUDENTS));
    }
}
