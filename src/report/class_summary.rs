//! The few lines that end a class's run: scores, the most failed rules, and who needs attention.

use super::figures::{self, Concern, Scores};
use super::{Page, Style, Tone};
use crate::outcome::{Class, Status};
use crate::text;

const MOST_RULES: usize = 5;
const MOST_STUDENTS: usize = 10;
/// Long, as names may differ only at the end.
const LONGEST_NAME: usize = 120;

pub fn text(class: &Class, style: Style) -> String {
    let mut page = Page::new(style);
    counts(&mut page, class);
    scores(&mut page, class);
    most_failed(&mut page, class);
    attention(&mut page, class);
    page.take()
}

fn counts(page: &mut Page, class: &Class) {
    let mut counts = vec![text::count(class.students.len(), "student")];
    for status in [Status::Passed, Status::Failed, Status::Missing, Status::Ungraded] {
        let count = class.rows().filter(|row| row.status() == status).count();
        if count > 0 {
            counts.push(format!("{count} {}", status.name()));
        }
    }
    let unmarked = class.rows().filter(|row| row.is_unmarked()).count();
    if unmarked > 0 {
        counts.push(format!("{unmarked} not yet final"));
    }
    page.prose(0, Tone::Strong, &counts.join(" · "));
}

fn scores(page: &mut Page, class: &Class) {
    for (at, problem) in class.problems.iter().enumerate() {
        let Some(scores) = Scores::of(&figures::rows_on(class, at)) else { continue };
        let Scores { graded, mean, median, lowest, highest } = scores;
        let most = problem.max_score();
        let line = format!("{graded} graded, mean {mean}, median {median}, range {lowest} to {highest} of {most}");
        page.labelled(2, (Tone::Plain, &format!("{}: ", problem.id)), Tone::Plain, &line);
        if class.problems.len() > 1 && graded * 3 <= class.students.len() {
            page.prose(
                4,
                Tone::Warning,
                "Few handed this in, yet it counts for all. If it was not set, choose with --problem.",
            );
        }
    }
}

fn most_failed(page: &mut Page, class: &Class) {
    let mut rates = figures::rates(class);
    rates.retain(|rate| !rate.failed.is_empty());
    if !rates.is_empty() {
        page.blank();
        page.prose(0, Tone::Strong, "Most failed");
    }
    for rate in rates.iter().take(MOST_RULES) {
        let problem = &class.problems[rate.problem];
        let rule = &problem.rules[rate.rule].name;
        let name = if class.problems.len() > 1 { format!("{}: {rule}", problem.id) } else { rule.clone() };
        page.labelled(2, (Tone::Bad, &format!("{:>5}  ", rate.failed.len())), Tone::Plain, &name);
    }
}

fn attention(page: &mut Page, class: &Class) {
    let mut concerns: Vec<_> =
        class.rows().filter_map(|row| Some((figures::concern(&row)?, &row.student.name))).collect();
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
            (Tone::Warning, &format!("{}: ", text::clip(name, LONGEST_NAME))),
            Tone::Plain,
            &text::clip(reason, 160),
        );
    }
    if concerns.len() > MOST_STUDENTS {
        page.prose(2, Tone::Quiet, &format!("… and {} more, in report.html", concerns.len() - MOST_STUDENTS));
    }
}
