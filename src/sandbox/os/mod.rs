//! Everything that differs between systems. Only Linux can confine a process.
//!
//! The `plain-unix` feature builds the other side on Linux, so that the tests can run it there.

use std::time::Duration;

#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(not(all(target_os = "linux", not(feature = "plain-unix"))))]
#[path = "unix.rs"]
mod system;

pub use system::{Confinement, anonymous_file, describe, fork_filter, loaded_libraries, usage};

/// How a process's threads have spent their time, where the system tells.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub running: Duration,
    /// Ready to run, with no CPU free.
    pub waiting: Duration,
}
