//! What each system is told about a process, and what it tells back.
#![cfg_attr(not(all(target_os = "linux", not(feature = "plain-unix"))), allow(dead_code))]

use std::path::Path;
use std::time::Duration;

use rustix::process::Resource;

use crate::sandbox::launch::Command;

/// How many threads a process may run at once. Node needs a dozen, and a JVM on a large machine a hundred.
pub const MAX_THREADS: usize = 1024;

/// What keeps a process from files that are not its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Means {
    Landlock {
        version: u32,
    },
    /// Each process runs as a user of its own, who owns nothing else. It takes root.
    SeparateUser,
}

/// A process that is about to be started.
pub struct StartPlan<'a> {
    pub command: &'a Command,
    /// Its whole command line and environment.
    pub invocation: &'a std::process::Command,
    /// The folder that it may write.
    pub folder: &'a Path,
    pub is_fork_server: bool,
    /// With none, it is not confined.
    pub means: Option<Means>,
}

#[derive(Clone, Copy)]
pub struct MemoryCap {
    pub resource: Resource,
    pub bytes: u64,
}

/// How a process has spent its time, where the system tells. Threads that have ended count too.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub running: Duration,
    /// Ready to run, with no CPU free.
    pub waiting: Duration,
    pub threads: usize,
}

/// What a process is doing at one moment.
#[derive(Clone, Copy)]
pub enum Activity {
    /// It computes, or waits for a CPU or a disk.
    Busy,
    Asleep,
    /// Nothing but input can wake it.
    AwaitingInput,
    /// The system does not tell.
    Unknown,
}

/// What a process has been seen to do since it became ready.
#[derive(Clone, Copy, Default)]
pub struct Conduct {
    /// It tried to make or write a file.
    pub has_written: bool,
    /// The most threads of its own making that it tried to have at once.
    pub most_threads: usize,
    /// How many of those it has now.
    pub threads: usize,
    pub has_too_many_threads: bool,
    /// It sent itself a signal that could also have come from outside.
    pub has_signalled_itself: bool,
    /// The bytes of address space that its threads' stacks were given, on top of its memory.
    pub stack_room: u64,
}

impl Conduct {
    /// What must be assumed of a process that cannot be watched.
    pub fn unseen() -> Conduct {
        Conduct { has_written: true, most_threads: 8, has_signalled_itself: true, ..Conduct::default() }
    }
}

/// How much of a disk some files take.
#[derive(Clone, Copy, Default)]
pub struct Holdings {
    pub files: u64,
    /// Their lengths, holes included.
    pub bytes: u64,
    pub bytes_on_disk: u64,
}

impl Holdings {
    pub fn add(&mut self, file: &std::fs::Metadata) {
        self.files += 1;
        if file.is_file() {
            self.bytes = self.bytes.saturating_add(file.len());
        }
        self.bytes_on_disk += std::os::unix::fs::MetadataExt::blocks(file) * 512;
    }
}
