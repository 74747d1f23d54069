//! Python: a warm interpreter that forks for each submission.

mod install;
mod starter;
pub mod tools;

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use include_dir::{Dir, include_dir};

use super::toolchain::{Search, output};
use super::{Autopsy, Build, Built, Code, Conventions, Job, Language, LanguageError, Place, Toolchain, cache};
use crate::sandbox::{Command, Limits, Role, Sandbox};
use crate::syntax::{Node, parse_steps};
use crate::text;
use crate::value::Value;

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/python/harness");

const SEARCH: Search =
    Search { variable: "GRADE_PYTHON", programs: &["python3", "python"], wanted: "Python 3.10 or later", probe };

pub struct Python;

impl Language for Python {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "python",
            extensions: &["py"],
            other_entries: &[],
            library_entry: None,
            import_words: &["import"],
            keywords: true,
            rewinds_input: true,
        }
    }

    fn toolchain(&self) -> Result<&'static Toolchain, LanguageError> {
        static FOUND: LazyLock<Result<Toolchain, LanguageError>> = LazyLock::new(|| SEARCH.find());
        FOUND.as_ref().map_err(Clone::clone)
    }

    fn build(&self, _: &Sandbox, code: &Code, job: Job) -> Result<Build, LanguageError> {
        self.toolchain()?;
        // The server imports those of these words that are on its own list of common modules.
        let mut warm = std::collections::BTreeSet::new();
        for file in code.sources() {
            let source = text::decode(&file.bytes);
            let module_like =
                |word: &&str| word.len() < 20 && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
            warm.extend(code.language.imported(&source).filter(module_like).take(100).map(str::to_owned));
        }
        Ok(Build::Ready(Built {
            warm: warm.into_iter().take(100).collect(),
            hash_seed: job.hash_seed,
            ..Built::default()
        }))
    }

    fn command(&self, built: &Built, _: Limits, _: bool) -> Result<Command, LanguageError> {
        server(built.hash_seed)
    }

    /// Reads the traceback that `faulthandler` writes on a crash or an interrupt.
    fn autopsy(&self, stderr: &str) -> Autopsy {
        let Some(heading) = stderr.rfind("Stack (most recent call first):") else {
            return Autopsy { printed: stderr.to_owned(), ..Autopsy::default() };
        };
        let frame = |line: &str| {
            let (file, rest) = line.strip_prefix("  File \"")?.rsplit_once("\", line ")?;
            let (line, function) = rest.split_once(" in ")?;
            Some(Place { file: unescaped(file), line: line.parse().ok()?, function: unescaped(function) })
        };
        let mut frames: Vec<Place> = stderr[heading..].lines().filter_map(frame).collect();
        frames.reverse();
        let dump = ["Fatal Python error", "Stack (most recent"]
            .iter()
            .find_map(|start| stderr.rfind(start))
            .unwrap_or(heading);
        Autopsy { frames, printed: stderr[..dump].to_owned(), ..Autopsy::default() }
    }

    fn starter(&self, job: Job) -> String {
        starter::write(job)
    }
}

/// `faulthandler` writes anything outside ASCII as Python's own escapes.
fn unescaped(name: &str) -> String {
    match parse_steps(&format!("\"{name}\"")).ok().and_then(|mut lines| lines.pop()).map(|line| line.node) {
        Some(Node::Literal(Value::Str(text))) => text.into(),
        _ => name.to_owned(),
    }
}

fn probe(front: &Path) -> Result<Toolchain, String> {
    let script = include_str!("harness/probe.py");
    let json = output(std::process::Command::new(front).args(["-I", "-c", script]))?;
    serde_json::from_str(&json).map_err(|_| "it is not Python".to_owned())
}

fn server(hash_seed: u32) -> Result<Command, LanguageError> {
    static COMMAND: LazyLock<Result<Command, LanguageError>> = LazyLock::new(|| {
        let python = Python.toolchain()?;
        let harness = cache::harness(&HARNESS, &python.version, |folder| {
            output(std::process::Command::new(&python.program).args(["-I", "-S", "precompile.py"]).current_dir(folder))
                .map(drop)
                .map_err(LanguageError::Broken)
        })?;
        let mut env = vec![("PYTHONUTF8", "1".into()), ("LC_ALL", "C".into()), ("MALLOC_ARENA_MAX", "1".into())];
        env.extend(std::env::var_os("LD_LIBRARY_PATH").map(|folders| ("LD_LIBRARY_PATH", folders)));
        Ok(Command {
            program: python.program.clone(),
            args: vec!["-S".into(), "-s".into(), "-B".into(), harness.join("start.pyc").into()],
            env,
            readable: python.readable.iter().cloned().chain([harness]).collect(),
            role: Role::Forking,
            sparse_memory: false,
            overhead_mb: 32,
            stack_mb: 256,
            last_words: Duration::from_millis(15),
        })
    });
    let mut command = COMMAND.clone()?;
    command.env.push(("PYTHONHASHSEED", hash_seed.to_string().into()));
    Ok(command)
}
