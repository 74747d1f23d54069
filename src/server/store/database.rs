//! Opening the database, and its connections.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::AnyPoolOptions;
use sqlx::{Any, AnyConnection, AnyPool, ConnectOptions, Connection};
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard, Semaphore};

use super::error::{Result, StoreError};
use super::migrate;

const READERS: u32 = 4;
const PATIENCE: Duration = Duration::from_secs(20);
/// With `FULL`, what has been committed survives a power cut.
const SETTINGS: &str = "PRAGMA busy_timeout = 15000; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON";

pub(super) type Transaction = sqlx::Transaction<'static, Any>;

#[derive(Clone)]
pub struct Store {
    pub(super) readers: AnyPool,
    /// SQLite has one writer at a time, and our own queue for it is fairer and quicker than its sleeping.
    pub(super) writer: AnyPool,
    /// A rush of submissions waits here, so that results, leases and drafts need not wait behind it for the writer.
    pub(super) door: Arc<Semaphore>,
    /// For leases and results, once it has been opened. Whoever holds it keeps the workers from writing.
    pub(super) clerk: Arc<Mutex<Option<AnyConnection>>>,
}

impl Store {
    /// Makes the file if there is none, for its owner's eyes only.
    pub async fn open(path: &Path) -> Result<Store> {
        let unusable = |error| StoreError::Unusable(path.to_owned(), error);
        let file = std::path::absolute(path).map_err(unusable)?;
        create(&file).map_err(unusable)?;
        sqlx::any::install_default_drivers();
        let url = format!("sqlite:{}", percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC));
        let store = Store {
            readers: pool(&url, READERS)?,
            writer: pool(&url, 1)?,
            door: Arc::new(Semaphore::new(1)),
            clerk: Arc::default(),
        };
        let mut transaction = store.begin().await?;
        migrate::run(&mut transaction).await?;
        transaction.commit().await?;
        // Readers then never wait for the writer.
        sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&store.writer).await?;
        Ok(store)
    }

    pub(super) async fn begin(&self) -> Result<Transaction> {
        Ok(self.writer.begin_with("BEGIN IMMEDIATE").await?)
    }

    /// It does not wait for the disk: a power cut could only make a job be judged again.
    pub(super) async fn clerk(&self) -> Result<MappedMutexGuard<'_, AnyConnection>> {
        let mut clerk = self.clerk.lock().await;
        let connection = match clerk.take() {
            Some(connection) => connection,
            None => {
                let mut connection = self.readers.acquire().await?.detach();
                sqlx::raw_sql("PRAGMA synchronous = NORMAL").execute(&mut connection).await?;
                connection
            }
        };
        Ok(MutexGuard::map(clerk, |clerk| clerk.insert(connection)))
    }

    pub async fn check(&self) -> Result<()> {
        sqlx::query("SELECT 1 FROM migrations").execute(&self.readers).await?;
        Ok(())
    }

    /// Leaves everything in the one file.
    pub async fn close(&self) {
        if let Some(clerk) = self.clerk.lock().await.take() {
            let _ = clerk.close().await;
        }
        self.readers.close().await;
        self.writer.close().await;
    }
}

fn create(file: &Path) -> io::Result<()> {
    if let Some(folder) = file.parent().filter(|folder| !folder.exists()) {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        // The course around it is usually in git.
        std::fs::write(folder.join(".gitignore"), "*\n")?;
    }
    File::options().create(true).append(true).mode(0o600).open(file).map(drop)
}

fn pool(url: &str, connections: u32) -> Result<AnyPool> {
    let options = url.parse::<sqlx::any::AnyConnectOptions>()?.disable_statement_logging();
    let pool = AnyPoolOptions::new().max_connections(connections).acquire_timeout(PATIENCE).test_before_acquire(false);
    let pool = pool.after_connect(|connection, _| {
        Box::pin(async move { sqlx::raw_sql(SETTINGS).execute(connection).await.map(drop) })
    });
    Ok(pool.connect_lazy_with(options))
}
