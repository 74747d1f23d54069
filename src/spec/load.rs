//! Reads a problem file, and checks all that is not particular to one rule.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::Path;
use std::sync::OnceLock;
use std::{fs, io};

use super::content::Content;
use super::error::{RoutedError, SpecError};
use super::expand::MAX_TOTAL_SIZE;
use super::file::ProblemFile;
use super::folder::{read_provided, read_solutions};
use super::limits::{DEFAULT_LIMITS, limits};
use super::names::Names;
use super::problem::Problem;
use super::reader::RuleReader;
use super::yaml::route;
use super::{rule, yaml_error, yaml_file};
use crate::call::Calls;
use crate::interface::Interface;
use crate::language::{self, CHECKS_FILE, Language, Requirement};
use crate::sandbox::SourceFile;
use crate::syntax::parse_interface;
use crate::text;

pub fn load(id: &str, path: &Path, folder: Option<&Path>) -> Result<Problem, SpecError> {
    let source = yaml_file::read(path)?;
    let file = ProblemFile::parse(&source).map_err(|error| yaml_error::explained(path, &source, &error))?;
    build(id, path, folder, &source, file).map_err(|mistake| mistake.located(path, &source))
}

fn build(
    id: &str,
    path: &Path,
    folder: Option<&Path>,
    source: &str,
    file: ProblemFile,
) -> Result<Problem, RoutedError> {
    let stub = file.interface.as_deref().unwrap_or_default();
    let mut interface =
        parse_interface(stub).map_err(|error| RoutedError::in_script(route!("interface"), stub, error))?;
    let beside = |name: &str, read: fn(&Path) -> io::Result<Vec<SourceFile>>| match folder {
        Some(folder) => read(&folder.join(name))
            .map_err(|error| RoutedError::new(&[], format!("{name}/ cannot be read: {error}"), "")),
        None => Ok(Vec::new()),
    };
    let reference = beside("reference", read_solutions)?;
    let checks = folder.and_then(|folder| fs::read(folder.join(CHECKS_FILE)).ok());
    let statement = folder.and_then(|folder| Content::of_file(folder.join("statement.md")).ok());
    let languages = languages(&file, &interface)?;
    if languages.iter().any(|language| language.conventions().calls == Calls::ByEntry) {
        interface.infer_records(|class| is_given_arguments(class, source));
    }
    let mut problem = Problem {
        id: id.to_owned(),
        path: path.to_owned(),
        folder: folder.map(Path::to_owned),
        module: module(&file)?,
        limits: limits(file.limits, DEFAULT_LIMITS, &[])?,
        names: Names::of(&file, &interface, &reference, source, &languages)?,
        packages: packages(&file, &languages)?,
        languages,
        interface,
        rules: Vec::new(),
        provided: beside("provided", read_provided)?,
        reference,
        starter: beside("starter", read_solutions)?,
        checks: checks.map(|bytes| SourceFile::new(CHECKS_FILE, text::without_bom(bytes))),
        statement: statement.unwrap_or(Content::EMPTY),
        source: source.to_owned(),
        digest: OnceLock::new(),
        file,
    };
    if problem.file.rules.is_empty() {
        return Err(RoutedError::new(
            route!("rules"),
            "a problem needs at least one rule",
            "add `- name: ...` and its `cases:`",
        ));
    }
    let room = Cell::new(MAX_TOTAL_SIZE);
    let mut names = HashSet::new();
    let mut rules = Vec::new();
    for (at, rule) in problem.file.rules.iter().enumerate() {
        if !names.insert(rule.name.trim()) {
            return Err(RoutedError::new(
                route!("rules", at, "name"),
                "another rule has this name",
                "rename one of the two",
            ));
        }
        let reader = RuleReader { problem: &problem, file: rule, route: route!("rules", at).to_vec(), room: &room };
        rules.push(rule::read(&reader)?);
    }
    problem.rules = rules;
    Ok(problem)
}

/// Whether some step in a problem's `source` makes a `class` of something.
fn is_given_arguments(class: &str, source: &str) -> bool {
    let opening = format!("{class}(");
    let mut steps = source.lines().map(|line| line.split("->").next().unwrap_or_default());
    steps.any(|step| {
        let mut calls = step.match_indices(&opening).map(|(at, _)| (&step[..at], &step[at + opening.len()..]));
        calls.any(|(before, after)| {
            !before.ends_with("class ") && !before.ends_with(char::is_alphanumeric) && !after.starts_with(')')
        })
    })
}

fn languages(file: &ProblemFile, interface: &Interface) -> Result<Vec<&'static dyn Language>, RoutedError> {
    let mut languages = Vec::new();
    for (at, name) in file.languages.0.iter().enumerate() {
        let unknown =
            || RoutedError::new(route!("languages", at), format!("unknown language `{name}`"), language::suggest(name));
        let language = language::named(&name.to_lowercase()).ok_or_else(unknown)?;
        if let Some(reason) = language.cannot_implement(interface) {
            return Err(RoutedError::new(
                route!("interface"),
                format!("this interface cannot be written in {name}"),
                reason,
            ));
        }
        if !languages.contains(&language) {
            languages.push(language);
        }
    }
    Ok(if languages.is_empty() { vec![language::default()] } else { languages })
}

fn packages(file: &ProblemFile, languages: &[&'static dyn Language]) -> Result<Vec<Requirement>, RoutedError> {
    if !file.packages.is_empty() && !languages.contains(&language::default()) {
        let name = language::default().name();
        let help = format!("add {name} to `languages`, or remove `packages`");
        return Err(RoutedError::new(route!("packages"), format!("only {name} can have packages"), help));
    }
    let mut packages: Vec<Requirement> = Vec::new();
    for (at, entry) in file.packages.0.iter().enumerate() {
        let Some(package) = Requirement::parse(entry) else {
            let help = "write one name and its version, as in `numpy==2.3.1`, and no option, address or path";
            return Err(RoutedError::new(route!("packages", at), "this is not a package's name and version", help));
        };
        if packages.iter().any(|other| other.name().eq_ignore_ascii_case(package.name())) {
            let message = format!("`{}` is listed twice", package.name());
            return Err(RoutedError::new(route!("packages", at), message, "remove one of the two"));
        }
        packages.push(package);
    }
    Ok(packages)
}

fn module(file: &ProblemFile) -> Result<String, RoutedError> {
    let name = file.file.as_deref().unwrap_or("main");
    let stem = language::of_file(name).and(name.rsplit_once('.')).map_or(name, |(stem, _)| stem);
    if stem.is_empty() || !stem.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')) {
        return Err(RoutedError::new(
            route!("file"),
            "this is not a file's name",
            "use letters, digits and `_`, as in `main`",
        ));
    }
    Ok(stem.to_owned())
}
