//! Adding submissions, and what must be known of their authors first.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use sqlx::{AnyConnection, Row};
use tokio::sync::MutexGuard;

use super::columns::now;
use super::database::{Store, Transaction};
use super::error::Result;
use super::extensions::{self, Extension};
use super::lists::among;

/// Each further job of one student's that is waiting goes this much further back.
const SETBACK: Duration = Duration::from_secs(10);
const DAY: Duration = Duration::from_hours(24);

pub struct NewSubmission {
    pub user_id: i64,
    pub problem: String,
    pub language: &'static str,
    pub is_run: bool,
    pub received_at: Timestamp,
    /// A `Work`, as JSON.
    pub files: String,
    /// The request's `Idempotency-Key`, and a digest of the rest of it.
    pub key: Option<(String, String)>,
}

/// What one account is asking of the server.
#[derive(Clone, Copy, Default)]
pub struct Load {
    pub waiting_jobs: i64,
    pub bytes_today: i64,
}

/// A turn at handing in. No server takes another submission from its accounts until it ends.
pub struct HandingIn<'a> {
    transaction: Transaction,
    _clerk: Option<MutexGuard<'a, Option<AnyConnection>>>,
    loads: HashMap<i64, Load>,
}

impl Store {
    pub async fn begin_handing_in(&self, user_ids: Vec<i64>) -> Result<HandingIn<'_>> {
        // Taking turns here is quicker than meeting at SQLite's lock, where the loser sleeps.
        let _clerk = self.clerks.hold_off().await;
        let mut transaction = self.begin_for_accounts(&user_ids).await?;
        let sql = "SELECT id, (SELECT COUNT(*) FROM submissions WHERE status IS NULL AND user_id = users.id), (
                       SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM submissions
                       WHERE user_id = users.id AND received_at > $1
                   ) FROM users WHERE id IN (IDS)";
        let query = among(sql, &user_ids).bind(now() - DAY.as_millis() as i64);
        let mut loads = HashMap::new();
        for row in query.fetch_all(&mut *transaction).await? {
            loads.insert(row.try_get(0)?, Load { waiting_jobs: row.try_get(1)?, bytes_today: row.try_get(2)? });
        }
        Ok(HandingIn { transaction, _clerk, loads })
    }
}

impl HandingIn<'_> {
    pub fn load(&self, user_id: i64) -> Load {
        self.loads.get(&user_id).copied().unwrap_or_default()
    }

    /// The id and the request's digest of what they handed in under `key` before.
    pub async fn earlier(&mut self, user_id: i64, key: &str) -> Result<Option<(i64, String)>> {
        let query =
            sqlx::query_as("SELECT id, request_digest FROM submissions WHERE user_id = $1 AND idempotency_key = $2");
        Ok(query.bind(user_id).bind(key).fetch_optional(&mut *self.transaction).await?)
    }

    pub async fn extension(&mut self, user_id: i64, assignment: &str) -> Result<Extension> {
        extensions::of_student(&mut self.transaction, user_id, assignment).await
    }

    /// Their submissions to `problem` that have a grade, or may yet get one.
    pub async fn attempts_spent(&mut self, user_id: i64, problem: &str) -> Result<u32> {
        let query = sqlx::query_scalar(
            "SELECT COUNT(*) FROM submissions
             WHERE user_id = $1 AND is_run = 0 AND problem = $2 AND (status IS NULL OR score IS NOT NULL)",
        );
        let count: i64 = query.bind(user_id).bind(problem).fetch_one(&mut *self.transaction).await?;
        Ok(count as u32)
    }

    /// Gives its id.
    pub async fn add(&mut self, new: NewSubmission) -> Result<i64> {
        let (load, (key, request_digest)) = (self.loads.entry(new.user_id).or_default(), new.key.unzip());
        let id: i64 = sqlx::query_scalar(
            "INSERT INTO submissions
             (user_id, problem, language, is_run, received_at, bytes, idempotency_key, request_digest, turn)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id",
        )
        .bind(new.user_id)
        .bind(new.problem)
        .bind(new.language)
        .bind(i64::from(new.is_run))
        .bind(new.received_at.as_millisecond())
        .bind(new.files.len() as i64)
        .bind(key)
        .bind(request_digest)
        .bind(now() + load.waiting_jobs * SETBACK.as_millis() as i64)
        .fetch_one(&mut *self.transaction)
        .await?;
        load.waiting_jobs += 1;
        load.bytes_today += new.files.len() as i64;
        let query = sqlx::query("INSERT INTO works VALUES ($1, $2)");
        query.bind(id).bind(new.files).execute(&mut *self.transaction).await?;
        Ok(id)
    }

    /// Returns once all that was added is on disk and in the queue.
    pub async fn commit(self) -> Result<()> {
        Ok(self.transaction.commit().await?)
    }
}
