//! A warm runtime that forks one process at a time, which costs far less than starting afresh.
//!
//! The server is already confined to its folder, and never reads a submission. Over its descriptor 3:
//!
//! 1. We send `MEMORY FILE_SIZE FILTER FOLDER WORD...` with the six descriptors of the new process. The fork moves
//!    to the folder (hex), and applies both limits and the seccomp filter (hex, or `-`), which takes away forking itself.
//! 2. The server sends the fork's id.
//! 3. We send a byte. The server kills the fork, reaps it and sends its wait status.
//!
//! If we die, the server finds the socket closed, kills its fork and exits.

use std::io::{self, IoSlice, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::time::Duration;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::Pid;

use super::caps::Caps;
use super::error::SandboxError;
use super::launch::{Command, Ending, Launch};
use super::leftovers::Leftovers;
use super::os::{self, Supervisor};
use super::spawn::{self, Child, Lifetime, Spawner};
use super::stream::Stream;
use super::workspace::Workspace;

/// How long a runtime may take to start on a machine that is very busy.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct ForkServer {
    command: Command,
    filter: String,
    child: Child,
    control: UnixStream,
    log: Stream,
    leftovers: Arc<Leftovers>,
    fork: Fork,
    pub workspace: Workspace,
    /// The forks inherit the server's first filter, so one serves them all.
    pub supervisor: Supervisor,
}

#[derive(Clone, Copy)]
enum Fork {
    Running(Pid),
    Ended(Ending),
    /// None has been made yet, or the server died before it could tell of the last.
    Unknown,
}

impl ForkServer {
    pub fn start(spawner: &Spawner, command: &Command) -> Result<ForkServer, SandboxError> {
        let filter = if spawner.means.is_some() { hex::encode(os::fork_filter()?) } else { "-".to_owned() };
        let (workspace, log) = (Workspace::new(&spawner.leftovers, None)?, Stream::new()?);
        let (control, theirs) = UnixStream::pair()?;
        control.set_read_timeout(Some(PATIENCE))?;
        let descriptors = [log.file.as_fd(), log.file.as_fd(), log.file.as_fd(), theirs.as_fd()];
        let (child, supervisor) = spawner.spawn(command, &workspace, &descriptors, None, Lifetime::UntilDropped)?;
        let (command, leftovers) = (command.clone(), spawner.leftovers.clone());
        Ok(ForkServer { command, filter, child, control, log, leftovers, fork: Fork::Unknown, workspace, supervisor })
    }

    pub fn runs(&self, command: &Command) -> bool {
        self.command == *command
    }

    pub fn fork(&mut self, launch: &Launch, descriptors: &[BorrowedFd]) -> Result<Pid, SandboxError> {
        self.workspace.stage(launch.folder, launch.files)?;
        let Caps { memory, file_size, .. } = Caps::new(launch.command, launch.limits);
        let folder = hex::encode(self.workspace.working_folder.as_os_str().as_bytes());
        let request = format!("{} {file_size} {} {folder} {}", memory.bytes, self.filter, launch.warm.join(" "));
        self.supervisor.begin(None);
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(6))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        ancillary.push(SendAncillaryMessage::ScmRights(descriptors));
        let leftovers = self.leftovers.clone();
        let _running = leftovers.unhalted();
        let sent = sendmsg(&self.control, &[IoSlice::new(request.as_bytes())], &mut ancillary, SendFlags::empty());
        let pid = sent.ok().and_then(|_| self.receive_supervising()).and_then(|pid| Pid::from_raw(pid.max(0)));
        let pid =
            pid.ok_or_else(|| SandboxError::NoStart(self.command.program.display().to_string(), self.log.tail(1000)))?;
        leftovers.track(pid);
        self.fork = Fork::Running(pid);
        Ok(pid)
    }

    /// Kills the fork unless it has ended, and tells how it ended.
    pub fn finish(&mut self) -> Result<Ending, SandboxError> {
        if let Fork::Running(pid) = self.fork {
            let status = self.control.write_all(b"!").and_then(|()| self.receive());
            self.leftovers.forget(pid);
            self.fork = status.map_or(Fork::Unknown, |status| Fork::Ended(spawn::ending(status)));
        }
        match self.fork {
            Fork::Ended(ending) => Ok(ending),
            _ => Err(SandboxError::ServerLost),
        }
    }

    /// Ends the fork, and clears away all that it may have changed. The server would hold that for as long as it waits.
    pub fn make_ready(&mut self) -> Result<(), SandboxError> {
        self.finish()?;
        if self.supervisor.conduct().has_written {
            self.workspace.reset()?;
        }
        Ok(())
    }

    /// The server may make calls that need an answer, as it starts or warms up.
    fn receive_supervising(&mut self) -> Option<i32> {
        let has_come = self.supervisor.wait_for(self.control.as_fd(), PATIENCE, None).ok()?;
        if has_come { self.receive().ok() } else { None }
    }

    fn receive(&mut self) -> io::Result<i32> {
        let mut bytes = [0; 4];
        self.control.read_exact(&mut bytes).map(|()| i32::from_le_bytes(bytes))
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        let _ = self.child.finish();
    }
}
