//! `--format gradescope`: an autograder's `results.json`.

use serde_json::json;

use super::{Style, failure, json, text};
use crate::outcome::{Record, Redacted, Verdict};
use crate::points::Points;
use crate::text::{inert, inert_lines};

pub fn results(results: &[Redacted<Record>]) -> String {
    let Some(score) = results.iter().map(|outcome| outcome.score).sum::<Option<Points>>() else {
        // With no score, Gradescope records a failed autograder and not a zero.
        let reports: Vec<String> = results.iter().map(|outcome| text::whole(outcome, Style::PLAIN)).collect();
        return json::pretty(&json!({"output": reports.join("\n"), "output_format": "text"}));
    };
    let (mut output, mut tests) = (String::new(), Vec::new());
    for outcome in results {
        output.extend(outcome.notes.iter().map(|note| inert(note) + "\n"));
        output += &failure::plain(outcome.fault.as_slice(), None);
        tests.extend(outcome.rules.iter().map(|rule| {
            let name = if results.len() > 1 { format!("{}: {}", outcome.problem, rule.name) } else { rule.name.clone() };
            let passed = rule.verdict == Verdict::Passed;
            let output = if passed { String::new() } else { format!("{}\n{}", rule.verdict.words(), failure::plain(&rule.failures, rule.hint.as_ref())) };
            let status = if passed { "passed" } else { "failed" };
            json!({"name": inert(&name), "score": rule.score, "max_score": rule.max_score, "status": status, "output": output})
        }));
    }
    json::pretty(
        &json!({"score": score, "output": output, "output_format": "text", "test_output_format": "text", "test_name_format": "text", "tests": tests}),
    )
}

/// For a submission in which there was nothing to grade.
pub fn refusal(reason: &str) -> String {
    json::pretty(
        &json!({"score": 0, "output": inert_lines(reason.split("\nhelp: ").next().unwrap_or_default()), "output_format": "text"}),
    )
}

/// For a submission that we could not get at. Gradescope records a failed autograder, and not a zero.
pub fn no_score(reason: &str) -> String {
    json::pretty(&json!({"output": inert_lines(reason), "output_format": "text"}))
}
