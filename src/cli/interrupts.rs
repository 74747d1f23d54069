//! Leaves no process, no temporary folder and no half-written result behind, even on Ctrl-C.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::sandbox::Leftovers;

#[derive(Clone, Default)]
pub struct Interrupts(Arc<Mutex<Duties>>);

/// What to do on a signal.
#[derive(Default)]
pub struct Duties {
    /// Takes the first signal, which then ends nothing.
    request_stop: Option<Box<dyn FnOnce() + Send>>,
    /// Cleared away before dying.
    leftovers: Vec<Arc<Leftovers>>,
}

impl Interrupts {
    pub fn listen(&self) -> io::Result<()> {
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGXFSZ])?;
        let interrupts = self.clone();
        std::thread::Builder::new().spawn(move || {
            // A write past the limit on a file's size then fails with an error, which can be told.
            for signal in signals.forever().filter(|signal| *signal != SIGXFSZ) {
                let mut duties = interrupts.held_off();
                if let Some(request_stop) = duties.request_stop.take() {
                    request_stop();
                    continue;
                }
                duties.leftovers.iter().for_each(|leftovers| leftovers.halt());
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        })?;
        Ok(())
    }

    pub fn watch(&self, leftovers: Arc<Leftovers>) {
        self.held_off().leftovers.push(leftovers);
    }

    /// For a command that can stop in good order by itself.
    #[cfg(feature = "server")]
    pub fn first_ask(&self, request_stop: impl FnOnce() + Send + 'static) {
        self.held_off().request_stop = Some(Box::new(request_stop));
    }

    /// No signal is acted on until the guard is dropped.
    pub fn held_off(&self) -> MutexGuard<'_, Duties> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
