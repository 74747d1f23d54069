//! Answers the few system calls that the first filter passes to us, while we wait for the process anyway.
//!
//! Most are only noted and let go on. Nothing is let go on because of what is in the caller's memory, which it could change.

use std::io::{self, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixDatagram;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use libc::{c_long, seccomp_notif, seccomp_notif_resp};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::{Pid, Rlimit, getrlimit, prlimit};

use super::errands::{Caller, Errand};
use super::meter::{self, Meter};
use super::user::{self, User};
use crate::sandbox::os::facts::{Conduct, MAX_THREADS, MemoryCap};

const MAX_STACK_ROOM: u64 = 64 << 30;

/// The default one is for a process that is not confined, and hears nothing.
#[derive(Default)]
pub struct Supervisor {
    /// Where the new process sends its listener.
    letterbox: Option<UnixDatagram>,
    listener: Option<OwnedFd>,
    /// Every process that could call has gone.
    is_deserted: bool,
    folder: PathBuf,
    user: Option<User>,
    conduct: Conduct,
    /// The limit that stacks are given room on top of.
    memory: Option<MemoryCap>,
    largest_stack: u64,
}

enum Answer {
    GoOn,
    /// The call is not made, and gives this result.
    Done(io::Result<()>),
    /// The caller is about to be stopped for this.
    Never,
}

impl Supervisor {
    pub(super) fn new(letterbox: UnixDatagram, folder: &Path, user: Option<User>) -> Supervisor {
        Supervisor { letterbox: Some(letterbox), folder: folder.to_owned(), user, ..Supervisor::default() }
    }

    /// Collects the listener of the process that has just been started, if it has one.
    pub fn take_over(&mut self) {
        let Some(letterbox) = self.letterbox.take() else { return };
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
        if recvmsg(&letterbox, &mut [IoSliceMut::new(&mut [0])], &mut ancillary, flags).is_ok()
            && let Some(RecvAncillaryMessage::ScmRights(mut descriptors)) = ancillary.drain().next()
        {
            self.listener = descriptors.next();
        }
    }

    /// For when we have added to it. None of the submission has run yet.
    pub fn hand_over_folder(&self) -> io::Result<()> {
        self.user.as_ref().map_or(Ok(()), |user| user.give(&self.folder))
    }

    /// Forgets all that earlier forks, or a runtime in getting ready, have done.
    pub fn begin(&mut self, memory: Option<MemoryCap>) {
        (self.conduct, self.memory, self.largest_stack) = (Conduct::default(), memory, 0);
    }

    pub fn conduct(&self) -> Conduct {
        if self.listener.is_some() { self.conduct } else { Conduct::unseen() }
    }

    /// What the process has made outside its folder, which only a separate user can.
    pub fn strays(&self) -> Vec<PathBuf> {
        self.user.as_ref().map(User::strays).unwrap_or_default()
    }

    /// Answers calls until `socket` can be read, which gives true, or until `time` is up.
    pub fn wait_for(&mut self, socket: BorrowedFd, time: Duration, mut meter: Option<&mut Meter>) -> io::Result<bool> {
        let started = Instant::now();
        loop {
            let left = time.saturating_sub(started.elapsed());
            let timeout = Timespec::try_from(left).map_err(io::Error::other)?;
            let listener = self.listener.as_ref().filter(|_| !self.is_deserted).map(AsFd::as_fd);
            let mut both = [socket, listener.unwrap_or(socket)].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut both, Some(&timeout)))?;
            let [on_socket, on_listener] = both.map(|polled| polled.revents());
            if !on_socket.is_empty() {
                return Ok(true);
            }
            if on_listener.contains(PollFlags::IN) {
                self.serve(meter.as_deref_mut());
            }
            self.is_deserted |= on_listener.contains(PollFlags::HUP);
            if on_listener.is_empty() || left.is_zero() {
                return Ok(false);
            }
        }
    }

    fn serve(&mut self, meter: Option<&mut Meter>) {
        // There is none if a signal has interrupted the caller meanwhile.
        let Some(call) = self.listener.as_ref().and_then(receive) else { return };
        let number = c_long::from(call.data.nr);
        if let Some(meter) = meter {
            meter.note_that_it_needed_us();
            if number == libc::SYS_exit {
                meter.read_thread(call.pid);
            }
        }
        let answer = match Errand::of(number, call.data.args) {
            Some(errand) => self.run(errand, call.pid),
            None => self.note(number, &call),
        };
        if let Some(listener) = &self.listener {
            send(listener, call.id, answer);
        }
    }

    fn run(&mut self, errand: Errand, thread: u32) -> Answer {
        self.conduct.has_written = true;
        match (Caller::new(thread, &self.folder), errand) {
            (Ok(caller), _) => Answer::Done(caller.run(errand)),
            // As it would be with no supervisor.
            (Err(_), Errand::Move(..)) => Answer::GoOn,
            (Err(_), Errand::SetMode(..) | Errand::SetTimes(..)) => Answer::Done(Ok(())),
            (Err(error), Errand::SetLength(..)) => Answer::Done(Err(error)),
        }
    }

    fn note(&mut self, number: c_long, call: &seccomp_notif) -> Answer {
        let conduct = &mut self.conduct;
        match number {
            libc::SYS_clone => {
                // Our count is a little off, for threads that never started or came before it began.
                if conduct.threads + 1 >= MAX_THREADS && meter::thread_count(call.pid) >= MAX_THREADS {
                    conduct.has_too_many_threads = true;
                    return Answer::Never;
                }
                conduct.threads += 1;
                conduct.most_threads = conduct.most_threads.max(conduct.threads).min(MAX_THREADS);
            }
            libc::SYS_exit => conduct.threads = conduct.threads.saturating_sub(1),
            libc::SYS_mmap => self.make_room_for_stack(call.pid, call.data.args[1]),
            libc::SYS_kill | libc::SYS_tkill | libc::SYS_tgkill => conduct.has_signalled_itself = true,
            // The rest open a file for writing, or make a folder.
            _ => conduct.has_written = true,
        }
        Answer::GoOn
    }

    /// The kernel counts all of a thread's stack as memory, though contest code asks for a gigabyte and uses little.
    fn make_room_for_stack(&mut self, thread: u32, size: u64) {
        let (Some(memory), Some(pid)) = (self.memory, Pid::from_raw(thread as i32)) else { return };
        self.largest_stack = self.largest_stack.max(size);
        let room = self.largest_stack.saturating_mul(self.conduct.threads as u64 + 1).min(MAX_STACK_ROOM);
        if room <= self.conduct.stack_room {
            return;
        }
        self.conduct.stack_room = room;
        let maximum = getrlimit(memory.resource).maximum;
        let limit = Rlimit { current: Some((memory.bytes + room).min(maximum.unwrap_or(u64::MAX))), maximum };
        let raise = || Ok(prlimit(Some(pid), memory.resource, limit).map(drop)?);
        // If this fails, so does the thread, for want of memory.
        let _ = match &self.user {
            // A container's root may not set another user's limits.
            Some(user) => user::on_behalf_of(user.id, raise),
            None => raise(),
        };
    }
}

#[allow(unsafe_code)]
fn receive(listener: &OwnedFd) -> Option<seccomp_notif> {
    let data = libc::seccomp_data { nr: 0, arch: 0, instruction_pointer: 0, args: [0; 6] };
    let mut call = seccomp_notif { id: 0, pid: 0, flags: 0, data };
    // SAFETY: the request's number holds the size of `call`, which is all that the kernel writes.
    let result = unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) };
    (result == 0).then_some(call)
}

#[allow(unsafe_code)]
fn send(listener: &OwnedFd, id: u64, answer: Answer) {
    let (error, flags) = match answer {
        Answer::GoOn => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
        Answer::Done(Ok(())) => (0, 0),
        Answer::Done(Err(error)) => (-error.raw_os_error().unwrap_or(libc::EINVAL), 0),
        Answer::Never => return,
    };
    let mut response = seccomp_notif_resp { id, val: 0, error, flags };
    // SAFETY: the request's number holds the size of `response`. It fails only if the caller no longer waits.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
}
