//! The course's problems, as versions that never change: from their folder into the store, and from there to any judge.

mod catalogue;
mod library;
mod publisher;
mod survey;
mod trial;
mod version;

pub use catalogue::{Catalogue, Offer};
pub use library::Library;
pub use publisher::Publisher;
pub use version::{Version, VersionError};
