//! What the clock reads.

use std::time::Duration;

/// How a process's threads have spent their time, where the system tells.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub running: Duration,
    /// Ready to run, with no CPU free.
    pub waiting: Duration,
}
