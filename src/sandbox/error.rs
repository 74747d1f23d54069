//! Why a process could not be run. Never the fault of the code in it.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error(
        "this system cannot sandbox submissions: {0}\nhelp: to grade code that you trust, pass --no-sandbox or set GRADE_NO_SANDBOX=1"
    )]
    Unavailable(String),
    #[error(
        "submissions could read {secret}, as it is inside {readable}, which their runtime needs\nhelp: move it out of there"
    )]
    AmongLibraries { secret: PathBuf, readable: PathBuf },
    #[error(
        "submissions could read {0}: this system has no Landlock, so they run as another user, and it is open to all users\nhelp: close it, or a folder that holds it, with `chmod o-rwx`"
    )]
    OpenToAll(PathBuf),
    #[error(
        "submissions cannot use {needed}: this system has no Landlock, so they run as another user, and {closed} is closed to other users\nhelp: keep the interpreter or compiler, GRADE_CACHE and TMPDIR where all users can reach them, such as /usr, /var/cache and /tmp"
    )]
    OutOfReach { needed: PathBuf, closed: PathBuf },
    #[error("{0} did not start: {1}")]
    NoStart(String, String),
    #[error(
        "its process was killed from outside, by signal {0}\nhelp: the machine may be short of memory; grade again, with fewer --jobs"
    )]
    Killed(i32),
    #[error(
        "the process that starts each case was killed from outside\nhelp: the machine may be short of memory; grade again, with fewer --jobs"
    )]
    ServerLost,
    #[error("the machine was too busy for the compiler to finish\nhelp: grade again, with fewer --jobs")]
    Starved,
    #[error(transparent)]
    Short(#[from] Shortage),
    #[error("a process could not be run: {0}")]
    Io(#[from] io::Error),
    #[error("the job was cancelled")]
    Cancelled,
}

/// Something that a process is promised, and that the machine could not give it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Shortage {
    #[error(
        "the disk that holds {0} is full, or nearly, which may be why this failed\nhelp: make room there, or set TMPDIR to a folder on another disk"
    )]
    Disk(PathBuf),
    #[error(
        "`ulimit -{flag}` allows less {of} than a submission is promised, which may be why this failed\nhelp: raise it, and grade again"
    )]
    Ulimit { flag: char, of: &'static str },
    #[error(
        "the machine allows no more threads or processes, which may be why this failed\nhelp: raise `ulimit -u`, or grade with fewer --jobs"
    )]
    Threads,
}
