//! What every request is given.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;

use super::accounts::Gate;
use super::news::News;
use super::problems::{Catalogue, Library, Publisher, Version, VersionError};
use super::quota::Quota;
use super::refusal::Refusal;
use super::site::Site;
use super::stop::Stop;
use super::store::{Store, StoredSubmission, User};

pub struct App {
    pub store: Store,
    pub site: Site,
    pub gate: Gate,
    pub catalogue: Catalogue,
    pub library: Arc<Library>,
    pub publisher: Publisher,
    pub news: Arc<News>,
    pub stop: Stop,
    /// The bytes of large bodies.
    pub bodies: Quota,
    /// Requests that are waiting for a result.
    pub waits: Quota,
    /// Turns at opening an archive.
    pub archives: Arc<Semaphore>,
}

impl App {
    /// Those that `user` may see, in order of their ids.
    pub fn problems(&self, _user: &User) -> Vec<Arc<Version>> {
        self.catalogue.now().versions.values().cloned().collect()
    }

    pub fn problem(&self, _user: &User, id: &str) -> Result<Arc<Version>, Refusal> {
        self.catalogue.now().versions.get(id).cloned().ok_or_else(|| Refusal::not_found("problem"))
    }

    /// Another student's is as good as not there.
    pub async fn submission(&self, user: &User, id: i64) -> Result<StoredSubmission, Refusal> {
        let found = self.store.submission(id).await?;
        found.filter(|its| user.is_staff || its.line.user_id == user.id).ok_or_else(|| Refusal::not_found("submission"))
    }

    /// Takes in what has been saved in the course's folder. Gives how long to pause before the next time.
    pub async fn reload(&self) -> Result<Duration, VersionError> {
        let published = self.publisher.publish_changes().await;
        self.catalogue.refresh(&self.store, &self.library).await?;
        published
    }
}
