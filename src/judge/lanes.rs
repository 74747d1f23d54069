//! Spreads one submission's rules, or one rule's cases, over the cores that are spare.
//!
//! Results are taken in their order, so that what comes out is the same on any number of cores.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use crate::parallel;
use crate::sandbox::Cancel;

/// How often work that is waiting looks for a core that has come free.
const GLANCE: Duration = Duration::from_millis(5);

/// Those that one job may use besides its own.
pub struct Cores {
    allowed: usize,
    /// Counting them reads several files, which a quick job need not pay for.
    on_the_machine: OnceLock<usize>,
    taken: AtomicUsize,
}

/// Given back when it is dropped.
struct Core<'a>(&'a Cores);

impl Cores {
    pub fn new(allowed: usize) -> Cores {
        Cores { allowed, on_the_machine: OnceLock::new(), taken: AtomicUsize::new(0) }
    }

    fn take(&self) -> Option<Core<'_>> {
        let spare = self.on_the_machine.get_or_init(|| parallel::cores().get()) - 1;
        let one_more = |taken| (taken < spare.min(self.allowed)).then_some(taken + 1);
        self.taken.fetch_update(Relaxed, Relaxed, one_more).ok().map(|_| Core(self))
    }
}

impl Drop for Core<'_> {
    fn drop(&mut self) {
        self.0.taken.fetch_sub(1, Relaxed);
    }
}

/// A lane is a thread, with an `L` to work in.
pub struct Lanes<'a, L> {
    pub cores: &'a Cores,
    /// For how long the calling thread takes up items by itself. A thread would cost a quick job a twentieth of its time.
    pub head_start: Duration,
    pub first: L,
    pub another: &'a dyn Fn() -> L,
    /// Stops the work that is under way, once its results are not wanted.
    pub stop: &'a Cancel,
}

impl<L: Send> Lanes<'_, L> {
    /// Does `work` for each of the `items`, and passes the results to `take` until that has had enough.
    pub fn run<T: Sync, R: Send>(
        mut self,
        items: &[T],
        work: impl Fn(&mut L, &T) -> R + Sync,
        mut take: impl FnMut(R) -> ControlFlow<()>,
    ) {
        let (started, mut may_spread) = (Instant::now(), self.cores.allowed > 0);
        for (at, item) in items.iter().enumerate() {
            if may_spread && at + 1 < items.len() && started.elapsed() >= self.head_start {
                match self.run_on_threads(&items[at..], &work, &mut take) {
                    Ok(()) => return,
                    Err(_) => may_spread = false,
                }
            }
            if take(work(&mut self.first, item)).is_break() {
                return;
            }
        }
    }

    /// Fails, with nothing done, if the system refuses a thread.
    fn run_on_threads<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: &(impl Fn(&mut L, &T) -> R + Sync),
        take: &mut impl FnMut(R) -> ControlFlow<()>,
    ) -> std::io::Result<()> {
        let (next, (sender, results)) = (AtomicUsize::new(0), mpsc::channel());
        let drive = |lane: &mut L| {
            while let at = next.fetch_add(1, Relaxed)
                && let Some(item) = items.get(at)
            {
                let _ = sender.send((at, catch_unwind(AssertUnwindSafe(|| work(lane, item)))));
            }
        };
        let Lanes { cores, first, another, stop, .. } = self;
        thread::scope(|scope| {
            parallel::thread().spawn_scoped(scope, || drive(first))?;
            let (mut early, mut taken, mut lanes) = (BTreeMap::new(), 0, 1);
            while taken < items.len() {
                while next.load(Relaxed).max(lanes) < items.len()
                    && let Some(core) = cores.take()
                {
                    let mut lane = another();
                    lanes += 1;
                    // The others go on if this is refused.
                    let _ = parallel::thread().spawn_scoped(scope, move || {
                        drive(&mut lane);
                        drop(core);
                    });
                }
                let Some(result) = early.remove(&taken) else {
                    early.extend(results.recv_timeout(GLANCE));
                    continue;
                };
                taken += 1;
                let flow = result.map(&mut *take);
                if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                    next.store(items.len(), Relaxed);
                    stop.cancel();
                    return flow.map(drop).or_else(|panic| resume_unwind(panic));
                }
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn taken_until(last: u64, allowed: usize) -> (Vec<u64>, bool) {
        let (cores, stop) = (Cores::new(allowed), Cancel::default());
        let lanes = Lanes { cores: &cores, head_start: Duration::ZERO, first: (), another: &|| (), stop: &stop };
        let mut taken = Vec::new();
        // The earlier ones take longer, so that they finish out of order.
        let work = |_: &mut (), item: &u64| {
            thread::sleep(Duration::from_millis(8 - item));
            *item
        };
        lanes.run(&[0, 1, 2, 3, 4, 5], work, |item| {
            taken.push(item);
            if item == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        (taken, cores.taken.into_inner() == 0)
    }

    #[test]
    fn results_come_in_order_and_every_core_is_given_back() {
        for allowed in [0, 1, 8] {
            assert_eq!(taken_until(9, allowed), (vec![0, 1, 2, 3, 4, 5], true));
            assert_eq!(taken_until(2, allowed), (vec![0, 1, 2], true));
        }
    }
}
