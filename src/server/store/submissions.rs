//! What was handed in, and how far its judging has come.

use jiff::Timestamp;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::columns::{Columns, now};
use super::database::Store;
use super::error::Result;
use super::users::User;
use crate::outcome::{Record, Status};
use crate::points::Points;
use crate::server::limits;
use crate::server::work::Work;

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
    pub async fn submission(&self, id: i64) -> Result<Option<StoredSubmission>> {
        let query = sqlx::query(self.dialect.sql(
            "SELECT submissions.id, user_id, problem, language, is_run, received_at, status, score, max_score,
             version, record, progress, login, leased_until - NOW AS lease_left, (
                 SELECT COUNT(*) FROM marks WHERE marks.user_id = users.id AND marks.problem = submissions.problem
             ) AS has_marks FROM submissions JOIN users ON users.id = user_id WHERE submissions.id = $1",
        ));
        let Some(row) = query.bind(id).fetch_optional(&mut *self.lookups.seat().await?).await? else { return Ok(None) };
        let stage = match row.json("record")? {
            Some(record) => Stage::Done { record, version: row.try_get("version")? },
            None if row.try_get::<i64, _>("lease_left")? > 0 => {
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
