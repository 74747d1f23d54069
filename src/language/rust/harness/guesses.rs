//! A Rust value has no identity, so after some calls we can only guess which object a step's name stands for.
//!
//! The grader is told of each guess. Before it lets a case fail, it runs the case again with each other way of guessing.

use std::cell::Cell;

use crate::channel;

thread_local! {
    /// The choices that are still to be made, as the digits of a number. The lowest is the next.
    static CHOICES: Cell<u64> = const { Cell::new(0) };
}

/// With 0, every guess is the likeliest.
pub fn begin(choices: u64) {
    CHOICES.set(choices);
}

/// One of `0..count`, the likeliest being 0.
pub fn choose(count: usize) -> usize {
    if count < 2 {
        return 0;
    }
    channel::send(&format!(r#"{{"guess":{count}}}"#));
    let choices = CHOICES.replace(CHOICES.get() / count as u64);
    (choices % count as u64) as usize
}

pub fn is_unlikely_one_due() -> bool {
    choose(2) == 1
}
