//! Remembers what succeeded, and tries again what failed.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// After a second failure in a row, the next try waits this many times as long as that one took.
const PAUSE_FACTOR: u32 = 10;

/// When something that failed may be tried again: at once the first time, and then so seldom that a class of a
/// thousand spends under a tenth of its time on it.
pub struct Backoff<E> {
    last: Option<(E, Instant)>,
}

impl<E> Default for Backoff<E> {
    fn default() -> Self {
        Backoff { last: None }
    }
}

impl<E: Clone> Backoff<E> {
    /// Gives the last failure, if it is too soon for another try.
    pub fn check(&self) -> Result<(), E> {
        match &self.last {
            Some((error, until)) if Instant::now() < *until => Err(error.clone()),
            _ => Ok(()),
        }
    }

    pub fn note_failure(&mut self, error: &E, took: Duration) {
        let pause = if self.last.is_some() { took * PAUSE_FACTOR } else { Duration::ZERO };
        self.last = Some((error.clone(), Instant::now() + pause));
    }
}

/// A value that is made when it is first wanted. Threads that meet here take turns.
pub struct Memo<T, E> {
    state: Mutex<State<T, E>>,
}

struct State<T, E> {
    value: Option<T>,
    backoff: Backoff<E>,
}

impl<T, E> Default for Memo<T, E> {
    fn default() -> Self {
        Memo { state: Mutex::new(State { value: None, backoff: Backoff::default() }) }
    }
}

impl<T: Clone, E: Clone> Memo<T, E> {
    /// Makes the value again if it is no longer good.
    pub fn get(&self, is_good: impl FnOnce(&T) -> bool, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = state.value.as_ref().filter(|value| is_good(value)) {
            return Ok(value.clone());
        }
        state.backoff.check()?;
        let started = Instant::now();
        let result = make();
        match &result {
            Ok(value) => *state = State { value: Some(value.clone()), backoff: Backoff::default() },
            Err(error) => state.backoff.note_failure(error, started.elapsed()),
        }
        result
    }

    /// For a failure that was one caller's own, and is not to be held against the others.
    pub fn forget_failures(&self) {
        self.state.lock().unwrap_or_else(PoisonError::into_inner).backoff = Backoff::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_failure_is_tried_again_and_a_success_is_kept() {
        let memo = Memo::<u8, &str>::default();
        let get = |result| memo.get(|_| true, || result);
        assert_eq!([get(Err("no")), get(Ok(1)), get(Ok(2))], [Err("no"), Ok(1), Ok(1)]);
        assert_eq!(memo.get(|_| false, || Ok(3)), Ok(3));
    }

    #[test]
    fn a_slow_failure_that_repeats_is_not_paid_for_each_time() {
        let mut backoff = Backoff::default();
        backoff.note_failure(&"no", Duration::from_secs(60));
        assert_eq!(backoff.check(), Ok(()));
        backoff.note_failure(&"still no", Duration::from_secs(60));
        assert_eq!(backoff.check(), Err("still no"));
    }
}
