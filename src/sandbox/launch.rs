//! What to run, within which limits, and how that can end.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// A file to lay in a process's folder.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// Relative, with `/` between its parts. It may start with `../`.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

impl SourceFile {
    pub fn new(path: impl Into<String>, bytes: impl AsRef<[u8]>) -> SourceFile {
        SourceFile { path: path.into(), bytes: bytes.as_ref().into() }
    }
}

/// A program to run, and all of the machine that it may see.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Command {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Its whole environment, but for `HOME` and `TMPDIR`, which are its folder, and our `LD_LIBRARY_PATH`.
    pub env: Vec<(&'static str, OsString)>,
    /// What it may read and execute, besides the system's libraries.
    pub readable: Vec<PathBuf>,
    pub role: Role,
    /// Where its private folder is made, if that must be the same every time. The caller keeps all others from it.
    pub home: Option<PathBuf>,
    /// Have a fork server start even its first process, so that a second need not pay again.
    pub is_slow_to_start: bool,
    /// Limit writable memory only, for a runtime that reserves vast address ranges.
    pub sparse_memory: bool,
    /// Watch the memory that it really uses, as it reserves too much even of the writable kind for the kernel to limit.
    pub fits_no_memory_cap: bool,
    /// What the runtime needs for itself, on top of the memory limit.
    pub overhead_mb: u64,
    pub stack_mb: u64,
    /// How long it may need, once interrupted, to say where it was.
    pub last_words: Duration,
    /// The names of the runtime's own threads, whose timers do not make a program that waits for input a sleeping one.
    pub housekeepers: &'static [&'static str],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// Rings the bell when ready, then answers requests.
    #[default]
    Harness,
    /// A harness that, given the argument `--fork-server`, stays warm and forks one on demand instead.
    Forking,
    /// Runs to its end, and may start other programs.
    Compiler,
}

/// Everything needed to start one process.
pub struct Launch<'a> {
    pub command: &'a Command,
    /// Its working folder, within the private one that it gets: empty, or a path that ends in `/`.
    pub folder: &'a str,
    /// By their paths from there.
    pub files: &'a [SourceFile],
    pub stdin: Stdin<'a>,
    pub limits: Limits,
    /// Words for a fork server to prepare by before it forks.
    pub warm: &'a [String],
}

impl<'a> Launch<'a> {
    /// With no files and no input.
    pub fn bare(command: &'a Command, folder: &'a str, limits: Limits) -> Launch<'a> {
        Launch { command, folder, files: &[], stdin: Stdin::Whole(&[]), limits, warm: &[] }
    }
}

#[derive(Clone, Copy)]
pub enum Stdin<'a> {
    Whole(&'a [u8]),
    /// Given bit by bit, in a dialogue.
    Piped,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub time: Duration,
    pub memory_mb: u64,
    pub output_kb: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Time,
    Output,
    /// What it wrote into its folder.
    Scratch,
    Threads,
    /// Seen only in a process with threads, or that fits no cap. Any other is refused the memory, and reports that itself.
    Memory,
}

/// How a request came to its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// The process rang the bell. It lives on.
    Answered {
        reusable: bool,
    },
    Exited(i32),
    Signalled(i32),
    Exceeded(Limit),
    /// It wrote something that cannot be a reply.
    Garbled,
    /// We had heard enough, and stopped it.
    Dismissed,
}
