//! The queue. A job is leased, and one whose lease runs out is there for the taking again.

use sqlx::Row;

use super::columns::{Columns, now};
use super::database::Store;
use super::error::Result;
use super::oversight::reason_in;
use crate::outcome::{ForStaff, Record};
use crate::points::Points;

/// Short, since it is also how long a job waits after its worker has been killed.
const LEASE_MILLISECONDS: i64 = 5000;
/// Later than any live job's turn.
pub(super) const REJUDGE_TURN: i64 = 1 << 60;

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
    pub is_rejudge: bool,
    /// A `Work`, as JSON.
    pub files: String,
}

impl Store {
    /// The first job in turn, of those in one of `languages` whose student has none running.
    pub async fn take_job(&self, languages: &[&str], may_rejudge: bool) -> Result<Option<Job>> {
        let number: i64 = rand::random();
        // With `NOT EXISTS` for the count, PostgreSQL would read the whole queue for each job.
        let query = sqlx::query(self.dialect.sql(
            "UPDATE submissions SET lease = $1, leased_until = NOW + $2, tries = tries + 1, progress = NULL
             WHERE id = (
                 SELECT id FROM submissions AS next WHERE turn < $4 AND leased_until <= NOW
                 AND $3 LIKE '% ' || language || ' %' AND 0 = (
                     SELECT COUNT(*) FROM submissions WHERE status IS NULL AND user_id = next.user_id AND leased_until > NOW
                 ) ORDER BY turn, id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
             ) RETURNING id, turn, tries, problem, is_run,
                 (SELECT login FROM users WHERE users.id = user_id) AS login,
                 (SELECT problems.version FROM problems WHERE problems.id = problem) AS version,
                 (SELECT problems.seed FROM problems WHERE problems.id = problem) AS seed,
                 (SELECT files FROM works WHERE submission_id = submissions.id) AS files",
        ));
        let query = query.bind(number).bind(LEASE_MILLISECONDS).bind(format!(" {} ", languages.join(" ")));
        let query = query.bind(REJUDGE_TURN + i64::from(may_rejudge));
        // All of its rows, since SQLite commits only after the last.
        let taken = query.fetch_all(&mut *self.clerks.seat().await?).await?;
        let Some(row) = taken.first() else { return Ok(None) };
        Ok(Some(Job {
            lease: Lease { submission: row.try_get("id")?, number },
            tries: row.try_get("tries")?,
            login: row.try_get("login")?,
            problem: row.try_get("problem")?,
            version: row.try_get("version")?,
            seed: row.try_get::<i64, _>("seed")?.cast_unsigned(),
            is_run: row.flag("is_run")?,
            is_rejudge: row.try_get::<i64, _>("turn")? == REJUDGE_TURN,
            files: row.try_get("files")?,
        }))
    }

    /// Tells whether the job is still this lease's.
    pub async fn renew(&self, lease: Lease, progress: &Record) -> Result<bool> {
        let sql = "UPDATE submissions SET leased_until = NOW + $1, progress = $2 WHERE id = $3 AND lease = $4";
        let query = sqlx::query(self.dialect.sql(sql));
        let query = query.bind(LEASE_MILLISECONDS).bind(serde_json::to_string(&ForStaff(progress))?);
        let mut clerk = self.clerks.seat().await?;
        Ok(query.bind(lease.submission).bind(lease.number).execute(&mut *clerk).await?.rows_affected() == 1)
    }

    /// Puts the job back, in its old place, with nothing held against it.
    pub async fn give_back(&self, lease: Lease) -> Result<()> {
        let query = sqlx::query(
            "UPDATE submissions SET lease = 0, leased_until = 0, tries = tries - 1 WHERE id = $1 AND lease = $2",
        );
        query.bind(lease.submission).bind(lease.number).execute(&mut *self.clerks.seat().await?).await?;
        Ok(())
    }

    /// Does nothing if the job has passed to another lease, so that it gets exactly one result.
    pub async fn finish(&self, job: &Job, record: &Record) -> Result<()> {
        if job.is_rejudge {
            let query = sqlx::query(
                "INSERT INTO earlier_results SELECT id, judged_at, version, seed, score, record FROM submissions
                 WHERE id = $1 AND status IS NOT NULL ON CONFLICT DO NOTHING",
            );
            query.bind(job.lease.submission).execute(&mut *self.clerks.seat().await?).await?;
        }
        let why_ungraded = record.score.is_none().then(|| reason_in(record));
        // A rejudge that could give no grade takes none away. That one stays marked as outdated.
        if let Some(reason) = &why_ungraded {
            let query = sqlx::query(
                "UPDATE submissions SET turn = NULL, lease = 0, progress = NULL, why_ungraded = $3
                 WHERE id = $1 AND lease = $2 AND score IS NOT NULL",
            );
            let query = query.bind(job.lease.submission).bind(job.lease.number).bind(reason);
            query.execute(&mut *self.clerks.seat().await?).await?;
        }
        sqlx::query(
            "UPDATE submissions SET turn = NULL, lease = 0, progress = NULL, is_outdated = 0,
             status = $3, score = $4, max_score = $5, judged_at = $6, version = $7, seed = $8, record = $9,
             why_ungraded = $10 WHERE id = $1 AND lease = $2",
        )
        .bind(job.lease.submission)
        .bind(job.lease.number)
        .bind(record.status.name())
        .bind(record.score.map(Points::as_float))
        .bind(record.max_score.as_float())
        .bind(now())
        .bind(&job.version)
        .bind(job.seed.cast_signed())
        .bind(serde_json::to_string(&ForStaff(record))?)
        .bind(why_ungraded)
        .execute(&mut *self.clerks.seat().await?)
        .await?;
        Ok(())
    }

    /// From 1, for the job that is next.
    pub async fn place_in_queue(&self, submission: i64) -> Result<i64> {
        let query = sqlx::query_scalar(self.dialect.sql(
            "SELECT COUNT(*) + 1 FROM submissions AS own JOIN submissions AS other
             ON other.turn IS NOT NULL AND (other.turn, other.id) < (own.turn, own.id)
             WHERE own.id = $1 AND other.leased_until <= NOW",
        ));
        Ok(query.bind(submission).fetch_one(&self.readers).await?)
    }
}
