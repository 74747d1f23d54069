//! What every request is given.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::Semaphore;

use super::accounts::Gate;
use super::intake::Intake;
use super::news::News;
use super::problems::{Catalogue, Library, Publisher, Version, VersionError};
use super::quota::Quota;
use super::refusal::Refusal;
use super::site::Site;
use super::stop::Stop;
use super::store::{Stage, Store, StoredSubmission, User};
use super::term::{with_marks, with_todays_manual_rules};
use crate::outcome::{RuleRecord, Verdict};

pub struct App {
    pub store: Store,
    pub site: Site,
    pub gate: Gate,
    pub catalogue: Catalogue,
    pub library: Arc<Library>,
    pub publisher: Publisher,
    pub intake: Intake,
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
    pub fn problems(&self, user: &User) -> Vec<Arc<Version>> {
        let (offer, now) = (self.catalogue.now(), Timestamp::now());
        let seen = offer.versions.iter().filter(|(id, _)| user.is_staff || offer.is_open(id, now));
        seen.map(|(_, version)| version.clone()).collect()
    }

    /// One that has not opened is as good as not there.
    pub fn problem(&self, user: &User, id: &str) -> Result<Arc<Version>, Refusal> {
        let offer = self.catalogue.now();
        let seen = offer.versions.get(id).filter(|_| user.is_staff || offer.is_open(id, Timestamp::now()));
        seen.cloned().ok_or_else(|| Refusal::not_found("problem"))
    }

    /// With staff's marks, and as far as `user` may know of it. Another student's is as good as not there.
    pub async fn submission(&self, user: &User, id: i64) -> Result<StoredSubmission, Refusal> {
        let may_see_all = user.is_staff || user.is_previewing;
        let found = self.store.submission(id).await?.filter(|its| may_see_all || its.line.user_id == user.id);
        let mut submission = found.ok_or_else(|| Refusal::not_found("submission"))?;
        let (line, offer) = (&submission.line, self.catalogue.now());
        if let Stage::Done { record, .. } = &mut submission.stage
            && submission.has_marks
            && !line.is_run
        {
            if let Some(version) = offer.versions.get(&line.problem) {
                *record = with_todays_manual_rules(std::mem::take(record), &version.problem);
            }
            *record =
                with_marks(std::mem::take(record), Some(id), &self.store.marks(line.user_id, &line.problem).await?);
        }
        let is_limited = offer.syllabus.assignment_with(&line.problem).is_some_and(|its| its.attempts.is_some());
        if is_limited && !user.is_staff && line.score.is_none() {
            withhold_hidden_verdicts(&mut submission.stage);
        }
        Ok(submission)
    }

    /// Takes in what has been saved in the course's folder. Gives how long to pause before the next time.
    pub async fn reload(&self) -> Result<Duration, VersionError> {
        let published = self.publisher.publish_changes().await;
        self.catalogue.refresh(&self.store, &self.library).await?;
        published
    }
}

/// An attempt that ends with no grade is not spent, so it must tell nothing that only a spent one would.
fn withhold_hidden_verdicts(stage: &mut Stage) {
    match stage {
        Stage::Queued => {}
        Stage::Running(record) => record.rules.truncate(record.rules.iter().take_while(|rule| !rule.hidden).count()),
        Stage::Done { record, .. } if record.score.is_some() => {}
        Stage::Done { record, .. } => {
            record.time_ms = 0;
            for rule in record.rules.iter_mut().filter(|rule| rule.hidden && !rule.is_manual()) {
                let (name, max_score) = (std::mem::take(&mut rule.name), rule.max_score);
                *rule = RuleRecord { name, max_score, hidden: true, ..RuleRecord::default() }.judged(Verdict::Ungraded);
            }
        }
    }
}
