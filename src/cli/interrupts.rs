//! Leaves no process, no temporary folder and no half-written result behind, even on Ctrl-C.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::sandbox::Leftovers;

/// What to clear away before dying of a signal.
#[derive(Clone, Default)]
pub struct Interrupts(Arc<Mutex<Vec<Arc<Leftovers>>>>);

impl Interrupts {
    pub fn listen(&self) -> io::Result<()> {
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGXFSZ])?;
        let interrupts = self.clone();
        std::thread::Builder::new().spawn(move || {
            // A write past the limit on a file's size then fails with an error, which can be told.
            if let Some(signal) = signals.forever().find(|signal| *signal != SIGXFSZ) {
                let watched = interrupts.held_off();
                watched.iter().for_each(|leftovers| leftovers.halt());
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
        Ok(())
    }

    pub fn watch(&self, leftovers: Arc<Leftovers>) {
        self.held_off().push(leftovers);
    }

    /// No signal is acted on until the guard is dropped.
    pub fn held_off(&self) -> MutexGuard<'_, Vec<Arc<Leftovers>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
