//! Runs rustc in the sandbox, and tells the student's errors from a way of calling them that did not fit.

use std::ffi::OsString;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use include_dir::{Dir, include_dir};
use serde::Deserialize;

use super::builds;
use super::glue::{self, Glue};
use crate::digest;
use crate::language::definition::{Code, Job};
use crate::language::error::LanguageError;
use crate::language::runtimes::Runner;
use crate::language::toolchain::{Toolchain, output};
use crate::sandbox::{Command, Ending, Launch, Limits, Process, Role, SourceFile};

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/rust/harness");

const LIMITS: Limits = Limits { time: Duration::from_secs(30), memory_mb: 2048, output_kb: 16 << 10 };
/// Code that students find online is often for the older one.
const EDITIONS: [&str; 2] = ["--edition=2024", "--edition=2021"];
const COMMON_FLAGS: [&str; 4] =
    ["--crate-name=submission", "--error-format=json", "--diagnostic-width=76", "--cap-lints=allow"];
const BUILD_FLAGS: [&str; 4] =
    ["-Coverflow-checks=on", "-Cdebuginfo=line-tables-only", "-Ccodegen-units=4", "-o.executable"];

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    code: Option<ErrorCode>,
    spans: Vec<Span>,
    rendered: String,
}

#[derive(Deserialize)]
struct ErrorCode {
    code: String,
}

#[derive(Deserialize)]
struct Span {
    file_name: String,
    line_start: usize,
    is_primary: bool,
}

enum Attempt<'a> {
    /// The process is kept for the sake of its folder.
    Compiled(Box<Process<'a>>),
    Failed(Vec<Diagnostic>),
    Stopped,
}

/// The executable, or what is wrong with the student's code.
pub fn executable(
    runner: Runner,
    toolchain: &Toolchain,
    code: &Code,
    job: Job,
) -> Result<Result<PathBuf, String>, LanguageError> {
    let harness = harness(runner, toolchain)?;
    let cache = &runner.runtimes.cache;
    let mut flags: Vec<OsString> = BUILD_FLAGS.map(OsString::from).into();
    flags.push(if job.program { "-Copt-level=2" } else { "-Copt-level=0" }.into());
    flags.push(format!("--extern=grade_harness={}", harness.join("libgrade_harness.rlib").display()).into());
    // A short-lived executable needs neither merged strings nor an id, and both take the linker time.
    flags.extend(cfg!(target_os = "linux").then(|| "-Clink-arg=-Wl,-O0,--build-id=none".into()));
    let mut glue = Glue::new(code, job);
    let inputs = glue.files();
    let sources = inputs.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
    let key = digest::of(
        sources
            .chain(flags.iter().map(|flag| flag.as_encoded_bytes()))
            .chain([code.entry.as_bytes(), env!("CARGO_PKG_VERSION").as_bytes()]),
    );
    if let Some(path) = builds::find(cache, &key)? {
        return Ok(Ok(path));
    }
    let rustc = Rustc { runner, toolchain, folder: &code.folder, entry: &code.entry, harness };
    let mut edition = None;
    loop {
        let errors = match rustc.run(&glue.files(), edition.unwrap_or(EDITIONS[0]), &flags)? {
            Attempt::Compiled(process) => {
                return Ok(Ok(builds::keep(cache, &key, &process.folder().join(".executable"))?));
            }
            Attempt::Failed(errors) => errors,
            Attempt::Stopped => return Ok(Err(too_demanding())),
        };
        let in_glue: Option<Vec<_>> = errors.iter().map(Diagnostic::in_glue).collect();
        if in_glue.is_some_and(|refused| glue.try_other_ways(&refused)) {
            continue;
        }
        if edition.is_some() {
            // Linking is the student's to get wrong only by naming a function that does not exist.
            let words = rendered(&errors);
            let is_linking = errors.iter().all(|error| error.spans.is_empty());
            let ours = if is_linking { !words.contains("undefined") } else { glue::is_mentioned_in(&words) };
            return if ours { Err(LanguageError::Broken(format!("rustc failed: {words}"))) } else { Ok(Err(words)) };
        }
        match rustc.check_alone(code)? {
            Ok(fitting) => edition = Some(fitting),
            Err(errors) => return Ok(Err(errors)),
        }
    }
}

