//! One running process: asking it something, and watching it until it has answered.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::cancel::Cancel;
use super::caps::{self, Caps, MAX_REUSED_BYTES};
use super::clock::{Clock, TICK};
use super::disk::{DiskWatch, Room};
use super::error::{SandboxError, Shortage};
use super::fork_server::PATIENCE;
use super::inbox::{Inbox, Listener};
use super::input::Input;
use super::keyboard::Keyboard;
use super::launch::{Ending, Launch, Limit, Limits, Role, SourceFile, Stdin};
use super::os::{self, Conduct, Holdings, MAX_THREADS, Meter};
use super::parent::{Origin, Parent};
use super::pool::Pool;
use super::shortage::Demands;
use super::spawn::Spawner;
use super::stream::Stream;

/// What came of listening for the bell.
#[derive(PartialEq)]
pub(super) enum Bell {
    Silent,
    Rung(u8),
    /// The process has ended, or has closed it.
    Closed,
}

pub struct Process<'a> {
    /// Where its fork server comes from. One that outlasts its job has none.
    pool: Option<&'a Pool>,
    pub(super) cancel: Cancel,
    /// Taken only on drop.
    parent: Option<Parent>,
    pid: Pid,
    role: Role,
    caps: Caps,
    stack_bytes: u64,
    last_words: Duration,
    pub(super) housekeepers: &'static [&'static str],
    pub(super) meter: Meter,
    disk: DiskWatch,
    is_ready: bool,
    pub(super) has_vigil: bool,
    ended: Option<Ending>,
    /// It was seen to pass a limit that no shortage could have made it pass.
    has_overstepped: bool,
    input: Option<Input>,
    /// For piped input, until the dialogue takes it.
    pub(super) keyboard: Option<Keyboard>,
    bell: UnixStream,
    requests: File,
    requested: u64,
    replies: Stream,
    /// How much of `replies` belongs to earlier requests.
    replied: u64,
    pub stdout: Stream,
    pub stderr: Stream,
    /// The time charged for the last request.
    pub charged: Duration,
}

