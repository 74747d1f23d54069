//! Takes jobs from the store's queue, judges them, and stores their results.

mod dispatch;
mod heartbeat;
mod judges;
mod languages;
mod tending;

pub use dispatch::work;
pub use languages::{all_languages, installed_languages};
pub use tending::Worker;
