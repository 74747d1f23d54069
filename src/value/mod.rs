//! Values, how they print and how they compare. The same for every language.

pub mod arithmetic;
mod compare;
pub mod contest;
mod data;
pub mod nodes;
pub mod output;
mod pattern;
mod phrases;
mod show;
mod space;
pub mod standard;
mod transcript;
mod wire;

pub use compare::{field_of, order, same, sorted, sorted_pairs};
pub use data::{Form, Kind, MAX_DEPTH, MAX_SIZE, Nodes, Object, Standard, Value};
pub use pattern::Pattern;
pub use phrases::{Phrases, Unmet};
pub use show::{write_items, write_separated};
pub use transcript::{Prompt, Transcript};
pub use wire::{Tagged, VALUE_TOO_LARGE};
