//! Whether the limits that we inherited kept a process from what it is promised.
//!
//! Code can catch the error that a limit causes and then give a wrong answer, so this goes by what the process
//! tried to do, and not by how it failed.

use std::sync::RwLock;
use std::thread;

use rustix::process::Resource;

use super::caps::{Caps, MAX_OPEN_FILES, ceiling};
use super::error::Shortage;
use super::launch::Ending;
use super::os::Conduct;
use super::workspace::MAX_SCRATCH_MB;

/// The address space that a runtime with sparse memory reserves and does not use.
const RESERVED_BYTES: u64 = 2 << 30;

pub struct Demands {
    pub caps: Caps,
    pub stack_bytes: u64,
    pub conduct: Conduct,
    /// The length of the longest of its output, errors and replies, which are files too.
    pub longest_stream: u64,
    pub ending: Option<Ending>,
}

impl Demands {
    pub fn unmet(&self) -> Option<Shortage> {
        let Demands { caps, conduct, .. } = self;
        let memory = caps.memory.bytes + conduct.stack_room;
        let address_space = if caps.memory.resource == Resource::As { memory } else { memory + RESERVED_BYTES };
        let file_size = if conduct.has_written { MAX_SCRATCH_MB << 20 } else { 0 };
        let has_crashed = matches!(self.ending, Some(Ending::Signalled(libc::SIGSEGV | libc::SIGABRT)));
        let needs = [
            (Resource::As, address_space, 'v', "memory"),
            (Resource::Data, memory, 'd', "memory"),
            (Resource::Fsize, file_size.max(self.longest_stream + 1), 'f', "room in a file"),
            (Resource::Nofile, MAX_OPEN_FILES, 'n', "in the way of open files"),
            (Resource::Stack, if has_crashed { self.stack_bytes } else { 0 }, 's', "stack"),
        ];
        for (resource, needed, flag, of) in needs {
            if ceiling(resource) < needed {
                return Some(Shortage::Ulimit { flag, of });
            }
        }
        if conduct.most_threads == 0 {
            return None;
        }
        // A process that has been killed has given up all of its threads, and told us of none.
        let held = if self.ending.is_some() { 0 } else { conduct.threads };
        let missing = conduct.most_threads.saturating_sub(held) + 1;
        let has_threads = ceiling(Resource::Nproc) > conduct.most_threads as u64 && can_start_threads(missing);
        if has_threads { None } else { Some(Shortage::Threads) }
    }
}

/// The limit is on all of a user's or a container's threads together, so only trying tells.
fn can_start_threads(count: usize) -> bool {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _shut = gate.write();
        let start = || thread::Builder::new().stack_size(64 << 10).spawn_scoped(scope, || drop(gate.read()));
        (0..count).all(|_| start().is_ok())
    })
}
