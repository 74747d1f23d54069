//! Grades every solution in a problem's folder, and gathers what that shows.

use std::num::NonZero;
use std::sync::Arc;

use super::solutions::{self, Candidate, Graded, Role};
use super::{catches, imports, mutate, remarks};
use crate::engine::{Engine, Request};
use crate::judge::Options;
use crate::language::{Package, Runner};
use crate::outcome::{Outcome, Proof, Solution, Verdict};
use crate::parallel;
use crate::report::{self, Detail};
use crate::sandbox::Cancel;
use crate::spec::{Problem, RuleKind, SourceCheck};
use crate::submission::Submission;

/// Added to the seed, to see whether a verdict depends on luck.
const ANOTHER_SEED: u64 = 20_240_229;

#[derive(Clone, Copy)]
pub struct Checking {
    pub seed: u64,
    pub mutate: bool,
    pub jobs: Option<NonZero<usize>>,
}

pub fn prove(engine: &Engine, problem: &Arc<Problem>, checking: Checking) -> Proof {
    let cancel = Cancel::default();
    let runner = engine.runner(&cancel);
    let mut proof = Proof {
        problem: problem.id.clone(),
        file: problem.path.display().to_string(),
        rules: problem.rules.iter().map(|rule| rule.name.clone()).collect(),
        ..Proof::default()
    };
    let mut candidates = solutions::gather(problem, &mut proof.errors);
    proof.obstacles = missing_tools(runner, problem, &candidates);
    candidates.retain(|candidate| candidate.submission.code.language.toolchain(runner).is_ok());
    proof.errors.extend(remarks::example_errors(problem));

    let options = Options { seed: checking.seed, ..Options::default() };
    let graded = parallel::map(&candidates, checking.jobs, |each| grade_twice(engine, problem, each, &options));
    for each in &graded {
        proof.solutions.push(Solution {
            name: each.candidate.name.clone(),
            is_right: each.candidate.role.is_right(),
            errors: remarks::errors(each, proof.obstacles.is_empty()),
            result: report::record(&each.outcome, Detail::ForCheck),
        });
    }
    proof.errors.extend(imports::errors(problem, &graded));
    proof.warnings = remarks::warnings(problem, &graded);
    catches::remark(engine, problem, checking.seed, &mut proof);
    if checking.mutate {
        mutate::run(engine, problem, &graded, options, checking.jobs, &mut proof);
    }
    proof
}

/// How one solution that is not yet part of the problem fares, and what a proof would hold against it.
pub fn try_solution(
    engine: &Engine,
    problem: &Arc<Problem>,
    submission: Submission,
    is_right: bool,
    options: &Options,
) -> (Outcome, Vec<String>) {
    let role = if is_right { Role::Accepted } else { Role::Wrong(Vec::new()) };
    let candidate = Candidate { name: submission.file.clone(), role, submission };
    let graded = grade_twice(engine, problem, &candidate, options);
    let errors = remarks::errors(&graded, true);
    (graded.outcome, errors)
}

/// The second time with other luck, and without waiting for any time limit again.
fn grade_twice<'a>(engine: &Engine, problem: &Arc<Problem>, candidate: &'a Candidate, options: &Options) -> Graded<'a> {
    let only_what_is_there = !matches!(candidate.role, Role::Reference);
    let options = Options { verdicts_only: !candidate.role.is_right(), only_what_is_there, ..options.clone() };
    let mut request = Request { problem: problem.clone(), submission: candidate.submission.clone(), options };
    let outcome = engine.grade_through(&request);
    let in_time = outcome.rules.iter().filter(|rule| rule.verdict != Verdict::TimeLimit);
    request.options.rules = in_time.map(|rule| rule.name.clone()).collect();
    request.options.submission_seed = Some(request.options.seed.wrapping_add(ANOTHER_SEED));
    request.options.verdicts_only = true;
    let again = if request.options.rules.is_empty() { Vec::new() } else { engine.grade_through(&request).rules };
    Graded { candidate, outcome, again }
}

fn missing_tools(runner: Runner, problem: &Problem, candidates: &[Candidate]) -> Vec<String> {
    let mut missing = Vec::new();
    missing.extend(problem.validators().filter_map(|validator| validator.code.language.toolchain(runner).err()));
    for language in &problem.languages {
        let is_unused = candidates.iter().all(|candidate| candidate.submission.code.language != *language);
        if is_unused && problem.is_alike_in_every_language() {
            continue;
        }
        missing.extend(language.toolchain(runner).err());
        let mut packages: Vec<&dyn Package> = language.compiler().into_iter().collect();
        if problem.rules.iter().any(|rule| matches!(rule.kind, RuleKind::Source(SourceCheck::Types { .. }))) {
            packages.extend(language.analyser().map(|analyser| analyser.type_checker()));
        }
        if problem.grades_tests() || problem.rules.iter().any(|rule| rule.suite().is_some()) {
            packages.extend(language.test_runner().map(|tests| tests.package()));
        }
        missing.extend(packages.into_iter().filter_map(|package| package.install(runner).err()));
    }
    let mut missing: Vec<String> = missing.iter().map(ToString::to_string).collect();
    missing.dedup();
    missing
}
