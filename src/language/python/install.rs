//! The pinned packages that some rules need, installed with pip into our cache on first use.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::interpreter::{Interpreter, SEARCH};
use crate::language::code::{Code, Job};
use crate::language::error::LanguageError;
use crate::language::runtimes::Runner;
use crate::language::toolchain::output;
use crate::language::tools::Package;
use crate::sandbox::SourceFile;
use crate::text;

pub static PYTEST: Wheel = Wheel { name: "pytest", version: "9.2.0", prepare: |_, _| Ok(()) };

/// The memory that pytest takes once it is imported.
const PYTEST_MB: u64 = 32;
const PIP_INSTALL: [&str; 8] =
    ["-m", "pip", "install", "--quiet", "--no-user", "--retries=1", "--only-binary=:all:", "--target=site"];
const NEEDS_PIP: &str =
    "this needs pip and a network once; check `python3 -m pip --version`, then run `grade doctor --install`";

pub struct Wheel {
    pub name: &'static str,
    pub version: &'static str,
    /// Finishes the installation, given its folder.
    pub prepare: fn(Runner, &Path) -> Result<(), LanguageError>,
}

impl Wheel {
    /// The folder that holds it, under `site`.
    pub fn folder(&self, runner: Runner) -> Result<PathBuf, LanguageError> {
        let key = self.key(runner)?;
        runner.folder(&key, |cache| {
            cache.folder("tools", &key, |folder| {
                let Wheel { name, version, .. } = self;
                pip(runner, folder, &format!("{name} {version}"), &[format!("{name}=={version}")], NEEDS_PIP)?;
                (self.prepare)(runner, folder)
            })
        })
    }

    fn key(&self, runner: Runner) -> Result<String, LanguageError> {
        Ok(format!("{}-{}-python-{}", self.name, self.version, runner.toolchain(&SEARCH)?.version))
    }
}

/// Installs `requirements` into `folder`, under `site`. The user knows them as `what`.
pub fn pip(
    runner: Runner,
    folder: &Path,
    what: &str,
    requirements: &[String],
    remedy: &str,
) -> Result<(), LanguageError> {
    runner.runtimes.announce(format!("Installing {what} into grade's cache (first use only)..."));
    let install = |python: &Path| {
        let mut pip = Command::new(python);
        pip.current_dir(folder).args(PIP_INSTALL).args(requirements);
        output(pip.env("PIP_REQUIRE_VIRTUALENV", "0").env("PIP_DISABLE_PIP_VERSION_CHECK", "1"))
    };
    let mut result = install(&runner.toolchain(&SEARCH)?.program);
    // A virtualenv may have the pip that its base interpreter lacks.
    if result.as_ref().is_err_and(|reason| reason.contains("No module named pip")) {
        result = install(&SEARCH.front()?);
    }
    result.map(drop).map_err(|reason| LanguageError::Unavailable {
        problem: format!("{what} could not be installed: {reason}"),
        remedy: remedy.to_owned(),
    })
}

/// Whether `code` may import pytest, and its entry file leads to that. Its own tests, lying beside it, do not count.
pub fn borrows_pytest(code: &Code, job: Job) -> bool {
    let hides_it = |file: &SourceFile| file.path == "pytest.py" || file.path == "pytest/__init__.py";
    if !job.has_suite || code.sources().any(hides_it) {
        return false;
    }
    let (mut pending, mut unreached): (Vec<_>, Vec<_>) = code.sources().partition(|file| file.path == code.entry);
    while let Some(file) = pending.pop() {
        let source = text::decode(&file.bytes);
        let imported: HashSet<&str> = code.language.imported(&source).collect();
        if imported.contains(PYTEST.name) {
            return true;
        }
        let is_reached = |other: &mut &SourceFile| {
            let module = other.path.trim_end_matches(".py").rsplit('/').next().unwrap_or_default();
            module == "__init__" || imported.contains(module)
        };
        pending.extend(unreached.extract_if(.., is_reached));
    }
    false
}

pub fn with_pytest(runner: Runner, interpreter: Interpreter) -> Result<Interpreter, LanguageError> {
    let mut interpreter = interpreter.with_package(&PYTEST.folder(runner)?);
    interpreter.command.overhead_mb += PYTEST_MB;
    interpreter.command.env.push(("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1".into()));
    Ok(interpreter)
}

/// Has the harness import pytest for `code`, if that borrows it.
pub fn lend_pytest(
    runner: Runner,
    interpreter: Interpreter,
    code: &Code,
    job: Job,
) -> Result<Interpreter, LanguageError> {
    if !borrows_pytest(code, job) {
        return Ok(interpreter);
    }
    let mut interpreter = with_pytest(runner, interpreter)?;
    interpreter.command.args.push("--lend-pytest".into());
    Ok(interpreter)
}

impl Package for Wheel {
    fn name(&self) -> &'static str {
        self.name
    }

    fn version(&self) -> &'static str {
        self.version
    }

    fn is_installed(&self, runner: Runner) -> bool {
        self.key(runner).is_ok_and(|key| runner.runtimes.cache.existing("tools", &key).is_some())
    }

    fn install(&self, runner: Runner) -> Result<(), LanguageError> {
        self.folder(runner).map(drop)
    }
}
