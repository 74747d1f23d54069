//! Puts an outcome into words, and clips them to what a reader can take in.

mod cells;
mod conversation;
mod difference;
mod excerpt;
mod failure;
mod line_diff;
mod own_tests;
mod place;
mod program;
mod record;
mod shapes;

#[cfg(any(test, fuzzing))]
pub use difference::{of_outputs, of_values};
pub use failure::Detail;
pub use place::{part, place};
pub use record::{record, record_with_remedy, rule_record};
