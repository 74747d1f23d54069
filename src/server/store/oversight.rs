//! How the judging is going: what waits, who is working, and what has no grade.

use std::time::Duration;

use jiff::Timestamp;
use sqlx::Row;

use super::columns::Columns;
use super::database::Store;
use super::error::Result;
use crate::outcome::{Record, Verdict};
use crate::text;

/// How often a worker says that it is there.
pub const HEARTBEAT: Duration = Duration::from_secs(10);
const SILENT_AFTER_MS: i64 = 30_000;
const FORGOTTEN_AFTER_MS: i64 = 3_600_000;
const LONGEST_REASON: usize = 300;

/// The jobs in one language.
#[derive(Default)]
pub struct QueueLine {
    pub language: String,
    pub running: i64,
    /// For their first result.
    pub waiting: i64,
    pub waiting_rejudges: i64,
    /// Of those that wait for their first result.
    pub longest_wait: Duration,
}

#[derive(Clone)]
pub struct WorkerProfile {
    pub id: i64,
    pub name: String,
    pub cores: i64,
    pub languages: Vec<String>,
}

pub struct SeenWorker {
    pub profile: WorkerProfile,
    pub seen_at: Timestamp,
    pub is_silent: bool,
}

/// A submission to which the last try gave no grade.
pub struct Ungraded {
    pub id: i64,
    pub login: String,
    pub problem: String,
    pub received_at: Timestamp,
    /// Whether that try was a rejudge, and an earlier grade stands.
    pub has_grade: bool,
    pub reason: String,
}

pub(super) fn reason_in(record: &Record) -> String {
    let ungraded = record.rules.iter().filter(|rule| rule.verdict == Verdict::Ungraded);
    let failure = ungraded.flat_map(|rule| &rule.failures).chain(&record.fault).next();
    let first_line = failure.and_then(|failure| failure.message.lines().next()).unwrap_or_default();
    text::inert(&text::clip(first_line, LONGEST_REASON))
}

impl Store {
    /// The database's, as machines' own clocks may differ.
    async fn clock(&self) -> Result<i64> {
        Ok(sqlx::query_scalar(self.dialect.sql("SELECT NOW")).fetch_one(&self.readers).await?)
    }

    pub async fn queue_lines(&self) -> Result<Vec<QueueLine>> {
        let query = sqlx::query(
            "SELECT language, COUNT(*) AS jobs, COUNT(CASE WHEN leased_until > $1 THEN 1 END) AS running,
             COUNT(CASE WHEN leased_until <= $1 AND status IS NULL THEN 1 END) AS waiting,
             COALESCE(MIN(CASE WHEN leased_until <= $1 AND status IS NULL THEN received_at END), $1) AS since
             FROM submissions WHERE turn IS NOT NULL GROUP BY language ORDER BY language",
        );
        let (now, mut lines) = (self.clock().await?, Vec::new());
        for row in query.bind(now).fetch_all(&self.readers).await? {
            let (running, waiting) = (row.try_get("running")?, row.try_get("waiting")?);
            let waited = now - row.try_get::<i64, _>("since")?;
            lines.push(QueueLine {
                language: row.try_get("language")?,
                running,
                waiting,
                waiting_rejudges: row.try_get::<i64, _>("jobs")? - running - waiting,
                longest_wait: Duration::from_millis(waited.try_into().unwrap_or(0)),
            });
        }
        Ok(lines)
    }

    pub async fn note_worker(&self, worker: &WorkerProfile) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO workers (id, name, cores, languages, seen_at) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (id) DO UPDATE SET languages = $4, seen_at = $5",
        );
        let query = query.bind(worker.id).bind(&worker.name).bind(worker.cores);
        query.bind(serde_json::to_string(&worker.languages)?).bind(self.clock().await?).execute(&self.writer).await?;
        Ok(())
    }

    /// Also forgets those that have long been silent.
    pub async fn forget_worker(&self, id: i64) -> Result<()> {
        let query = sqlx::query("DELETE FROM workers WHERE id = $1 OR seen_at < $2");
        query.bind(id).bind(self.clock().await? - FORGOTTEN_AFTER_MS).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn workers(&self) -> Result<Vec<SeenWorker>> {
        let query = sqlx::query("SELECT * FROM workers WHERE seen_at >= $1 ORDER BY name, id");
        let (now, mut workers) = (self.clock().await?, Vec::new());
        for row in query.bind(now - FORGOTTEN_AFTER_MS).fetch_all(&self.readers).await? {
            let profile = WorkerProfile {
                id: row.try_get("id")?,
                name: row.try_get("name")?,
                cores: row.try_get("cores")?,
                languages: row.json("languages")?.unwrap_or_default(),
            };
            let seen_at = row.time("seen_at")?;
            workers.push(SeenWorker { profile, seen_at, is_silent: seen_at.as_millisecond() < now - SILENT_AFTER_MS });
        }
        Ok(workers)
    }

    /// By problem, for those that have any.
    pub async fn ungraded_counts(&self) -> Result<Vec<(String, i64)>> {
        let query = sqlx::query_as(
            "SELECT problem, COUNT(*) FROM submissions
             WHERE is_run = 0 AND turn IS NULL AND (score IS NULL OR is_outdated = 1) GROUP BY problem ORDER BY problem",
        );
        Ok(query.fetch_all(&self.readers).await?)
    }

    /// By problem, and then the earliest first.
    pub async fn ungraded(&self, skipped: i64, most: i64) -> Result<Vec<Ungraded>> {
        let query = sqlx::query(
            "SELECT id, problem, received_at, record, why_ungraded,
             (SELECT login FROM users WHERE users.id = user_id) AS login
             FROM submissions WHERE is_run = 0 AND turn IS NULL AND (score IS NULL OR is_outdated = 1)
             ORDER BY problem, id LIMIT $1 OFFSET $2",
        );
        let mut ungraded = Vec::new();
        for row in query.bind(most).bind(skipped).fetch_all(&self.readers).await? {
            let record: Record = row.json("record")?.unwrap_or_default();
            let noted: Option<String> = row.try_get("why_ungraded")?;
            ungraded.push(Ungraded {
                id: row.try_get("id")?,
                login: row.try_get("login")?,
                problem: row.try_get("problem")?,
                received_at: row.time("received_at")?,
                has_grade: record.score.is_some(),
                reason: noted.unwrap_or_else(|| reason_in(&record)),
            });
        }
        Ok(ungraded)
    }

    /// By problem, for those that have any. No runs.
    pub async fn submission_counts(&self) -> Result<Vec<(String, i64)>> {
        let sql = "SELECT problem, COUNT(*) FROM submissions WHERE is_run = 0 GROUP BY problem ORDER BY problem";
        Ok(sqlx::query_as(sql).fetch_all(&self.readers).await?)
    }
}
