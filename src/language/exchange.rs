//! What a session is asked, and what comes of it besides the replies.

use std::time::Duration;

use super::definition::CrashReport;
use super::protocol::{CellError, Raised, Task};
use crate::sandbox::{Ending, Limits, Shortage, SourceFile};

pub struct Request<'a, T = Task<'a>> {
    pub task: T,
    pub stdin: &'a [u8],
    pub args: &'a [String],
    /// Laid over the code's own, once those at the `absent` paths have been left out.
    pub files: &'a [SourceFile],
    pub absent: &'a [&'a str],
    pub limits: Limits,
    /// A process that has seen a secret never takes a request that is not one.
    pub secret: bool,
    /// Note what is printed in asking for input.
    pub marks_prompts: bool,
}

impl<T> Request<'_, T> {
    /// With no input, and no secret.
    pub fn new(task: T, limits: Limits) -> Self {
        Request { task, stdin: &[], args: &[], files: &[], absent: &[], limits, secret: false, marks_prompts: false }
    }

    /// Whether it is given nothing that a process gets only as it starts.
    pub fn has_only_stdin(&self) -> bool {
        self.args.is_empty() && self.files.is_empty() && self.absent.is_empty()
    }
}

/// How a request went, apart from its replies.
pub struct Exchange {
    pub ending: Ending,
    /// Whether the process had served a request before.
    pub reused: bool,
    pub charged: Duration,
    /// Whether the harness had to guess which object a name stands for.
    pub has_guessed: bool,
    /// Whether it ran out of time having seen nothing that it was given, and so would with any other input.
    pub has_hung_blindly: bool,
}

/// What a process leaves to explain a failure by.
#[derive(Clone, Default)]
pub struct Aftermath {
    /// The start of what it printed.
    pub stdout: String,
    pub is_stdout_cut: bool,
    pub crash: CrashReport,
    pub failed_cells: Vec<CellError>,
    /// Known only in a [`Stop`]. With one, the failure may not be the code's.
    pub shortage: Option<Shortage>,
}

/// Code that raised an error, or came to an end that it should not have.
#[derive(Clone)]
pub struct Stop {
    pub raised: Option<Box<Raised>>,
    pub ending: Ending,
    pub limits: Limits,
    pub aftermath: Aftermath,
}
