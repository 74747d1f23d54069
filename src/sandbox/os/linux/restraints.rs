//! What a new process does to itself between fork and exec. All is prepared before, so it need only make system calls.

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
use super::files;
use super::supervisor::Supervisor;
use super::syscalls::{self, Starts};
use super::user::{self, User};
use crate::sandbox::launch::Role;
use crate::sandbox::os::facts::{Means, StartPlan};

pub struct Restraints {
    /// A fork server outlives the thread that started it, so it watches its socket instead.
    dies_with: Option<Pid>,
    walls: Option<Walls>,
}

struct Walls {
    files: FileWall,
    supervised: Filter,
    unsupervised: Filter,
    /// Takes the first filter's listener to the supervisor.
    post: UnixDatagram,
    /// A fork server's forks install theirs themselves.
    refusing: Option<Filter>,
    exec: Exec,
}

enum FileWall {
    Ruleset(OwnedFd),
    UserId(u32),
}

impl Restraints {
    pub fn prepare(plan: &StartPlan) -> io::Result<(Restraints, Supervisor)> {
        let dies_with = (!plan.is_fork_server).then(getpid);
        let Some(means) = plan.means else { return Ok((Restraints { dies_with, walls: None }, Supervisor::default())) };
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
        let walls = Walls { files, supervised, unsupervised, post, refusing, exec };
        Ok((Restraints { dies_with, walls: Some(walls) }, Supervisor::new(letterbox, plan.folder, user)))
    }

    /// The child's first step, after which it can still set its limits.
    pub fn enter(&mut self) -> io::Result<()> {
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

    /// The child's last step. If it is confined, this starts the program.
    pub fn seal(&mut self) -> io::Result<()> {
        let Some(walls) = &mut self.walls else { return Ok(()) };
        if let Some(refusing) = &mut walls.refusing {
            syscalls::personalise(refusing, getpid());
            bpf::install(refusing)?;
        }
        Err(walls.exec.run())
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
