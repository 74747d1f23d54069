//! What was handed in, and how far its judging has come.

use std::time::Duration;

use jiff::Timestamp;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit};

use super::columns::{Columns, now};
use super::database::{Store, Transaction};
use super::error::Result;
use super::extensions::{self, Extension};
use super::users::User;
use crate::outcome::{Record, Status};
use crate::points::Points;
use crate::server::limits;
use crate::server::work::Work;

/// Each further job of one student's that is waiting goes this much further back.
const SETBACK: Duration = Duration::from_secs(10);
const DAY: Duration = Duration::from_hours(24);

pub struct NewSubmission<'a> {
    pub problem: &'a str,
    pub language: &'a str,
    pub is_run: bool,
    pub received_at: Timestamp,
    /// A [`Work`], as JSON.
    pub files: String,
    /// The request's `Idempotency-Key`, and a digest of the rest of it.
    pub key: Option<(&'a str, &'a str)>,
}

/// What a list shows of a submission.
pub struct SubmissionLine {
    pub id: i64,
    pub user_id: i64,
    pub problem: String,
    pub language: String,
    pub is_run: bool,
    pub received_at: Timestamp,
    /// `None` until it has been judged.
    pub status: Option<Status>,
    pub score: Option<Points>,
    pub max_score: Option<Points>,
}

pub struct StoredSubmission {
    pub line: SubmissionLine,
    /// Its author's.
    pub login: String,
    pub stage: Stage,
    /// Whether staff have marked any of its author's work on this problem.
    pub has_marks: bool,
}

/// One that is being rejudged stays done.
pub enum Stage {
    Queued,
    /// With the rules that have been judged so far.
    Running(Record),
    Done {
        record: Record,
        version: String,
    },
}

/// A turn at handing in. No server takes another submission from that account until it ends.
pub struct HandingIn {
    transaction: Transaction,
    _door: Option<OwnedSemaphorePermit>,
    _clerk: Option<OwnedMutexGuard<Option<AnyConnection>>>,
    user_id: i64,
    pub waiting_jobs: i64,
    pub bytes_today: i64,
}

impl SubmissionLine {
    fn of(row: &AnyRow) -> Result<SubmissionLine> {
        Ok(SubmissionLine {
            id: row.try_get("id")?,
            user_id: row.try_get("user_id")?,
            problem: row.try_get("problem")?,
            language: row.try_get("language")?,
            is_run: row.flag("is_run")?,
            received_at: row.time("received_at")?,
            status: row.status("status")?,
            score: row.points("score")?,
            max_score: row.points("max_score")?,
        })
    }
}

impl Store {
    pub async fn begin_handing_in(&self, user: &User) -> Result<HandingIn> {
        let _door = self.door.clone().acquire_owned().await.ok();
        let _clerk = self.hold_off_clerk().await;
        let mut transaction = self.begin_for_account(user.id).await?;
        let query = sqlx::query_as(
            "SELECT (SELECT COUNT(*) FROM submissions WHERE status IS NULL AND user_id = $1),
             CAST(COALESCE(SUM(bytes), 0) AS BIGINT)
             FROM submissions WHERE user_id = $1 AND received_at > $2",
        );
        let query = query.bind(user.id).bind(now() - DAY.as_millis() as i64);
        let (waiting_jobs, bytes_today) = query.fetch_one(&mut *transaction).await?;
        Ok(HandingIn { transaction, _door, _clerk, user_id: user.id, waiting_jobs, bytes_today })
    }

