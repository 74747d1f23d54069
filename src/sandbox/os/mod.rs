//! Everything that differs between systems. Only Linux can confine a process.
//!
//! The `plain-unix` feature builds the other side on Linux, so that the tests can run it there.

mod usage;

#[cfg(all(target_os = "linux", not(feature = "plain-unix")))]
#[path = "linux/mod.rs"]
mod system;
#[cfg(not(all(target_os = "linux", not(feature = "plain-unix"))))]
#[path = "unix.rs"]
mod system;

pub use system::{Restraints, anonymous_file, describe, fork_filter, loaded_libraries, usage};
pub use usage::Usage;
