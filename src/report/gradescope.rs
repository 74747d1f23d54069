//! `--format gradescope`: an autograder's `results.json`.

use serde_json::json;

use super::{Style, failure, json, text};
use crate::outcome::{Record, Redacted, RuleRecord, Verdict};
use crate::points::Points;
use crate::text::{inert, inert_lines};

pub fn results(results: &[Redacted<Record>]) -> String {
    let Some(score) = results.iter().map(|record| record.score).sum::<Option<Points>>() else {
        // With no score, Gradescope records a failed autograder and not a zero.
        let reports: Vec<String> = results.iter().map(|record| text::whole(record, Style::PLAIN)).collect();
        return json::pretty(&json!({"output": reports.join("\n"), "output_format": "text"}));
    };
    let (mut output, mut tests) = (String::new(), Vec::new());
    for record in results {
        output.extend(record.notes.iter().map(|note| inert(note) + "\n"));
        output += &failure::plain(record.fault.as_slice(), None);
        for rule in &record.rules {
            let name = if results.len() > 1 { format!("{}: {}", record.problem, rule.name) } else { rule.name.clone() };
            tests.push(test(&name, rule));
        }
    }
    json::pretty(
        &json!({"score": score, "output": output, "output_format": "text", "test_output_format": "text", "test_name_format": "text", "tests": tests}),
    )
}

fn test(name: &str, rule: &RuleRecord) -> serde_json::Value {
    let (status, output) = match rule.verdict {
        // With no score, it only informs. Gradescope's own rubric gives such points.
        Verdict::Unmarked => return json!({"name": inert(name), "status": "passed", "output": "Staff will mark this."}),
        Verdict::Passed => ("passed", String::new()),
        verdict => ("failed", format!("{}\n{}", verdict.words(), failure::plain(&rule.failures, rule.hint.as_ref()))),
    };
    json!({"name": inert(name), "score": rule.score, "max_score": rule.max_score, "status": status, "output": output})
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
