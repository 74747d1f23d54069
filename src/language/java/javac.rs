//! Compiles a submission in a confined JVM that stays warm for the next.
//!
//! It is sent one line, the [`Sources`], and replies with [`Finding`]s. No source is ever in its folder, and the
//! classes that it writes there are taken out before it is given another's.

use std::fs;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Deserialize;

use super::diagnostics::{self, Diagnostic};
use super::jvm::Jvm;
use super::sources::{Sources, jars};
use crate::language::code::{Code, Job};
use crate::language::compiled::Builds;
use crate::language::error::LanguageError;
use crate::language::runnable::NotBuilt;
use crate::language::runtimes::Runner;
use crate::sandbox::{Ending, Launch, Limit, Limits, MAX_SCRATCH_MB, Process, SourceFile, Stdin};
use crate::{digest, text};

/// The harness's `Bundle` knows it too.
pub const BUNDLE: &str = ".grade-classes";
const LIMITS: Limits = Limits { time: Duration::from_secs(30), memory_mb: 1024, output_kb: 16 << 10 };
/// With less inlining, the JVM spends less on compiling javac, which is no slower for it.
const FLAGS: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:C1MaxInlineSize=6"];
const MAX_SAID: usize = 1000;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Finding {
    Built,
    Error(Diagnostic),
    /// It ran out of memory or stack.
    Exhausted,
    Crashed(String),
}

/// All of the submission's classes, as one file for the harness to find in its folder.
pub fn compile(runner: Runner, jvm: &Jvm, code: &Code, job: Job) -> Result<SourceFile, NotBuilt> {
    let mut request = serde_json::to_vec(&Sources::of(code, job)).map_err(std::io::Error::from)?;
    request.push(b'\n');
    let jars: Vec<SourceFile> =
        (jars(code).enumerate()).map(|(at, jar)| SourceFile { path: format!("{at}.jar"), ..jar.clone() }).collect();
    let tools = [env!("CARGO_PKG_VERSION").as_bytes(), jvm.harness.as_os_str().as_encoded_bytes()];
    let setup = digest::of(tools.into_iter().chain(jars.iter().map(|jar| &*jar.bytes)));
    let (builds, key) = (Builds::of(&runner.runtimes.cache)?, digest::of([setup.as_bytes(), &request]));
    if let Some(build) = builds.find(&key) {
        return Ok(SourceFile::new(BUNDLE, fs::read(build.path())?));
    }

    let (process, findings) = ask(runner, jvm, &setup, &jars, &request)?;
    let built = process.folder().join(BUNDLE);
    let mut errors = Vec::new();
    for finding in findings {
        match finding {
            Finding::Built => {
                let bundle = SourceFile::new(BUNDLE, fs::read(&built)?);
                builds.keep(&key, &built)?;
                fs::remove_file(&built)?;
                runner.runtimes.standby.keep(setup, process);
                return Ok(bundle);
            }
            Finding::Error(error) => errors.push(error),
            Finding::Exhausted => {
                return Err(excess(&format!("took over {} MB of memory, or nested too deeply", LIMITS.memory_mb)));
            }
            Finding::Crashed(said) => return Err(broken(&said)),
        }
    }
    if errors.is_empty() {
        return Err(broken("it gave no reason"));
    }
    runner.runtimes.standby.keep(setup, process);
    Err(NotBuilt::for_errors(&diagnostics::worded(&errors, code, job.interface)))
}

fn excess(what: &str) -> NotBuilt {
    NotBuilt::Rejected(format!("compiling it {what}"))
}

fn broken(said: &str) -> NotBuilt {
    LanguageError::Broken(format!("the compiler failed: {}", text::clip(said, MAX_SAID))).into()
}

/// Only a new compiler's failure to answer counts, as one that has waited may have been ended meanwhile.
fn ask(
    runner: Runner,
    jvm: &Jvm,
    setup: &str,
    jars: &[SourceFile],
    request: &[u8],
) -> Result<(Process<'static>, Vec<Finding>), NotBuilt> {
    if let Some(mut warm) = runner.runtimes.standby.take(setup, runner.cancel)
        && let Ok((Ending::Answered { .. }, findings)) = exchange(&mut warm, request)
    {
        return Ok((warm, findings));
    }
    let names: Vec<String> = jars.iter().map(|jar| jar.path.clone()).collect();
    let command = jvm.command("build", &names, LIMITS.memory_mb, &FLAGS);
    let launch =
        Launch { command: &command, folder: "", files: jars, stdin: Stdin::Whole(&[]), limits: LIMITS, warm: &[] };
    let mut process = runner.runtimes.sandbox.start_lasting(&launch, runner.cancel)?;
    match exchange(&mut process, request)? {
        (Ending::Answered { .. }, findings) => Ok((process, findings)),
        (Ending::Exceeded(Limit::Time), _) => Err(excess(&format!("took over {} seconds", LIMITS.time.as_secs()))),
        (Ending::Exceeded(Limit::Scratch), _) => Err(excess(&format!("wrote over {MAX_SCRATCH_MB} MB of files"))),
        (ending, _) => Err(broken(&format!("{ending:?}: {}", process.stderr.tail(MAX_SAID as u64)))),
    }
}

fn exchange(process: &mut Process, request: &[u8]) -> Result<(Ending, Vec<Finding>), LanguageError> {
    let mut findings = Vec::new();
    let ending = process.ask(request, LIMITS, &mut |line, _| {
        findings.extend(serde_json::from_slice(line));
        ControlFlow::Continue(())
    })?;
    Ok((ending, findings))
}
