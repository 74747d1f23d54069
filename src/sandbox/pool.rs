//! The fork servers that wait for work.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::fork_server::ForkServer;
use super::launch::{Command, Role};

/// Each seed has commands of its own, so without a bound these would pile up in a program that runs for months.
const MAX_SEEN: usize = 64;
const MAX_IDLE_FOR_EACH_CORE: usize = 8;

#[derive(Default)]
pub struct Pool {
    /// The forking commands that have been started before.
    seen: Mutex<VecDeque<Command>>,
    /// The one that has waited longest comes first.
    idle: Mutex<VecDeque<ForkServer>>,
}

impl Pool {
    /// A server pays only from the second process on, and one student's run seldom needs a second.
    pub fn is_worth_a_server(&self, command: &Command) -> bool {
        command.role == Role::Forking && (command.is_slow_to_start || self.note(command))
    }

    /// That it is being started. Tells whether it has been before.
    pub fn note(&self, command: &Command) -> bool {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        if seen.contains(command) {
            return true;
        }
        if seen.len() == MAX_SEEN {
            seen.pop_front();
        }
        seen.push_back(command.clone());
        false
    }

    pub fn take(&self, command: &Command) -> Option<ForkServer> {
        let mut idle = self.idle();
        let at = idle.iter().rposition(|server| server.runs(command))?;
        idle.remove(at)
    }

    pub fn put_back(&self, server: ForkServer) {
        let mut idle = self.idle();
        idle.push_back(server);
        // Counting the cores reads several files, so it is done only when it could matter.
        let cores = || crate::parallel::cores().get();
        if idle.len() > 2 * MAX_IDLE_FOR_EACH_CORE && idle.len() > cores() * MAX_IDLE_FOR_EACH_CORE {
            let oldest = idle.pop_front();
            drop(idle);
            drop(oldest);
        }
    }

    fn idle(&self) -> MutexGuard<'_, VecDeque<ForkServer>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
