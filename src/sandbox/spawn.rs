//! Executes a program with its descriptors, limits and confinement in place.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group, setrlimit};

use super::launch::{Command, Ending, Limits};
use super::leftovers::Leftovers;
use super::os;
use super::workspace::{MAX_SCRATCH_MB, Workspace};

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
        let file_size = (limits.output_kb << 10).max(MAX_SCRATCH_MB << 20) + 2 * MAX_REUSED_BYTES;
        Caps { memory: (limits.memory_mb + command.overhead_mb) << 20, file_size }
    }
}

/// A process that we started ourselves, in a group of its own.
pub struct Child {
    process: std::process::Child,
    leftovers: Arc<Leftovers>,
}

pub struct Spawner {
    pub confined: bool,
    pub leftovers: Arc<Leftovers>,
}

impl Spawner {
    /// `descriptors` become 0, 1, 2 and so on. A fork server has no `caps`, as each fork sets its own.
    #[allow(unsafe_code)]
    pub fn spawn(
        &self,
        command: &Command,
        workspace: &Workspace,
        descriptors: &[BorrowedFd],
        caps: Option<Caps>,
    ) -> io::Result<Child> {
        let folder = &workspace.path;
        // Copies well above the targets, so that placing one cannot overwrite the next.
        let copies: Vec<OwnedFd> =
            descriptors.iter().map(|fd| rustix::io::fcntl_dupfd_cloexec(fd, 10)).collect::<Result<_, _>>()?;
        let mut restraints = os::Restraints::prepare(command, folder, caps.is_none(), self.confined)?;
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
            restraints.enter()?;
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
        child.current_dir(&workspace.working_folder).process_group(0);
        if caps.is_none() {
            child.arg("--fork-server");
        }
        // SAFETY: between fork and exec, `in_child` makes system calls only. It takes no lock and allocates nothing.
        unsafe { child.pre_exec(in_child) };
        let _running = self.leftovers.unhalted();
        let child = Child { process: spawn_when_free(&mut child)?, leftovers: self.leftovers.clone() };
        self.leftovers.track(child.pid());
        Ok(child)
    }
}

/// A program that has just been written cannot be run while another thread's fork, yet to exec, holds it open.
fn spawn_when_free(command: &mut std::process::Command) -> io::Result<std::process::Child> {
    for _ in 0..5000 {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(Duration::from_millis(1));
            }
            result => return result,
        }
    }
    command.spawn()
}

impl Child {
    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.process)
    }

    pub fn kill(&self) {
        let _ = kill_process_group(self.pid(), Signal::KILL);
        let _ = kill_process(self.pid(), Signal::KILL);
    }

    /// Kills the process unless it has ended, and tells how it ended.
    pub fn finish(&mut self) -> io::Result<Ending> {
        self.kill();
        self.leftovers.forget(self.pid());
        self.process.wait().map(|status| ending(status.into_raw()))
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
