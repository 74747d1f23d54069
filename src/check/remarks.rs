//! Where a problem falls short, and what its author should know.

use super::solutions::{Graded, Role};
use crate::interface::Item;
use crate::outcome::{FailureKind, RuleOutcome, Verdict};
use crate::spec::links::{self, Link, Offer};
use crate::spec::{Problem, Rule, RuleKind, SourceCheck};
use crate::text;

pub fn example_errors(problem: &Problem) -> Vec<String> {
    let visible: Vec<&str> =
        problem.cases().filter(|(rule, _)| !rule.hidden).map(|(_, case)| case.name.as_str()).collect();
    let mut errors = Vec::new();
    for name in problem.file.examples.0.iter().filter(|name| !visible.contains(&name.as_str())) {
        errors.push(if problem.cases().any(|(_, case)| case.name == *name) {
            format!("the example `{name}` is a case of a hidden rule")
        } else {
            format!("the example `{name}` is not a case; {}", text::suggest(name, visible.iter().copied()))
        });
    }
    errors
}

/// An ungraded rule counts against the problem only when we have `all_tools`.
pub fn errors(graded: &Graded, all_tools: bool) -> Vec<String> {
    let Graded { candidate, outcome, again } = graded;
    let names = |test: &dyn Fn(&RuleOutcome) -> bool| {
        text::listed(outcome.rules.iter().filter(|rule| test(rule)).map(|rule| &rule.name))
    };
    let (failed, ungraded) =
        (names(&|rule| rule.verdict.is_failure()), names(&|rule| rule.verdict == Verdict::Ungraded));
    let mut errors = Vec::new();
    match &candidate.role {
        Role::Reference | Role::Accepted if !failed.is_empty() => {
            errors.push(format!("should pass, but fails: {failed}"))
        }
        _ if outcome.rules.iter().all(|rule| rule.verdict == Verdict::Unmarked) => {}
        Role::Starter { .. } | Role::Wrong(_) if failed.is_empty() && ungraded.is_empty() => {
            errors.push("should fail, but passes every rule".to_owned());
        }
        Role::Wrong(_)
            if outcome.load_failure.is_some()
                && outcome.rules.iter().all(|rule| rule.verdict == Verdict::NotLoaded || !rule.verdict.is_judged()) =>
        {
            errors.push("does not load, so it proves nothing about the rules".to_owned());
        }
        Role::Wrong(promised) => {
            let passed =
                outcome.rules.iter().filter(|rule| rule.verdict == Verdict::Passed && promised.contains(&rule.name));
            errors.extend(passed.map(|rule| format!("should fail `{}`, but passes it", rule.name)));
        }
        _ => {}
    }
    if all_tools && !ungraded.is_empty() {
        errors.push(format!("could not be graded on: {ungraded}"));
    }
    let repeated = outcome.rules.iter().filter(|rule| rule.verdict != Verdict::TimeLimit);
    for (first, second) in repeated.zip(again).filter(|(first, second)| first.verdict != second.verdict) {
        let (name, first, second) = (&first.name, first.verdict.words(), second.verdict.words());
        errors.push(format!(
            "is not repeatable on `{name}`: {first}, then {second} under another hash seed. Does a case depend on a set's order, or on random numbers?"
        ));
    }
    errors
}

