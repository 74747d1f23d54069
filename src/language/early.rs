//! Starts the process that the first request is likely to want, while its code is still being built.

use std::cell::OnceCell;
use std::os::unix::fs::PermissionsExt;
use std::sync::Mutex;
use std::{fs, io};

use super::definition::{Code, Job, Runnable};
use super::runtimes::Runner;
use crate::sandbox::{Command, Launch, Limits, Process, SourceFile, Stdin};

/// At most one process, of a harness that reads none of the submission until it gets a request.
#[derive(Default)]
pub struct EarlyProcess(Mutex<Option<Started>>);

struct Started {
    process: Process<'static>,
    command: Command,
    limits: Limits,
    files: Vec<SourceFile>,
}

impl EarlyProcess {
    /// Does `build` while `unbuilt` starts. Any trouble in starting is left for the first request to meet.
    pub fn start_during<T>(
        runner: Runner,
        unbuilt: &dyn Runnable,
        code: &Code,
        job: Job,
        build: impl Fn() -> T,
    ) -> (EarlyProcess, T) {
        let built = OnceCell::new();
        let started = job.usual_limits.and_then(|limits| {
            let command = unbuilt.command(limits, false).into_owned();
            let (folder, files) = (&code.folder, unbuilt.files().unwrap_or(&code.files));
            let launch = Launch { command: &command, folder, files, stdin: Stdin::Whole(&[]), limits, warm: &[] };
            let meanwhile = || _ = built.set(build());
            let process = runner.runtimes.sandbox.start_lasting_while(&launch, runner.cancel, &meanwhile).ok()?;
            Some(Started { process, command, limits, files: files.to_vec() })
        });
        (EarlyProcess(Mutex::new(started)), built.into_inner().unwrap_or_else(build))
    }

    /// As [`Runnable::take_started`]. `built` are the files that it started among, in their order, and then any others.
    pub fn take(&self, launch: &Launch, built: &[SourceFile]) -> Option<Process<'static>> {
        let Started { process, command, limits, files } = self.0.lock().ok()?.take()?;
        // Time is limited for each request.
        let is_limited_alike = limits == Limits { time: limits.time, ..launch.limits };
        let has_no_input = matches!(launch.stdin, Stdin::Whole([])) && launch.files == built;
        if *launch.command != command || !is_limited_alike || !has_no_input {
            return None;
        }
        for (at, file) in built.iter().enumerate() {
            if files.get(at) != Some(file) {
                lay(file, &process).ok()?;
            }
        }
        Some(process)
    }
}

fn lay(file: &SourceFile, process: &Process) -> io::Result<()> {
    let path = process.folder().join(&file.path);
    fs::write(&path, &file.bytes)?;
    // The process may be another user's. Its folder is private.
    fs::set_permissions(path, fs::Permissions::from_mode(0o644))
}
