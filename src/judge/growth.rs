//! `memory: bounded`: whether live memory is still growing once a case is under way.

use crate::call::Action;
use crate::outcome::FailureKind;

/// When to weigh, in thousandths of the case. There are several uneven points at each end, so that a
/// solution which sweeps now and then is not caught empty at one and full at the other.
const EARLY: [usize; 5] = [200, 217, 239, 262, 290];
const MIDDLE: [usize; 3] = [443, 596, 750];
const LATE: [usize; 5] = [903, 929, 958, 981, 1000];

pub fn with_weighings(actions: Vec<Action>) -> Vec<Action> {
    let total = actions.len();
    let mut points = EARLY.iter().chain(&MIDDLE).chain(&LATE).map(|point| point * total / 1000).peekable();
    let mut weighed = Vec::new();
    for (done, action) in (1..).zip(actions) {
        weighed.push(action);
        while points.next_if(|point| *point <= done).is_some() {
            weighed.push(Action::Weigh);
        }
    }
    weighed
}

pub fn judge(weights: &[i64], calls: usize) -> Option<FailureKind> {
    let per_call =
        |from: i64, to: i64, thousandths: usize| (to as f64 - from as f64) / (thousandths * calls) as f64 * 1000.0;
    let overall = |weights: &[i64]| Some(per_call(*weights.first()?, *weights.last()?, 1000 - EARLY[0]));
    let counted = without_a_lone_rise(weights);
    let (early, late) = (counted.get(..EARLY.len())?, counted.get(EARLY.len() + MIDDLE.len()..)?);
    let at_least = per_call(*early.iter().max()?, *late.iter().min()?, LATE[0] - EARLY[EARLY.len() - 1]);
    let is_growing = overall(&counted)?.min(at_least) >= 1.0;
    is_growing.then_some(FailureKind::MemoryGrows { bytes_per_call: overall(weights)?, calls })
}

/// Cuts the largest lasting rise down to the second largest. What the first `import` or `printf` takes is no leak, and a
/// leak rises more than once.
fn without_a_lone_rise(weights: &[i64]) -> Vec<i64> {
    let lasting = |at: usize| weights[at..].iter().copied().min().unwrap_or_default();
    let mut rises: Vec<(i64, usize)> =
        (1..weights.len()).map(|at| (lasting(at).saturating_sub(lasting(at - 1)), at)).collect();
    rises.sort_unstable();
    let mut counted = weights.to_vec();
    // A container that started out large may double only once, which nearly doubles all that is held.
    let is_a_doubling = |rise, at: usize| (weights[at - 1] / 3 * 2..=weights[at - 1]).contains(&rise);
    if let [.., (second, _), (largest, at)] = rises[..]
        && !is_a_doubling(largest, at)
    {
        counted[at..].iter_mut().for_each(|weight| *weight = weight.saturating_sub(largest - second));
    }
    counted
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `held` gives the bytes after so many calls.
    fn grows(calls: usize, held: impl Fn(usize) -> usize) -> bool {
        let points = EARLY.iter().chain(&MIDDLE).chain(&LATE);
        judge(&points.map(|point| held(point * calls / 1000) as i64).collect::<Vec<_>>(), calls).is_some()
    }

    #[test]
    fn one_rise_is_no_leak_and_hides_none() {
        for at in (0..5000).step_by(50) {
            let once = |done| if done > at { 500_000 } else { 0 };
            assert!(!grows(5000, once), "{at}");
            assert!(grows(5000, |done| once(done) + 2 * done), "{at}");
        }
    }

    #[test]
    fn what_is_held_for_a_while_hides_no_leak() {
        for at in (1500..4000).step_by(50) {
            let briefly = |done| if (at..at + 500).contains(&done) { 500_000 } else { 0 };
            assert!(grows(5000, |done| briefly(done) + 2 * done), "{at}");
        }
    }

    #[test]
    fn a_container_that_doubles_grows_however_long_the_case_is() {
        for calls in (5000..20_000).step_by(37) {
            assert!(grows(calls, |done| 4 * done.next_power_of_two()), "{calls}");
        }
        assert!(grows(5000, |done| 100 + 8 * done.max(4096).next_power_of_two()));
    }

    #[test]
    fn the_limit_is_a_byte_for_each_call() {
        assert!(grows(5000, |done| done * 101 / 100));
        assert!(!grows(5000, |done| done * 99 / 100));
    }
}
