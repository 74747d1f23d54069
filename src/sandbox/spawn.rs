//! Executes a program with its descriptors, limits and confinement in place.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group, setrlimit};

use super::{Command, Ending, Limits, cleanup, os};

/// A process is not reused once it has written this much, so that its file size limit stays far off.
pub const MAX_REUSED_BYTES: u64 = 8 << 20;
const MAX_OPEN_FILES: u64 = 128;

/// The limits that the kernel enforces, in bytes.
#[derive(Clone, Copy)]
pub struct Caps {
    pub memory: u64,
    pub file_size: u64,
}

impl Caps {
    pub fn new(command: &Command, limits: Limits) -> Caps {
        // The output limit is watched; this only bounds a flood between two looks.
        let file_size = (limits.output_kb << 10).max(super::MAX_SCRATCH_MB << 20) + 2 * MAX_REUSED_BYTES;
        Caps { memory: (limits.memory_mb + command.overhead_mb) << 20, file_size }
    }
}

/// A process that we started ourselves, in a group of its own.
pub struct Child(std::process::Child);

impl Child {
    /// `descriptors` become 0, 1, 2 and so on. A fork server has no `caps`, as each fork sets its own.
    #[allow(unsafe_code)]
    pub fn spawn(
        command: &Command,
        folder: &Path,
        descriptors: &[BorrowedFd],
        caps: Option<Caps>,
        confined: bool,
    ) -> io::Result<Child> {
        // Copies well above the targets, so that placing one cannot overwrite the next.
        let copies: Vec<OwnedFd> =
            descriptors.iter().map(|fd| rustix::io::fcntl_dupfd_cloexec(fd, 10)).collect::<Result<_, _>>()?;
        let mut confinement = os::Confinement::prepare(command, folder, caps.is_none(), confined)?;
        let memory = if command.sparse_memory { Resource::Data } else { Resource::As };
        let stack = command.stack_mb.max(8) << 20;
        let in_child = move || {
            cap(Resource::Core, 0)?;
            cap(Resource::Nofile, MAX_OPEN_FILES)?;
            // Not every system lets these two be set.
            let _ = cap(Resource::Stack, stack);
            if let Some(caps) = caps {
                let _ = cap(memory, caps.memory);
                cap(Resource::Fsize, caps.file_size)?;
            }
            confinement.enter()?;
            for (target, copy) in (0..).zip(&copies) {
                // SAFETY: `copy` is open, and nothing uses what `target` was before the exec.
                if unsafe { libc::dup2(copy.as_raw_fd(), target) } < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            Ok(())
        };
        let mut child = std::process::Command::new(&command.program);
        child
            .args(&command.args)
            .env_clear()
            .envs(command.env.iter().cloned())
            .env("HOME", folder)
            .env("TMPDIR", folder);
        child.args(caps.is_none().then_some("--fork-server")).current_dir(folder).process_group(0);
        // SAFETY: between fork and exec, `in_child` makes system calls only. It takes no lock and allocates nothing.
        unsafe { child.pre_exec(in_child) };
        let _running = cleanup::uninterrupted();
        let child = Child(child.spawn()?);
        cleanup::track(child.pid());
        Ok(child)
    }

    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.0)
    }

    pub fn kill(&self) {
        let _ = kill_process_group(self.pid(), Signal::KILL);
        let _ = kill_process(self.pid(), Signal::KILL);
    }

    /// Kills the process unless it has ended, and tells how it ended.
    pub fn finish(&mut self) -> io::Result<Ending> {
        self.kill();
        cleanup::forget(self.pid());
        self.0.wait().map(|status| ending(status.into_raw()))
    }
}

pub fn ending(wait_status: i32) -> Ending {
    let status = std::process::ExitStatus::from_raw(wait_status);
    status.code().map_or_else(|| Ending::Signalled(status.signal().unwrap_or(0)), Ending::Exited)
}

fn cap(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(getrlimit(resource).maximum.map_or(most, |ours| ours.min(most)));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}
