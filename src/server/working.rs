//! Puts a worker together that has no server around it, and runs it until it is asked to stop.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use super::news::News;
use super::problems::Library;
use super::relay::relay;
use super::serve::ServeError;
use super::stop::Stop;
use super::store::Store;
use super::worker::{self, Worker};
use crate::engine::Engine;

pub struct WorkerConfig {
    pub engine: Arc<Engine>,
    pub cores: NonZero<usize>,
    pub languages: Vec<&'static str>,
    /// A private folder is made in this one, for copies of the problems.
    pub scratch: PathBuf,
}

pub async fn run_worker(store: Store, config: WorkerConfig, stop: Stop) -> Result<(), ServeError> {
    let WorkerConfig { engine, cores, languages, scratch } = config;
    let library = Library::new(store.clone(), &scratch).map_err(|error| ServeError::Scratch(scratch, error))?;
    let news = Arc::new(News::default());
    let relaying = tokio::spawn(relay(store.clone(), news.clone(), stop.clone()));
    let worker = Worker { store, library: Arc::new(library), news, stop, languages: languages.into() };
    worker::work(worker, engine, cores).await.map_err(ServeError::Judges)?;
    let _ = relaying.await;
    Ok(())
}
