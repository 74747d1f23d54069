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

/// How many rises last, of more than a runtime's own comings and goings.
pub fn jumps(weights: &[i64], calls: usize) -> usize {
    let lasting = |at: usize| weights[at..].iter().copied().min().unwrap_or_default() as f64;
    (1..weights.len()).map(|at| lasting(at) - lasting(at - 1)).filter(|rise| *rise > calls as f64 / 8.0).count()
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
            assert_eq!(jumps(&weights(5000, briefly), 5000), 0, "{at}");
            assert!(grows(5000, |done| briefly(done) + 2 * done), "{at}");
        }
    }

    #[test]
    fn a_container_that_doubles_is_seen_however_long_the_case_is() {
        for calls in (5000..20_000).step_by(37) {
            assert!(grows(calls, |done| 500_000 + 4 * done.next_power_of_two()), "{calls}");
        }
    }

    #[test]
    fn the_limit_is_a_byte_for_each_call() {
        assert!(grows(5000, |done| done * 101 / 100));
        assert!(!grows(5000, |done| done * 99 / 100));
    }
}
