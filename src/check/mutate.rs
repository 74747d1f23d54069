//! `--mutate`: grades small changes to the reference, to find the mistakes that no rule catches.

use std::num::NonZero;
use std::time::Duration;

use super::solutions::{Candidate, Role};
use crate::judge::{Judge, Options};
use crate::language::tools::{Mutant, Tools};
use crate::outcome::{Proof, Status, Survivor};
use crate::{language, parallel};

/// A mutant that takes this long, and many times what the reference does, is taken to be looping.
const LEAST_TIME: Duration = Duration::from_millis(100);
const SLOWER: u32 = 5;

pub fn run(judge: &Judge, candidates: &[Candidate], jobs: Option<NonZero<usize>>, proof: &mut Proof) {
    let is_mutable = |candidate: &Candidate| {
        matches!(candidate.role, Role::Reference) && candidate.submission.code.language == language::default()
    };
    let reference = candidates
        .iter()
        .zip(&proof.solutions)
        .find(|(candidate, solution)| is_mutable(candidate) && solution.result.status == Status::Passed);
    let Some((reference, solution)) = reference else {
        return proof.warnings.push(format!("--mutate needs a {} reference that passes", language::default().name()));
    };
    let code = &reference.submission.code;
    let mutants = match (Tools { sandbox: judge.sandbox, code, job: judge.problem.job() }).mutants() {
        Ok(mutants) => mutants,
        Err(error) => return proof.obstacles.push(format!("the reference could not be mutated: {error}")),
    };
    let time_limits = solution
        .result
        .rules
        .iter()
        .map(|rule| LEAST_TIME.max(Duration::from_millis(rule.time_ms.unwrap_or(0)) * SLOWER))
        .collect();
    let options = Options { fail_fast: true, verdicts_only: true, time_limits, ..Options::default() };
    let survived = parallel::map(&mutants, jobs, |mutant| {
        let mut submission = reference.submission.clone();
        submission
            .code
            .files
            .iter_mut()
            .filter(|file| file.path == code.entry)
            .for_each(|file| file.bytes = mutant.source.as_bytes().into());
        judge.grade(&submission, &options, &mut |_| {}).rules.iter().all(|rule| !rule.verdict.is_failure())
    });
    proof.mutants = Some(mutants.len());
    let survivor = |Mutant { line, before, after, .. }| Survivor { file: reference.name.clone(), line, before, after };
    proof.survivors = mutants
        .into_iter()
        .zip(survived)
        .filter(|(_, survived)| *survived)
        .map(|(mutant, _)| survivor(mutant))
        .collect();
}
