//! JavaScript on Node: a plain script, CommonJS or an ES module.

mod starter;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use include_dir::{Dir, include_dir};

use super::toolchain::{Search, output};
use super::{Autopsy, Build, Built, Code, Conventions, Job, Language, LanguageError, Place, Toolchain, cache};
use crate::call::Expr;
use crate::sandbox::{Command, Limits, Sandbox};
use crate::syntax::interface::Interface;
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
            keywords: false,
            rewinds_input: false,
        }
    }

    fn toolchain(&self) -> Result<&'static Toolchain, LanguageError> {
        static FOUND: LazyLock<Result<Toolchain, LanguageError>> = LazyLock::new(|| SEARCH.find());
        FOUND.as_ref().map_err(Clone::clone)
    }

    fn build(&self, _: &Sandbox, code: &Code, _: Job) -> Result<Build, LanguageError> {
        self.toolchain()?;
        let needs_fresh_process =
            code.sources().any(|file| text::words(&text::decode(&file.bytes)).any(|word| STATEFUL.contains(&word)));
        Ok(Build::Ready(Built { needs_fresh_process, ..Built::default() }))
    }

    fn command(&self, _: &Built, limits: Limits, metered: bool) -> Result<Command, LanguageError> {
        static FOLDER: LazyLock<Result<PathBuf, LanguageError>> =
            LazyLock::new(|| cache::harness(&HARNESS, "", |_| Ok(())));
        let (node, harness) = (self.toolchain()?, FOLDER.clone()?);
        let mut args: Vec<_> =
            FLAGS.iter().chain(if metered { &METERED_FLAGS[..] } else { &[] }).map(Into::into).collect();
        // Told its limit, the collector works to stay under it.
        args.extend([format!("--max-old-space-size={}", limits.memory_mb).into(), harness.join("main.cjs").into()]);
        Ok(Command {
            program: node.program.clone(),
            args,
            env: vec![("MALLOC_ARENA_MAX", "1".into()), ("UV_THREADPOOL_SIZE", "2".into())],
            readable: node.readable.iter().cloned().chain([harness]).collect(),
            sparse_memory: true,
            overhead_mb: 128,
            last_words: Duration::from_millis(40),
            ..Command::default()
        })
    }

    /// Reads the stack that `--trace-sigint` prints, and V8's last words.
    fn autopsy(&self, stderr: &str) -> Autopsy {
        let (printed, stack) = stderr.rsplit_once("KEYBOARD_INTERRUPT").unwrap_or((stderr, ""));
        let place = |line: &str| {
            let mut parts = line.trim().strip_prefix("at ")?.trim_end_matches(')').rsplitn(3, ':').skip(1);
            let (line, start) = (parts.next()?.parse().ok()?, parts.next()?);
            let (function, file) = start.split_once(" (").unwrap_or(("", start));
            Some(Place { file: file.to_owned(), line, function: function.to_owned() })
        };
        let last_words = OUT_OF_MEMORY.iter().filter_map(|sign| printed.find(sign)).min();
        Autopsy {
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

    fn cannot_evaluate(&self, expr: &Expr, _: &Interface) -> Option<String> {
        match expr {
            Expr::Value(value) if value.contains(&|part| matches!(part, Value::Bytes(_))) => {
                Some("it has no bytes".to_owned())
            }
            Expr::Builtin("repr", _) => Some("it has no `repr`".to_owned()),
            _ => None,
        }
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
    Ok(Toolchain { program, version: version.to_owned(), readable })
}
