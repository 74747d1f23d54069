//! Why a process could not be run. Never the fault of the code in it.

use std::io;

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
    #[error("the job was cancelled")]
    Cancelled,
}
