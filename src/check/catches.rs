//! What must hold of the wrong solutions in a problem that grades tests.

use std::sync::Arc;

use crate::engine::{Engine, Request};
use crate::judge::Options;
use crate::outcome::{CaseResult, Proof};
use crate::spec::{Problem, Rule};
use crate::submission::Submission;
use crate::text;

/// Whether some rule has tests tried on the solution at `path`.
pub fn is_to_be_caught(problem: &Problem, path: &str) -> bool {
    problem.rules.iter().filter_map(Rule::catches).flat_map(|catches| &catches.mistakes).any(|each| each.path == path)
}

pub fn remark(engine: &Engine, problem: &Arc<Problem>, seed: u64, proof: &mut Proof) {
    let Some(starter) = problem.test_starter() else { return };
    let is_graded = |path: &String| proof.solutions.iter().any(|solution| solution.name == *path);
    let paths = problem.solutions_in("wrong").into_iter().map(|name| format!("wrong/{name}"));
    let idle: Vec<String> = paths.filter(|path| !is_graded(path) && !is_to_be_caught(problem, path)).collect();
    proof.warnings.extend(idle.iter().map(|path| format!("no rule `catches` {path}")));

    // The starter only imports the solution, so all that it can catch is one that does not load.
    let source = text::decode(&starter.bytes);
    let Ok(submission) = Submission::from_source(problem, &starter.path, &source) else { return };
    let options = Options { seed, only_what_is_there: true, ..Options::default() };
    let outcome = engine.grade_through(&Request { problem: problem.clone(), submission, options });
    for case in outcome.rules.iter().flat_map(|rule| &rule.cases) {
        let error = format!("the mistake `{}` does not load, so any test at all catches it", case.name);
        if matches!(case.result, CaseResult::Passed) && !proof.errors.contains(&error) {
            proof.errors.push(error);
        }
    }
}
