//! The time that a process is charged: computing and sleeping, but not waiting for a busy CPU.

use std::time::{Duration, Instant};

use super::launch::Role;
use super::os::{Meter, Usage};

/// How often a process that has not answered is looked at.
pub const TICK: Duration = Duration::from_millis(10);
/// A compiler is given up on after this many times its limit, by the wall clock.
const COMPILER_PATIENCE: u32 = 10;

pub struct Clock {
    role: Role,
    started: Instant,
    /// The first reading. It is taken at the first tick, so that a quick case costs none.
    first: Option<(Instant, Usage)>,
    pub latest: Usage,
    /// How much of the time since the first reading it was kept from a CPU.
    hindered: Duration,
    pub charged: Duration,
}

impl Clock {
    pub fn start(role: Role) -> Clock {
        let (hindered, charged) = (Duration::ZERO, Duration::ZERO);
        Clock { role, started: Instant::now(), first: None, latest: Usage::default(), hindered, charged }
    }

    pub fn read(&mut self, meter: &mut Meter) {
        // No source makes a compiler sleep, so if it does, that is for a slow disk.
        if self.role == Role::Compiler {
            self.charged = meter.usage_with_children().running;
            return;
        }
        let now = Instant::now();
        let usage = meter.usage();
        let waiting_before = if self.first.is_some() { self.latest.waiting } else { usage.waiting };
        let (since, first) = *self.first.get_or_insert((now, usage));
        self.latest = usage;
        // Threads wait side by side, and cannot save that up to sleep on.
        self.hindered = (self.hindered + usage.waiting.saturating_sub(waiting_before)).min(now - since);
        // Threads that crowd each other out wait a lot, and then it is their computing that counts.
        let since_first = (now - since - self.hindered).max(usage.running.saturating_sub(first.running));
        self.charged = (since - self.started).min(TICK) + since_first;
    }

    pub fn stop(&mut self, meter: &mut Meter) -> Duration {
        if self.first.is_some() {
            self.read(meter);
        }
        self.charged.max(self.started.elapsed().min(TICK))
    }

    /// Whether the last reading is past `limit`, and no wait that has yet to be counted could change that.
    pub fn is_past(&self, limit: Duration, meter: &Meter) -> bool {
        let computed = self.first.map_or(self.charged, |(_, first)| self.latest.running.saturating_sub(first.running));
        self.charged >= limit && (computed >= limit || !meter.is_kept_waiting())
    }

    pub fn is_starved(&self, limit: Duration) -> bool {
        self.role == Role::Compiler && self.charged < limit && self.started.elapsed() > limit * COMPILER_PATIENCE
    }
}
