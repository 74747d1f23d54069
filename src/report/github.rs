//! `--format github`: annotations, the usual report with commands switched off, and a step summary.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::{Style, failure, proof, text as report};
use crate::outcome::{Explanation, Proof, Record, Redacted, Solution, Verdict};
use crate::text::{self, inert, inert_lines};

/// GitHub drops a summary of over 1 MiB whole.
const MAX_SUMMARY_CHARACTERS: usize = 200_000;

pub struct Output {
    pub log: String,
    /// Markdown, for the file that `GITHUB_STEP_SUMMARY` names.
    pub summary: String,
}

pub fn results(results: &[Redacted<Record>]) -> Output {
    let mut annotations = String::new();
    for outcome in results {
        let mut annotate = |title: &str, failures: &[Explanation], body: String| {
            let entry = outcome.file.as_deref().unwrap_or_default();
            let frame = failures.first().and_then(|failure| failure.trace.last());
            let file = frame.map_or_else(
                || entry.to_owned(),
                |frame| Path::new(entry).with_file_name(&frame.file).display().to_string(),
            );
            annotations += &annotation(
                "error",
                &file,
                frame.map_or(1, |frame| frame.line),
                &format!("{}: {title}", outcome.problem),
                &body,
            );
        };
        if outcome.fault.is_some() {
            annotate("not graded as a whole", outcome.fault.as_slice(), failure::plain(outcome.fault.as_slice(), None));
        }
        let failed = outcome.rules.iter().filter(|rule| !matches!(rule.verdict, Verdict::Passed | Verdict::NotRun));
        for rule in failed.filter(|rule| outcome.fault.is_none() || !rule.failures.is_empty()) {
            annotate(
                &rule.name,
                &rule.failures,
                format!("{}\n{}", rule.verdict.words(), failure::plain(&rule.failures, rule.hint.as_ref())),
            );
        }
    }
    let section = |outcome: &Redacted<Record>| {
        let score =
            outcome.score.map_or_else(|| "ungraded".to_owned(), |score| format!("{score}/{}", outcome.max_score));
        (format!("{}: {score}", outcome.problem), report::whole(outcome, Style::PLAIN))
    };
    output(annotations, results.iter().map(section).collect())
}

pub fn proofs(proofs: &[Proof]) -> Output {
    let mut annotations = String::new();
    for proof in proofs {
        let explained = |solution: &Solution| {
            format!("{} {}\n{}", solution.name, solution.errors.join("; "), failure::plain(&solution.surprises(), None))
        };
        let of_solutions = proof.solutions.iter().filter(|solution| !solution.errors.is_empty()).map(explained);
        let errors =
            proof.obstacles.iter().chain(&proof.errors).cloned().chain(of_solutions).map(|error| ("error", error));
        for (level, message) in errors.chain(proof.warnings.iter().map(|warning| ("warning", warning.clone()))) {
            annotations += &annotation(level, &proof.file, 1, &proof.problem, &message);
        }
    }
    output(
        annotations,
        proofs.iter().map(|each| (each.problem.clone(), proof::text(each, Style::PLAIN, false))).collect(),
    )
}

/// Each section is a heading and a plain-text report.
fn output(annotations: String, sections: Vec<(String, String)>) -> Output {
    let token = format!("{:016x}{:016x}", RandomState::new().hash_one(0), RandomState::new().hash_one(1));
    let reports: Vec<&str> = sections.iter().map(|(_, report)| report.as_str()).collect();
    let markdown = |(heading, report): &(String, String)| {
        let heading: String = inert(heading)
            .chars()
            .flat_map(|c| c.is_ascii_punctuation().then_some('\\').into_iter().chain([c]))
            .collect();
        // Nothing can end an indented block early, as it could a fenced one.
        format!("### {heading}\n\n{}\n", report.lines().map(|line| format!("    {line}\n")).collect::<String>())
    };
    Output {
        log: format!("{annotations}::stop-commands::{token}\n{}::{token}::\n", reports.join("\n")),
        summary: text::clip(&sections.iter().map(markdown).collect::<String>(), MAX_SUMMARY_CHARACTERS) + "\n",
    }
}

fn annotation(level: &str, file: &str, line: usize, title: &str, message: &str) -> String {
    let data = |text: &str| inert_lines(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = if file.is_empty() {
        String::new()
    } else {
        format!("file={},line={line},", property(file.trim_start_matches("./")))
    };
    format!("::{level} {place}title={}::{}\n", property(title), data(&text::clip(message, 4000)))
}
