//! JavaScript on Node: a plain script, CommonJS or an ES module.

mod starter;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use include_dir::{Dir, include_dir};

use super::definition::{Build, Code, Conventions, CrashReport, Job, Language, Runnable};
use super::error::LanguageError;
use super::protocol::Place;
use super::runtimes::Runner;
use super::toolchain::{Search, Toolchain, output};
use crate::call::Calls;
use crate::sandbox::{Command, Limits};
use crate::text;
use crate::value::Value;

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/javascript/harness");

const SEARCH: Search =
    Search { variable: "GRADE_NODE", programs: &["node", "nodejs"], wanted: "Node.js 20 or later", probe };
const FLAGS: [&str; 5] =
    ["--openssl-config=/dev/null", "--no-warnings", "--experimental-vm-modules", "--trace-sigint", "--v8-pool-size=1"];
/// With these, the live heap is the same on every run.
const METERED_FLAGS: [&str; 7] = [
    "--jitless",
    "--no-flush-bytecode",
    "--no-compilation-cache",
    "--no-lazy-feedback-allocation",
    "--no-expose-wasm",
    "--single-threaded-gc",
    "--expose-gc",
];
/// Words through which code could leave something behind between cases. The harness watches for the rest.
const STATEFUL: [&str; 7] =
    ["process", "globalThis", "global", "prototype", "setTimeout", "setInterval", "setImmediate"];
const OUT_OF_MEMORY: [&str; 5] =
    ["<--- Last few GCs", "FATAL ERROR", "out of memory", "bad_alloc", "Fatal JavaScript invalid"];

pub struct JavaScript;

impl Language for JavaScript {
    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            name: "javascript",
            extensions: &["js", "mjs", "cjs"],
            other_entries: &["index"],
            library_entry: None,
            import_words: &["require", "import", "from"],
            comment: "//",
            calls: Calls::ByPosition,
            builtins: &[],
            rewinds_input: false,
            search: SEARCH,
        }
    }

    fn build(&self, runner: Runner, code: &Code, _: Job) -> Result<Build, LanguageError> {
        let node = runner.toolchain(&SEARCH)?;
        let harness = runner.harness(&HARNESS, &node, |_| Ok(()))?;
        let is_stateful =
            code.sources().any(|file| text::words(&text::decode(&file.bytes)).any(|word| STATEFUL.contains(&word)));
        Ok(Build::Ready(Box::new(Script { node, harness, is_stateful })))
    }

    /// Reads the stack that `--trace-sigint` prints, and V8's last words.
    fn read_crash(&self, stderr: &str) -> CrashReport {
        let (printed, stack) = stderr.rsplit_once("KEYBOARD_INTERRUPT").unwrap_or((stderr, ""));
        let place = |line: &str| {
            let mut parts = line.trim().strip_prefix("at ")?.trim_end_matches(')').rsplitn(3, ':').skip(1);
            let (line, start) = (parts.next()?.parse().ok()?, parts.next()?);
            let (function, file) = start.split_once(" (").unwrap_or(("", start));
            Some(Place { file: file.to_owned(), line, function: function.to_owned() })
        };
        let last_words = OUT_OF_MEMORY.iter().filter_map(|sign| printed.find(sign)).min();
        CrashReport {
            frames: stack.lines().rev().filter_map(place).collect(),
            out_of_memory: last_words.is_some(),
            is_memory_safe: false,
            printed: printed[..last_words.map_or(printed.len(), |at| printed[..at].rfind('\n').unwrap_or(0))]
                .to_owned(),
        }
    }

    fn starter(&self, job: Job) -> String {
        starter::write(job)
    }

    fn cannot_hold(&self, value: &Value) -> Option<&'static str> {
        matches!(value, Value::Bytes(_)).then_some("it has no bytes")
    }
}

struct Script {
    node: std::sync::Arc<Toolchain>,
    harness: PathBuf,
    is_stateful: bool,
}

impl Runnable for Script {
    fn command(&self, limits: Limits, metered: bool) -> Cow<'_, Command> {
        let mut args: Vec<_> = FLAGS.map(Into::into).into();
        if metered {
            args.extend(METERED_FLAGS.map(Into::into));
        }
        // Told its limit, the collector works to stay under it.
        args.push(format!("--max-old-space-size={}", limits.memory_mb).into());
        args.push(self.harness.join("main.cjs").into());
        Cow::Owned(Command {
            program: self.node.program.clone(),
            args,
            env: vec![("MALLOC_ARENA_MAX", "1".into()), ("UV_THREADPOOL_SIZE", "2".into())],
            readable: self.node.readable.iter().chain([&self.harness]).cloned().collect(),
            sparse_memory: true,
            overhead_mb: 128,
            last_words: Duration::from_millis(40),
            ..Command::default()
        })
    }

    fn may_reuse_process(&self) -> bool {
        !self.is_stateful
    }
}

fn probe(front: &Path) -> Result<Toolchain, String> {
    let facts =
        output(std::process::Command::new(front).args(["-p", "process.versions.node + ' ' + process.execPath"]))?;
    let (version, program) = facts.split_once(' ').ok_or("it is not Node.js")?;
    if version.split('.').next().and_then(|major| major.parse::<u32>().ok()) < Some(20) {
        return Err(format!("it is version {version}"));
    }
    let program = PathBuf::from(program);
    // Distributions keep some of Node's own modules under `share`.
    let readable = program
        .ancestors()
        .nth(2)
        .into_iter()
        .flat_map(|prefix| ["lib", "share/nodejs"].map(|folder| prefix.join(folder)))
        .collect();
    Ok(Toolchain::new(program, version.to_owned(), readable))
}
