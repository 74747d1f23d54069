//! Executes a program with its descriptors, limits and confinement in place.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rustix::fs::Mode;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, umask, waitpid};

use super::caps::{self, Caps};
use super::disk::Alarms;
use super::error::SandboxError;
use super::launch::{Command, Ending};
use super::leftovers::Leftovers;
use super::libraries::bare_command;
use super::os::{Means, Restraints, StartPlan, Supervisor};
use super::privacy::Privacy;
use super::workspace::Workspace;

const MAX_TRIES: u32 = 5000;

/// A process that we started ourselves, in a group of its own.
pub struct Child {
    pub pid: Pid,
    leftovers: Arc<Leftovers>,
    /// Once it has been reaped, its id may be another's.
    ended: Option<Ending>,
    /// Keeps the thread that started it alive, if it has one of its own.
    _thread: Option<mpsc::Sender<()>>,
}

/// The system kills a process when the thread that started it ends.
#[derive(Clone, Copy)]
pub enum Lifetime {
    ThisThread,
    /// For one that other threads may take up.
    UntilDropped,
}

pub struct Spawner {
    /// With none, only limits apply.
    pub means: Option<Means>,
    pub leftovers: Arc<Leftovers>,
    pub privacy: Privacy,
    pub disk_alarms: Alarms,
}

impl Spawner {
    pub fn new(means: Option<Means>, leftovers: Arc<Leftovers>) -> Spawner {
        Spawner { means, leftovers, privacy: Privacy::default(), disk_alarms: Alarms::default() }
    }

    /// `descriptors` become 0, 1, 2 and so on. A fork server has no `caps`, as each fork sets its own.
    pub fn spawn(
        &self,
        command: &Command,
        workspace: &Workspace,
        descriptors: &[BorrowedFd],
        caps: Option<Caps>,
        lifetime: Lifetime,
    ) -> Result<(Child, Supervisor), SandboxError> {
        if let Some(means) = self.means {
            self.privacy.admit(command, &workspace.path, means)?;
        }
        // A program that has just been written cannot be run while another thread's child, yet to exec, holds it open.
        let mut tries = 0..MAX_TRIES;
        loop {
            match self.try_spawning(command, workspace, descriptors, caps, lifetime) {
                Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && tries.next().is_some() => {
                    std::thread::sleep(Duration::from_millis(1));
                }
                result => return Ok(result?),
            }
        }
    }

    #[allow(unsafe_code)]
    fn try_spawning(
        &self,
        command: &Command,
        workspace: &Workspace,
        descriptors: &[BorrowedFd],
        caps: Option<Caps>,
        lifetime: Lifetime,
    ) -> io::Result<(Child, Supervisor)> {
        let (folder, means, is_fork_server) = (&workspace.path, self.means, caps.is_none());
        let invocation = invocation(command, workspace, is_fork_server);
        // Copies well above the targets, so that placing one cannot overwrite the next.
        let copy = |descriptor| rustix::io::fcntl_dupfd_cloexec(descriptor, 10);
        let copies: Vec<OwnedFd> = descriptors.iter().map(copy).collect::<Result<_, _>>()?;
        let _running = self.leftovers.unhalted();
        let (restraints, mut supervisor) =
            Restraints::prepare(&StartPlan { command, invocation: &invocation, folder, is_fork_server, means })?;
        let stack_bytes = caps::stack_bytes(command);
        let settle = move || {
            umask(Mode::WGRP | Mode::WOTH);
            caps::apply_shared(stack_bytes)?;
            if let Some(caps) = caps {
                caps.apply(means.is_some())?;
            }
            for (target, copy) in (0..).zip(&copies) {
                // SAFETY: `copy` is open, and nothing uses what `target` was before the exec.
                if unsafe { libc::dup2(copy.as_raw_fd(), target) } < 0 {
                    return Err(io::Error::last_os_error());
                }
            }
            Ok(())
        };
        // SAFETY: `settle` makes system calls only.
        let start = move || unsafe { restraints.start(invocation, settle) };
        let (pid, _thread) = match lifetime {
            Lifetime::ThisThread => (start()?, None),
            Lifetime::UntilDropped => on_own_thread(start).map(|(pid, held)| (pid, Some(held)))?,
        };
        self.leftovers.track(pid);
        supervisor.take_over();
        Ok((Child { pid, leftovers: self.leftovers.clone(), ended: None, _thread }, supervisor))
    }
}

fn invocation(command: &Command, workspace: &Workspace, is_fork_server: bool) -> std::process::Command {
    let mut invocation = bare_command(&command.program);
    invocation.args(&command.args);
    if is_fork_server {
        invocation.arg("--fork-server");
    }
    invocation.envs(command.env.iter().cloned()).env("HOME", &workspace.path).env("TMPDIR", &workspace.path);
    invocation.current_dir(&workspace.working_folder);
    invocation
}

/// The thread ends once the sender is dropped.
fn on_own_thread(start: impl FnOnce() -> io::Result<Pid> + Send + 'static) -> io::Result<(Pid, mpsc::Sender<()>)> {
    let ((report, started), (held, released)) = (mpsc::channel(), mpsc::channel());
    std::thread::Builder::new().spawn(move || {
        let _ = report.send(start());
        let _ = released.recv();
    })?;
    Ok((started.recv().map_err(io::Error::other)??, held))
}

impl Child {
    pub fn kill(&self) {
        if self.ended.is_none() {
            let _ = kill_process_group(self.pid, Signal::KILL);
            let _ = kill_process(self.pid, Signal::KILL);
        }
    }

    /// For one that has been killed: it is waited for only once all else is done.
    pub fn reap_last(self) {
        if self.ended.is_none() {
            self.leftovers.reap_last(self.pid);
        }
    }

    /// Kills the process unless it has ended, and tells how it ended.
    pub fn finish(&mut self) -> io::Result<Ending> {
        if let Some(ending) = self.ended {
            return Ok(ending);
        }
        self.kill();
        self.leftovers.forget(self.pid);
        let waited = rustix::io::retry_on_intr(|| waitpid(Some(self.pid), WaitOptions::empty()))?;
        let (_, status) = waited.ok_or(io::ErrorKind::WouldBlock)?;
        Ok(*self.ended.insert(ending(status.as_raw())))
    }
}

pub fn ending(wait_status: i32) -> Ending {
    let status = std::process::ExitStatus::from_raw(wait_status);
    status.code().map_or_else(|| Ending::Signalled(status.signal().unwrap_or(0)), Ending::Exited)
}
