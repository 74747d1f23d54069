//! Which of a student's attempts counts, where a download holds them all.

use std::collections::{BTreeMap, BTreeSet};

use crate::text;

/// The year, month, day, hour, minute and second.
pub type Time = [u32; 6];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attempt {
    /// Work on one assignment does not replace work on another.
    pub assignment: String,
    /// `None` if it cannot be read.
    pub time: Option<Time>,
    /// The time as the download gives it.
    pub written: String,
}

#[derive(Debug, thiserror::Error)]
#[error("their dates do not show which is the last: {0}\nhelp: remove all but one from the download")]
pub struct UnclearOrder(String);

/// The last attempt at each assignment. A note says so where there were others.
pub fn last<'a>(
    attempts: impl Iterator<Item = &'a Attempt>,
    notes: &mut Vec<String>,
) -> Result<Vec<&'a Attempt>, UnclearOrder> {
    let mut by_assignment = BTreeMap::<&str, BTreeSet<&Attempt>>::new();
    for attempt in attempts {
        by_assignment.entry(&attempt.assignment).or_default().insert(attempt);
    }
    let mut counted = Vec::new();
    for attempts in by_assignment.into_values() {
        let Some(&last) = attempts.last() else { continue };
        if attempts.len() > 1 {
            if attempts.iter().any(|attempt| attempt.time.is_none()) {
                return Err(UnclearOrder(text::listed(attempts.iter().map(|attempt| &attempt.written))));
            }
            notes.push(format!("This is the last of {} attempts, handed in on {}.", attempts.len(), last.written));
        }
        counted.push(last);
    }
    Ok(counted)
}
