//! A harness that is started before its files are known, as it reads none of them until it gets a request.

use std::sync::{Mutex, PoisonError};

use super::cancel::Cancel;
use super::launch::{Command, Launch, Limits, Stdin};
use super::process::Process;

/// At most one process. Any trouble in starting it is left for an ordinary start to meet.
#[derive(Default)]
pub struct Early(Mutex<Option<Waiting>>);

struct Waiting {
    process: Process<'static>,
    command: Command,
    folder: String,
    limits: Limits,
}

impl Early {
    pub(super) fn hold(&self, process: Process<'static>, launch: &Launch) {
        let (command, folder, limits) = (launch.command.clone(), launch.folder.to_owned(), launch.limits);
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(Waiting { process, command, folder, limits });
    }

    /// The process, if it can be made just what `launch` would give.
    pub fn take(&self, launch: &Launch, cancel: &Cancel) -> Option<Process<'static>> {
        let Stdin::Whole(input) = launch.stdin else { return None };
        let mut process = self.take_as_it_is(launch, cancel)?;
        process.add_files(launch.files).ok()?;
        process.replace_input(input).ok()?;
        process.await_readiness(&launch.command.program).ok()?;
        Some(process)
    }

    pub(super) fn take_as_it_is(&self, launch: &Launch, cancel: &Cancel) -> Option<Process<'static>> {
        let suits = |waiting: &mut Waiting| {
            // Time is limited for each request.
            let is_limited_alike = waiting.limits == Limits { time: waiting.limits.time, ..launch.limits };
            waiting.command == *launch.command && waiting.folder == launch.folder && is_limited_alike
        };
        let mut process = self.0.lock().unwrap_or_else(PoisonError::into_inner).take_if(suits)?.process;
        process.cancel = cancel.clone();
        Some(process)
    }
}
