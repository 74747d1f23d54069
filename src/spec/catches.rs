//! Reads a `catches` rule: the solutions that a student's own tests are tried on.

use std::io;

use super::error::RoutedError;
use super::file::Texts;
use super::folder::read_solutions;
use super::problem::{Catches, Implementation, Problem};
use super::reader::RuleReader;
use super::yaml::route;
use crate::language;
use crate::sandbox::SourceFile;
use crate::text;

pub(super) fn read(reader: &RuleReader, names: &Texts) -> Result<Catches, RoutedError> {
    let problem = reader.problem;
    if names.is_empty() {
        let help = "write `catches: [first.py, second.py]`";
        return Err(reader.mistake("catches", "`catches` takes a list of files in wrong/", help));
    }
    let Some(reference) = implementation(problem, "reference".to_owned(), problem.reference.clone()) else {
        let help = format!("write reference/{}", problem.languages[0].file_name(&problem.module));
        return Err(reader.mistake("catches", "there is no right solution for tests to pass on", help));
    };
    let unreadable = |path: &str, error| reader.mistake("catches", format!("{path} cannot be read: {error}"), "");
    let mut right = vec![reference];
    for name in problem.solutions_in("accepted") {
        let path = format!("accepted/{name}");
        right.extend(read_implementation(problem, &path).map_err(|error| unreadable(&path, error))?);
    }

    let (known, mut mistakes) = (problem.solutions_in("wrong"), Vec::new());
    for (at, name) in names.0.iter().enumerate() {
        let error = |what: &str, help: &str| {
            RoutedError::new(route!(reader.route; "catches", at), format!("`{name}` {what}"), help)
        };
        if !known.contains(name) {
            return Err(error("is not in wrong/", &text::suggest(name, known.iter().map(String::as_str))));
        }
        if names.0[..at].contains(name) {
            return Err(error("is named twice", "remove one of the two"));
        }
        let path = format!("wrong/{name}");
        let mistake = read_implementation(problem, &path).map_err(|error| unreadable(&path, error))?;
        mistakes.push(mistake.ok_or_else(|| error("holds no solution", "name a wrong solution, not tests of one"))?);
    }
    Ok(Catches { right, mistakes })
}

fn read_implementation(problem: &Problem, path: &str) -> io::Result<Option<Implementation>> {
    let location = problem.beside(path).ok_or(io::ErrorKind::NotFound)?;
    let files = if location.is_dir() {
        read_solutions(&location)?
    } else {
        vec![SourceFile::new(path.rsplit('/').next().unwrap_or(path), std::fs::read(&location)?)]
    };
    Ok(implementation(problem, path.to_owned(), files))
}

/// `None` if `files` are only tests and their helpers.
fn implementation(problem: &Problem, path: String, mut files: Vec<SourceFile>) -> Option<Implementation> {
    let count = files.len();
    files.retain(|file| !problem.is_own_test(&file.path, &language::source_of(file)));
    let (had_tests, language) = (files.len() < count, problem.languages[0]);
    let entry = language.file_name(&problem.module);
    let is_a_solution = |file: &SourceFile| {
        // Beside tests, another source may be their helper, which a notebook cannot be.
        if had_tests && language.notebook_format_of(&file.path).is_none() {
            file.path.rsplit('/').next() == Some(&entry)
        } else {
            language::of_file(&file.path) == Some(language)
        }
    };
    files.iter().any(is_a_solution).then_some(Implementation { path, files })
}