struct Rustc<'a> {
    runner: Runner<'a>,
    toolchain: &'a Toolchain,
    folder: &'a str,
    entry: &'a str,
    harness: PathBuf,
}

impl<'a> Rustc<'a> {
    /// Checks the code with nothing of ours in it. Gives the edition that it is written in, or its errors.
    fn check_alone(&self, code: &Code) -> Result<Result<&'static str, String>, LanguageError> {
        let mut attempts = Vec::new();
        for edition in EDITIONS {
            match self.run(&code.files, edition, &["--crate-type=lib".into(), "--emit=metadata".into()])? {
                Attempt::Compiled(_) => return Ok(Ok(edition)),
                Attempt::Failed(errors) => attempts.push(errors),
                Attempt::Stopped => break,
            }
        }
        Ok(Err(attempts.into_iter().min_by_key(Vec::len).map_or_else(too_demanding, |errors| rendered(&errors))))
    }

    fn run(&self, files: &[SourceFile], edition: &str, flags: &[OsString]) -> Result<Attempt<'a>, LanguageError> {
        let rustc = self.toolchain;
        let programs = rustc.readable.iter().filter(|folder| folder.ends_with("bin"));
        let command = Command {
            program: rustc.program.clone(),
            args: COMMON_FLAGS
                .into_iter()
                .chain([edition])
                .map(OsString::from)
                .chain(flags.iter().cloned())
                .chain(["--".into(), self.entry.into()])
                .collect(),
            env: vec![("PATH", std::env::join_paths(programs).unwrap_or_default())],
            readable: rustc.readable.iter().cloned().chain([self.harness.clone()]).collect(),
            role: Role::Compiler,
            sparse_memory: true,
            ..Command::default()
        };
        let mut process = self.runner.start(&Launch {
            command: &command,
            folder: self.folder,
            files,
            stdin: &[],
            limits: LIMITS,
            warm: &[],
        })?;
        let ending = process.ask(&[], LIMITS, &mut |_, _| ControlFlow::Continue(()))?;
        let stderr = process.stderr.head(1 << 20);
        let is_error = |found: &Diagnostic| found.level == "error" && !found.rendered.contains("aborting due to");
        let errors: Vec<Diagnostic> =
            stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).filter(is_error).collect();
        match ending {
            Ending::Exited(0) => Ok(Attempt::Compiled(Box::new(process))),
            _ if !errors.is_empty() => Ok(Attempt::Failed(errors)),
            Ending::Exceeded(_) | Ending::Signalled(_) => Ok(Attempt::Stopped),
            _ => Err(LanguageError::Broken(format!("rustc failed ({ending:?}): {stderr}"))),
        }
    }
}

impl Diagnostic {
    /// The line of the glue that this refuses, and its error code.
    fn in_glue(&self) -> Option<(usize, &str)> {
        let span = self.spans.iter().find(|span| span.is_primary && span.file_name.ends_with(glue::FILE))?;
        Some((span.line_start, self.code.as_ref().map_or("", |code| &code.code)))
    }
}

fn rendered(errors: &[Diagnostic]) -> String {
    let first: String = errors.iter().take(3).map(|error| error.rendered.as_str()).collect();
    match errors.len().saturating_sub(3) {
        0 => first.trim_end().to_owned(),
        rest => format!("{first}and {}", crate::text::count(rest, "more error")),
    }
}

fn too_demanding() -> String {
    format!("compiling it took over {} seconds or {} MB", LIMITS.time.as_secs(), LIMITS.memory_mb)
}

fn harness(runner: Runner, rustc: &Toolchain) -> Result<PathBuf, LanguageError> {
    runner.harness(&HARNESS, rustc, |folder: &Path| {
        let mut command = std::process::Command::new(&rustc.program);
        command
            .args([EDITIONS[0], "--crate-type=rlib", "--crate-name=grade_harness", "-Copt-level=2", "--out-dir"])
            .arg(folder);
        // So that its frames look like the standard library's, and are left out with them.
        command.arg(format!("--remap-path-prefix={}=/rustc/harness", folder.display())).arg(folder.join("lib.rs"));
        output(&mut command).map(drop).map_err(LanguageError::Broken)
    })
}
