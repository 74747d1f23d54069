//! The packages that a problem lists: installed together into our cache, and imported before any case begins.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::install::pip;
use super::interpreter::{Interpreter, SEARCH, harness_for};
use crate::language::code::Code;
use crate::language::error::LanguageError;
use crate::language::requirement::Requirement;
use crate::language::runtimes::Runner;
use crate::language::toolchain::output;
use crate::sandbox::bare_command;
use crate::{digest, text};

const KIND: &str = "packages";
/// Each of these would otherwise start a thread for each core, with time and memory to match.
const THREAD_COUNTS: [&str; 5] =
    ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMEXPR_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"];

/// What the harness's `survey.py` found out.
#[derive(Deserialize)]
struct Survey {
    /// Subpackages, such as `scipy.stats`, that need an import of their own.
    parts: Vec<String>,
    /// What the packages take, with all of those.
    memory_mb: u64,
}

pub fn are_packages_installed(runner: Runner, packages: &[Requirement]) -> bool {
    key(runner, packages).is_ok_and(|key| runner.runtimes.cache.existing(KIND, &key).is_some())
}

/// Gives the folder that holds them, under `site`.
pub fn install_packages(runner: Runner, packages: &[Requirement]) -> Result<PathBuf, LanguageError> {
    let key = key(runner, packages)?;
    runner.folder(&key, |cache| {
        cache.folder(KIND, &key, |folder| {
            let arguments: Vec<String> = packages.iter().map(Requirement::to_string).collect();
            let remedy = "check each name and version in `packages`; they need wheels for this Python, and pip and a \
                          network once. Then run `grade doctor --install`";
            pip(runner, folder, &Requirement::listed(packages), &arguments, remedy)?;
            survey(runner, folder, packages)
        })
    })
}

/// Has the harness import `packages`, and those parts of them that `code` imports, before it takes a request.
pub fn with_packages(
    runner: Runner,
    mut interpreter: Interpreter,
    code: &Code,
    packages: &[Requirement],
) -> Result<Interpreter, LanguageError> {
    if packages.is_empty() {
        return Ok(interpreter);
    }
    let folder = install_packages(runner, packages)?;
    let survey: Survey = serde_json::from_slice(&fs::read(folder.join("survey.json"))?)
        .map_err(|error| LanguageError::Broken(format!("{} is damaged: {error}", folder.display())))?;
    let sources: Vec<_> = code.sources().map(|file| text::decode(&file.bytes)).collect();
    let imported: HashSet<&str> = sources.iter().flat_map(|source| code.language.imported(source)).collect();
    let mut parts = survey.parts;
    parts.retain(|part| part.split('.').all(|word| imported.contains(word)));

    // The parts are in the command, so that no server has one that only another student asked for.
    let command = &mut interpreter.command;
    command.env.extend(environment(&folder));
    command.env.extend([("GRADE_PACKAGES", folder.clone().into()), ("GRADE_PACKAGE_PARTS", parts.join(" ").into())]);
    command.readable.push(folder);
    command.overhead_mb += survey.memory_mb;
    command.is_slow_to_start = true;
    Ok(interpreter)
}

fn key(runner: Runner, packages: &[Requirement]) -> Result<String, LanguageError> {
    let mut parts: Vec<String> = packages.iter().map(Requirement::to_string).collect();
    parts.sort();
    parts.push(runner.toolchain(&SEARCH)?.version.clone());
    // A survey of another kind would not be understood.
    parts.push(include_str!("harness/survey.py").to_owned());
    Ok(digest::of(parts))
}

fn environment(folder: &Path) -> Vec<(&'static str, OsString)> {
    let mut variables = vec![("MPLBACKEND", "agg".into()), ("MPLCONFIGDIR", folder.join("matplotlib").into())];
    variables.extend(THREAD_COUNTS.map(|name| (name, "1".into())));
    variables
}

fn survey(runner: Runner, folder: &Path, packages: &[Requirement]) -> Result<(), LanguageError> {
    let plain = Interpreter::new(runner, 0, Vec::new())?.command;
    let harness = harness_for(runner, &*runner.toolchain(&SEARCH)?)?;
    let mut survey = bare_command(&plain.program);
    survey.args(["-S", "-s", "-B"]).arg(harness.join("survey.py"));
    survey.args(packages.iter().map(Requirement::name)).current_dir(folder);
    survey.envs(plain.env).env_remove("PYTHONPATH").envs(environment(folder)).env("HOME", folder);
    output(&mut survey).map(drop).map_err(|reason| LanguageError::Unavailable {
        problem: format!("{} could be installed, but not imported: {reason}", Requirement::listed(packages)),
        remedy: "list all that it needs in `packages`, or choose another version".to_owned(),
    })
}
