//! Finding the database, and running a command that uses it.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::cli::options::Common;
use crate::server::{Location, Store};

/// Answering a request is brief. More threads would spend the judges' cores on waking each other.
const CORES_PER_THREAD: usize = 4;
const MOST_BLOCKING_THREADS: usize = 16;

#[derive(clap::Args)]
pub struct Database {
    /// A file, or a postgres:// URL [default: .grade/grade.db, beside problems/]
    #[arg(long, value_name = "FILE|URL", env = "GRADE_DATABASE", global = true, hide_env_values = true)]
    database: Option<PathBuf>,
}

impl Database {
    pub fn location(&self, common: &Common) -> Result<Location> {
        if let Some(given) = &self.database {
            return Ok(Location::parse(given)?);
        }
        Ok(Location::File(common.course(None)?.home().join(".grade/grade.db")))
    }

    /// For a command that would have no use for a new file.
    pub fn existing(&self, common: &Common) -> Result<Location> {
        const HELP: &str = "help: name the one that `grade serve` uses with --database";
        if self.database.is_none() {
            ensure!(common.course(None).is_ok(), "there is no course here, and so no database\n{HELP}");
        }
        let location = self.location(common)?;
        ensure!(location.file().is_none_or(Path::exists), "there is no database at {location}\n{HELP}");
        Ok(location)
    }

    /// For a command that judges. A shared database brings it jobs from servers that it knows nothing of.
    pub fn check_confinement(&self, common: &Common) -> Result<()> {
        ensure!(
            common.is_confined() || self.location(common)?.file().is_some(),
            "without the sandbox, anyone who can hand in could run code as you, and read the database's password\n\
             help: leave out --no-sandbox and GRADE_NO_SANDBOX"
        );
        Ok(())
    }

    pub fn with<T>(&self, common: &Common, work: impl AsyncFnOnce(&Store) -> Result<T>) -> Result<T> {
        let location = self.location(common)?;
        let threads = crate::parallel::cores().get().div_ceil(CORES_PER_THREAD);
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime =
            builder.worker_threads(threads).max_blocking_threads(MOST_BLOCKING_THREADS).enable_all().build()?;
        runtime.block_on(async {
            let store = Store::open(&location).await?;
            let result = work(&store).await;
            store.close().await;
            result
        })
    }
}
