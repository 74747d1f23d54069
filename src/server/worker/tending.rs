//! Sees one job through: keeps its lease, passes on its progress, and stores its result.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio::time::sleep;

use super::judges::{Judges, Task};
use crate::judge::Options;
use crate::outcome::{ProblemSummary, Record, Status, Verdict};
use crate::sandbox::Cancel;
use crate::server::news::News;
use crate::server::problems::Library;
use crate::server::stop::Stop;
use crate::server::store::{Job, Lease, Store};

const MOST_TRIES: i64 = 4;
const GIVEN_UP: &str =
    "The judge stopped each time that it tried this submission. Tell the staff, who can judge it again.";
/// How often progress is passed on. A quicker job writes nothing but its result.
const BEAT: Duration = Duration::from_millis(60);
const RENEWAL: Duration = Duration::from_secs(1);
/// How long a running job may go on once the worker has been asked to stop.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Worker {
    pub store: Store,
    pub library: Arc<Library>,
    pub news: Arc<News>,
    pub stop: Stop,
    /// By name, those whose jobs it takes.
    pub languages: Arc<[&'static str]>,
}

impl Worker {
    pub(super) async fn tend(&self, judges: &Judges, mut job: Job, has_spare_cores: bool) {
        let (lease, cancel) = (job.lease, Cancel::default());
        let (progress, so_far) = watch::channel(Record::default());
        let record = tokio::select! {
            record = self.judge(judges, &mut job, has_spare_cores, &cancel, progress) => record,
            () = self.keep(lease, so_far) => None,
            () = async { self.stop.requested().await; sleep(GRACE).await } => None,
        };
        cancel.cancel();
        // Whoever stops us may have signalled the job's processes too.
        let is_cut_short = self.stop.is_requested() && record.as_ref().is_none_or(|its| its.status == Status::Ungraded);
        if is_cut_short {
            let _ = self.store.give_back(lease).await;
        } else if let Some(record) = record {
            self.store_result(&job, Record { student: job.login.clone(), ..record }).await;
        }
        self.news.announce(lease.submission);
    }

    /// With `None`, the lease is left to run out, and the job is tried again.
    async fn judge(
        &self,
        judges: &Judges,
        job: &mut Job,
        has_spare_cores: bool,
        cancel: &Cancel,
        progress: watch::Sender<Record>,
    ) -> Option<Record> {
        let options = Options {
            seed: job.seed,
            visible_only: job.is_run,
            stops_at_endless_loop: job.is_run,
            spare_cores: has_spare_cores.into(),
            ..Options::default()
        };
        let version = self.library.version(&job.problem, &job.version).await;
        if job.tries > MOST_TRIES {
            tracing::error!("submission {} is ungraded: no worker came back from it", job.lease.submission);
            let summary = version.map_or(ProblemSummary::unknown(&job.problem), |its| options.summary(&its.problem));
            return Some(summary.unjudged(Verdict::Ungraded, GIVEN_UP));
        }
        let version =
            version.inspect_err(|error| tracing::error!("{} cannot be fetched: {error}", job.problem)).ok()?;
        let files = std::mem::take(&mut job.files);
        judges.judge(Task { version, files, options, cancel: cancel.clone(), progress }).await.ok()
    }

    /// Returns only if the job has passed to another lease.
    async fn keep(&self, lease: Lease, mut so_far: watch::Receiver<Record>) {
        let mut renewed = Instant::now();
        loop {
            sleep(BEAT).await;
            if !so_far.has_changed().unwrap_or(false) && renewed.elapsed() < RENEWAL {
                continue;
            }
            let progress = so_far.borrow_and_update().clone();
            renewed = Instant::now();
            // If the store is out of reach, nobody else can take the job either.
            if let Ok(false) = self.store.renew(lease, &progress).await {
                return;
            }
            self.news.announce(lease.submission);
        }
    }

    async fn store_result(&self, job: &Job, record: Record) {
        let submission = job.lease.submission;
        if record.status == Status::Ungraded {
            // The reason may quote the student's code or its output, so it stays out of the log.
            tracing::warn!(
                "submission {submission} could not be graded, and keeps any earlier grade; see /staff/judge"
            );
        }
        let mut pause = BEAT;
        while let Err(error) = self.store.finish(job, &record).await {
            tracing::error!("the result of submission {submission} cannot be stored yet: {error}");
            pause = (pause * 2).min(RENEWAL * 2);
            let _ = self.store.renew(job.lease, &record).await;
            tokio::select! {
                () = sleep(pause) => {}
                () = self.stop.requested() => return,
            }
        }
    }
}