impl<'a> Process<'a> {
    pub(super) fn start(
        spawner: &Spawner,
        origin: Origin<'a>,
        launch: &Launch,
        cancel: &Cancel,
    ) -> Result<Process<'a>, SandboxError> {
        let mut process = Process::spawn(spawner, origin, launch, cancel)?;
        if launch.command.role != Role::Compiler {
            process.await_readiness(&launch.command.program)?;
        }
        Ok(process)
    }

    pub(super) fn spawn(
        spawner: &Spawner,
        origin: Origin<'a>,
        launch: &Launch,
        cancel: &Cancel,
    ) -> Result<Process<'a>, SandboxError> {
        let requests = os::anonymous_file()?;
        let (mut input, mut keyboard) = (None, None);
        let stdin = match launch.stdin {
            Stdin::Whole(bytes) => input.insert(Input::new(bytes)?).file.as_fd(),
            Stdin::Piped => keyboard.insert(Keyboard::new()?).theirs.as_fd(),
        };
        let (stdout, stderr, replies) = (Stream::new()?, Stream::new()?, Stream::new()?);
        let (bell, theirs) = UnixStream::pair()?;
        let descriptors =
            [stdin, stdout.file.as_fd(), stderr.file.as_fd(), theirs.as_fd(), replies.file.as_fd(), requests.as_fd()];
        let (parent, pid) = Parent::start(spawner, origin, launch, &descriptors)?;
        drop(theirs);
        let command = launch.command;
        Ok(Process {
            pool: origin.pool(),
            cancel: cancel.clone(),
            parent: Some(parent),
            pid,
            role: command.role,
            caps: Caps::new(command, launch.limits),
            stack_bytes: caps::stack_bytes(command),
            last_words: command.last_words,
            housekeepers: command.housekeepers,
            meter: Meter::new(pid),
            disk: DiskWatch::new(&spawner.disk_alarms),
            is_ready: false,
            has_vigil: false,
            ended: None,
            has_overstepped: false,
            input,
            keyboard,
            bell,
            requests,
            requested: 0,
            replies,
            replied: 0,
            stdout,
            stderr,
            charged: Duration::ZERO,
        })
    }

    /// Until it rings, none of the submission has run, so a failure is ours.
    pub(super) fn await_readiness(&mut self, program: &Path) -> Result<(), SandboxError> {
        if std::mem::replace(&mut self.is_ready, true) {
            return Ok(());
        }
        if !matches!(self.listen(PATIENCE)?, Bell::Rung(_)) {
            let reason = format!("{:?} {}", self.finish()?, self.stderr.tail(1000));
            let no_start = SandboxError::NoStart(program.display().to_string(), reason);
            return Err(self.shortage().map_or(no_start, SandboxError::Short));
        }
        if let Some(parent) = &mut self.parent {
            parent.supervisor_mut().begin(Some(self.caps.memory).filter(|_| !self.caps.is_memory_watched));
        }
        Ok(())
    }

    /// For one that was started with none.
    pub(super) fn add_files(&mut self, files: &[SourceFile]) -> io::Result<()> {
        self.parent.as_mut().map_or(Ok(()), |parent| parent.add_files(files))
    }

    /// Its working folder.
    pub fn folder(&self) -> &Path {
        self.parent.as_ref().map_or(Path::new(""), |parent| &parent.workspace().working_folder)
    }

    /// The private folder that holds its working folder.
    pub fn root(&self) -> &Path {
        self.parent.as_ref().map_or(Path::new(""), |parent| &parent.workspace().path)
    }

    /// Sends `request`, and passes the replies to `listener` until the process answers, ends or must be stopped.
    ///
    /// It is an error if the process is killed from outside, or is a compiler that the machine kept from its work.
    pub fn ask(&mut self, request: &[u8], limits: Limits, listener: &mut Listener) -> Result<Ending, SandboxError> {
        let mut inbox = self.ring(request)?;
        let mut clock = Clock::start(self.role);
        let ending = self.watch(limits, &mut clock, &mut inbox, listener)?;
        self.charged = clock.stop(&mut self.meter);
        let ending = self.conclude(ending, limits, inbox, listener)?;
        if self.role == Role::Compiler
            && ending != Ending::Exited(0)
            && let Some(shortage) = self.shortage()
        {
            return Err(shortage.into());
        }
        Ok(ending)
    }

    /// Hands over a request, and gives the inbox for its replies.
    pub(super) fn ring(&mut self, request: &[u8]) -> io::Result<Inbox> {
        if self.requested > 0 {
            self.stdout.begin();
            self.stderr.begin();
        }
        self.requests.write_all_at(request, self.requested)?;
        self.requested += request.len() as u64;
        // A process that has gone is noticed in listening for it.
        let _ = self.bell.write(b"?");
        Ok(Inbox::new(self.replied))
    }

    /// Passes on the last replies, and tells how the request really ended.
    pub(super) fn conclude(
        &mut self,
        ending: Ending,
        limits: Limits,
        mut inbox: Inbox,
        listener: &mut Listener,
    ) -> Result<Ending, SandboxError> {
        inbox.deliver(&self.replies, &self.stdout, listener)?;
        self.replied = inbox.at;
        if inbox.closed == Some(Ending::Garbled) { Ok(Ending::Garbled) } else { self.review(ending, limits) }
    }

    /// For the next request, of a process that was launched with its whole input.
    pub fn replace_input(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.input.as_mut().ok_or_else(|| io::Error::other("its input is not a file"))?.replace(bytes)
    }

    /// For one that has ended. It can be asked only once.
    pub fn has_left_its_input_unread(&mut self) -> bool {
        self.input.take().is_some_and(Input::proves_unread)
    }

    /// What the machine could not give it. Ask only once it has failed: this takes a while, and a pass stands anyway.
    pub fn shortage(&self) -> Option<Shortage> {
        if self.has_overstepped {
            return None;
        }
        let conduct = self.conduct();
        // The folder above is on the same disk, and a file that is made there to try it disturbs nothing.
        let shared = self.root().parent()?;
        if conduct.has_written && self.disk.was_short(shared, self.scratch()?) {
            return Some(Shortage::Disk(shared.parent()?.to_owned()));
        }
        let (caps, stack_bytes, ending) = (self.caps, self.stack_bytes, self.ended);
        Demands { caps, stack_bytes, conduct, longest_stream: self.longest_stream(), ending }.unmet()
    }

    fn watch(
        &mut self,
        limits: Limits,
        clock: &mut Clock,
        inbox: &mut Inbox,
        listener: &mut Listener,
    ) -> Result<Ending, SandboxError> {
        let mut is_late = false;
        loop {
            // One that seems late gets a last hearing, since it may have answered while we were kept from looking.
            let wait =
                if is_late { Duration::ZERO } else { limits.time.saturating_sub(clock.charged).clamp(TICK / 10, TICK) };
            match self.listen_for_answer(wait)? {
                Bell::Rung(byte) => return Ok(Ending::Answered { reusable: byte == b'+' && self.has_room() }),
                Bell::Closed => return self.reap(),
                Bell::Silent if is_late => return self.interrupt(Limit::Time),
                Bell::Silent => self.cancel.check()?,
            }
            clock.read(&mut self.meter);
            is_late = clock.is_past(limits.time, &self.meter);
            if clock.is_starved(limits.time) {
                self.finish()?;
                return Err(SandboxError::Starved);
            }
            if let Some(ending) = self.inspect(limits, clock.latest.threads, inbox, listener)? {
                return Ok(ending);
            }
        }
    }

    /// Applies every limit but that on time, and passes on the replies so far. Gives the ending if it has been stopped.
    pub(super) fn inspect(
        &mut self,
        limits: Limits,
        threads: usize,
        inbox: &mut Inbox,
        listener: &mut Listener,
    ) -> Result<Option<Ending>, SandboxError> {
        self.look_at_disk();
        if let Some(limit) = self.overstepped(limits, threads) {
            return self.interrupt(limit).map(Some);
        }
        inbox.deliver(&self.replies, &self.stdout, listener)?;
        if inbox.closed.is_some() {
            self.finish()?;
        }
        Ok(inbox.closed)
    }

    /// A last look, so that a limit holds even if it was passed between two ticks.
    fn review(&mut self, mut ending: Ending, limits: Limits) -> Result<Ending, SandboxError> {
        if matches!(ending, Ending::Exceeded(_) | Ending::Dismissed) {
            return Ok(ending);
        }
        if let Some(limit) = self.overstepped(limits, 0) {
            return Ok(Ending::Exceeded(limit));
        }
        // Only once it has ended is it sure that it holds no more of the disk than can be seen.
        if self.look_at_disk() == Room::Low && matches!(ending, Ending::Answered { .. }) {
            self.finish()?;
            ending = Ending::Answered { reusable: false };
        }
        Ok(if ending == Ending::Signalled(libc::SIGXFSZ) { Ending::Exceeded(Limit::Scratch) } else { ending })
    }

    fn overstepped(&mut self, limits: Limits, threads: usize) -> Option<Limit> {
        let conduct = self.conduct();
        // The kernel would let it use the room for stacks for anything.
        let is_memory_watched = self.caps.is_memory_watched || conduct.stack_room > 0;
        let limit = if self.stdout.written() + self.stderr.written() > limits.output_kb << 10 {
            Limit::Output
        } else if conduct.has_too_many_threads || threads > MAX_THREADS {
            Limit::Threads
        } else if is_memory_watched && self.ended.is_none() && self.meter.peak_memory() > self.caps.memory.bytes {
            Limit::Memory
        } else if conduct.has_written && self.scratch().is_none() {
            Limit::Scratch
        } else {
            return None;
        };
        self.has_overstepped = true;
        Some(limit)
    }

    fn conduct(&self) -> Conduct {
        self.parent.as_ref().map_or_else(Conduct::default, |parent| parent.supervisor().conduct())
    }

    /// What it has added to the disk, or none if that is more than it may.
    fn scratch(&self) -> Option<Holdings> {
        let parent = self.parent.as_ref()?;
        let deleted = if self.ended.is_none() { self.meter.deleted_files() } else { Vec::new() };
        parent.workspace().added(&parent.supervisor().strays(), &deleted)
    }

    /// Also tells other processes if this one has left them no room.
    fn look_at_disk(&mut self) -> Room {
        let writer = self.parent.as_ref().filter(|parent| parent.supervisor().conduct().has_written);
        writer.map_or(Room::Enough, |parent| self.disk.look(&parent.workspace().path))
    }

    fn longest_stream(&self) -> u64 {
        self.stdout.end().max(self.stderr.end()).max(self.replies.end())
    }

    /// Whether it is still running, and its files can take another request.
    pub fn has_room(&self) -> bool {
        self.ended.is_none() && self.requested.max(self.longest_stream()) < MAX_REUSED_BYTES
    }

    pub(super) fn listen(&mut self, time: Duration) -> io::Result<Bell> {
        let Some(parent) = &mut self.parent else { return Ok(Bell::Closed) };
        if !parent.supervisor_mut().wait_for(self.bell.as_fd(), time, Some(&mut self.meter))? {
            return Ok(Bell::Silent);
        }
        let mut byte = [0];
        Ok(self.bell.read_exact(&mut byte).map_or(Bell::Closed, |()| Bell::Rung(byte[0])))
    }

    /// On SIGINT a harness writes where it is to its standard error, and dies.
    pub(super) fn interrupt(&mut self, limit: Limit) -> Result<Ending, SandboxError> {
        let _ = kill_process(self.pid, Signal::INT);
        let mut clock = Clock::start(Role::Harness);
        while self.listen(TICK / 2)? == Bell::Silent && !clock.is_past(self.last_words, &self.meter) {
            clock.read(&mut self.meter);
        }
        self.finish()?;
        Ok(Ending::Exceeded(limit))
    }

    /// How a process ended whose bell has closed, unless that was none of its own doing.
    pub(super) fn reap(&mut self) -> Result<Ending, SandboxError> {
        // Asked first, since one that has only closed its bell is about to be killed by us.
        let was_killed = self.meter.was_killed();
        match self.finish()? {
            Ending::Signalled(libc::SIGKILL) if was_killed => Err(SandboxError::Killed(libc::SIGKILL)),
            Ending::Signalled(signal @ (libc::SIGTERM | libc::SIGHUP | libc::SIGXCPU))
                if !self.conduct().has_signalled_itself =>
            {
                Err(SandboxError::Killed(signal))
            }
            // What the filter makes of a SIGKILL that it sends itself.
            Ending::Signalled(libc::SIGSYS) => Ok(Ending::Signalled(libc::SIGKILL)),
            ending => Ok(ending),
        }
    }

    pub(super) fn finish(&mut self) -> Result<Ending, SandboxError> {
        let ending = self.parent.as_mut().map_or(Ok(Ending::Dismissed), Parent::finish)?;
        Ok(*self.ended.insert(ending))
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if let Some(parent) = self.parent.take() {
            parent.release(self.pool, self.has_vigil);
        }
    }
}
