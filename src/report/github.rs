//! `--format github`: annotations, the usual report with commands switched off, and a step summary.

use std::hash::{BuildHasher, RandomState};

use super::{Style, failure, proof, text as report};
use crate::outcome::{Explanation, Proof, Record, Redacted};
use crate::text::{self, inert, inert_lines};

/// GitHub drops a summary of over 1 MiB whole.
const MAX_SUMMARY_CHARACTERS: usize = 200_000;
const MAX_MESSAGE_CHARACTERS: usize = 4000;
/// Of each level, in one step. GitHub drops the rest without a word.
const ANNOTATIONS_SHOWN: usize = 10;

pub struct Output {
    pub log: String,
    /// Markdown, for the file that `GITHUB_STEP_SUMMARY` names.
    pub summary: String,
}

struct Annotation {
    /// `error`, `warning` or `notice`.
    level: &'static str,
    /// Empty if it is about no file.
    file: String,
    line: usize,
    title: String,
    message: String,
}

struct Section {
    heading: String,
    /// In plain text.
    report: String,
}

pub fn results(results: &[Redacted<Record>]) -> Output {
    let (mut annotations, mut sections) = (Vec::new(), Vec::new());
    for outcome in results {
        let mut annotate = |title: &str, failures: &[Explanation], message: String| {
            let entry = outcome.file.as_deref().unwrap_or_default();
            let (file, line) = match failures.first().and_then(|failure| failure.trace.last()) {
                // A notebook's lines are not those of its file. The message has the cell.
                Some(frame) if frame.cell.is_some() => (beside(entry, &frame.file), 1),
                Some(frame) => (beside(entry, &frame.file), frame.line),
                None => (entry.to_owned(), 1),
            };
            let title = format!("{}: {title}", outcome.problem);
            annotations.push(Annotation { level: "error", file, line, title, message });
        };
        if outcome.fault.is_some() {
            annotate("not graded as a whole", outcome.fault.as_slice(), failure::plain(outcome.fault.as_slice(), None));
        }
        let failed = outcome.rules.iter().filter(|rule| rule.verdict.needs_explaining());
        for rule in failed.filter(|rule| outcome.fault.is_none() || !rule.failures.is_empty()) {
            let message = format!("{}\n{}", rule.verdict.words(), failure::plain(&rule.failures, rule.hint.as_ref()));
            annotate(&rule.name, &rule.failures, message);
        }
        let score =
            outcome.score.map_or_else(|| "ungraded".to_owned(), |score| format!("{score}/{}", outcome.max_score));
        let heading = format!("{}: {score}", outcome.problem);
        sections.push(Section { heading, report: report::whole(outcome, Style::PLAIN) });
    }
    output(annotations, &sections)
}

pub fn proofs(proofs: &[Proof]) -> Output {
    let (mut annotations, mut sections) = (Vec::new(), Vec::new());
    for proof in proofs {
        let mut annotate = |level, message| {
            annotations.push(Annotation {
                level,
                file: proof.file.clone(),
                line: proof.line.unwrap_or(1),
                title: proof.problem.clone(),
                message,
            });
        };
        for error in proof.obstacles.iter().chain(&proof.errors) {
            annotate("error", error.clone());
        }
        for solution in proof.solutions.iter().filter(|solution| !solution.errors.is_empty()) {
            let surprises = failure::plain(&solution.surprises(), None);
            annotate("error", format!("{} {}\n{surprises}", solution.name, solution.errors.join("; ")));
        }
        for warning in &proof.warnings {
            annotate("warning", warning.clone());
        }
        sections.push(Section { heading: proof.problem.clone(), report: proof::text(proof, Style::PLAIN, false) });
    }
    output(annotations, &sections)
}

/// Where `path` leads from the folder of `entry`. GitHub does not follow a `..`.
fn beside(entry: &str, path: &str) -> String {
    let mut parts: Vec<&str> = entry.split('/').collect();
    parts.pop();
    for part in path.split('/') {
        if part == ".." && parts.last().is_some_and(|last| !matches!(*last, "" | "." | "..")) {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    parts.join("/")
}

fn output(mut annotations: Vec<Annotation>, sections: &[Section]) -> Output {
    let mut summary = String::new();
    for level in ["error", "warning"] {
        let count = annotations.iter().filter(|annotation| annotation.level == level).count();
        if count > ANNOTATIONS_SHOWN {
            let message = format!(
                "GitHub shows only {ANNOTATIONS_SHOWN} of these {count} {level}s as annotations. See this step's log or summary for {} more.",
                count - ANNOTATIONS_SHOWN
            );
            summary += &format!("{message}\n\n");
            let title = format!("More {level}s");
            annotations.push(Annotation { level: "notice", file: String::new(), line: 1, title, message });
        }
    }
    summary.extend(sections.iter().map(Section::markdown));
    let commands: String = annotations.iter().map(Annotation::command).collect();
    let reports: Vec<&str> = sections.iter().map(|section| section.report.as_str()).collect();
    let token = format!("{:016x}{:016x}", RandomState::new().hash_one(0), RandomState::new().hash_one(1));
    Output {
        log: format!("{commands}::stop-commands::{token}\n{}::{token}::\n", reports.join("\n")),
        summary: text::clip(&summary, MAX_SUMMARY_CHARACTERS) + "\n",
    }
}

impl Section {
    fn markdown(&self) -> String {
        let mut heading = String::new();
        for c in inert(&self.heading).chars() {
            if c.is_ascii_punctuation() {
                heading.push('\\');
            }
            heading.push(c);
        }
        // Nothing can end an indented block early, as it could a fenced one.
        let block: String = self.report.lines().map(|line| format!("    {line}\n")).collect();
        format!("### {heading}\n\n{block}\n")
    }
}

impl Annotation {
    fn command(&self) -> String {
        let data = |text: &str| inert_lines(text).replace('%', "%25").replace('\n', "%0A");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let place = match self.file.trim_start_matches("./") {
            "" => String::new(),
            file => format!("file={},line={},", property(file), self.line),
        };
        let message = data(&text::clip(&self.message, MAX_MESSAGE_CHARACTERS));
        format!("::{} {place}title={}::{message}\n", self.level, property(&self.title))
    }
}
