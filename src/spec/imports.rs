//! Steps that import a module which nothing in the problem supplies.

use super::error::SpecError;
use super::problem::Problem;
use crate::language;
use crate::syntax::{Import, Line, SyntaxError, imports_of};
use crate::text;

/// Only where it is certain. A package's modules are unknown until it is installed, and a student's without a reference.
pub(super) fn refuse_unknown(problem: &Problem, line: &Line) -> Result<(), SyntaxError> {
    if problem.reference.is_empty() {
        return Ok(());
    }
    match unknown_in(problem, &line.text) {
        Some(Import { module, offset }) => {
            Err(SyntaxError::new(line.offset + offset, lacking(&module), help(problem, &module)))
        }
        None => Ok(()),
    }
}

/// The first module that `step` imports and that could only be the student's own, in a problem with no packages.
pub fn unknown_in(problem: &Problem, step: &str) -> Option<Import> {
    if !problem.packages.is_empty() {
        return None;
    }
    let is_unknown = |import: &Import| !is_standard(&import.module) && !may_be_made(problem, &import.module);
    let unknown = imports_of(step).into_iter().find(is_unknown)?;
    // In `from calc.ops import add`, any name will do for the folder that holds `ops`.
    let is_own = |name: &str| own_names(problem).any(|own| own == name);
    (!text::words(step).any(is_own)).then_some(unknown)
}

/// For a `module` that could not be imported, at the first line of the problem file that asks for it.
pub fn not_found(problem: &Problem, module: &str) -> SpecError {
    let error = SpecError::new(&problem.path, lacking(module), help(problem, module));
    let mut start = 0;
    for line in problem.source.split_inclusive('\n') {
        let has = |wanted: &str| text::words(line).any(|word| word == wanted);
        if has("import") && has(module) && !line.trim_start().starts_with('#') {
            return error.at(&problem.source, start + line.find(module).unwrap_or(0));
        }
        start += line.len();
    }
    error
}

fn lacking(module: &str) -> String {
    format!("there is no module `{module}` for this step to import")
}

fn help(problem: &Problem, module: &str) -> String {
    let standard = language::default().standard_modules();
    let packages = problem.packages.iter().map(|package| package.name());
    let near = text::near_match(module, standard.iter().copied().chain(packages).chain(own_names(problem)));
    let remedy = "list its package in `packages`, or put its file in provided/ or reference/";
    near.map_or(remedy.to_owned(), |near| format!("did you mean `{near}`? If not, {remedy}"))
}

fn is_standard(module: &str) -> bool {
    module.starts_with('_') || language::default().standard_modules().contains(&module)
}

/// Those of the solution, and of the files and folders that lie with it.
fn own_names(problem: &Problem) -> impl Iterator<Item = &str> {
    let files = problem.provided.iter().chain(&problem.reference).chain(&problem.starter);
    let parts = files.flat_map(|file| file.path.split('/')).filter_map(|part| part.split('.').next());
    parts.chain([problem.module.as_str()])
}

/// A case may lay the file out, a step or a solution may make it up, and a test runner is lent to a problem with tests.
fn may_be_made(problem: &Problem, module: &str) -> bool {
    let spellings = [format!("{module}.py"), format!("{module}/"), format!("'{module}'"), format!("\"{module}\"")];
    let names_it = |source: &str| spellings.iter().any(|spelling| source.contains(spelling));
    let mut sources = problem
        .provided
        .iter()
        .chain(&problem.reference)
        .filter(|file| problem.source_languages().of_file(&file.path).is_some());
    let has_suite = problem.file.rules.iter().any(|rule| rule.pytest.is_some());
    (has_suite && module == "pytest")
        || names_it(&problem.source)
        || sources.any(|file| names_it(&language::source_of(file)))
}
