//! Values, how they print and how they compare. The same for every language.

pub mod arithmetic;
mod compare;
mod data;
pub mod output;
mod pattern;
mod show;
mod transcript;
mod wire;

pub use compare::{order, same, sorted, sorted_pairs};
pub use data::{Kind, MAX_DEPTH, MAX_SIZE, Value};
pub use pattern::Pattern;
pub use show::{write_items, write_separated};
pub use transcript::{Prompt, Transcript};
pub use wire::{Tagged, VALUE_TOO_LARGE};
