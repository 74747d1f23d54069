//! What only Python offers: reading source without running it, mypy and pytest. All run in the sandbox.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;

pub use super::install::Package;
use super::{Python, server, starter};
use crate::language::{Code, Job, LanguageError, Raised, Request, Session, Task};
use crate::sandbox::{Command, Limits, Sandbox, SourceFile};

pub static MYPY: Package = Package::new("mypy", "2.5.0", fill_mypy_cache);
pub static PYTEST: Package = Package::new("pytest", "9.2.0", |_| Ok(()));

/// For the tools themselves, not for the code that they look at.
pub const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory_mb: 2048, output_kb: 1024 };
/// The file that mypy's findings in the snippet are reported under.
pub const SNIPPET: &str = "<snippet>";
/// Where an instructor's tests lie. No submission has a hidden folder.
pub const TESTS_FOLDER: &str = ".tests/";

/// Something to say about one line of the source.
#[derive(Debug, Deserialize)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    pub message: String,
    /// Both sides, where a declaration differs from the interface's.
    pub differs: Option<(String, String)>,
}

/// A small change to the entry file.
#[derive(Debug, Deserialize)]
pub struct Mutant {
    pub line: usize,
    pub before: String,
    pub after: String,
    pub source: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TestEvent {
    Collected(String),
    Passed,
    /// An assertion that did not hold, or a skip.
    Failed(Raised),
    Crashed(Raised),
}

pub struct Tools<'a> {
    pub sandbox: &'a Sandbox,
    pub code: &'a Code,
    pub job: Job<'a>,
}

impl<'a> Tools<'a> {
    /// Where the declarations at `paths` differ from the interface's.
    pub fn declarations(&self, paths: &[String]) -> Result<Vec<Finding>, LanguageError> {
        self.ask(server(0)?, "declares", json!({"stub": starter::stub(self.job.interface), "paths": paths}))
    }

    /// Where any of the `own` files uses one of `names`.
    pub fn uses(&self, names: &[String], own: &[&str]) -> Result<Vec<Finding>, LanguageError> {
        self.ask(server(0)?, "forbids", json!({"names": names, "own": own, "program": self.job.program}))
    }

    pub fn mutants(&self) -> Result<Vec<Mutant>, LanguageError> {
        self.ask(server(0)?, "mutants", json!({}))
    }

    /// The entry file without its comments, and with only what the functions `names` need.
    pub fn pruned(&self, names: &[&str]) -> Result<String, LanguageError> {
        Ok(self.ask::<String>(server(0)?, "prune", json!({"names": names}))?.concat())
    }

    /// mypy's errors in `snippet` and, if `strict`, its errors and any suppressions in the `own` files.
    pub fn type_errors(&self, snippet: &str, strict: bool, own: &[&str]) -> Result<Vec<Finding>, LanguageError> {
        self.run_mypy(&MYPY.install()?, snippet, strict, own)
    }

    /// A session in which the task `pytest` collects tests, and each task `test` then runs one.
    pub fn pytest(&self) -> Result<Session<'a>, LanguageError> {
        let mut command = with_package(&PYTEST.install()?, self.job.hash_seed)?;
        command.overhead_mb += 32;
        command.env.push(("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1".into()));
        Ok(Session::for_tool(self.sandbox, self.code, self.job, command, vec!["+pytest".to_owned()]))
    }

    fn run_mypy(
        &self,
        folder: &Path,
        snippet: &str,
        strict: bool,
        own: &[&str],
    ) -> Result<Vec<Finding>, LanguageError> {
        let names: Vec<&str> = self.job.interface.items.iter().map(|item| item.name.as_str()).collect();
        let cache = folder.join(if strict { "cache-strict" } else { "cache" });
        let arguments =
            json!({"snippet": snippet, "strict": strict, "own": own, "names": names, "cache": cache.to_string_lossy()});
        self.ask(with_package(folder, 0)?, "mypy", arguments)
    }

    fn ask<T: DeserializeOwned>(
        &self,
        command: Command,
        tool: &str,
        arguments: serde_json::Value,
    ) -> Result<Vec<T>, LanguageError> {
        let request = Request::new(Task::Tool(tool, &arguments), LIMITS);
        Session::for_tool(
            self.sandbox,
            self.code,
            self.job,
            command,
            vec![format!("+{tool}{}", if arguments["strict"] == true { ":strict" } else { "" })],
        )
        .collect(&request)
    }
}

fn with_package(folder: &Path, hash_seed: u32) -> Result<Command, LanguageError> {
    let mut command = server(hash_seed)?;
    command.env.push(("PYTHONPATH", folder.join("site").into()));
    command.readable.push(folder.to_path_buf());
    Ok(command)
}

/// Has mypy analyse the common modules once, unconfined and on our own text. Later runs can only read the result.
fn fill_mypy_cache(folder: &Path) -> Result<(), LanguageError> {
    let imports = "import __future__, abc, bisect, collections, collections.abc, dataclasses, datetime, enum, functools, heapq, \
                   itertools, json, math, os, random, re, string, threading, time, typing";
    let code = Code {
        language: &Python,
        entry: "main.py".into(),
        module: "main".into(),
        files: vec![SourceFile::new("main.py", "")],
    };
    let job = Job { interface: &Default::default(), program: false, hash_seed: 0 };
    let tools = Tools { sandbox: &Sandbox::new(false)?, code: &code, job };
    [false, true].into_iter().try_for_each(|strict| tools.run_mypy(folder, imports, strict, &[]).map(drop))
}
