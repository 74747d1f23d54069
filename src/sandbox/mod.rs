//! Starts, limits, measures and stops a process. Knows nothing of languages or problems.
//!
//! A process works in a folder of its own and holds six descriptors:
//!
//! | fd      | what                                                                       |
//! |---------|----------------------------------------------------------------------------|
//! | 0, 1, 2 | its input, output and errors                                               |
//! | 3       | the bell, a socket: one byte means "a request waits" or "I have answered"  |
//! | 4       | replies, a line each                                                       |
//! | 5       | requests, a line each                                                      |
//!
//! All but the bell are anonymous files. Unlike pipes they never block, cannot deadlock, keep what
//! a crashed process wrote, and cost us no memory until we choose to read them. The bell closing
//! tells us that the process has ended.

pub mod cleanup;
mod clock;
mod fork_server;
mod os;
mod process;
mod spawn;
mod stream;
mod workspace;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fork_server::ForkServer;
pub use os::{describe, loaded_libraries};
pub use process::Process;
pub use stream::Stream;
pub use workspace::MAX_SCRATCH_MB;

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error(
        "this system cannot sandbox submissions: {0}\nhelp: to grade code that you trust, pass --no-sandbox or set GRADE_NO_SANDBOX=1"
    )]
    Unavailable(String),
    #[error("{0} did not start: {1}")]
    NoStart(String, String),
    #[error("a process could not be run: {0}")]
    Io(#[from] io::Error),
}

/// A file to lay in a process's folder.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// Relative, with `/` between its parts.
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
    /// Its whole environment, but for `HOME` and `TMPDIR`, which are its folder.
    pub env: Vec<(&'static str, OsString)>,
    /// What it may read and execute, besides the system's libraries.
    pub readable: Vec<PathBuf>,
    pub role: Role,
    /// Limit writable memory only, for a runtime that reserves vast address ranges.
    pub sparse_memory: bool,
    /// What the runtime needs for itself, on top of the memory limit.
    pub overhead_mb: u64,
    pub stack_mb: u64,
    /// How long it may need, once interrupted, to say where it was.
    pub last_words: Duration,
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
    pub files: &'a [SourceFile],
    pub stdin: &'a [u8],
    pub limits: Limits,
    /// Words for a fork server to prepare by before it forks.
    pub warm: &'a [String],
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

pub struct Sandbox {
    confined: bool,
    /// While this is set, every process is stopped and none can start.
    pub cancelled: Arc<AtomicBool>,
    /// The forking commands that have been started before.
    seen: Mutex<Vec<Command>>,
    idle: Mutex<Vec<ForkServer>>,
}

impl Sandbox {
    /// Without confinement only the limits apply. With it, this fails where the system lacks the means.
    pub fn new(confined: bool) -> Result<Sandbox, SandboxError> {
        if confined {
            os::describe().map_err(SandboxError::Unavailable)?;
        }
        Ok(Sandbox { confined, cancelled: Arc::default(), seen: Mutex::default(), idle: Mutex::default() })
    }

    pub fn start(&self, launch: &Launch) -> Result<Process<'_>, SandboxError> {
        self.go_on()?;
        Process::start(self, launch)
    }

    /// Fails once the work in hand has been cancelled.
    pub fn go_on(&self) -> io::Result<()> {
        if self.cancelled.load(Ordering::Relaxed) { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<ForkServer>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A server pays only from the second process on, and one student's run seldom needs a second.
    fn wants_server(&self, command: &Command) -> bool {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let is_first = command.role == Role::Forking && !seen.contains(command);
        seen.extend(is_first.then(|| command.clone()));
        command.role == Role::Forking && !is_first
    }

    fn fork_server(&self, command: &Command) -> Result<ForkServer, SandboxError> {
        let mut idle = self.idle();
        if let Some(at) = idle.iter().rposition(|server| server.runs(command)) {
            return Ok(idle.remove(at));
        }
        drop(idle);
        ForkServer::start(command, self.confined)
    }
}
