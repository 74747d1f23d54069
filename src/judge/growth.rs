//! `memory: bounded`: whether live memory is still growing once a case is under way.

use crate::call::Action;
use crate::outcome::FailureKind;

/// When to weigh, in thousandths of the case. There are several uneven points at each end, so that a
/// solution which sweeps now and then is not caught empty at one and full at the other.
const EARLY: [usize; 5] = [200, 217, 239, 262, 290];
const MIDDLE: [usize; 3] = [443, 596, 750];
const LATE: [usize; 5] = [903, 929, 958, 981, 1000];
pub const WEIGHINGS: usize = EARLY.len() + MIDDLE.len() + LATE.len();

pub fn with_weighings<'a>(actions: &[Action<'a>]) -> Vec<Action<'a>> {
    let mut points = EARLY.iter().chain(&MIDDLE).chain(&LATE).map(|point| point * actions.len() / 1000).peekable();
    let mut weighed = Vec::new();
    for (done, action) in (1..).zip(actions) {
        weighed.push(*action);
        while points.next_if(|point| *point <= done).is_some() {
            weighed.push(Action::Weigh);
        }
    }
    weighed
}

/// Holds the early `weights` against the late ones, whatever lies between.
pub fn judge(weights: &[i64], calls: usize) -> Option<FailureKind> {
    let per_call =
        |from: i64, to: i64, thousandths: usize| (to as f64 - from as f64) / (thousandths * calls) as f64 * 1000.0;
    let (early, late) = (weights.first_chunk::<{ EARLY.len() }>()?, weights.last_chunk::<{ LATE.len() }>()?);
    let overall = per_call(*early.first()?, *late.last()?, 1000 - EARLY[0]);
    let at_least = per_call(*early.iter().max()?, *late.iter().min()?, LATE[0] - EARLY[EARLY.len() - 1]);
    (overall.min(at_least) >= 1.0).then_some(FailureKind::MemoryGrows { bytes_per_call: overall, calls })
}

/// Whether memory only rises, and in more jumps than things that are set up once would make.
pub fn is_gradual(weights: &[i64], calls: usize) -> bool {
    jumps(weights, calls).len() > 3
}

/// Whether memory only rises, and a jump is about twice the one before, as those of a container are.
pub fn keeps_doubling(weights: &[i64], calls: usize) -> bool {
    jumps(weights, calls).windows(2).any(|pair| (1.4..2.2).contains(&(pair[1] / pair[0])))
}

/// For a case that goes on: whether its latest weights all lie above its first, by half a byte a call.
pub fn has_grown_again(weights: &[i64], calls: usize) -> bool {
    let Some((first, later)) = weights.split_first_chunk::<WEIGHINGS>() else { return false };
    let ceiling = first.iter().copied().max().unwrap_or_default() as f64 + calls as f64 / 2.0;
    later.last_chunk::<WEIGHINGS>().is_some_and(|latest| latest.iter().all(|weight| *weight as f64 > ceiling))
}

/// The rises of more than a runtime's own comings and goings. None, if memory also falls: code that sweeps now and then
/// rises in between, and that tells nothing.
fn jumps(weights: &[i64], calls: usize) -> Vec<f64> {
    let changes = weights.windows(2).map(|pair| pair[1] as f64 - pair[0] as f64);
    let changes: Vec<f64> = changes.filter(|change| change.abs() > calls as f64 / 8.0).collect();
    if changes.iter().all(|change| *change > 0.0) { changes } else { Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `held` gives the bytes after so many calls.
    fn weights(calls: usize, held: impl Fn(usize) -> usize) -> Vec<i64> {
        EARLY.iter().chain(&MIDDLE).chain(&LATE).map(|point| held(point * calls / 1000) as i64).collect()
    }

    fn grows(calls: usize, held: impl Fn(usize) -> usize) -> bool {
        judge(&weights(calls, held), calls).is_some()
    }

    #[test]
    fn what_is_held_for_a_while_is_no_jump_and_hides_no_leak() {
        for at in (1500..4000).step_by(50) {
            let briefly = |done| if (at..at + 500).contains(&done) { 500_000 } else { 0 };
            assert!(jumps(&weights(5000, briefly), 5000).is_empty(), "{at}");
            assert!(grows(5000, |done| briefly(done) + 2 * done), "{at}");
        }
    }

    #[test]
    fn a_container_that_doubles_is_seen_however_long_the_case_is() {
        for calls in (5000..20_000).step_by(37) {
            let held = |done: usize| 500_000 + 4 * done.next_power_of_two();
            assert!(grows(calls, held), "{calls}");
            assert!(keeps_doubling(&weights(calls, held), calls), "{calls}");
        }
    }

    #[test]
    fn a_sweeper_that_jumps_once_is_not_taken_for_a_leak() {
        // A longer sweep can fall in step with the weighings, which are some 750 calls apart.
        for period in 20..700 {
            let held = |done: usize| 100 * (done % period) + if done > 2000 { 500_000 } else { 0 };
            let mut all = weights(5000, held);
            assert!(!is_gradual(&all, 5000), "{period}");
            for length in 1..16 {
                all.extend(weights(5000, |done| held(length * 5000 + done)));
                assert!(!has_grown_again(&all, 5000), "{period}");
            }
        }
    }

    #[test]
    fn the_limit_is_a_byte_for_each_call() {
        assert!(grows(5000, |done| done * 101 / 100));
        assert!(!grows(5000, |done| done * 99 / 100));
    }
}
