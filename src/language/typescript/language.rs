//! What the grader needs to know of TypeScript.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::esbuild::Esbuild;
use super::{annotation, errors, strip};
use crate::call::Calls;
use crate::language::code::{Code, Job};
use crate::language::compiled::Compiler;
use crate::language::definition::{Conventions, CrashReport, Language};
use crate::language::javascript::{self, JavaScript, Node, SEARCH};
use crate::language::protocol::Raised;
use crate::language::runnable::{Build, Runnable};
use crate::language::runtimes::Runner;
use crate::sandbox::{Command, Early, Limits, SourceFile};
use crate::value::Value;

pub struct TypeScript;

impl Language for TypeScript {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "typescript",
            extensions: &["ts", "mts", "cts"],
            other_entries: &["index"],
            library_entry: None,
            import_words: &["require", "import", "from"],
            comment: "//",
            interpreter: Some("tsx"),
            calls: Calls::ByPosition,
            builtins: &[],
            rewinds_input: false,
            search: SEARCH,
        }
    }

    fn build(&self, runner: Runner, code: &Code, job: Job) -> Build {
        let node = Node::prepare(runner, job.seed)?;
        let toolchain = &Esbuild::toolchain(runner)?;
        // Go would start a thread for each core.
        let env = vec![("GOMAXPROCS", "1".into())];
        let compiler = Compiler { runner, toolchain, harness: &toolchain.program, folder: "", env };
        let (early, stripped) = runner.start_during(&node, code, job, || strip::all(&compiler, code));
        let mut stripped = stripped?;
        let (mut files, mut origins) = (code.files.clone(), BTreeMap::new());
        for file in &mut files {
            if let Some(traced) = stripped.remove(&file.path) {
                file.bytes = traced.code.as_bytes().into();
                origins.insert(file.path.clone(), traced.origins);
            }
        }
        Ok(Box::new(Stripped { node, early, files, origins }))
    }

    fn usual_command(&self, runner: Runner, seed: u64, limits: Limits) -> Option<Command> {
        JavaScript.usual_command(runner, seed, limits)
    }

    fn read_crash(&self, stderr: &str) -> CrashReport {
        JavaScript.read_crash(stderr)
    }

    fn read_error(&self, raised: &mut Raised, code: &Code, _: Job) {
        errors::reword(raised, code);
    }

    fn starter(&self, job: Job) -> String {
        javascript::write_starter(job, annotation::of)
    }

    fn compiles_to(&self) -> Option<&'static dyn Language> {
        Some(&JavaScript)
    }

    fn can_be_entry(&self, path: &str) -> bool {
        !strip::is_declarations(path) && JavaScript.can_be_entry(path)
    }

    fn defines(&self, source: &str, name: &str) -> bool {
        JavaScript.defines(source, name)
    }

    fn cannot_hold(&self, value: &Value) -> Option<&'static str> {
        JavaScript.cannot_hold(value)
    }
}

/// A submission whose sources hold JavaScript, under their own names.
struct Stripped {
    node: Node,
    early: Early,
    files: Vec<SourceFile>,
    /// For each source, the student's line for each of its lines.
    origins: BTreeMap<String, Vec<usize>>,
}

impl Runnable for Stripped {
    fn reruns_programs(&self) -> bool {
        true
    }

    fn command(&self, limits: Limits, metered: bool) -> Cow<'_, Command> {
        self.node.command(limits, metered)
    }

    fn early(&self) -> Option<&Early> {
        Some(&self.early)
    }

    fn files(&self) -> Option<&[SourceFile]> {
        Some(&self.files)
    }

    fn written_line(&self, file: &str, line: usize) -> usize {
        let origin = || self.origins.get(file)?.get(line.checked_sub(1)?).copied();
        origin().unwrap_or(line)
    }
}
