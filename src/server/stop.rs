//! The request to stop, which whoever owns the signals hands in.

use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Stop(watch::Sender<bool>);

impl Stop {
    pub fn request(&self) {
        self.0.send_replace(true);
    }

    pub fn is_requested(&self) -> bool {
        *self.0.borrow()
    }

    pub async fn requested(&self) {
        let _ = self.0.subscribe().wait_for(|is_requested| *is_requested).await;
    }
}
