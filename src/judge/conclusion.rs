//! A rule's verdict and tally, from what became of its cases.

use crate::outcome::{CaseOutcome, CaseResult, Failure, RuleOutcome, Tally, Verdict};
use crate::spec::{Rule, RuleKind};

pub fn concluded(rule: &Rule, cases: Vec<CaseOutcome>) -> RuleOutcome {
    let verdict = verdict_of(&cases);
    let tally = (rule.partial && verdict != Verdict::Ungraded).then(|| tally_of(&cases));
    RuleOutcome { tally, ..rule_outcome(rule, verdict, cases) }
}

/// That of the first case to fail, unless some case could not be graded.
fn verdict_of(cases: &[CaseOutcome]) -> Verdict {
    let mut verdicts = cases.iter().filter_map(CaseOutcome::failure).map(Failure::verdict);
    if verdicts.clone().any(|verdict| verdict == Verdict::Ungraded) {
        return Verdict::Ungraded;
    }
    verdicts.next().unwrap_or(Verdict::Passed)
}

/// A failure of the rule as a whole leaves no case passed.
fn tally_of(cases: &[CaseOutcome]) -> Tally {
    let (whole, named): (Vec<_>, Vec<_>) = cases.iter().partition(|case| case.name.is_empty());
    let is_void = whole.iter().any(|case| case.failure().is_some());
    let passed = named.iter().filter(|case| !is_void && matches!(case.result, CaseResult::Passed));
    Tally { passed: passed.count(), total: named.len() }
}

pub fn rule_outcome(rule: &Rule, verdict: Verdict, cases: Vec<CaseOutcome>) -> RuleOutcome {
    RuleOutcome {
        name: rule.name.clone(),
        max_score: rule.points,
        hidden: rule.hidden,
        hint: rule.hint.clone(),
        is_generated: matches!(rule.kind, RuleKind::Generate(_)),
        verdict,
        tally: None,
        cases,
    }
}
