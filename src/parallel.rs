//! Spreads work over threads, and keeps its order.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Room for the deepest values and expressions that are allowed.
const STACK_BYTES: usize = 8 << 20;

/// Counting them reads several files.
pub fn cores() -> NonZero<usize> {
    thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN)
}

/// One that can judge.
pub fn thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    jobs: Option<NonZero<usize>>,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let jobs = jobs.unwrap_or_else(cores).get().min(items.len());
    let next = AtomicUsize::new(0);
    let worker = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|at| Some((at, work(items.get(at)?)))).collect::<Vec<_>>()
    };
    let mut done = thread::scope(|scope| {
        // This thread works too, so it does no harm if the system refuses some.
        let others: Vec<_> = (1..jobs).filter_map(|_| thread().spawn_scoped(scope, worker).ok()).collect();
        let mut done = worker();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}
