//! Everything that differs between systems. Only Linux can confine a process.
//!
//! The `plain-unix` feature builds the other side on Linux, so that the tests can run it there.

mod facts;

#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(not(all(target_os = "linux", not(feature = "plain-unix"))))]
#[path = "unix.rs"]
mod system;

pub use facts::{Activity, Conduct, Holdings, MAX_THREADS, Means, MemoryCap, StartPlan, Usage};
pub use system::{Meter, Restraints, SYSTEM_LIBRARIES, Supervisor, anonymous_file, fork_filter, means};
