//! Rust: plain `rustc`, with generated glue between the student's crate and a prebuilt harness.

mod builds;
mod calls;
mod compile;
mod glue;
mod types;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use num_traits::ToPrimitive;

use super::definition::{Build, Code, Conventions, CrashReport, Job, Language, Runnable};
use super::error::LanguageError;
use super::protocol::Place;
use super::runtimes::Runner;
use super::toolchain::{Search, Toolchain, on_path, output};
use crate::call::Calls;
use crate::interface::Interface;
use crate::outcome::failure::Culprit;
use crate::sandbox::{Command, Limits};
use crate::text;
use crate::value::Value;

const SEARCH: Search = Search {
    variable: "GRADE_RUSTC",
    programs: &["rustc"],
    wanted: "Rust 1.85 or later (rustup.rs) and a C linker",
    probe,
};
/// Words through which a crate could keep state, or leave something behind, between cases.
const STATEFUL: [&str; 9] = ["static", "thread_local", "thread", "fs", "env", "stdin", "set_hook", "unsafe", "extern"];

pub struct Rust;

impl Language for Rust {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "rust",
            extensions: &["rs"],
            other_entries: &["lib"],
            library_entry: Some("lib"),
            import_words: &["mod ", "#[path"],
            comment: "//",
            calls: Calls::ByEntry,
            builtins: &[],
            rewinds_input: false,
            search: SEARCH,
        }
    }

    fn build(&self, runner: Runner, code: &Code, job: Job) -> Result<Build, LanguageError> {
        let stateful = |source: &str| text::words(&source.replace("'static", "")).any(|word| STATEFUL.contains(&word));
        let is_stateful = code.sources().any(|file| stateful(&text::decode(&file.bytes)));
        Ok(match compile::executable(runner, &*runner.toolchain(&SEARCH)?, code, job)? {
            Ok(program) => Build::Ready(Box::new(Executable { program, is_stateful })),
            Err(errors) => Build::Rejected(errors),
        })
    }

    fn read_crash(&self, stderr: &str) -> CrashReport {
        let (printed, places) = stderr.rsplit_once("\n-- stopped at --\n").unwrap_or((stderr, ""));
        let place = |line: &str| {
            let (file, line) = line.rsplit_once(':')?;
            Some(Place { file: file.to_owned(), line: line.parse().ok()?, function: String::new() })
        };
        let memory = printed.rfind("memory allocation of ");
        let last_words = memory.map(|at| printed[..at].rfind('\n').unwrap_or(0));
        CrashReport {
            frames: places.lines().filter_map(place).collect(),
            out_of_memory: memory.is_some(),
            is_memory_safe: true,
            printed: printed[..last_words.unwrap_or(printed.len())].to_owned(),
        }
    }

    /// Only a `static` can outlive a case, so the source tells.
    fn culprits_in_source(&self, code: &Code) -> Option<Vec<Culprit>> {
        let mut culprits = Vec::new();
        for file in code.sources() {
            for (line, source) in (1..).zip(text::decode(&file.bytes).replace("'static", "").lines()) {
                let mut words = text::words(source.split("//").next().unwrap_or_default())
                    .skip_while(|word| *word != "static")
                    .skip(1);
                let can_change = ["mut ", "Mutex", "Lock", "Cell", "Atomic"].iter().any(|sign| source.contains(sign));
                if let Some(name) = words.find(|word| *word != "mut").filter(|_| can_change) {
                    let advice =
                        "It is a static, so every instance shares it. Make it a field, and create it in new()."
                            .to_owned();
                    culprits.push(Culprit { name: name.to_owned(), file: file.path.clone(), line, advice });
                }
            }
        }
        Some(culprits)
    }

    fn starter(&self, job: Job) -> String {
        types::starter(job)
    }

    fn cannot_implement(&self, interface: &Interface) -> Option<String> {
        types::cannot_implement(interface)
    }

    fn cannot_hold(&self, value: &Value) -> Option<&'static str> {
        match value {
            Value::Bytes(_) => Some("it has no bytes"),
            Value::Big(n) if n.to_i128().is_none() => Some("its integers end at 2 ** 127"),
            _ => None,
        }
    }
}

struct Executable {
    program: PathBuf,
    is_stateful: bool,
}

impl Runnable for Executable {
    fn command(&self, _: Limits, _: bool) -> Cow<'_, Command> {
        Cow::Owned(Command {
            program: self.program.clone(),
            env: vec![("MALLOC_ARENA_MAX", "1".into())],
            overhead_mb: 16,
            stack_mb: 64,
            last_words: Duration::from_millis(150),
            ..Command::default()
        })
    }

    fn may_reuse_process(&self) -> bool {
        !self.is_stateful
    }
}

fn probe(front: &Path) -> Result<Toolchain, String> {
    // Away from the working folder, where a `rust-toolchain.toml` that was handed in could name any program.
    let ask = |program: &Path, flag: &str| output(std::process::Command::new(program).arg(flag).current_dir("/"));
    let sysroot = PathBuf::from(ask(front, "--print=sysroot")?);
    let program = sysroot.join("bin/rustc");
    let version = ask(&program, "--version")?.trim_start_matches("rustc ").to_owned();
    if version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok()) < Some(85) {
        return Err(format!("it is version {version}"));
    }
    let linker =
        on_path(Path::new("cc")).and_then(|path| path.canonicalize().ok()).ok_or("there is no linker, `cc`, for it")?;
    let prefixes = [sysroot.as_path(), linker.ancestors().nth(2).unwrap_or(Path::new("/usr")), Path::new("/usr")];
    let readable =
        prefixes.iter().flat_map(|prefix| ["bin", "lib", "libexec"].map(|folder| prefix.join(folder))).collect();
    Ok(Toolchain::new(program, version, readable))
}
