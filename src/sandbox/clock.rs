//! The time that a process is charged: computing and sleeping, but not waiting for a busy CPU.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::os;

/// How often a process that has not answered is looked at.
pub const TICK: Duration = Duration::from_millis(10);

pub struct Clock {
    pid: Pid,
    started: Instant,
    /// The first reading. It is taken at the first tick, so that a quick case costs none.
    baseline: Option<(Instant, Duration, os::Usage)>,
}

impl Clock {
    pub fn start(pid: Pid) -> Clock {
        Clock { pid, started: Instant::now(), baseline: None }
    }

    pub fn charged(&mut self) -> Duration {
        let usage = os::usage(self.pid);
        let first = (Instant::now(), self.started.elapsed().min(TICK), usage);
        let (since, before, earlier) = *self.baseline.get_or_insert(first);
        let unhindered = since.elapsed().saturating_sub(usage.waiting.saturating_sub(earlier.waiting));
        // Threads that crowd each other out wait a lot, and then it is their computing that counts.
        before + unhindered.max(usage.running.saturating_sub(earlier.running))
    }

    pub fn finished(&mut self) -> Duration {
        if self.baseline.is_some() { self.charged() } else { self.started.elapsed().min(TICK) }
    }
}
