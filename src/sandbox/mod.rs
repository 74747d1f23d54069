//! Starts, limits, measures and stops a process. Knows nothing of languages or problems.
//!
//! A process works in a folder of its own and holds six descriptors:
//!
//! | fd      | what                                                                       |
//! |---------|----------------------------------------------------------------------------|
//! | 0, 1, 2 | its input, output and errors                                               |
//! | 3       | the bell, a socket: one byte means "a request waits" or "I have answered"  |
//! | 4       | replies, a line each                                                       |
//! | 5       | requests, a line each                                                      |
//!
//! All but the bell are anonymous files. Unlike pipes they never block, cannot deadlock, keep what
//! a crashed process wrote, and cost us no memory until we choose to read them. The bell closing
//! tells us that the process has ended. In a dialogue, where it must be able to wait, the input is a pipe.

mod cancel;
mod caps;
mod clock;
mod dialogue;
mod disk;
mod early;
mod error;
mod folders;
mod fork_server;
mod host;
mod inbox;
mod input;
mod keyboard;
mod launch;
mod leftovers;
mod libraries;
mod os;
mod parent;
mod pool;
mod privacy;
mod process;
mod shortage;
mod spawn;
mod standby;
mod stream;
mod turn_clock;
mod vigil;
mod workspace;
pub mod written;

pub use cancel::Cancel;
pub use dialogue::{Heard, Partner, Response};
pub use early::Early;
pub use error::{SandboxError, Shortage};
pub use host::{Confinement, Sandbox, describe, needs_separate_user};
pub use launch::{Command, Ending, Launch, Limit, Limits, Role, SourceFile, Stdin};
pub use leftovers::Leftovers;
pub use libraries::{bare_command, library_folders, own_libraries};
pub use os::MAX_THREADS;
pub use process::Process;
pub use standby::Standby;
pub use stream::Stream;
pub use workspace::MAX_SCRATCH_MB;
