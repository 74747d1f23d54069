//! Takes jobs from the store's queue, judges them, and stores their results.

mod dispatch;
mod judges;
mod tending;

pub use dispatch::work;
pub use tending::Worker;
