//! The time that a process is charged in a dialogue: all of its computing, and its sleeping while we wait for it.
//!
//! The wall clock counts only between two looks that found it asleep. Otherwise our own delays, over thousands of
//! turns, would add up to a time limit.

use std::time::{Duration, Instant};

use super::os::{Meter, Usage};

pub struct TurnClock {
    /// What it took to start.
    running_before: Duration,
    pub latest: Usage,
    slept_before: Duration,
    /// The first look of this turn that found it asleep.
    first_asleep: Option<(Instant, Usage)>,
    slept_this_turn: Duration,
}

impl TurnClock {
    pub fn start(meter: &mut Meter) -> TurnClock {
        let latest = meter.usage();
        TurnClock {
            running_before: latest.running,
            latest,
            slept_before: Duration::ZERO,
            first_asleep: None,
            slept_this_turn: Duration::ZERO,
        }
    }

    pub fn read(&mut self, meter: &mut Meter) {
        self.latest = meter.usage();
    }

    /// For a process that was found asleep after the moment `at`, and has yet to answer.
    pub fn note_sleep(&mut self, at: Instant, meter: &mut Meter) {
        self.read(meter);
        let (since, first) = *self.first_asleep.get_or_insert((Instant::now(), self.latest));
        let awake = (self.latest.running + self.latest.waiting).saturating_sub(first.running + first.waiting);
        self.slept_this_turn = at.saturating_duration_since(since).saturating_sub(awake);
    }

    pub fn end_turn(&mut self) {
        self.slept_before += self.slept_this_turn;
        self.forgive_turn();
    }

    /// What seemed to be sleep was a wait for input.
    pub fn forgive_turn(&mut self) {
        (self.first_asleep, self.slept_this_turn) = (None, Duration::ZERO);
    }

    pub fn charged(&self) -> Duration {
        self.latest.running.saturating_sub(self.running_before) + self.slept_before + self.slept_this_turn
    }
}
