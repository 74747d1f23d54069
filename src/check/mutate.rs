//! `--mutate`: grades small changes to the reference, to find the mistakes that no rule catches.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use super::solutions::{Graded, Role};
use crate::engine::{Engine, Request};
use crate::judge::Options;
use crate::language::{self, Mutant, Subject};
use crate::outcome::{Proof, Survivor};
use crate::sandbox::Cancel;
use crate::spec::Problem;
use crate::{parallel, text};

/// A mutant that takes this long, and many times what the reference does, is taken to be looping.
const LEAST_TIME: Duration = Duration::from_millis(100);
const SLOWER: u32 = 5;

pub fn run(
    engine: &Engine,
    problem: &Arc<Problem>,
    graded: &[Graded],
    options: Options,
    jobs: Option<NonZero<usize>>,
    proof: &mut Proof,
) {
    if problem.grades_only_tests() {
        return proof.warnings.push("--mutate has nothing to try, as no rule grades a solution".to_owned());
    }
    let passes = |each: &Graded| each.outcome.rules.iter().all(|rule| !rule.verdict.needs_explaining());
    let mut references = graded.iter().filter(|each| matches!(each.candidate.role, Role::Reference) && passes(each));
    let Some((reference, analyser)) =
        references.find_map(|each| Some((each, each.candidate.submission.code.language.analyser()?)))
    else {
        let able = language::ALL.into_iter().filter(|language| language.analyser().is_some());
        let able = text::listed(able.map(|language| language.name()));
        return proof.warnings.push(format!("--mutate needs a {able} reference that passes"));
    };
    let original = &reference.candidate.submission;
    let cancel = Cancel::default();
    let mutants =
        match analyser.mutants(Subject { runner: engine.runner(&cancel), code: &original.code, job: problem.job() }) {
            Ok(mutants) => mutants,
            Err(error) => return proof.obstacles.push(format!("the reference could not be mutated: {error}")),
        };
    let time_limits =
        reference.outcome.rules.iter().map(|rule| LEAST_TIME.max(rule.slowest().unwrap_or_default() * SLOWER));
    let rules = problem.rules.iter().filter(|rule| rule.catches().is_none()).map(|rule| rule.name.clone()).collect();
    let options =
        Options { rules, fail_fast: true, verdicts_only: true, time_limits: time_limits.collect(), ..options };
    let survives = |mutant: &Mutant| {
        let mut submission = original.clone();
        for file in submission.code.files.iter_mut().filter(|file| file.path == original.code.entry) {
            file.bytes = mutant.source.as_bytes().into();
        }
        let outcome = engine.grade_through(&Request { problem: problem.clone(), submission, options: options.clone() });
        outcome.rules.iter().all(|rule| !rule.verdict.is_failure())
    };
    proof.mutants = Some(mutants.len());
    for (survived, Mutant { line, before, after, .. }) in
        parallel::map(&mutants, jobs, survives).into_iter().zip(mutants)
    {
        if survived {
            let (cell, line) = original.code.cell_and_line(&original.code.entry, line);
            proof.survivors.push(Survivor { file: reference.candidate.name.clone(), cell, line, before, after });
        }
    }
}
