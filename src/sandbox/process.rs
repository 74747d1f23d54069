//! One running process: asking it something, and watching it until it has answered.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};

use super::cancel::Cancel;
use super::clock::{Clock, TICK};
use super::error::SandboxError;
use super::fork_server::{ForkServer, PATIENCE};
use super::inbox::{Inbox, Listener};
use super::launch::{Ending, Launch, Limit, Limits, Role};
use super::os;
use super::pool::Pool;
use super::spawn::{Caps, Child, MAX_REUSED_BYTES, Spawner};
use super::stream::Stream;
use super::workspace::Workspace;

/// What came of listening for the bell.
#[derive(PartialEq)]
enum Bell {
    Silent,
    Rung(u8),
    /// The process has ended.
    Closed,
}

enum Parent {
    Us(Child, Workspace),
    Server(ForkServer),
}

pub struct Process<'a> {
    pool: &'a Pool,
    cancel: &'a Cancel,
    /// Taken only on drop.
    parent: Option<Parent>,
    pid: Pid,
    last_words: Duration,
    ended: Option<Ending>,
    bell: UnixStream,
    requests: File,
    requested: u64,
    replies: Stream,
    pub stdout: Stream,
    pub stderr: Stream,
    /// The time charged for the last request.
    pub charged: Duration,
}

