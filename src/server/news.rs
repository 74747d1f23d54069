//! How the parts of one process wake each other. Nothing depends on it but speed: everyone also looks in the store.

use tokio::sync::{Notify, watch};

/// Submissions share these by their ids, so there is nothing to clear away.
const BELLS: usize = 1024;

pub struct News {
    /// There may be a job to take.
    pub queue: Notify,
    bells: Vec<watch::Sender<()>>,
}

impl Default for News {
    fn default() -> News {
        News { queue: Notify::new(), bells: (0..BELLS).map(|_| watch::Sender::new(())).collect() }
    }
}

impl News {
    pub fn announce(&self, submission: i64) {
        self.bell(submission).send_replace(());
    }

    pub fn follow(&self, submission: i64) -> watch::Receiver<()> {
        self.bell(submission).subscribe()
    }

    fn bell(&self, submission: i64) -> &watch::Sender<()> {
        &self.bells[submission as usize % BELLS]
    }
}
