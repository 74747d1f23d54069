//! The queue. A job is leased, and one whose lease runs out is there for the taking again.

use std::time::Duration;

use sqlx::Row;

use super::columns::{Columns, now};
use super::database::Store;
use super::error::Result;
use crate::outcome::{ForStaff, Record};
use crate::points::Points;

/// Short, since it is also how long a job waits after its worker has been killed.
const LEASE_TIME: Duration = Duration::from_secs(5);
/// Later than any live job's turn.
const REJUDGE_TURN: i64 = 1 << 60;

/// The right to give a submission its next result.
#[derive(Clone, Copy)]
pub struct Lease {
    pub submission: i64,
    number: i64,
}

pub struct Job {
    pub lease: Lease,
    /// Counting this one, and all that a worker never came back from.
    pub tries: i64,
    pub login: String,
    pub problem: String,
    pub version: String,
    pub seed: u64,
    pub is_run: bool,
    /// A `Work`, as JSON.
    pub files: String,
}

fn lease_end() -> i64 {
    now() + LEASE_TIME.as_millis() as i64
}

impl Store {
    /// The first job in turn, of those whose student has none running.
    pub async fn take_job(&self) -> Result<Option<Job>> {
        let number: i64 = rand::random();
        let query = sqlx::query_as(
            "UPDATE jobs SET lease = $1, leased_until = $2, tries = tries + 1, progress = NULL
             WHERE submission_id = (
                 SELECT submission_id FROM jobs AS next
                 WHERE leased_until <= $3
                 AND NOT EXISTS (SELECT 1 FROM jobs WHERE user_id = next.user_id AND leased_until > $3)
                 ORDER BY turn, submission_id LIMIT 1
             ) RETURNING submission_id, tries",
        );
        // All of its rows, since SQLite commits only after the last.
        let taken = query.bind(number).bind(lease_end()).bind(now()).fetch_all(&self.writer).await?;
        let Some(&(submission, tries)) = taken.first() else { return Ok(None) };
        let query = sqlx::query(
            "SELECT login, problem, version, seed, is_run, files FROM submissions
             JOIN users ON users.id = user_id JOIN problems ON problems.id = problem
             JOIN works ON submission_id = submissions.id WHERE submissions.id = $1",
        );
        let row = query.bind(submission).fetch_one(&self.readers).await?;
        Ok(Some(Job {
            lease: Lease { submission, number },
            tries,
            login: row.try_get("login")?,
            problem: row.try_get("problem")?,
            version: row.try_get("version")?,
            seed: row.try_get::<i64, _>("seed")?.cast_unsigned(),
            is_run: row.flag("is_run")?,
            files: row.try_get("files")?,
        }))
    }

    /// Tells whether the job is still this lease's.
    pub async fn renew(&self, lease: Lease, progress: &Record) -> Result<bool> {
        let query =
            sqlx::query("UPDATE jobs SET leased_until = $1, progress = $2 WHERE submission_id = $3 AND lease = $4");
        let query = query.bind(lease_end()).bind(serde_json::to_string(&ForStaff(progress))?);
        Ok(query.bind(lease.submission).bind(lease.number).execute(&self.writer).await?.rows_affected() == 1)
    }

    /// Puts the job back, in its old place, with nothing held against it.
    pub async fn give_back(&self, lease: Lease) -> Result<()> {
        let query = sqlx::query(
            "UPDATE jobs SET lease = 0, leased_until = 0, tries = tries - 1 WHERE submission_id = $1 AND lease = $2",
        );
        query.bind(lease.submission).bind(lease.number).execute(&self.writer).await?;
        Ok(())
    }

    /// Does nothing if the job has passed to another lease, so that it gets exactly one result.
    pub async fn finish(&self, job: &Job, record: &Record) -> Result<()> {
        let (Lease { submission, number }, json) = (job.lease, serde_json::to_string(&ForStaff(record))?);
        let mut transaction = self.begin().await?;
        let query = sqlx::query("DELETE FROM jobs WHERE submission_id = $1 AND lease = $2");
        if query.bind(submission).bind(number).execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(transaction.rollback().await?);
        }
        let query = sqlx::query_scalar(
            "INSERT INTO results (submission_id, version, seed, judged_at, record) VALUES ($1, $2, $3, $4, $5)
             RETURNING id",
        );
        let query = query.bind(submission).bind(&job.version).bind(job.seed.cast_signed()).bind(now()).bind(json);
        let result: i64 = query.fetch_one(&mut *transaction).await?;
        // A rejudge that could give no grade takes none away.
        let query = sqlx::query(
            "UPDATE submissions SET result_id = $1, status = $2, score = $3, max_score = $4
             WHERE id = $5 AND (score IS NULL OR $2 <> 'ungraded')",
        );
        let query = query.bind(result).bind(record.status.name()).bind(record.score.map(Points::as_float));
        query.bind(record.max_score.as_float()).bind(submission).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// From 1, for the job that is next.
    pub async fn place_in_queue(&self, submission: i64) -> Result<i64> {
        let query = sqlx::query_scalar(
            "SELECT COUNT(*) + 1 FROM jobs AS own JOIN jobs AS other
             ON (other.turn, other.submission_id) < (own.turn, own.submission_id)
             WHERE own.submission_id = $1 AND other.leased_until <= $2",
        );
        Ok(query.bind(submission).bind(now()).fetch_one(&self.readers).await?)
    }

    /// Queues every submission to `problem` behind all live work, and gives how many. One that is running starts over.
    pub async fn rejudge(&self, problem: &str) -> Result<u64> {
        let query = sqlx::query(
            "INSERT INTO jobs (submission_id, turn) SELECT id, $1 FROM submissions WHERE is_run = 0 AND problem = $2
             ON CONFLICT (submission_id) DO UPDATE SET lease = 0, leased_until = 0, tries = 0",
        );
        Ok(query.bind(REJUDGE_TURN).bind(problem).execute(&self.writer).await?.rows_affected())
    }
}
