//! Waits for a submission to be judged, or to come a step further.

use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::time::timeout;

use super::app::App;
use super::limits;
use super::refusal::Refusal;
use super::store::{Stage, StoredSubmission, User};

/// How often to look for what another process has done, and for a new place in the queue.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// A request's query.
#[derive(Default, Deserialize)]
pub struct Patience {
    /// In seconds.
    #[serde(default)]
    wait: f64,
    /// With the [`Followed::mark`] of an earlier answer, any step further ends the wait.
    seen: Option<String>,
}

pub struct Followed {
    pub submission: StoredSubmission,
    /// From 1, while it is queued.
    pub place: Option<i64>,
}

impl Followed {
    /// Differs whenever there is something new to show.
    pub fn mark(&self) -> String {
        match &self.submission.stage {
            Stage::Queued => format!("queued-{}", self.place.unwrap_or_default()),
            Stage::Running(record) => format!("running-{}", record.rules.len()),
            Stage::Done { .. } => "done".to_owned(),
        }
    }
}

pub async fn follow(app: &App, user: &User, id: i64, patience: Patience) -> Result<Followed, Refusal> {
    let wait = Duration::try_from_secs_f64(patience.wait.clamp(f64::MIN, limits::LONGEST_WAIT.as_secs_f64()));
    let deadline = Instant::now() + wait.map_err(|_| Refusal::invalid("`wait` is a number of seconds, from 0."))?;
    let mut open = app.waits.share(user.id);
    if !open.grow(1) {
        return Err(Refusal::too_many("Too many of your requests are waiting for a result.", LOOK_AGAIN));
    }
    let mut bell = app.news.follow(id);
    loop {
        let left = deadline.saturating_duration_since(Instant::now());
        let is_last_look = left.is_zero() || app.stop.is_requested();
        let mut followed = Followed { submission: app.submission(user, id).await?, place: None };
        if matches!(followed.submission.stage, Stage::Queued) && (is_last_look || patience.seen.is_some()) {
            followed.place = Some(app.store.place_in_queue(id).await?);
        }
        let has_moved = patience.seen.as_ref().is_some_and(|seen| *seen != followed.mark());
        if is_last_look || has_moved || matches!(followed.submission.stage, Stage::Done { .. }) {
            return Ok(followed);
        }
        let _ = timeout(left.min(LOOK_AGAIN), bell.changed()).await;
    }
}
