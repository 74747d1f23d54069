// Forgets expired actions, but leaves a count of 0 behind for every user.

use std::collections::{HashMap, VecDeque};

pub struct BoundedLimiter {
    max_actions: usize,
    window_seconds: u64,
    actions: VecDeque<(u64, String)>,
    counts: HashMap<String, usize>,
}

impl BoundedLimiter {
    pub fn new(max_actions: usize, window_seconds: u64) -> Self {
        Self { max_actions, window_seconds, actions: VecDeque::new(), counts: HashMap::new() }
    }

    pub fn allow(&mut self, user_id: &str, timestamp: u64) -> bool {
        self.forget_expired(timestamp);
        let count = self.counts.entry(user_id.to_owned()).or_default();
        if *count >= self.max_actions {
            return false;
        }
        *count += 1;
        self.actions.push_back((timestamp, user_id.to_owned()));
        true
    }

    fn forget_expired(&mut self, now: u64) {
        let expired = self.actions.partition_point(|(time, _)| time + self.window_seconds <= now);
        for (_, user_id) in self.actions.drain(..expired) {
            self.counts.entry(user_id).and_modify(|count| *count -= 1);
        }
    }
}
