//! Any other Unix: process limits, no confinement, and time by the wall clock.

use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::facts::{Activity, Conduct, Means, MemoryCap, StartPlan, Usage};

const NEEDS_LINUX: &str = "the sandbox needs Linux";

pub const SYSTEM_LIBRARIES: [&str; 0] = [];

pub fn means() -> Result<Means, String> {
    Err(NEEDS_LINUX.to_owned())
}

pub fn anonymous_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn fork_filter() -> io::Result<Vec<u8>> {
    Err(io::Error::other(NEEDS_LINUX))
}

pub struct Restraints;

impl Restraints {
    pub fn prepare(plan: &StartPlan) -> io::Result<(Restraints, Supervisor)> {
        if plan.means.is_some() { Err(io::Error::other(NEEDS_LINUX)) } else { Ok((Restraints, Supervisor {})) }
    }

    /// # Safety
    /// `settle` must make system calls only. It must take no lock, allocate nothing and never panic.
    #[allow(unsafe_code)]
    pub unsafe fn start(
        self,
        mut invocation: std::process::Command,
        settle: impl Fn() -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Pid> {
        // SAFETY: the caller's promise is what this asks for.
        unsafe { invocation.pre_exec(settle) };
        Ok(Pid::from_child(&invocation.process_group(0).spawn()?))
    }
}

#[derive(Default)]
pub struct Supervisor {}

impl Supervisor {
    pub fn take_over(&mut self) {}

    pub fn hand_over_folder(&self) -> io::Result<()> {
        Ok(())
    }

    pub fn begin(&mut self, _: Option<MemoryCap>) {}

    pub fn wait_for(&mut self, socket: BorrowedFd, time: Duration, _: Option<&mut Meter>) -> io::Result<bool> {
        let timeout = Timespec::try_from(time).map_err(io::Error::other)?;
        Ok(rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&socket, PollFlags::IN)], Some(&timeout)))? > 0)
    }

    pub fn conduct(&self) -> Conduct {
        Conduct::unseen()
    }

    pub fn strays(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}

pub struct Meter;

impl Meter {
    pub fn new(_: Pid) -> Meter {
        Meter
    }

    pub fn usage(&mut self) -> Usage {
        Usage::default()
    }

    pub fn usage_with_children(&mut self) -> Usage {
        Usage::default()
    }

    pub fn activity(&self, _housekeepers: &[&str]) -> Activity {
        Activity::Unknown
    }

    pub fn is_kept_waiting(&self) -> bool {
        false
    }

    pub fn was_killed(&self) -> bool {
        false
    }

    pub fn has_closed_its_output(&self) -> bool {
        false
    }

    pub fn peak_memory(&self) -> u64 {
        0
    }

    pub fn deleted_files(&self) -> Vec<std::fs::Metadata> {
        Vec::new()
    }
}
