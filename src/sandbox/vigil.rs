//! Listens for a moment without sleeping, as a core that has gone idle takes a good part of a short case's time to wake.

use std::io;
use std::time::{Duration, Instant};

use super::process::{Bell, Process};

/// Most cases are over by then. A longer one costs this again at each tick.
const VIGIL: Duration = Duration::from_micros(150);

impl Process<'_> {
    /// Only for the process of a lone submission: in a class, another student could use the core.
    pub(super) fn keep_vigil(&mut self) {
        self.has_vigil = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
    }

    pub(super) fn listen_for_answer(&mut self, time: Duration) -> io::Result<Bell> {
        let started = Instant::now();
        while self.has_vigil && started.elapsed() < VIGIL.min(time) {
            match self.listen(Duration::ZERO)? {
                Bell::Silent => {}
                bell => return Ok(bell),
            }
        }
        self.listen(time)
    }
}
