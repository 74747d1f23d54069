//! Decides when to take another job.

use std::io;
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::{JoinSet, block_in_place};
use tokio::time::{sleep, timeout};

use super::heartbeat;
use super::judges::Judges;
use super::tending::Worker;
use crate::engine::Engine;
use crate::server::store::Job;

/// A job that takes this long gives up its place and goes on beside the next, so that a few endless loops hold up
/// nobody. Sharing a core changes no verdict, as waiting for one is not charged.
const SLOW: Duration = Duration::from_secs(1);
/// For each place, with the slow ones.
const JOBS_AT_ONCE: usize = 3;
/// How often to look for what another process has queued, or has dropped.
const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// A job that may be what has killed its workers is given this long alone, so that it takes no other down with it.
const SUSPECT_TRIES: i64 = 3;
const QUARANTINE: Duration = Duration::from_secs(3);
const AFTER_TROUBLE: Duration = Duration::from_secs(2);

/// Judges so many quick jobs at once as it has `cores`, until it is asked to stop.
pub async fn work(worker: Worker, engine: Arc<Engine>, cores: NonZero<usize>) -> io::Result<()> {
    // On the caller's thread, which is none of the runtime's, each job would wake one thread more.
    tokio::spawn(dispatch(worker, engine, cores)).await?
}

async fn dispatch(worker: Worker, engine: Arc<Engine>, cores: NonZero<usize>) -> io::Result<()> {
    let most = cores.get().saturating_mul(JOBS_AT_ONCE);
    let judges = Arc::new(Judges::start(engine, most)?);
    let heartbeat = heartbeat::start(&worker, cores);
    // One more, so that no core idles while the store is asked for the next.
    let places = Arc::new(Semaphore::new(cores.get() + 1));
    // However slow they are, they leave room for live work.
    let rejudges = Arc::new(Semaphore::new(cores.get()));
    let mut running = JoinSet::new();
    loop {
        while running.try_join_next().is_some() {}
        if running.len() == most {
            running.join_next().await;
        }
        let Ok(place) = places.clone().acquire_owned().await else { break };
        let Some(job) = next_job(&worker, &rejudges).await else { break };
        let rejudge = if job.is_rejudge { rejudges.clone().try_acquire_owned().ok() } else { None };
        let (is_suspect, has_spare_cores) = (job.tries >= SUSPECT_TRIES, places.available_permits() > 1);
        running.spawn(see_through(worker.clone(), judges.clone(), job, (place, rejudge), has_spare_cores));
        if is_suspect {
            let _ = timeout(QUARANTINE, async { while running.join_next().await.is_some() {} }).await;
        }
    }
    while running.join_next().await.is_some() {}
    let _ = heartbeat.await;
    if let Some(judges) = Arc::into_inner(judges) {
        block_in_place(|| judges.finish());
    }
    Ok(())
}

/// `None` once it has been asked to stop.
async fn next_job(worker: &Worker, rejudges: &Semaphore) -> Option<Job> {
    while !worker.stop.is_requested() {
        match worker.store.take_job(&worker.languages, rejudges.available_permits() > 0).await {
            Ok(Some(job)) => return Some(job),
            Ok(None) => _ = timeout(LOOK_AGAIN, worker.news.queue.notified()).await,
            Err(error) => {
                tracing::error!("no job can be taken: {error}");
                sleep(AFTER_TROUBLE).await;
            }
        }
    }
    None
}

async fn see_through(
    worker: Worker,
    judges: Arc<Judges>,
    job: Job,
    (place, rejudge): (OwnedSemaphorePermit, Option<OwnedSemaphorePermit>),
    has_spare_cores: bool,
) {
    let mut tending = std::pin::pin!(worker.tend(&judges, job, has_spare_cores));
    let is_done = timeout(SLOW, &mut tending).await.is_ok();
    drop(place);
    if !is_done {
        tending.await;
    }
    drop(rejudge);
    // That student's next job may have been waiting for this one.
    worker.news.queue.notify_one();
}
