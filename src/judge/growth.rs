//! `memory: bounded`: whether live memory is still growing once a case is under way.
//!
//! A case that goes on is measured in lengths: each has as many steps as the case itself, and is weighed as it is.

use std::ops::Range;

use crate::call::Action;
use crate::outcome::FailureKind;

/// When to weigh, in thousandths of the case. There are several at each end, so that a solution which sweeps now and
/// then is not caught empty at one and full at the other. They are uneven, so that no sweep keeps in step with them.
const EARLY: [usize; 5] = [200, 217, 239, 262, 290];
const MIDDLE: [usize; 4] = [430, 490, 620, 780];
const LATE: [usize; 5] = [903, 929, 958, 981, 1000];
pub const WEIGHINGS: usize = EARLY.len() + MIDDLE.len() + LATE.len();
const MAX_ONE_OFFS: usize = 3;
/// How the languages' own containers grow when they are full.
const GROWTH_FACTORS: [f64; 3] = [1.5, 2.0, MAX_RESIZE_FACTOR];
const MAX_RESIZE_FACTOR: f64 = 4.0;

fn points() -> impl Iterator<Item = usize> {
    EARLY.into_iter().chain(MIDDLE).chain(LATE)
}

pub fn with_weighings<'a>(actions: &[Action<'a>]) -> Vec<Action<'a>> {
    let mut points = points().map(|point| point * actions.len() / 1000).peekable();
    let mut weighed = Vec::new();
    for (done, action) in (1..).zip(actions) {
        weighed.push(*action);
        while points.next_if(|point| *point <= done).is_some() {
            weighed.push(Action::Weigh);
        }
    }
    weighed
}

