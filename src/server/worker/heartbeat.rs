//! Tells staff that this worker is there.

use std::num::NonZero;

use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::tending::Worker;
use crate::server::store::{HEARTBEAT, WorkerProfile};

/// It beats until the worker is asked to stop, and then takes it off the list.
pub fn start(worker: &Worker, cores: NonZero<usize>) -> JoinHandle<()> {
    let (store, stop) = (worker.store.clone(), worker.stop.clone());
    let host = std::fs::read_to_string("/etc/hostname").unwrap_or_else(|_| "unnamed".to_owned());
    let name = format!("{}, process {}", host.trim(), std::process::id());
    let languages = worker.languages.iter().map(ToString::to_string).collect();
    let profile = WorkerProfile { id: rand::random(), name, cores: cores.get() as i64, languages };
    tokio::spawn(async move {
        // A worker that only ever crashes would otherwise never clear away its earlier selves.
        let _ = store.forget_worker(profile.id).await;
        loop {
            // Taking jobs fails too then, and says why.
            let _ = store.note_worker(&profile).await;
            if timeout(HEARTBEAT, stop.requested()).await.is_ok() {
                break;
            }
        }
        let _ = store.forget_worker(profile.id).await;
    })
}
