//! `memory: bounded`: whether live memory is still growing once a case is under way.

use crate::call::Action;
use crate::outcome::Failure;

/// When to weigh, in thousandths of the case. There are several uneven points at each end, so that a
/// solution which sweeps now and then is not caught empty at one and full at the other.
const EARLY: [usize; 5] = [200, 217, 239, 262, 290];
const LATE: [usize; 5] = [903, 929, 958, 981, 1000];

pub fn with_weighings(actions: Vec<Action>) -> Vec<Action> {
    let points: Vec<usize> = EARLY.iter().chain(&LATE).map(|point| point * actions.len() / 1000).collect();
    let weighings =
        |done: usize| std::iter::repeat_n(Action::Weigh(()), points.iter().filter(|&&point| point == done).count());
    (1..).zip(actions).flat_map(|(done, action)| [action].into_iter().chain(weighings(done))).collect()
}

pub fn judge(weights: &[i64], steps: usize) -> Option<Failure> {
    let (early, late) = weights.split_at_checked(EARLY.len())?;
    let per_step =
        |from: i64, to: i64, thousandths: usize| (to as f64 - from as f64) / (thousandths * steps) as f64 * 1000.0;
    let overall = per_step(*early.first()?, *late.last()?, 1000 - EARLY[0]);
    let at_least = per_step(*early.iter().max()?, *late.iter().min()?, LATE[0] - EARLY[EARLY.len() - 1]);
    (overall.min(at_least) >= 1.0).then(|| Failure {
        notes: vec!["The answers are right, but something is kept that is no longer needed.".to_owned()],
        ..Failure::saying(format!("Memory keeps growing, by about {overall:.0} bytes per call over {steps} calls."))
    })
}
