//! Stopping one job, and no other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::SandboxError;

/// Any clone cancels the job that was given another. Its processes are stopped within a few milliseconds.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn check(&self) -> Result<(), SandboxError> {
        if self.is_cancelled() { Err(SandboxError::Cancelled) } else { Ok(()) }
    }
}
