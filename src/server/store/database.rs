//! Opening the database, and its connections.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sqlx::any::{AnyConnectOptions, AnyPoolOptions};
use sqlx::{Any, AnyPool, ConnectOptions, Connection};
use tokio::time::timeout;

use super::desk::Desk;
use super::dialect::Dialect;
use super::error::{Result, StoreError};
use super::lists::among;
use super::location::Location;
use super::migrate;

const POOL_SIZE: u32 = 4;
const PATIENCE: Duration = Duration::from_secs(20);
/// A connection to PostgreSQL that has rested this long is tried before use, as there may have been a restart.
const RESTED: Duration = Duration::from_millis(100);

/// With `FULL`, what has been committed survives a power cut.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 15000; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON";
/// A frozen process loses its locks, and whoever has waited for a lock sees what was done under it.
const POSTGRES_SETTINGS: &str = "SET idle_in_transaction_session_timeout = '15s';
    SET default_transaction_isolation = 'read committed'; SET jit = off";
/// A queue's statistics are always out of date, so the planner is held to the indexes.
const POSTGRES_CLERK_SETTINGS: &str = "SET synchronous_commit = off;
    SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off; SET jit = off;
    SET default_transaction_isolation = 'read committed'";
/// The number spells "grade".
const POSTGRES_BEGIN: &str = "BEGIN; DO 'BEGIN PERFORM pg_advisory_xact_lock(444300616805); END'";

pub(super) type Transaction = sqlx::Transaction<'static, Any>;

#[derive(Clone)]
pub struct Store {
    pub(super) location: Arc<Location>,
    pub(super) dialect: Dialect,
    pub(super) readers: AnyPool,
    /// SQLite has one writer at a time, and our own queue for it is fairer and quicker than its sleeping.
    pub(super) writer: AnyPool,
    /// For leases and results. They do not wait for the disk: a power cut could only make a job be judged again.
    pub(super) clerks: Desk,
    /// For reading one row by its key.
    pub(super) lookups: Desk,
}

impl Store {
    /// Makes the tables if there are none, and likewise a file, for its owner's eyes only.
    pub async fn open(location: &Location) -> Result<Store> {
        sqlx::any::install_default_drivers();
        let store = match location {
            Location::File(path) => Store::in_file(path)?,
            Location::Postgres(url) => Store::on_postgres(url).await?,
        };
        let mut transaction = store.begin().await?;
        migrate::run(&mut transaction, store.dialect).await?;
        transaction.commit().await?;
        if store.dialect == Dialect::Sqlite {
            // Readers then never wait for the writer.
            sqlx::raw_sql("PRAGMA journal_mode = WAL").execute(&store.writer).await?;
        }
        Ok(store)
    }

    fn in_file(path: &Path) -> Result<Store> {
        let unusable = |error| StoreError::Unusable(path.to_owned(), error);
        let file = std::path::absolute(path).map_err(unusable)?;
        create(&file).map_err(unusable)?;
        let url = format!("sqlite:{}", percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC));
        let options = url.parse::<AnyConnectOptions>()?.disable_statement_logging();
        let readers = pool(POOL_SIZE, SQLITE_SETTINGS).connect_lazy_with(options.clone());
        Ok(Store {
            location: Arc::new(Location::File(path.to_owned())),
            dialect: Dialect::Sqlite,
            writer: pool(1, SQLITE_SETTINGS).connect_lazy_with(options),
            clerks: Desk::one(&readers, "PRAGMA synchronous = NORMAL"),
            lookups: Desk::one(&readers, "PRAGMA query_only = ON"),
            readers,
        })
    }

    async fn on_postgres(url: &str) -> Result<Store> {
        let location = Location::Postgres(url.to_owned());
        let unreachable = |error| StoreError::Unreachable(location.to_string(), error);
        let options = url.parse::<AnyConnectOptions>().map_err(unreachable)?.disable_statement_logging();
        // A pool would keep trying, and then not say what was wrong.
        let connecting = timeout(PATIENCE, options.connect()).await;
        let connected = connecting.unwrap_or_else(|_| Err(io::Error::from(io::ErrorKind::TimedOut).into()));
        let mut first = connected.map_err(unreachable)?;
        let encoding: String = sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut first).await?;
        first.close().await?;
        if !matches!(encoding.as_str(), "UTF8" | "SQL_ASCII") {
            return Err(StoreError::Encoding(encoding));
        }
        let readers = postgres_pool(&options, POSTGRES_SETTINGS);
        Ok(Store {
            location: Arc::new(location),
            dialect: Dialect::Postgres,
            writer: postgres_pool(&options, POSTGRES_SETTINGS),
            clerks: Desk::Many(postgres_pool(&options, POSTGRES_CLERK_SETTINGS)),
            lookups: Desk::Many(readers.clone()),
            readers,
        })
    }

    pub fn is_embedded(&self) -> bool {
        self.dialect == Dialect::Sqlite
    }

    /// It waits for any other that was begun this way, in any process.
    pub(super) async fn begin(&self) -> Result<Transaction> {
        let statement = if self.is_embedded() { "BEGIN IMMEDIATE" } else { POSTGRES_BEGIN };
        Ok(self.writer.begin_with(statement).await?)
    }

    /// On PostgreSQL, it waits only for those that were begun for any of the same accounts.
    pub(super) async fn begin_for_accounts(&self, user_ids: &[i64]) -> Result<Transaction> {
        if self.is_embedded() {
            return self.begin().await;
        }
        let mut transaction = self.writer.begin().await?;
        // In order, so that no two wait for each other.
        let sql = "SELECT CAST(pg_advisory_xact_lock(id) AS TEXT) FROM users WHERE id IN (IDS) ORDER BY id";
        among(sql, user_ids).execute(&mut *transaction).await?;
        Ok(transaction)
    }

    pub async fn check(&self) -> Result<()> {
        sqlx::query("SELECT 1 FROM migrations").execute(&self.readers).await?;
        Ok(())
    }

    /// Leaves everything in the one file, if it is in a file.
    pub async fn close(&self) {
        self.clerks.close().await;
        self.lookups.close().await;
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

fn pool(connections: u32, settings: &'static str) -> AnyPoolOptions {
    let pool = AnyPoolOptions::new().max_connections(connections).acquire_timeout(PATIENCE).test_before_acquire(false);
    pool.after_connect(move |connection, _| {
        Box::pin(async move { sqlx::raw_sql(settings).execute(connection).await.map(drop) })
    })
}

fn postgres_pool(options: &AnyConnectOptions, settings: &'static str) -> AnyPool {
    let pool = pool(POOL_SIZE, settings).before_acquire(|connection, about| {
        Box::pin(async move { Ok(about.idle_for < RESTED || connection.ping().await.is_ok()) })
    });
    pool.connect_lazy_with(options.clone())
}
