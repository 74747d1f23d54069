//! Finds the interpreter, and starts our harness in it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use include_dir::{Dir, include_dir};

use crate::language::error::LanguageError;
use crate::language::runnable::Runnable;
use crate::language::runtimes::Runner;
use crate::language::toolchain::{Search, Toolchain, output};
use crate::sandbox::{Command, Limits, Role};

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/python/harness");

pub const SEARCH: Search =
    Search { variable: "GRADE_PYTHON", programs: &["python3", "python"], wanted: "Python 3.10 or later", probe };

pub struct Interpreter {
    pub command: Command,
    /// Modules to import, and `+tool`s to prepare, before a fork.
    pub warm: Vec<String>,
    is_always_new: bool,
}

impl Interpreter {
    pub fn new(runner: Runner, seed: u64, warm: Vec<String>) -> Result<Interpreter, LanguageError> {
        let python = runner.toolchain(&SEARCH)?;
        let harness = harness_for(runner, &python)?;
        let mut env = vec![
            ("PYTHONUTF8", "1".into()),
            ("PYTHONHASHSEED", (seed as u32).to_string().into()),
            ("LC_ALL", "C".into()),
            ("MALLOC_ARENA_MAX", "1".into()),
            // Or each fork would look up the same functions of the C library again.
            ("LD_BIND_NOW", "1".into()),
        ];
        // See `stand_in.py`. It only saves time, so it is left out if the cache's path has a colon in it.
        env.extend(std::env::join_paths([harness.join("stand_in")]).ok().map(|path| ("PYTHONPATH", path)));
        let command = Command {
            program: python.program.clone(),
            args: vec!["-S".into(), "-s".into(), "-B".into(), harness.join("start.pyc").into()],
            env,
            readable: python.readable.iter().cloned().chain([harness]).collect(),
            role: Role::Forking,
            overhead_mb: 32,
            stack_mb: 256,
            last_words: Duration::from_millis(15),
            ..Command::default()
        };
        Ok(Interpreter { command, warm, is_always_new: false })
    }

    /// For code that can see addresses, which repeat only in a process that has done nothing else.
    pub fn always_new(mut self) -> Interpreter {
        self.command.role = Role::Harness;
        self.is_always_new = true;
        self
    }

    /// Lets it import what was installed in `folder`.
    pub fn with_package(mut self, folder: &Path) -> Interpreter {
        self.command.env.push(("GRADE_TOOL", folder.join("site").into()));
        self.command.readable.push(folder.to_owned());
        self
    }
}

impl Runnable for Interpreter {
    fn command(&self, _: Limits, _: bool) -> Cow<'_, Command> {
        Cow::Borrowed(&self.command)
    }

    fn may_reuse_process(&self) -> bool {
        !self.is_always_new
    }

    fn reruns_programs(&self) -> bool {
        true
    }

    fn warm(&self) -> &[String] {
        &self.warm
    }
}

/// The folder that holds our harness.
pub fn harness_for(runner: Runner, python: &Toolchain) -> Result<PathBuf, LanguageError> {
    runner.harness(&HARNESS, python, |folder| {
        let mut precompile = std::process::Command::new(&python.program);
        // Columns are of use only in a traceback of our own, and take time to load.
        precompile.args(["-I", "-S", "-Xno_debug_ranges", "precompile.py"]).current_dir(folder);
        output(&mut precompile).map(drop).map_err(LanguageError::Broken)
    })
}

fn probe(front: &Path) -> Result<Toolchain, String> {
    let script = include_str!("harness/probe.py");
    let json = output(std::process::Command::new(front).args(["-I", "-c", script]))?;
    serde_json::from_str(&json).map_err(|_| "it is not Python".to_owned())
}