/// The growth that `judge` gives as so many bytes for each call.
pub fn in_all(bytes_per_call: f64, calls: usize) -> f64 {
    bytes_per_call * (calls * (1000 - EARLY[0])) as f64 / 1000.0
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

/// Whether memory only rises, and in more jumps than things that are set up once would make. Those of the early part do
/// not count, as right code may still be settling then.
pub fn is_gradual(weights: &[i64], calls: usize) -> bool {
    let judged_part = weights.get(EARLY.len() - 1..).unwrap_or_default();
    !jumps(weights, calls).is_empty() && jumps(judged_part, calls).len() > MAX_ONE_OFFS
}

/// Whether so many `bytes` are little enough, beside what was held in the early part, to come of resizing that.
pub fn may_be_resize(weights: &[i64], bytes: f64) -> bool {
    weights.iter().take(EARLY.len()).any(|held| bytes <= *held as f64 * (MAX_RESIZE_FACTOR - 1.0))
}

/// Whether memory only rises, and a jump is just 1.5 or 2 times the one before, as those of one container are.
/// A queue and a map that each double once come near that, so little is allowed.
pub fn keeps_doubling(weights: &[i64], calls: usize) -> bool {
    let is_next = |ratio: f64| (1.48..1.52).contains(&ratio) || (1.97..2.03).contains(&ratio);
    jumps(weights, calls).windows(2).any(|pair| is_next(pair[1] / pair[0]))
}

/// The rises of more than a runtime's own comings and goings. None, if memory also falls: code that sweeps now and then
/// rises in between, and that tells nothing.
fn jumps(weights: &[i64], calls: usize) -> Vec<f64> {
    let changes = weights.windows(2).map(|pair| pair[1] as f64 - pair[0] as f64);
    let changes: Vec<f64> = changes.filter(|change| change.abs() > calls as f64 / 8.0).collect();
    if changes.iter().all(|change| *change > 0.0) { changes } else { Vec::new() }
}

/// For a case that goes on: the heights to which memory has risen since its first length. A rise counts once it has
/// lasted for a length, and is above all before it by half a byte a call.
pub fn later_rises(weights: &[i64], calls: usize) -> Vec<i64> {
    let mut lengths = weights.windows(WEIGHINGS).filter_map(|length| length.iter().min().zip(length.iter().max()));
    let Some((_, mut ceiling)) = lengths.next() else { return Vec::new() };
    let mut rises = Vec::new();
    for (least, most) in lengths {
        if *least as f64 > *ceiling as f64 + calls as f64 / 2.0 {
            rises.push(*least);
            ceiling = most;
        }
    }
    rises
}

/// Whether a case that goes on has grown by more than right code does when a second container doubles.
pub fn keeps_growing(weights: &[i64], calls: usize) -> bool {
    match later_rises(weights, calls)[..] {
        [] => false,
        [height] => weights.iter().take(WEIGHINGS).all(|weight| height / 2 > *weight),
        _ => true,
    }
}

/// Whether a case that goes on did not grow this time, or later held no more than it did early on, so that nothing was kept.
pub fn has_fallen_back(weights: &[i64], calls: usize) -> bool {
    let Some((first, later)) = weights.split_at_checked(WEIGHINGS) else { return false };
    let early = first[..EARLY.len()].iter().max();
    judge(first, calls).is_none() || later.iter().any(|weight| Some(weight) <= early)
}

/// If a case that goes on has jumped again as one container would: the lengths by which a leak at that pace must jump a
/// third time. Nothing sooner tells a slow leak among many live items from a hash table that doubles twice to settle.
pub fn third_jump_due(weights: &[i64]) -> Option<usize> {
    let (first_at, first) = largest_rise(weights, EARLY.len()..WEIGHINGS).filter(|(_, bytes)| *bytes > 0)?;
    let (second_at, second) = largest_rise(weights, WEIGHINGS..weights.len())?;
    let factor = GROWTH_FACTORS.into_iter().find(|factor| (second as f64 / first as f64 / factor - 1.0).abs() < 0.1)?;
    let points: Vec<usize> = points().collect();
    let when = |at: usize| (at / WEIGHINGS) as f64 + points[at % WEIGHINGS] as f64 / 1000.0;
    let third = when(second_at) + factor * (when(second_at) - when(first_at - 1));
    // The pace varies by chance, and a rise must last for a length to count.
    Some((third * 1.1).ceil() as usize + 1)
}

/// Where among the positions `within` memory rose furthest above all before it, and by how much.
fn largest_rise(weights: &[i64], within: Range<usize>) -> Option<(usize, i64)> {
    let rise = |at: usize| Some((at, weights.get(at)?.saturating_sub(*weights[..at].iter().max()?)));
    within.filter_map(rise).max_by_key(|(_, bytes)| *bytes)
}

/// The largest rise to a new height, after a case's early part.
pub struct Jump {
    /// The repeats that lead up to it. They are fewer than had been run before it.
    pub run_up: Range<usize>,
    /// Between what was held before it and what was held after.
    halfway: i64,
    bytes: i64,
}

impl Jump {
    /// `None` if the case has too few `repeats` to place it.
    pub fn largest(weights: &[i64], repeats: usize) -> Option<Jump> {
        let first_length = weights.get(..WEIGHINGS)?;
        let points: Vec<usize> = points().map(|point| (point * repeats).div_ceil(1000)).collect();
        let (at, bytes) = largest_rise(weights, EARLY.len()..WEIGHINGS)?;
        let height_before = *weights[..at].iter().max()?;
        let run_up = points[at] - points[at - 1] * 9 / 10..points[at];
        let held_after =
            held_lately(first_length)?.max(weights.get(..at + LATE.len()).and_then(held_lately).unwrap_or(0));
        (run_up.start < points[at - 1]).then(|| Jump {
            run_up,
            halfway: height_before.min(held_after).midpoint(held_after),
            bytes,
        })
    }

    /// To the same height, or by just as much from a lower level, as when another container has not had to grow.
    pub fn has_come_again(&self, weights: &[i64]) -> bool {
        let is_the_same = |three: &[i64]| three[0] == three[1] && three[2].saturating_sub(three[1]) == self.bytes;
        held_lately(weights) >= Some(self.halfway) || self.bytes > 0 && weights.windows(3).any(is_the_same)
    }
}

/// The least of the last few, as a single weight may be a passing peak.
fn held_lately(weights: &[i64]) -> Option<i64> {
    weights.last_chunk::<{ LATE.len() }>()?.iter().copied().min()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `held` gives the bytes after so many calls.
    fn weights(calls: usize, held: impl Fn(usize) -> usize) -> Vec<i64> {
        points().map(|point| held(point * calls / 1000) as i64).collect()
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
        for period in 20..2000 {
            let held = |done: usize| 100 * (done % period) + if done > 2000 { 500_000 } else { 0 };
            let mut all = weights(5000, held);
            assert!(!is_gradual(&all, 5000), "{period}");
            for length in 1..16 {
                all.extend(weights(5000, |done| held(length * 5000 + done)));
                assert!(later_rises(&all, 5000).is_empty(), "{period}");
            }
        }
    }

    fn weights_for(lengths: usize, held: impl Fn(usize) -> usize) -> Vec<i64> {
        (0..lengths).flat_map(|length| weights(5000, |done| held(length * 5000 + done))).collect()
    }

    fn keeps_growing_for(lengths: usize, held: impl Fn(usize) -> usize) -> bool {
        keeps_growing(&weights_for(lengths, held), 5000)
    }

    #[test]
    fn a_slow_leak_among_live_items_jumps_a_third_time_when_that_is_due() {
        for first in (1500..4500).step_by(500) {
            for second in (5100..80_000).step_by(1700) {
                let doublings = || (0..).map(|n| first + ((1 << n) - 1) * (second - first));
                let held = |done| 500_000 + (70_000 << doublings().take_while(|at| done > *at).count());
                let lengths = third_jump_due(&weights_for(16, held)).unwrap_or(16);
                assert!(keeps_growing_for(lengths.max(16), held), "{first} {second}");
            }
        }
    }

    #[test]
    fn a_jump_at_the_very_end_must_come_again_whole() {
        let held = |done| if done > 4600 { 70_000 } else { 0 } + if done > 2000 { 30_000 } else { 0 };
        let jump = Jump::largest(&weights_for(2, held), 5000).unwrap();
        assert!(jump.has_come_again(&[100_000; 5]) && !jump.has_come_again(&[30_000; 5]));
        assert!(jump.has_come_again(&[0, 0, 70_000]) && !jump.has_come_again(&[0, 9000, 79_000]));
    }

    #[test]
    fn a_container_that_fills_is_told_from_two_that_each_double_once() {
        for first in (1500..4500).step_by(100) {
            let container = |factor: usize, done| (0..).map(|n| first * factor.pow(n)).find(|room| *room >= done);
            assert!(keeps_growing_for(5, |done| 500_000 + 4 * container(2, done).unwrap()), "{first}");
            for factor in 2..=16 {
                assert!(keeps_growing_for(16, |done| 4 * container(factor, done).unwrap()), "{first} {factor}");
            }
            for second in (5000..80_000).step_by(1000) {
                let held = |done| (4000 << usize::from(done > first)) + (90_000 << usize::from(done > second));
                assert!(!keeps_growing_for(16, held), "{first} {second}");
            }
        }
    }

    #[test]
    fn a_run_up_ends_after_its_jump_and_is_too_short_to_fill_the_container() {
        for at in 1451..=4515 {
            let jump = Jump::largest(&weights(5000, |done| if done >= at { 9000 } else { 0 }), 5000).unwrap();
            let run_up = &jump.run_up;
            assert!(run_up.len() < at && run_up.start + 500 < at && at <= run_up.end, "{at}: {run_up:?}");
            assert!(
                jump.has_come_again(&[0, 8000, 8000, 8000, 8000, 8000]) && !jump.has_come_again(&[0, 0, 0, 0, 9500])
            );
        }
    }

    #[test]
    fn code_that_settles_early_and_resizes_once_does_not_grow_gradually() {
        let settles = |done: usize| 10 * done.min(1450) + if done > 2000 { 40_000 } else { 0 };
        assert!(grows(5000, settles) && !is_gradual(&weights(5000, settles), 5000));
        assert!(is_gradual(&weights(5000, |done| 10 * done), 5000));
    }

    #[test]
    fn memory_that_only_wavers_falls_back() {
        let first = weights(5000, |done| if done > 2000 { 9000 } else { 0 });
        let going_on = |later: usize| [first.clone(), weights(5000, |_| later), weights(5000, |_| 9000)].concat();
        assert!(has_fallen_back(&going_on(0), 5000) && !has_fallen_back(&going_on(2000), 5000));
    }

    #[test]
    fn the_limit_is_a_byte_for_each_call() {
        assert!(grows(5000, |done| done * 101 / 100));
        assert!(!grows(5000, |done| done * 99 / 100));
    }
}