impl<'a> Process<'a> {
    pub(super) fn start(
        spawner: &Spawner,
        pool: &'a Pool,
        launch: &Launch,
        cancel: &'a Cancel,
    ) -> Result<Process<'a>, SandboxError> {
        let (stdin, requests) = (os::anonymous_file()?, os::anonymous_file()?);
        stdin.write_all_at(launch.stdin, 0)?;
        let (stdout, stderr, replies) = (Stream::new()?, Stream::new()?, Stream::new()?);
        let (bell, theirs) = UnixStream::pair()?;
        let descriptors = [
            stdin.as_fd(),
            stdout.file.as_fd(),
            stderr.file.as_fd(),
            theirs.as_fd(),
            replies.file.as_fd(),
            requests.as_fd(),
        ];
        let command = launch.command;
        let (pid, parent) = if pool.is_worth_a_server(command) {
            fork(spawner, pool, launch, &descriptors)?
        } else {
            let mut workspace = Workspace::new(&spawner.leftovers)?;
            workspace.stage(launch.folder, launch.files)?;
            let child = spawner.spawn(command, &workspace, &descriptors, Some(Caps::new(command, launch.limits)))?;
            (child.pid(), Parent::Us(child, workspace))
        };
        drop(theirs);
        let (parent, charged) = (Some(parent), Duration::ZERO);
        let mut process = Process {
            pool,
            cancel,
            parent,
            pid,
            last_words: command.last_words,
            ended: None,
            bell,
            requests,
            requested: 0,
            replies,
            stdout,
            stderr,
            charged,
        };
        // Until it rings, none of the submission has run, so a failure is ours.
        if command.role != Role::Compiler && !matches!(process.listen(PATIENCE)?, Bell::Rung(_)) {
            let reason = format!("{:?} {}", process.finish()?, process.stderr.tail(1000));
            return Err(SandboxError::NoStart(command.program.display().to_string(), reason));
        }
        Ok(process)
    }

    /// Its working folder.
    pub fn folder(&self) -> &Path {
        self.workspace().map_or(Path::new(""), |workspace| &workspace.working_folder)
    }

    /// The private folder that holds its working folder.
    pub fn root(&self) -> &Path {
        self.workspace().map_or(Path::new(""), |workspace| &workspace.path)
    }

    fn workspace(&self) -> Option<&Workspace> {
        self.parent.as_ref().map(|parent| match parent {
            Parent::Us(_, workspace) => workspace,
            Parent::Server(server) => &server.workspace,
        })
    }

    /// Sends `request`, and passes the replies to `listener` until the process answers, ends or must be stopped.
    pub fn ask(&mut self, request: &[u8], limits: Limits, listener: &mut Listener) -> Result<Ending, SandboxError> {
        if self.requested > 0 {
            [&mut self.stdout, &mut self.stderr, &mut self.replies].into_iter().for_each(Stream::begin);
        }
        self.requests.write_all_at(request, self.requested)?;
        self.requested += request.len() as u64;
        // A process that has gone is noticed below.
        let _ = self.bell.write(b"?");
        let mut clock = Clock::start(self.pid);
        self.charged = Duration::ZERO;
        let mut inbox = Inbox::new(&self.replies);
        let ending = loop {
            match self.listen(TICK.min(limits.time.saturating_sub(self.charged).max(TICK / 10)))? {
                Bell::Rung(byte) => break Ending::Answered { reusable: byte == b'+' && self.has_room() },
                Bell::Closed => break self.finish()?,
                Bell::Silent => self.charged = clock.charged(),
            }
            self.cancel.check()?;
            if let Some(limit) = self.exceeded(limits) {
                self.interrupt()?;
                break Ending::Exceeded(limit);
            }
            inbox.deliver(&self.replies, &self.stdout, listener)?;
            if let Some(ending) = inbox.closed {
                self.finish()?;
                break ending;
            }
        };
        self.charged = clock.finished();
        inbox.deliver(&self.replies, &self.stdout, listener)?;
        Ok(match (ending, inbox.closed) {
            (_, Some(Ending::Garbled)) => Ending::Garbled,
            (Ending::Exceeded(_) | Ending::Dismissed, _) => ending,
            _ if self.has_flooded(limits) => Ending::Exceeded(Limit::Output),
            (Ending::Signalled(libc::SIGXFSZ), _) => Ending::Exceeded(Limit::Scratch),
            _ => ending,
        })
    }

    fn listen(&mut self, time: Duration) -> io::Result<Bell> {
        let timeout = Timespec::try_from(time).map_err(io::Error::other)?;
        if rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&self.bell, PollFlags::IN)], Some(&timeout)))? == 0 {
            return Ok(Bell::Silent);
        }
        let mut byte = [0];
        Ok(self.bell.read_exact(&mut byte).map_or(Bell::Closed, |()| Bell::Rung(byte[0])))
    }

    fn has_room(&self) -> bool {
        self.requested < MAX_REUSED_BYTES
            && [&self.stdout, &self.stderr, &self.replies].iter().all(|s| s.end() < MAX_REUSED_BYTES)
    }

    fn has_flooded(&self, limits: Limits) -> bool {
        self.stdout.written() + self.stderr.written() > limits.output_kb << 10
    }

    fn exceeded(&self, limits: Limits) -> Option<Limit> {
        if self.has_flooded(limits) {
            Some(Limit::Output)
        } else if self.charged >= limits.time {
            Some(Limit::Time)
        } else {
            self.workspace().is_some_and(Workspace::is_overfull).then_some(Limit::Scratch)
        }
    }

    /// On SIGINT a harness writes where it is to its standard error, and dies.
    fn interrupt(&mut self) -> io::Result<Ending> {
        let _ = kill_process(self.pid, Signal::INT);
        let mut clock = Clock::start(self.pid);
        while self.listen(TICK / 2)? == Bell::Silent && clock.charged() < self.last_words {}
        self.finish()
    }

    fn finish(&mut self) -> io::Result<Ending> {
        let ending = match (self.ended, &mut self.parent) {
            (Some(ending), _) => ending,
            (None, Some(Parent::Us(child, _))) => child.finish()?,
            (None, Some(Parent::Server(server))) => server.finish(self.pid)?,
            (None, None) => Ending::Dismissed,
        };
        Ok(*self.ended.insert(ending))
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        // Dying takes a while, and its folder can be removed meanwhile.
        if let (None, Some(Parent::Us(child, workspace))) = (self.ended, &mut self.parent) {
            child.kill();
            workspace.discard();
        }
        if let (Ok(_), Some(Parent::Server(server))) = (self.finish(), self.parent.take()) {
            self.pool.put_back(server);
        }
    }
}

/// A server may have died while it waited. It is then dropped, and the next one is tried.
fn fork(
    spawner: &Spawner,
    pool: &Pool,
    launch: &Launch,
    descriptors: &[BorrowedFd],
) -> Result<(Pid, Parent), SandboxError> {
    while let Some(mut server) = pool.take(launch.command) {
        if let Ok(pid) = server.fork(launch, descriptors) {
            return Ok((pid, Parent::Server(server)));
        }
    }
    let mut server = ForkServer::start(spawner, launch.command)?;
    Ok((server.fork(launch, descriptors)?, Parent::Server(server)))
}
