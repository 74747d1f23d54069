//! Connections for the short statements that every job and every request make.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyConnection, AnyPool, Connection};
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};

use super::error::Result;

#[derive(Clone)]
pub enum Desk {
    /// Each of SQLite's connections is a thread, which a pool would wake once more after every use. So one is kept.
    One {
        from: AnyPool,
        settings: &'static str,
        kept: Arc<Mutex<Option<AnyConnection>>>,
    },
    Many(AnyPool),
}

pub enum Seat<'a> {
    Only(MappedMutexGuard<'a, AnyConnection>),
    Pooled(PoolConnection<Any>),
}

impl Desk {
    /// Its connection is taken out of the pool at first use, and given the `settings`.
    pub fn one(from: &AnyPool, settings: &'static str) -> Desk {
        Desk::One { from: from.clone(), settings, kept: Arc::default() }
    }

    pub async fn seat(&self) -> Result<Seat<'_>> {
        let (from, settings, mut kept) = match self {
            Desk::One { from, settings, kept } => (from, *settings, kept.lock().await),
            Desk::Many(pool) => return Ok(Seat::Pooled(pool.acquire().await?)),
        };
        let connection = match kept.take() {
            Some(connection) => connection,
            None => {
                let mut connection = from.acquire().await?.detach();
                sqlx::raw_sql(settings).execute(&mut connection).await?;
                connection
            }
        };
        Ok(Seat::Only(MutexGuard::map(kept, |kept| kept.insert(connection))))
    }

    /// Keeps everyone from its one connection, if it has only one.
    pub async fn hold_off(&self) -> Option<MutexGuard<'_, Option<AnyConnection>>> {
        match self {
            Desk::One { kept, .. } => Some(kept.lock().await),
            Desk::Many(_) => None,
        }
    }

    pub async fn close(&self) {
        match self {
            Desk::One { kept, .. } => {
                if let Some(connection) = kept.lock().await.take() {
                    let _ = connection.close().await;
                }
            }
            Desk::Many(pool) => pool.close().await,
        }
    }
}

impl Deref for Seat<'_> {
    type Target = AnyConnection;

    fn deref(&self) -> &AnyConnection {
        match self {
            Seat::Only(connection) => connection,
            Seat::Pooled(connection) => connection,
        }
    }
}

impl DerefMut for Seat<'_> {
    fn deref_mut(&mut self) -> &mut AnyConnection {
        match self {
            Seat::Only(connection) => connection,
            Seat::Pooled(connection) => connection,
        }
    }
}
