//! From a submission to something runnable: out of the cache, or by compiling until every stub is accepted.

use std::collections::BTreeMap;

use super::builds::{Builds, HeldBuild};
use super::compiler::{Compilation, Compiler};
use super::stub::{Body, Refusal, Stub};
use crate::digest;
use crate::language::code::Code;
use crate::language::error::LanguageError;
use crate::language::runnable::{Build, NotBuilt, Runnable};

const MAX_DECLARED_NAMES: usize = 500;

/// One submission, as its language compiles it.
pub trait Project {
    /// The one file that a build leaves.
    const OUTPUT: &str;

    /// One for each of the interface's entries, in order, and any more that the harness calls.
    fn stubs(&self) -> Vec<Stub>;

    /// The names that the student gave things, of which one may be a misspelling.
    fn declared_names(&self) -> Vec<&str>;

    /// All that a build depends on besides the files, the stubs, the toolchain and the harness: flags, above all.
    fn settings(&self) -> Vec<String>;

    /// Compiles the student's code, with one of `bodies` for each stub.
    fn compile<'a>(&mut self, compiler: &Compiler<'a>, bodies: &[Body]) -> Result<Compiled<'a>, NotBuilt>;

    /// What runs the build.
    fn runnable(&self, compiler: &Compiler, build: HeldBuild) -> std::io::Result<Box<dyn Runnable>>;
}

/// What came of compiling code that has no error of its own.
pub enum Compiled<'a> {
    Built(Compilation<'a>),
    /// Each error in turn, with the position of its stub.
    Refused(Vec<(usize, Refusal)>),
}

pub fn build<P: Project>(compiler: &Compiler, code: &Code, mut project: P) -> Build {
    let builds = Builds::of(&compiler.runner.runtimes.cache)?;
    let stubs = project.stubs();
    let key = key(compiler, code, &project.settings(), &stubs);
    let build = match builds.find(&key) {
        Some(build) => build,
        None => builds.keep(&key, &compile(compiler, code, &mut project, stubs)?.file(P::OUTPUT))?,
    };
    Ok(project.runnable(compiler, build)?)
}

/// The folder is left out, so that the same work is built once however it was packed.
fn key(compiler: &Compiler, code: &Code, settings: &[String], stubs: &[Stub]) -> String {
    let toolchain = compiler.toolchain;
    let harness = compiler.harness.file_name().unwrap_or_default();
    let tools = digest::of([toolchain.program.as_os_str(), harness].map(|name| name.as_encoded_bytes()));
    let files = digest::of(code.files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]));
    let mut parts = vec![env!("CARGO_PKG_VERSION"), &toolchain.version, &tools, &files, &code.entry];
    parts.extend(settings.iter().map(String::as_str));
    for stub in stubs {
        parts.push(&stub.wanted);
        parts.extend(stub.ways.iter().map(|way| way.source.as_str()));
    }
    digest::of(parts)
}

fn compile<'a>(
    compiler: &Compiler<'a>,
    code: &Code,
    project: &mut impl Project,
    mut stubs: Vec<Stub>,
) -> Result<Compilation<'a>, NotBuilt> {
    loop {
        let mut declared = project.declared_names();
        declared.truncate(MAX_DECLARED_NAMES);
        let bodies: Vec<Body> = stubs.iter().map(|stub| stub.body(&code.entry, &declared)).collect();
        let errors = match project.compile(compiler, &bodies)? {
            Compiled::Built(compilation) => return Ok(compilation),
            Compiled::Refused(errors) => errors,
        };
        // The first error in a stub causes the others.
        let mut refusals = BTreeMap::new();
        for (at, refusal) in errors {
            refusals.entry(at).or_insert(refusal);
        }
        let mut has_moved_on = false;
        for (at, refusal) in refusals {
            has_moved_on |= stubs.get_mut(at).is_some_and(|stub| stub.move_on(refusal));
        }
        if !has_moved_on {
            return Err(LanguageError::Broken("the compiler refuses code of our own".to_owned()).into());
        }
    }
}
