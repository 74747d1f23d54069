//! What stands between a connection and a handler.

pub mod access;
pub mod body;
mod client;
pub mod guard;
pub mod listener;
mod route;

pub use client::Client;
pub use route::{Access, Route};

use super::refusal::Refusal;

/// For work that may take long enough to hold up other requests.
pub async fn off_the_runtime<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.map_err(Refusal::our_fault)?
}
