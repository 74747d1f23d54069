//! The student's own tests, in a problem that grades them.

use super::error::SubmissionError;
use super::file::File;
use crate::language::Code;
use crate::spec::Problem;
use crate::text;

/// The file of tests that stands as the entry file, where no solution is asked for or none was handed in.
pub fn entry<'a>(problem: &Problem, files: &[&'a File]) -> Result<Option<&'a File>, SubmissionError> {
    if !problem.grades_tests() {
        return Ok(None);
    }
    let (mut tests, mut has_solution) = (Vec::new(), false);
    for &file in files.iter().filter(|file| file.language().is_some_and(|its| problem.languages.contains(&its))) {
        if problem.is_own_test(&file.path, &file.text()?) {
            tests.push(file);
        } else if file.stem() == problem.module || !(file.is_test() || is_provided(problem, file.name())) {
            has_solution = true;
        }
    }
    if has_solution && !problem.grades_only_tests() {
        return Ok(None);
    }
    let rank = |file: &&File| (file.is_borrowed, !file.name().starts_with("test"), file.path.len());
    Ok(tests.into_iter().min_by_key(rank))
}

/// Where a solution lies with a `named` file of tests, the solution is the entry file.
pub fn unless_a_test<'n>(
    problem: &Problem,
    files: &[&File],
    named: Option<&'n str>,
) -> Result<Option<&'n str>, SubmissionError> {
    match files.iter().find(|file| problem.grades_tests() && Some(file.path.as_str()) == named) {
        Some(file) if problem.is_own_test(&file.path, &file.text()?) => Ok(None),
        _ => Ok(named),
    }
}

/// Whether `notebook` holds tests. Beside a plain source of the same name, it is only where those were tried out.
pub fn is_notebook_of_tests(problem: &Problem, notebook: &File, files: &[&File]) -> Result<bool, SubmissionError> {
    let is_its_script = |file: &&File| {
        file.stem() == notebook.stem()
            && file.folder() == notebook.folder()
            && file.language() == notebook.language()
            && !file.is_notebook()
    };
    if !problem.grades_tests() || files.iter().any(is_its_script) {
        return Ok(false);
    }
    Ok(problem.is_own_test(&notebook.path, &notebook.text()?))
}

/// Their paths in `code`.
pub fn paths(problem: &Problem, code: &Code) -> Vec<String> {
    if !problem.grades_tests() {
        return Vec::new();
    }
    let own = code.sources().filter(|file| !is_provided(problem, &file.path));
    let tests = own.filter(|file| problem.is_own_test(&file.path, &text::decode(&file.bytes)));
    tests.map(|file| file.path.clone()).collect()
}

fn is_provided(problem: &Problem, path: &str) -> bool {
    problem.provided.iter().any(|file| file.path == path)
}
