//! What a new process does to itself before it executes its program. All is prepared first, so it need only make system calls.

use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixDatagram;

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Pid, Signal, getpid, getppid, set_parent_process_death_signal};
use rustix::thread::{
    CapabilitiesSecureBits, CapabilitySet, CapabilitySets, set_capabilities, set_capabilities_secure_bits,
    set_no_new_privs,
};

use super::bpf::{self, Filter};
use super::exec::Exec;
use super::supervisor::Supervisor;
use super::syscalls::{self, Starts};
use super::user::{self, User};
use super::{files, vfork};
use crate::sandbox::launch::Role;
use crate::sandbox::os::facts::{Means, StartPlan};

pub struct Restraints {
    /// A fork server outlives the thread that started it, so it watches its socket instead.
    dies_with: Option<Pid>,
    walls: Option<Walls>,
    exec: Exec,
}

struct Walls {
    files: FileWall,
    supervised: Filter,
    unsupervised: Filter,
    /// Takes the first filter's listener to the supervisor.
    post: UnixDatagram,
    /// A fork server's forks install theirs themselves.
    refusing: Option<Filter>,
}

enum FileWall {
    Ruleset(OwnedFd),
    UserId(u32),
}

impl Restraints {
    pub fn prepare(plan: &StartPlan) -> io::Result<(Restraints, Supervisor)> {
        let dies_with = (!plan.is_fork_server).then(getpid);
        let Some(means) = plan.means else {
            let exec = Exec::new(&plan.command.program, plan.invocation)?;
            return Ok((Restraints { dies_with, walls: None, exec }, Supervisor::default()));
        };
        let mut program = plan.command.program.clone();
        let (files, user) = match means {
            Means::Landlock { version } => {
                (FileWall::Ruleset(files::ruleset(plan.command, plan.folder, version)?), None)
            }
            Means::SeparateUser => {
                let mut user = User::owning(plan.folder)?;
                program = user.runnable(&program, plan.folder)?;
                (FileWall::UserId(user.id), Some(user))
            }
        };
        let exec = Exec::new(&program, plan.invocation)?;
        let starts = if plan.command.role == Role::Compiler { Starts::Anything } else { Starts::Itself(exec.key) };
        let refusing = if plan.is_fork_server { None } else { Some(syscalls::refusing(starts)?) };
        let (post, letterbox) = UnixDatagram::pair()?;
        let (supervised, unsupervised) = (syscalls::supervised(means)?, syscalls::unsupervised(means)?);
        let walls = Walls { files, supervised, unsupervised, post, refusing };
        Ok((Restraints { dies_with, walls: Some(walls), exec }, Supervisor::new(letterbox, plan.folder, user)))
    }

    /// Starts the program. The child does `settle` while it can still set its limits.
    ///
    /// # Safety
    /// `settle` must make system calls only. It must take no lock, allocate nothing and never panic.
    #[allow(unsafe_code)]
    pub unsafe fn start(mut self, _: std::process::Command, settle: impl Fn() -> io::Result<()>) -> io::Result<Pid> {
        let mut in_child = || match self.enter().and_then(|()| settle()).and_then(|()| self.seal()) {
            Ok(()) => self.exec.run(),
            Err(error) => error,
        };
        // SAFETY: the other steps keep to that too.
        unsafe { vfork::start(&mut in_child) }
    }

    fn enter(&mut self) -> io::Result<()> {
        self.exec.move_in()?;
        fix_addresses();
        // A change of user clears the parent-death signal, so it comes first.
        if let Some(Walls { files: FileWall::UserId(id), .. }) = self.walls {
            user::switch_to(id)?;
        }
        if let Some(parent) = self.dies_with {
            set_parent_process_death_signal(Some(Signal::KILL))?;
            if getppid() != Some(parent) {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
        }
        self.walls.as_mut().map_or(Ok(()), Walls::enter)
    }

    fn seal(&mut self) -> io::Result<()> {
        let Some(Walls { refusing: Some(refusing), .. }) = &mut self.walls else { return Ok(()) };
        syscalls::personalise(refusing, getpid());
        bpf::install(refusing)
    }
}

impl Walls {
    #[allow(unsafe_code)]
    fn enter(&mut self) -> io::Result<()> {
        // Otherwise the kernel sees root reach for its powers again at the exec, and puts random addresses back.
        let _ = set_capabilities_secure_bits(CapabilitiesSecureBits::NO_ROOT);
        // Under Landlock root keeps its user id, but none of its powers.
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        set_no_new_privs(true)?;
        withhold_inherited_descriptors();
        if let FileWall::Ruleset(ruleset) = &self.files {
            // SAFETY: the call takes integers only.
            if unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) } != 0 {
                return Err(io::Error::last_os_error());
            }
        }
        let Some(listener) = bpf::install_with_listener(&mut self.supervised) else {
            return bpf::install(&mut self.unsupervised);
        };
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        let descriptors = [listener.as_fd()];
        ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
        sendmsg(&self.post, &[IoSlice::new(b"!")], &mut ancillary, SendFlags::empty())?;
        Ok(())
    }
}

/// Hashes and orders that come from addresses are then the same on every run. Some containers refuse.
#[allow(unsafe_code)]
fn fix_addresses() {
    // SAFETY: the call takes an integer, and affects only the program that is executed next.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) };
}

#[allow(unsafe_code)]
fn withhold_inherited_descriptors() {
    // SAFETY: both calls take integers only, and close nothing before the exec.
    unsafe {
        // It came with Linux 5.11, so only a kernel without Landlock can lack it.
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) != 0 {
            for descriptor in 3..4096 {
                libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
            }
        }
    }
}