pub fn warnings(problem: &Problem, graded: &[Graded]) -> Vec<String> {
    let statement = problem.statement().unwrap_or_default();
    let mut warnings: Vec<String> = links::all(&statement).iter().filter_map(|link| dead_link(problem, link)).collect();
    for package in problem.packages.iter().filter(|package| !package.is_pinned()) {
        let name = package.name();
        warnings.push(format!("`{package}` is not pinned, so machines may grade differently; write `{name}==VERSION`"));
    }
    let written = || graded.iter().filter(|each| !matches!(each.candidate.role, Role::Starter { written: false }));
    let is_run = |(_, rule): &(usize, &Rule)| !matches!(rule.kind, RuleKind::Manual | RuleKind::Withheld);
    for (at, rule) in problem.rules.iter().enumerate().filter(is_run) {
        if !written().any(|each| fails_on_its_merits(&each.outcome.rules[at])) {
            warnings.push(format!("nothing fails `{}`; add a mistake to wrong/", rule.name));
        }
        for each in written().filter(|each| matches!(each.candidate.role, Role::Reference)) {
            let (used, budget) = (each.outcome.rules[at].slowest().unwrap_or_default(), rule.limits.time);
            if used * 2 > budget {
                let (name, used, budget) = (&each.candidate.name, used.as_millis(), budget.as_millis());
                warnings.push(format!("{name} uses over half the time for `{}`: {used} of {budget} ms", rule.name));
            }
        }
    }
    for starter in graded.iter().filter(|each| matches!(each.candidate.role, Role::Starter { .. })) {
        warnings.extend(starter_warnings(problem, starter));
    }
    let needs_twice = !problem.grades_only_tests() && !problem.rules.iter().any(|rule| rule.twice);
    if let Some(class) = some_class(problem, graded).filter(|_| needs_twice) {
        warnings.push(format!(
            "`{class}` is a class, but no rule has `twice: true` to catch state that its instances share"
        ));
    }
    warnings
}

fn dead_link(problem: &Problem, link: &Link) -> Option<String> {
    let is_withheld = link.offer == Offer::Withheld;
    let fault = match link.file(problem).and_then(|file| file.metadata().ok()) {
        Some(file) if file.len() <= link.most_mb() << 20 => return None,
        Some(_) => format!("is over the {} MB that the online judge sends", link.most_mb()),
        // It may be the address of another problem's page.
        None if is_withheld && !link.path.contains(['.', '/']) => return None,
        None if problem.beside(&link.path).is_none() => "is not there".to_owned(),
        None => "students do not get; link to a file in attachments/".to_owned(),
    };
    Some(format!("the statement links to `{}`, which {fault}", text::inert(&link.path)))
}

fn is_only_the_starter(rule: &RuleOutcome) -> bool {
    rule.failures().any(|(_, failure)| matches!(failure.kind, FailureKind::StillTheStarter))
}

fn fails_on_its_merits(rule: &RuleOutcome) -> bool {
    rule.verdict.is_failure() && !is_only_the_starter(rule)
}

fn starter_warnings(problem: &Problem, starter: &Graded) -> Vec<String> {
    let name = &starter.candidate.name;
    if starter.outcome.load_failure.is_some() {
        return vec![format!("{name} does not load")];
    }
    let mut warnings = Vec::new();
    for (rule, outcome) in problem.rules.iter().zip(&starter.outcome.rules) {
        // `forbids` and `requires` ask for work of their own accord.
        let asks_for_work = matches!(rule.kind, RuleKind::Source(SourceCheck::Uses(_)));
        if outcome.verdict == Verdict::Passed {
            warnings.push(format!("{name} passes `{}`, which so earns points for no work", rule.name));
        } else if is_only_the_starter(outcome) && !asks_for_work {
            warnings.push(format!(
                "{name} passes `{}` after any edit at all; write a starter/ that leaves it to do",
                rule.name
            ));
        }
    }
    warnings
}

/// One of the interface's or, for a problem that has none to say so, of the reference's.
fn some_class(problem: &Problem, graded: &[Graded]) -> Option<String> {
    if !problem.interface.items.is_empty() || problem.job().program {
        let has_behaviour = |item: &&Item| {
            let is_only_data = item.fields().next().is_some() && item.all_members().all(Item::is_field);
            item.is_class() && !item.is_enum() && !is_only_data
        };
        return problem.interface.items.iter().find(has_behaviour).map(|item| item.name.clone());
    }
    let code = &graded.iter().find(|each| matches!(each.candidate.role, Role::Reference))?.candidate.submission.code;
    code.text(&code.entry)?.lines().find_map(|line| text::words(line.strip_prefix("class ")?).next().map(str::to_owned))
}
