//! `memory: bounded`: whether live memory is still growing once a case is under way.

use crate::call::Action;
use crate::outcome::FailureKind;

/// When to weigh, in thousandths of the case. There are several uneven points at each end, so that a
/// solution which sweeps now and then is not caught empty at one and full at the other.
const EARLY: [usize; 5] = [200, 217, 239, 262, 290];
const LATE: [usize; 5] = [903, 929, 958, 981, 1000];

pub fn with_weighings(actions: Vec<Action>) -> Vec<Action> {
    let total = actions.len();
    let mut points = EARLY.iter().chain(&LATE).map(|point| point * total / 1000).peekable();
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
    let (early, late) = weights.split_at_checked(EARLY.len())?;
    let per_call =
        |from: i64, to: i64, thousandths: usize| (to as f64 - from as f64) / (thousandths * calls) as f64 * 1000.0;
    let overall = per_call(*early.first()?, *late.last()?, 1000 - EARLY[0]);
    let at_least = per_call(*early.iter().max()?, *late.iter().min()?, LATE[0] - EARLY[EARLY.len() - 1]);
    (overall.min(at_least) >= 1.0).then_some(FailureKind::MemoryGrows { bytes_per_call: overall, calls })
}
