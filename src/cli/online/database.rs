//! Finding the database, and running a command that uses it.

use std::path::PathBuf;

use anyhow::Result;

use crate::cli::options::Common;
use crate::server::Store;

/// Answering a request is brief. More threads would spend the judges' cores on waking each other.
const CORES_PER_THREAD: usize = 4;
const MOST_BLOCKING_THREADS: usize = 16;

#[derive(clap::Args)]
pub struct Database {
    /// The database's file [default: .grade/grade.db, beside problems/]
    #[arg(long, value_name = "FILE", env = "GRADE_DATABASE", global = true, hide_env_values = true)]
    database: Option<PathBuf>,
}

impl Database {
    pub fn file(&self, common: &Common) -> Result<PathBuf> {
        if let Some(file) = &self.database {
            return Ok(file.clone());
        }
        Ok(common.course(None)?.home().join(".grade/grade.db"))
    }

    pub fn with<T>(&self, common: &Common, work: impl AsyncFnOnce(&Store) -> Result<T>) -> Result<T> {
        let file = self.file(common)?;
        let threads = std::thread::available_parallelism().map_or(1, usize::from).div_ceil(CORES_PER_THREAD);
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            builder.worker_threads(threads).max_blocking_threads(MOST_BLOCKING_THREADS).enable_all().build()?;
        runtime.block_on(async {
            let store = Store::open(&file).await?;
            let result = work(&store).await;
            store.close().await;
            result
        })
    }
}
