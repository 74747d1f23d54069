use std::collections::HashMap;

#[derive(Default)]
pub struct RateLimiter {
    /// Never pruned, because a later call may ask about a wider window.
    history: HashMap<String, Vec<u64>>,
}

impl RateLimiter {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn is_allowed(&mut self, user_id: &str, timestamp: u64, max_actions: usize, window_seconds: u64) -> bool {
        let times = self.history.entry(user_id.to_owned()).or_default();
        let expired = times.partition_point(|&time| time + window_seconds <= timestamp);
        let allowed = times.len() - expired < max_actions;
        if allowed {
            times.push(timestamp);
        }
        allowed
    }
}
