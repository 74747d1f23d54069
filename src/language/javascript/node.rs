//! Finds Node, and says how to start the harness in it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::Arc;
use std::time::Duration;

use include_dir::{Dir, include_dir};
use rustix::process::{Resource, getrlimit};

use super::traits::Traits;
use crate::language::error::LanguageError;
use crate::language::runnable::Runnable;
use crate::language::runtimes::Runner;
use crate::language::toolchain::{Search, Toolchain, output};
use crate::sandbox::{Command, Limits};

static HARNESS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/javascript/harness");

pub const SEARCH: Search =
    Search { variable: "GRADE_NODE", programs: &["node", "nodejs"], wanted: "Node.js 20 or later", probe };

const NODE_FLAGS: [&str; 5] =
    ["--openssl-config=/dev/null", "--no-warnings", "--experimental-vm-modules", "--trace-sigint", "--v8-pool-size=1"];
/// V8's, for a quick start. It need not draw a secret against hash flooding, nor collect during the first few cases.
/// Nor need it set a timer to collect later, with which a program that waits for input would seem to be asleep.
const QUICK_FLAGS: [&str; 3] = ["--no-rehash-snapshot", "--min-semi-space-size=2", "--no-memory-reducer"];
/// V8's, with which the live heap is the same on every run.
const METERED_FLAGS: [&str; 7] = [
    "--jitless",
    "--no-flush-bytecode",
    "--no-compilation-cache",
    "--no-lazy-feedback-allocation",
    "--no-expose-wasm",
    "--single-threaded-gc",
    "--expose-gc",
];
/// Enough for 100,000 calls that each go through a callback.
const STACK_MB: u64 = 64;
/// How many of Node's threads get a stack as large as the main one. Theirs count as memory, used or not.
const THREADS: u64 = 3;
/// What Node needs besides, with its young objects.
const OWN_MB: u64 = 104;

pub struct Node {
    toolchain: Arc<Toolchain>,
    harness: PathBuf,
    traits: Traits,
    seed: u64,
}

impl Node {
    pub fn prepare(runner: Runner, seed: u64) -> Result<Node, LanguageError> {
        let toolchain = runner.toolchain(&SEARCH)?;
        let harness = runner.harness(&HARNESS, &toolchain, |folder| Traits::record(&toolchain.program, folder))?;
        Ok(Node { traits: Traits::read(&harness)?, toolchain, harness, seed })
    }
}

impl Runnable for Node {
    fn reruns_programs(&self) -> bool {
        true
    }

    fn command(&self, limits: Limits, metered: bool) -> Cow<'_, Command> {
        let stack_mb = getrlimit(Resource::Stack).maximum.map_or(STACK_MB, |most| STACK_MB.min(most >> 20));
        // A metered process compiles nothing.
        let (v8_flags, code_range_mb) =
            if metered { (&METERED_FLAGS[..], 0) } else { (&QUICK_FLAGS[..], self.traits.code_range_mb) };
        let mut args: Vec<OsString> = NODE_FLAGS.map(Into::into).into();
        args.extend(v8_flags.iter().filter(|flag| self.traits.knows(flag)).map(Into::into));
        // Told its limit, the collector works to stay under it.
        args.push(format!("--max-old-space-size={}", limits.memory_mb).into());
        // V8 must throw its RangeError well before the real stack ends.
        args.push(format!("--stack-size={}", (stack_mb << 10) * 7 / 8).into());
        // The harness seeds the main thread. This is for workers and `vm` contexts, and to V8, 0 means no seed.
        args.push(format!("--random-seed={}", 1 + self.seed % i32::MAX as u64).into());
        args.push(self.harness.join("main.cjs").into());
        Cow::Owned(Command {
            program: self.toolchain.program.clone(),
            args,
            env: vec![("MALLOC_ARENA_MAX", "1".into()), ("UV_THREADPOOL_SIZE", "2".into())],
            readable: self.toolchain.readable.iter().chain([&self.harness]).cloned().collect(),
            sparse_memory: true,
            overhead_mb: OWN_MB + THREADS * stack_mb + code_range_mb,
            stack_mb,
            last_words: Duration::from_millis(40),
            ..Command::default()
        })
    }
}

fn probe(front: &Path) -> Result<Toolchain, String> {
    let facts = output(process::Command::new(front).args(["-p", "process.versions.node + ' ' + process.execPath"]))?;
    let (version, program) = facts.split_once(' ').ok_or("it is not Node.js")?;
    let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
    if major < Some(20) {
        return Err(format!("it is version {version}"));
    }
    let program = PathBuf::from(program);
    // Distributions keep some of Node's own modules under `share`.
    let readable = match program.ancestors().nth(2) {
        Some(prefix) => vec![prefix.join("lib"), prefix.join("share/nodejs")],
        None => Vec::new(),
    };
    Ok(Toolchain::new(program, version.to_owned(), readable))
}
