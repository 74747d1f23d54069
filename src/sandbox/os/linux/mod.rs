//! Linux: Landlock for files, seccomp for the rest. Neither needs root or namespaces.

mod bpf;
mod files;
mod syscalls;

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Pid, Signal, getpid, getppid, set_parent_process_death_signal};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
pub use syscalls::fork_filter;

use super::Usage;
use crate::sandbox::Command;

/// What will confine a process here, or why nothing can.
pub fn describe() -> Result<String, String> {
    files::check().map_err(|_| "Landlock is missing or blocked (it needs Linux 5.13 or later)".to_owned())?;
    if !bpf::is_supported() {
        return Err("seccomp filters are missing or blocked".to_owned());
    }
    Ok("Landlock, seccomp and process limits".to_owned())
}

pub fn anonymous_file() -> io::Result<File> {
    Ok(rustix::fs::memfd_create("grade", rustix::fs::MemfdFlags::CLOEXEC)?.into())
}

pub fn usage(pid: Pid) -> Usage {
    let mut usage = Usage::default();
    for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
        let stat = fs::read_to_string(thread.path().join("schedstat")).unwrap_or_default();
        let mut times = stat.split(' ').map(|field| Duration::from_nanos(field.parse().unwrap_or(0)));
        usage.running += times.next().unwrap_or_default();
        usage.waiting += times.next().unwrap_or_default();
    }
    usage
}

/// The shared libraries that this program runs on, its loader among them.
pub fn loaded_libraries() -> io::Result<Vec<PathBuf>> {
    let maps = fs::read_to_string("/proc/self/maps")?;
    let paths = maps.lines().filter_map(|line| line.find('/').map(|at| PathBuf::from(&line[at..])));
    let mut libraries: Vec<PathBuf> =
        paths.filter(|path| path.file_name().is_some_and(|name| name.to_string_lossy().contains(".so"))).collect();
    libraries.dedup();
    Ok(libraries)
}

/// Made before the fork, so that the child need only make system calls.
pub struct Restraints {
    /// A fork server outlives the thread that started it, so it watches its socket instead.
    dies_with: Option<Pid>,
    walls: Option<Walls>,
}

struct Walls {
    ruleset: OwnedFd,
    allowed: bpf::Filter,
    /// A fork server's forks install theirs themselves.
    denied: Option<bpf::Filter>,
}

impl Restraints {
    pub fn prepare(command: &Command, folder: &Path, forks: bool, confined: bool) -> io::Result<Restraints> {
        let walls = || -> io::Result<Walls> {
            let denied = (!forks).then(|| syscalls::denied(command.role)).transpose()?;
            Ok(Walls { ruleset: files::ruleset(command, folder)?, allowed: syscalls::allowed()?, denied })
        };
        Ok(Restraints { dies_with: (!forks).then(getpid), walls: confined.then(walls).transpose()? })
    }

    /// Runs in the child, between fork and exec.
    #[allow(unsafe_code)]
    pub fn enter(&mut self) -> io::Result<()> {
        if let Some(parent) = self.dies_with {
            set_parent_process_death_signal(Some(Signal::KILL))?;
            if getppid() != Some(parent) {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
        }
        let Some(walls) = &mut self.walls else { return Ok(()) };
        // Root keeps its user id, but none of its powers.
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        set_no_new_privs(true)?;
        // SAFETY: both calls take integers only. The first keeps whatever descriptors we inherited from
        // reaching the program, and closes nothing before the exec.
        let failed = unsafe {
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) != 0
                || libc::syscall(libc::SYS_landlock_restrict_self, walls.ruleset.as_raw_fd(), 0) != 0
        };
        if failed {
            return Err(io::Error::last_os_error());
        }
        bpf::install(&mut walls.allowed)?;
        walls.denied.as_mut().map_or(Ok(()), |denied| {
            syscalls::personalise(denied, getpid());
            bpf::install(denied)
        })
    }
}
