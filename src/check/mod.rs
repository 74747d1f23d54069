//! `grade check`: proves that a problem passes what is right and fails what is wrong.

mod mutate;
mod solutions;

use std::num::NonZero;

use crate::judge::{Judge, Options};
use crate::language::tools;
use crate::outcome::{Outcome, Proof, Solution, Verdict};
use crate::spec::{Problem, RuleKind};
use crate::{parallel, text};
use solutions::{Candidate, Role};

/// Any but the default, which is 0.
const OTHER_HASH_SEED: u32 = 20_240_229;

pub fn prove(judge: &Judge, mutate: bool, jobs: Option<NonZero<usize>>) -> Proof {
    let problem = judge.problem;
    let rules = problem.rules.iter().map(|rule| rule.name.clone()).collect();
    let mut proof =
        Proof { problem: problem.id.clone(), file: problem.path.display().to_string(), rules, ..Proof::default() };
    proof.obstacles = missing_tools(problem);
    let mut candidates = solutions::gather(problem, &mut proof.errors);
    candidates.retain(|candidate| candidate.submission.code.language.toolchain().is_ok());
    proof.errors.extend(example_errors(problem));

    let outcomes = parallel::map(&candidates, jobs, |candidate| grade_twice(judge, candidate));
    for (candidate, (result, again)) in candidates.iter().zip(outcomes) {
        let errors = errors_of(candidate, &result, &again, proof.obstacles.is_empty());
        proof.solutions.push(Solution {
            name: candidate.name.clone(),
            is_right: candidate.role.is_right(),
            errors,
            result,
        });
    }
    proof.warnings = warnings(problem, &candidates, &proof.solutions);
    if mutate {
        mutate::run(judge, &candidates, jobs, &mut proof);
    }
    proof
}

/// The second time under another hash seed, and without waiting for any time limit again.
fn grade_twice(judge: &Judge, candidate: &Candidate) -> (Outcome, Outcome) {
    let grade = |options| judge.grade(&candidate.submission, &options, &mut |_| {});
    let first = grade(Options { verdicts_only: !candidate.role.is_right(), ..Options::default() });
    let rules: Vec<String> =
        first.rules.iter().filter(|rule| rule.verdict != Verdict::TimeLimit).map(|rule| rule.name.clone()).collect();
    let options = Options { rules, hash_seed: OTHER_HASH_SEED, verdicts_only: true, ..Options::default() };
    let second = if options.rules.is_empty() { Outcome::default() } else { grade(options) };
    (first, second)
}

fn missing_tools(problem: &Problem) -> Vec<String> {
    let toolchains = problem.languages.iter().filter_map(|language| language.toolchain().err());
    let packages = problem.rules.iter().filter_map(|rule| match rule.kind {
        RuleKind::Mypy { .. } => tools::MYPY.install().err(),
        RuleKind::Pytest { .. } => tools::PYTEST.install().err(),
        _ => None,
    });
    let mut missing: Vec<String> = toolchains.chain(packages).map(|error| error.to_string()).collect();
    missing.dedup();
    missing
}

fn example_errors(problem: &Problem) -> impl Iterator<Item = String> {
    problem.file.examples.0.iter().filter_map(|name| {
        let visible = problem.cases().filter(|(rule, _)| !rule.hidden).map(|(_, case)| case.name()).collect::<Vec<_>>();
        if visible.contains(&name.as_str()) {
            None
        } else if problem.cases().any(|(_, case)| case.name() == name) {
            Some(format!("the example `{name}` is a case of a hidden rule"))
        } else {
            Some(format!("the example `{name}` is not a case; {}", text::suggest(name, visible)))
        }
    })
}

/// An ungraded rule counts against the problem only when we have `all_tools`.
fn errors_of(candidate: &Candidate, result: &Outcome, again: &Outcome, all_tools: bool) -> Vec<String> {
    let named = |test: &dyn Fn(Verdict) -> bool| {
        text::listed(result.rules.iter().filter(|rule| test(rule.verdict)).map(|rule| &rule.name))
    };
    let (failed, ungraded) = (named(&Verdict::is_failure), named(&|verdict| verdict == Verdict::Ungraded));
    let mut errors = Vec::new();
    match &candidate.role {
        Role::Reference | Role::Accepted if !failed.is_empty() => {
            errors.push(format!("should pass, but fails: {failed}"))
        }
        Role::Starter { .. } | Role::Wrong(_) if failed.is_empty() && ungraded.is_empty() => {
            errors.push("should fail, but passes every rule".to_owned())
        }
        Role::Wrong(_)
            if result.fault.is_some() && result.rules.iter().all(|rule| rule.verdict == Verdict::NotLoaded) =>
        {
            errors.push("does not load, so it proves nothing about the rules".to_owned());
        }
        Role::Wrong(rules) => {
            let passed =
                result.rules.iter().filter(|rule| rule.verdict == Verdict::Passed && rules.contains(&rule.name));
            errors.extend(passed.map(|rule| format!("should fail `{}`, but passes it", rule.name)));
        }
        _ => {}
    }
    errors.extend((all_tools && !ungraded.is_empty()).then(|| format!("could not be graded on: {ungraded}")));
    let repeated = result.rules.iter().filter(|rule| rule.verdict != Verdict::TimeLimit);
    for (first, second) in repeated.zip(&again.rules).filter(|(first, second)| first.verdict != second.verdict) {
        let (name, first, second) = (&first.name, first.verdict.words(), second.verdict.words());
        errors.push(format!("is not repeatable on `{name}`: {first}, then {second} under another hash seed. Does a case depend on a set's order?"));
    }
    errors
}

fn warnings(problem: &Problem, candidates: &[Candidate], solutions: &[Solution]) -> Vec<String> {
    let graded = || candidates.iter().zip(solutions);
    let mut warnings = Vec::new();
    for (at, rule) in problem.rules.iter().enumerate().filter(|(_, rule)| !matches!(rule.kind, RuleKind::Withheld)) {
        let written = graded().filter(|(candidate, _)| !matches!(candidate.role, Role::Starter { written: false }));
        if !written.clone().any(|(_, solution)| solution.result.rules[at].verdict.is_failure()) {
            warnings.push(format!("nothing fails `{}`; add a mistake to wrong/", rule.name));
        }
        for (_, solution) in written.filter(|(candidate, _)| matches!(candidate.role, Role::Reference)) {
            let (used, budget) =
                (u128::from(solution.result.rules[at].time_ms.unwrap_or(0)), rule.limits.time.as_millis());
            warnings.extend((used * 2 > budget).then(|| {
                format!("{} uses over half the time for `{}`: {used} of {budget} ms", solution.name, rule.name)
            }));
        }
    }
    let unloaded = graded().filter(|(candidate, solution)| {
        matches!(candidate.role, Role::Starter { .. }) && solution.result.fault.is_some()
    });
    warnings.extend(unloaded.map(|(_, solution)| format!("{} does not load", solution.name)));
    let undeclared = || {
        solutions::class_in_reference(candidates)
            .filter(|_| problem.interface.items.is_empty() && !problem.job().program)
    };
    let class =
        problem.interface.items.iter().find(|item| item.is_class()).map(|item| item.name.clone()).or_else(undeclared);
    if let Some(class) = class.filter(|_| !problem.rules.iter().any(|rule| rule.twice)) {
        warnings.push(format!(
            "`{class}` is a class, but no rule has `twice: true` to catch state that its instances share"
        ));
    }
    warnings
}
