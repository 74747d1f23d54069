//! Reads a problem file, and checks all that is not particular to one rule.

use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::time::Duration;

use walkdir::WalkDir;

use super::error::Mistake;
use super::expand::MAX_TOTAL_SIZE;
use super::file::{LimitsFile, ProblemFile};
use super::rule::RuleReader;
use super::{CHECKS_FILE, Problem, SpecError, yaml};
use crate::language::{self, Language};
use crate::sandbox::{Limits, SourceFile};
use crate::syntax::interface::Interface;
use crate::text;

const MAX_FILE_MB: u64 = 16;
const MAX_PROVIDED_MB: u64 = 64;
const DEFAULT_LIMITS: Limits = Limits { time: Duration::from_secs(5), memory_mb: 256, output_kb: 1024 };

/// `route!(parent; "key", 3)` is `parent` and then those.
macro_rules! route {
    ($parent:expr; $($part:expr),*) => { &[&$parent[..], &[$($part.to_string()),*]].concat() };
    ($($part:expr),*) => { &[$($part.to_string()),*] };
}
pub(super) use route;

pub fn load(id: &str, path: &Path, folder: Option<&Path>) -> Result<Problem, SpecError> {
    let unreadable = |error: std::io::Error| SpecError::new(path, format!("this file cannot be read: {error}"), "");
    if fs::metadata(path).map_err(unreadable)?.len() > MAX_FILE_MB << 20 {
        return Err(SpecError::new(
            path,
            format!("this file is over {MAX_FILE_MB} MB"),
            "keep large inputs in a `data` folder",
        ));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let (source, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    if malformed {
        let error = SpecError::new(path, "this file is not in UTF-8", "save it again, choosing UTF-8 as the encoding");
        return Err(error.at(&source, source.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)));
    }
    if let Some(offset) = yaml::swallowed_comment(&source) {
        let error =
            SpecError::new(path, "YAML takes this for a comment, and drops it", "put the text in quotes, or under `|`");
        return Err(error.at(&source, offset));
    }
    let source = source.trim_end().strip_suffix("\n---").map_or(source.clone(), |document| format!("{document}\n"));
    let file = yaml::parse(&source).map_err(|error| SpecError::from_yaml(path, &source, &error))?;
    build(id, path, folder, file).map_err(|mistake| mistake.located(path, &source))
}

fn build(id: &str, path: &Path, folder: Option<&Path>, file: ProblemFile) -> Result<Problem, Mistake> {
    let stub = file.interface.as_deref().unwrap_or_default();
    let interface = Interface::parse(stub).map_err(|error| Mistake::in_script(route!("interface"), stub, error))?;
    let checks = folder.and_then(|folder| fs::read(folder.join(CHECKS_FILE)).ok());
    let mut problem = Problem {
        id: id.to_owned(),
        path: path.to_owned(),
        folder: folder.map(Path::to_owned),
        languages: languages(&file, &interface)?,
        module: module(&file)?,
        limits: limits(file.limits, DEFAULT_LIMITS, &[])?,
        interface,
        rules: Vec::new(),
        provided: folder.map_or(Ok(Vec::new()), |folder| provided(&folder.join("provided")))?,
        checks: checks.map(|bytes| SourceFile::new(CHECKS_FILE, text::without_bom(bytes))),
        file,
    };
    if problem.file.rules.is_empty() {
        return Err(Mistake::new(
            route!("rules"),
            "a problem needs at least one rule",
            "add `- name: ...` and its `cases:`",
        ));
    }
    let room = Cell::new(MAX_TOTAL_SIZE);
    let mut names = std::collections::HashSet::new();
    let mut rules = Vec::new();
    for (at, rule) in problem.file.rules.iter().enumerate() {
        if !names.insert(rule.name.trim()) {
            return Err(Mistake::new(
                route!("rules", at, "name"),
                "another rule has this name",
                "rename one of the two",
            ));
        }
        rules.push(
            RuleReader { problem: &problem, file: rule, route: route!("rules", at).to_vec(), room: &room }.read()?,
        );
    }
    problem.rules = rules;
    Ok(problem)
}

fn languages(file: &ProblemFile, interface: &Interface) -> Result<Vec<&'static dyn Language>, Mistake> {
    let mut languages = Vec::new();
    for (at, name) in file.languages.0.iter().enumerate() {
        let unknown = || {
            Mistake::new(
                route!("languages", at),
                format!("unknown language `{name}`"),
                text::suggest(name, language::ALL.map(|each| each.name())),
            )
        };
        let language = language::named(&name.to_lowercase()).ok_or_else(unknown)?;
        if let Some(reason) = language.cannot_implement(interface) {
            return Err(Mistake::new(
                route!("interface"),
                format!("this interface cannot be written in {name}"),
                reason,
            ));
        }
        languages.extend((!languages.contains(&language)).then_some(language));
    }
    Ok(if languages.is_empty() { vec![language::default()] } else { languages })
}

fn module(file: &ProblemFile) -> Result<String, Mistake> {
    let name = file.file.as_deref().unwrap_or("main");
    let stem = language::of_file(name).and(name.rsplit_once('.')).map_or(name, |(stem, _)| stem);
    if stem.is_empty() || !stem.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-')) {
        return Err(Mistake::new(
            route!("file"),
            "this is not a file's name",
            "use letters, digits and `_`, as in `main`",
        ));
    }
    Ok(stem.to_owned())
}

/// `inherited`, with whatever is `given` at `route` laid over it.
pub(super) fn limits(given: Option<LimitsFile>, inherited: Limits, route: &[String]) -> Result<Limits, Mistake> {
    let given = given.unwrap_or_default();
    let checked = |key: &str, value: Option<u64>, inherited: u64, most: u64| match value {
        Some(value) if !(1..=most).contains(&value) => {
            Err(Mistake::new(route!(route; "limits", key), format!("`{key}` must be from 1 to {most}"), ""))
        }
        _ => Ok(value.unwrap_or(inherited)),
    };
    Ok(Limits {
        time: Duration::from_millis(checked("time_ms", given.time_ms, inherited.time.as_millis() as u64, 3_600_000)?),
        memory_mb: checked("memory_mb", given.memory_mb, inherited.memory_mb, 1 << 20)?,
        output_kb: checked("output_kb", given.output_kb, inherited.output_kb, 1 << 20)?,
    })
}

/// Every file under `folder` but for editors' and systems' litter, by its path from there.
pub fn files_under(folder: &Path) -> Result<Vec<(String, u64)>, walkdir::Error> {
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "__pycache__" || name == "__MACOSX")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted) {
        let entry = entry?;
        if let (true, Ok(path)) = (entry.file_type().is_file(), entry.path().strip_prefix(folder)) {
            files.push((path.to_string_lossy().into_owned(), entry.metadata()?.len()));
        }
    }
    Ok(files)
}

fn provided(folder: &Path) -> Result<Vec<SourceFile>, Mistake> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let unreadable =
        |error: &dyn std::error::Error| Mistake::new(&[], format!("provided/ cannot be read: {error}"), "");
    let files = files_under(folder).map_err(|error| unreadable(&error))?;
    if files.iter().map(|file| file.1).sum::<u64>() > MAX_PROVIDED_MB << 20 {
        return Err(Mistake::new(&[], format!("provided/ holds over {MAX_PROVIDED_MB} MB"), ""));
    }
    let read = |(path, _): (String, u64)| {
        fs::read(folder.join(&path)).map(|bytes| SourceFile::new(path, bytes)).map_err(|error| unreadable(&error))
    };
    files.into_iter().map(read).collect()
}
