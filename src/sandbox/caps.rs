//! The limits that the kernel enforces.

use std::io;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::launch::{Command, Limits};
use super::os::MemoryCap;
use super::workspace::MAX_SCRATCH_MB;

/// A process is not reused once it has written this much, so that its file size limit stays far off.
pub const MAX_REUSED_BYTES: u64 = 8 << 20;
pub const MAX_OPEN_FILES: u64 = 128;

/// Those that differ from one fork of a server to the next.
#[derive(Clone, Copy)]
pub struct Caps {
    pub memory: MemoryCap,
    /// Whether we apply the limit on memory, and the kernel does not.
    pub is_memory_watched: bool,
    pub file_size: u64,
}

impl Caps {
    pub fn new(command: &Command, limits: Limits) -> Caps {
        let resource = if command.sparse_memory { Resource::Data } else { Resource::As };
        let memory = MemoryCap { resource, bytes: (limits.memory_mb + command.overhead_mb) << 20 };
        // The output limit is watched; this only bounds a flood between two looks.
        let file_size = (limits.output_kb << 10).max(MAX_SCRATCH_MB << 20) + 2 * MAX_REUSED_BYTES;
        Caps { memory, is_memory_watched: command.fits_no_memory_cap, file_size }
    }

    /// A confined process cannot change its limits, so its ceiling on memory is left for the supervisor to use.
    pub fn apply(self, is_confined: bool) -> io::Result<()> {
        let limit = if is_confined { set } else { fix };
        if !self.is_memory_watched {
            // Not every system lets this be set.
            let _ = limit(self.memory.resource, self.memory.bytes);
        }
        fix(Resource::Fsize, self.file_size)
    }
}

pub fn stack_bytes(command: &Command) -> u64 {
    command.stack_mb.max(8) << 20
}

/// Sets the limits that a fork server shares with its forks. Like [`Caps::apply`], it only makes system calls.
pub fn apply_shared(stack_bytes: u64) -> io::Result<()> {
    // Whatever `ulimit` we were started under reaches no further than it must.
    for resource in [Resource::As, Resource::Data, Resource::Fsize, Resource::Nproc, Resource::Cpu] {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    let _ = set(Resource::Stack, stack_bytes);
    fix(Resource::Core, 0)?;
    fix(Resource::Nofile, MAX_OPEN_FILES)
}

/// The most that a process of ours can be given.
pub fn ceiling(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

fn set(resource: Resource, most: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    Ok(setrlimit(resource, Rlimit { current: Some(most.min(maximum.unwrap_or(most))), maximum })?)
}

/// Sets a limit for good.
fn fix(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(most.min(ceiling(resource)));
    Ok(setrlimit(resource, Rlimit { current: most, maximum: most })?)
}
