//! An outcome as the record that is stored, and that every report is made from.

use super::cells;
use super::failure::{Detail, explain};
use crate::outcome::failure::Phase;
use crate::outcome::{
    CaseResult, Explanation, Failure, FailureKind, Outcome, Record, RuleOutcome, RuleRecord, Verdict,
};
use crate::text;

const MAX_FAILURES: usize = 5;
const SECOND_TIME: &str = "right the first time, wrong the second time in the same process";

/// Puts `outcome` into words. The student's name is left empty.
pub fn record(outcome: &Outcome, detail: Detail) -> Record {
    let fault = |failure: &Failure| {
        let mut explanation = explain(failure, &outcome.entry, detail);
        match failure.phase {
            Phase::Loading => explanation.case = format!("{} did not load", outcome.entry),
            Phase::LoadingTests => explanation.case = "Your tests did not load".to_owned(),
            _ => {}
        }
        explanation
    };
    let record = Record {
        problem: outcome.problem.clone(),
        language: Some(outcome.language.to_owned()),
        file: Some(outcome.file.clone()),
        time_ms: outcome.time.as_millis() as u64,
        notes: [outcome.notes.clone(), cells::notes(&outcome.failed_cells)].concat(),
        fault: outcome.load_failure.as_ref().map(fault),
        rules: outcome.rules.iter().map(|rule| rule_record(rule, &outcome.entry, detail)).collect(),
        ..Record::default()
    };
    record.totalled()
}

/// For an outcome that may have been cut short. The `remedy` tells how to have every rule run.
pub fn record_with_remedy(outcome: &Outcome, detail: Detail, remedy: &str) -> Record {
    let mut record = record(outcome, detail);
    if outcome.is_cut_short {
        record.notes.push(format!("Two rules ran out of time in the same place, so the rest were not run. {remedy}"));
    }
    record
}

/// `entry` is the outcome's.
pub fn rule_record(rule: &RuleOutcome, entry: &str, detail: Detail) -> RuleRecord {
    let record = RuleRecord {
        name: rule.name.clone(),
        max_score: rule.max_score,
        cases: rule.tally,
        hidden: rule.hidden,
        hint: rule.hint.clone().filter(|_| rule.verdict.is_failure() && !rule.cases.is_empty()),
        time_ms: rule.slowest().map(|time| time.as_millis() as u64),
        passed_cases: if detail == Detail::Verbose { passed_cases(rule) } else { Vec::new() },
        failures: failures(rule, entry, detail),
        ..RuleRecord::default()
    };
    record.judged(rule.verdict)
}

fn passed_cases(rule: &RuleOutcome) -> Vec<String> {
    match (rule.is_generated, rule.verdict) {
        (true, Verdict::Passed) => vec![text::count(rule.cases.len(), "generated case")],
        (true, _) => Vec::new(),
        (false, _) => {
            let passed = rule.cases.iter().filter(|case| matches!(case.result, CaseResult::Passed));
            passed.map(|case| case.name.clone()).filter(|name| !name.is_empty()).collect()
        }
    }
}

fn failures(rule: &RuleOutcome, entry: &str, detail: Detail) -> Vec<Explanation> {
    let most = if rule.is_generated {
        // Only the first generated case to fail has been made small.
        1
    } else if rule.failures().all(|(_, failure)| matches!(failure.kind, FailureKind::OwnTests(_))) {
        // Each mistake that was missed is named.
        rule.cases.len()
    } else {
        MAX_FAILURES
    };
    let mut explanations = Vec::new();
    let is_relevant =
        |(_, failure): &(_, &Failure)| rule.verdict != Verdict::Ungraded || failure.verdict() == rule.verdict;
    for (case, failure) in rule.failures().filter(is_relevant).take(most) {
        let mut explanation = explain(failure, entry, detail);
        explanation.case = text::clip(&case.name, 200);
        if failure.verdict() == Verdict::SharedState {
            explanation.case += &format!(": {SECOND_TIME}");
        }
        explanations.push(explanation);
    }
    let more_tests = rule.failures().filter(is_relevant).skip(most).filter(|(case, _)| !case.name.is_empty()).count();
    if more_tests > 0 {
        explanations.push(Explanation::saying(format!("… and {} failed.", text::count(more_tests, "more test"))));
    }
    explanations
}
