//! A class as it stands in the store, in the forms that `grade class` reads and writes. All of it blocks.

mod gathering;
mod gradebook;
mod record;
mod zips;

pub use gathering::{Classwork, Scope};
pub use gradebook::Filling;
