//! Processes that are slow to start and run no submission, kept from one job for the next.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use super::cancel::Cancel;
use super::process::Process;

/// There are seldom more than there are workers, but each may hold a few hundred megabytes.
const MAX_WAITING: usize = 16;

/// The one that has waited longest comes first.
#[derive(Default)]
pub struct Standby(Mutex<VecDeque<(String, Process<'static>)>>);

impl Standby {
    /// One that was kept under `key`, now to be stopped by `cancel`. It may have ended while it waited.
    pub fn take(&self, key: &str, cancel: &Cancel) -> Option<Process<'static>> {
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let at = waiting.iter().rposition(|(its, _)| its == key)?;
        let (_, mut process) = waiting.remove(at)?;
        process.cancel = cancel.clone();
        Some(process)
    }

    pub fn keep(&self, key: String, process: Process<'static>) {
        if !process.has_room() {
            return;
        }
        let mut waiting = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.push_back((key, process));
        let oldest = if waiting.len() > MAX_WAITING { waiting.pop_front() } else { None };
        drop(waiting);
        drop(oldest);
    }
}
