//! Stopping one job, and no other.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::error::SandboxError;

/// Any clone cancels the job that was given another. Its processes are stopped within a few milliseconds.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    is_set: Arc<AtomicBool>,
    whole: Option<Arc<Cancel>>,
}

impl Cancel {
    pub fn cancel(&self) {
        self.is_set.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_set.load(Ordering::Relaxed) || self.whole.as_ref().is_some_and(|whole| whole.is_cancelled())
    }

    /// For a part of the job, which can also be stopped by itself.
    pub(crate) fn part(&self) -> Cancel {
        Cancel { is_set: Arc::default(), whole: Some(Arc::new(self.clone())) }
    }

    pub(crate) fn check(&self) -> Result<(), SandboxError> {
        if self.is_cancelled() { Err(SandboxError::Cancelled) } else { Ok(()) }
    }
}
