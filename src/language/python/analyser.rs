//! Reads Python source with Python's own parser, and with mypy.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::forbiddable;
use super::install::{PYTEST, Wheel, borrows_pytest};
use super::interpreter::Interpreter;
use super::language::Python;
use super::packages::install_packages;
use super::starter;
use crate::interface::Interface;
use crate::language::code::{Code, Job};
use crate::language::error::LanguageError;
use crate::language::exchange::Request;
use crate::language::protocol::AnyTask;
use crate::language::runtimes::Runner;
use crate::language::session::Session;
use crate::language::tools::{
    Analyser, Finding, Mutant, Package, Setting, SnippetLine, Subject, TOOL_LIMITS, TypeErrors, Usage,
};
use crate::sandbox::SourceFile;

static MYPY: Wheel = Wheel { name: "mypy", version: "2.5.0", prepare: fill_mypy_cache };

/// The file that mypy's findings in the snippet are reported under.
const SNIPPET: &str = "<snippet>";
const EXPECTS_ERROR: &str = "# E:";
const COMMON_IMPORTS: &str = "import __future__, abc, bisect, collections, collections.abc, dataclasses, datetime, enum, \
                              functools, heapq, itertools, json, math, os, random, re, string, threading, time, typing";

/// Each is a module in the harness's `tools`.
#[derive(Serialize)]
#[serde(tag = "task", rename_all = "lowercase")]
enum Tool<'a> {
    Declares {
        stub: String,
        paths: &'a [String],
    },
    Forbids {
        #[serde(flatten)]
        usage: &'a Usage,
        #[serde(flatten)]
        setting: &'a Setting<'a>,
        program: bool,
        stub: String,
    },
    Mypy {
        snippet: &'a str,
        strict: bool,
        own: &'a [&'a str],
        names: Vec<&'a str>,
        cache: String,
        packages: Vec<String>,
    },
    Mutants,
    Prune {
        names: &'a [&'a str],
    },
}

impl AnyTask for Tool<'_> {}

impl Tool<'_> {
    fn warm_word(&self) -> &'static str {
        match self {
            Tool::Declares { .. } => "+declares",
            Tool::Forbids { .. } => "+forbids",
            Tool::Mypy { strict: false, .. } => "+mypy",
            Tool::Mypy { strict: true, .. } => "+mypy:strict",
            Tool::Mutants => "+mutants",
            Tool::Prune { .. } => "+prune",
        }
    }

    fn interpreter(&self, subject: Subject) -> Result<Interpreter, LanguageError> {
        Interpreter::new(subject.runner, 0, vec![self.warm_word().to_owned()])
    }

    fn ask<F: DeserializeOwned>(self, subject: Subject) -> Result<Vec<F>, LanguageError> {
        let interpreter = self.interpreter(subject)?;
        self.ask_in(interpreter, subject)
    }

    fn ask_in<F: DeserializeOwned>(self, interpreter: Interpreter, subject: Subject) -> Result<Vec<F>, LanguageError> {
        let mut session = Session::new(subject.runner, subject.code, subject.job, Box::new(interpreter));
        session.collect(&Request::new(self, TOOL_LIMITS))
    }
}

pub struct SourceReader;

impl Analyser for SourceReader {
    fn declarations(&self, subject: Subject, paths: &[String]) -> Result<Vec<Finding>, LanguageError> {
        Tool::Declares { stub: starter::stub(subject.job.interface), paths }.ask(subject)
    }

    fn cannot_find(&self, name: &str, interface: &Interface, reference: &[SourceFile]) -> Option<String> {
        forbiddable::objection(name, interface, reference)
    }

    fn misuses(&self, subject: Subject, usage: &Usage, setting: &Setting) -> Result<Vec<Finding>, LanguageError> {
        let Job { interface, program, .. } = subject.job;
        Tool::Forbids { usage, setting, program, stub: starter::stub(interface) }.ask(subject)
    }

    fn type_checker(&self) -> &'static dyn Package {
        &MYPY
    }

    fn type_errors(
        &self,
        subject: Subject,
        snippet: &str,
        strict: bool,
        own: &[&str],
    ) -> Result<TypeErrors, LanguageError> {
        let mut errors = TypeErrors { snippet: Vec::new(), elsewhere: Vec::new() };
        for line in [""].into_iter().chain(snippet.lines()) {
            let mut parts = line.split(EXPECTS_ERROR).map(|part| part.trim().to_owned());
            let code = parts.next().unwrap_or_default();
            errors.snippet.push(SnippetLine { code, expected: parts.collect(), reported: Vec::new() });
        }
        for found in run_mypy(subject, &MYPY.folder(subject.runner)?, snippet, strict, own)? {
            if found.file != SNIPPET {
                errors.elsewhere.push(with_cells(found, subject.code));
            } else if let Some(line) = errors.snippet.get_mut(found.line) {
                line.reported.push(found.message);
            }
        }
        Ok(errors)
    }

    fn mutants(&self, subject: Subject) -> Result<Vec<Mutant>, LanguageError> {
        Tool::Mutants.ask(subject)
    }

    fn pruned(&self, subject: Subject, names: &[&str]) -> Result<String, LanguageError> {
        Ok(Tool::Prune { names }.ask::<String>(subject)?.concat())
    }
}

/// mypy names a second place by its line in the whole source, which means nothing in a notebook.
fn with_cells(found: Finding, code: &Code) -> Finding {
    let reworded = found.message.rsplit_once(" on line ").and_then(|(start, line)| {
        let (cell, line) = code.cell_and_line(&found.file, line.parse().ok()?);
        Some(format!("{start} in cell {}, line {line}", cell?))
    });
    Finding { message: reworded.unwrap_or(found.message), ..found }
}

fn run_mypy(
    subject: Subject,
    folder: &Path,
    snippet: &str,
    strict: bool,
    own: &[&str],
) -> Result<Vec<Finding>, LanguageError> {
    let names = subject.job.interface.items.iter().map(|item| item.name.as_str()).collect();
    let cache = folder.join(if strict { "cache-strict" } else { "cache" }).to_string_lossy().into_owned();
    let mut installed = Vec::new();
    if borrows_pytest(subject.code, subject.job) {
        installed.push(PYTEST.folder(subject.runner)?);
    }
    if !subject.job.packages.is_empty() {
        installed.push(install_packages(subject.runner, subject.job.packages)?);
    }
    let packages = installed.iter().map(|folder| folder.join("site").to_string_lossy().into_owned()).collect();
    let tool = Tool::Mypy { snippet, strict, own, names, cache, packages };
    let mut interpreter = tool.interpreter(subject)?.with_package(folder);
    interpreter.command.readable.extend(installed);
    tool.ask_in(interpreter, subject)
}

/// Has mypy analyse the common modules once, unconfined and on our own text. Later runs can only read the result.
fn fill_mypy_cache(runner: Runner, folder: &Path) -> Result<(), LanguageError> {
    let runtimes = runner.runtimes.unconfined();
    let subject = Subject {
        runner: Runner { runtimes: &runtimes, cancel: runner.cancel },
        code: &Code::of_file(&Python, SourceFile::new("main.py", "")),
        job: Job::bare(),
    };
    for strict in [false, true] {
        run_mypy(subject, folder, COMMON_IMPORTS, strict, &[])?;
    }
    Ok(())
}
