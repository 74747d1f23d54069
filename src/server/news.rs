//! How the server's parts wake each other. Nothing depends on it but speed: everyone also looks in the store.

use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, broadcast, watch};

/// Submissions share these by their ids, so there is nothing to clear away.
const BELLS: usize = 1024;
const MOST_UNSENT: usize = 1024;

pub struct News {
    /// There may be a job for this process to take.
    pub queue: Notify,
    bells: Vec<watch::Sender<()>>,
    outgoing: broadcast::Sender<Item>,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Item {
    Queued,
    /// This submission has come a step further.
    Moved(i64),
}

impl Default for News {
    fn default() -> News {
        News {
            queue: Notify::new(),
            bells: (0..BELLS).map(|_| watch::Sender::new(())).collect(),
            outgoing: broadcast::Sender::new(MOST_UNSENT),
        }
    }
}

impl News {
    pub fn announce_job(&self) {
        self.spread(Item::Queued);
    }

    pub fn announce(&self, submission: i64) {
        self.spread(Item::Moved(submission));
    }

    pub fn follow(&self, submission: i64) -> watch::Receiver<()> {
        self.bell(submission).subscribe()
    }

    /// What is announced here from now on, for passing on to other processes.
    pub fn outgoing(&self) -> broadcast::Receiver<Item> {
        self.outgoing.subscribe()
    }

    /// Whoever waits for it in this process.
    pub fn wake(&self, item: Item) {
        match item {
            Item::Queued => self.queue.notify_one(),
            Item::Moved(submission) => self.bell(submission).send_replace(()),
        }
    }

    fn spread(&self, item: Item) {
        self.wake(item);
        let _ = self.outgoing.send(item);
    }

    fn bell(&self, submission: i64) -> &watch::Sender<()> {
        &self.bells[submission as usize % BELLS]
    }
}