    pub async fn submission(&self, id: i64) -> Result<Option<StoredSubmission>> {
        let query = sqlx::query(self.dialect.sql(
            "SELECT submissions.*, login, NOW AS asked_at, (
                 SELECT COUNT(*) FROM marks WHERE marks.user_id = users.id AND marks.problem = submissions.problem
             ) AS has_marks FROM submissions JOIN users ON users.id = user_id WHERE submissions.id = $1",
        ));
        let Some(row) = query.bind(id).fetch_optional(&self.readers).await? else { return Ok(None) };
        let stage = match row.json("record")? {
            Some(record) => Stage::Done { record, version: row.try_get("version")? },
            None if row.try_get::<i64, _>("leased_until")? > row.try_get("asked_at")? => {
                Stage::Running(row.json("progress")?.unwrap_or_default())
            }
            None => Stage::Queued,
        };
        let (line, login) = (SubmissionLine::of(&row)?, row.try_get("login")?);
        Ok(Some(StoredSubmission { line, login, stage, has_marks: row.flag("has_marks")? }))
    }

    pub async fn work(&self, id: i64) -> Result<Work> {
        let query = sqlx::query("SELECT files FROM works WHERE submission_id = $1").bind(id);
        Ok(query.fetch_one(&self.readers).await?.json("files")?.unwrap_or_default())
    }

    /// At `most` so many of one account's submissions, from the newest whose id is below `before`. No runs.
    pub async fn history(
        &self,
        user: &User,
        problem: Option<&str>,
        before: i64,
        most: i64,
    ) -> Result<Vec<SubmissionLine>> {
        let query = sqlx::query(
            "SELECT * FROM submissions WHERE user_id = $1 AND is_run <> 1 AND problem = COALESCE($2, problem) AND id < $3
             ORDER BY id DESC LIMIT $4",
        );
        let rows = query.bind(user.id).bind(problem).bind(before).bind(most).fetch_all(&self.readers).await?;
        rows.iter().map(SubmissionLine::of).collect()
    }

    pub async fn remove_old_runs(&self) -> Result<()> {
        let query = sqlx::query("DELETE FROM submissions WHERE is_run = 1 AND received_at < $1");
        query.bind(now() - limits::RUNS_KEPT.as_millis() as i64).execute(&self.writer).await?;
        Ok(())
    }
}

impl HandingIn {
    /// The id and the request's digest of what they handed in under `key` before.
    pub async fn earlier(&mut self, key: &str) -> Result<Option<(i64, String)>> {
        let query =
            sqlx::query_as("SELECT id, request_digest FROM submissions WHERE user_id = $1 AND idempotency_key = $2");
        Ok(query.bind(self.user_id).bind(key).fetch_optional(&mut *self.transaction).await?)
    }

    pub async fn extension(&mut self, assignment: &str) -> Result<Extension> {
        extensions::of_student(&mut self.transaction, self.user_id, assignment).await
    }

    /// Their submissions to `problem` that have a grade, or may yet get one.
    pub async fn attempts_spent(&mut self, problem: &str) -> Result<u32> {
        let query = sqlx::query_scalar(
            "SELECT COUNT(*) FROM submissions
             WHERE user_id = $1 AND is_run = 0 AND problem = $2 AND (status IS NULL OR score IS NOT NULL)",
        );
        let count: i64 = query.bind(self.user_id).bind(problem).fetch_one(&mut *self.transaction).await?;
        Ok(count as u32)
    }

    /// Gives its id, once it is on disk and in the queue.
    pub async fn finish(mut self, new: NewSubmission<'_>) -> Result<i64> {
        let id: i64 = sqlx::query_scalar(
            "INSERT INTO submissions
             (user_id, problem, language, is_run, received_at, bytes, idempotency_key, request_digest, turn)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id",
        )
        .bind(self.user_id)
        .bind(new.problem)
        .bind(new.language)
        .bind(i64::from(new.is_run))
        .bind(new.received_at.as_millisecond())
        .bind(new.files.len() as i64)
        .bind(new.key.map(|(key, _)| key))
        .bind(new.key.map(|(_, digest)| digest))
        .bind(now() + self.waiting_jobs * SETBACK.as_millis() as i64)
        .fetch_one(&mut *self.transaction)
        .await?;
        sqlx::query("INSERT INTO works VALUES ($1, $2)")
            .bind(id)
            .bind(new.files)
            .execute(&mut *self.transaction)
            .await?;
        self.transaction.commit().await?;
        Ok(id)
    }
}
