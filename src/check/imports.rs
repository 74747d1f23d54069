//! Steps whose imports fail, where reading the problem could not tell.

use super::solutions::Graded;
use crate::outcome::FailureKind;
use crate::spec::{Problem, imports};
use crate::text;

/// One for each module, with its line in the problem file.
pub fn errors(problem: &Problem, graded: &[Graded]) -> Vec<String> {
    let mut modules: Vec<String> = Vec::new();
    let right = graded.iter().filter(|each| each.candidate.role.is_right());
    for (_, failure) in right.flat_map(|each| &each.outcome.rules).flat_map(|rule| rule.failures()) {
        if let FailureKind::Ungraded { reason, .. } = &failure.kind {
            modules.extend(module_lacking(reason).map(str::to_owned));
        }
    }
    if problem.reference.is_empty() {
        let steps = problem.cases().flat_map(|(_, case)| case.steps()).filter_map(|step| step.written.as_ref());
        modules.extend(steps.filter_map(|step| imports::unknown_in(problem, step)).map(|import| import.module));
    }
    modules.sort();
    modules.dedup();
    let located = |module: &String| {
        let error = imports::not_found(problem, module);
        let place = error.place?;
        let (file, step) = (problem.path.file_name()?.display(), text::clip(place.source.trim(), 100));
        Some(format!("{file}:{}, `{step}`: {}; {}", place.line, error.message, error.help))
    };
    modules.iter().filter_map(located).collect()
}

fn module_lacking(reason: &str) -> Option<&str> {
    reason.split_once("No module named '")?.1.split(['\'', '.']).next()
}
