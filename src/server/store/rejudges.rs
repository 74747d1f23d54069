//! Judging a problem's submissions again, and what that did to grades.

use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::changes;
use super::columns::{Columns, now};
use super::database::Store;
use super::error::Result;
use super::marks::StoredMark;
use super::queue::REJUDGE_TURN;
use super::users::User;
use crate::outcome::Record;
use crate::points::Points;
use crate::text;

/// Which of a problem's submissions to judge again.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    All,
    /// Those to which the last try gave no grade.
    Ungraded,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub struct Score {
    /// `None` if none of the work has a grade.
    pub points: Option<Points>,
    pub out_of: Points,
}

/// One student's grade when a rejudge was asked for, and what it rested on besides the judge's results.
#[derive(Deserialize, Serialize)]
pub struct Baseline {
    pub user_id: i64,
    pub score: Score,
    /// The submissions that had been judged.
    pub judged: Vec<i64>,
    pub marks: Vec<StoredMark>,
    /// Their own deadline, in milliseconds since 1970.
    pub extended_to: Option<i64>,
}

pub struct NewRejudge<'a> {
    pub problem: &'a str,
    pub scope: Scope,
    pub version: &'a str,
    /// The text of `course.yaml`.
    pub syllabus: &'a str,
    pub baselines: &'a [Baseline],
}

pub struct Rejudge {
    pub id: i64,
    pub problem: String,
    /// A login.
    pub staff: String,
    pub asked_at: Timestamp,
    pub scope: Scope,
    pub version: String,
    pub syllabus: String,
    pub queued: i64,
    /// How many of those are yet to be judged, or were when a later rejudge took over.
    pub left: i64,
    /// Whether its grades have been compared.
    pub is_settled: bool,
    /// How many of them differed.
    pub changed: i64,
}

pub struct ChangedGrade {
    pub student: User,
    pub before: Score,
    pub after: Score,
}

pub struct EarlierResult {
    pub judged_at: Timestamp,
    pub version: String,
    pub record: Record,
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.points {
            Some(points) => write!(f, "{points}/{}", self.out_of),
            None => f.write_str("No grade"),
        }
    }
}

impl Rejudge {
    fn of(row: &AnyRow) -> Result<Rejudge> {
        let (left_over, queued): (Option<i64>, i64) = (row.try_get("left_over")?, row.try_get("queued")?);
        Ok(Rejudge {
            id: row.try_get("id")?,
            problem: row.try_get("problem")?,
            staff: row.try_get("login")?,
            asked_at: row.time("asked_at")?,
            scope: if row.flag("is_of_ungraded")? { Scope::Ungraded } else { Scope::All },
            version: row.try_get("version")?,
            syllabus: row.try_get("syllabus")?,
            queued,
            left: row.try_get::<i64, _>("left_now")?.min(queued),
            is_settled: left_over.is_some(),
            changed: row.try_get("changed")?,
        })
    }

    pub fn is_under_way(&self) -> bool {
        !self.is_settled && self.left > 0
    }

    pub fn done(&self) -> i64 {
        self.queued - self.left
    }
}

impl Store {
    /// Queues the submissions behind all live work. Gives the rejudge's id, and how many they are.
    pub async fn begin_rejudge(&self, staff: &User, new: NewRejudge<'_>) -> Result<(i64, u64)> {
        let mut transaction = self.begin().await?;
        let queued = queue_again(&mut transaction, new.problem, new.scope).await?;
        let id: i64 = sqlx::query_scalar(
            "INSERT INTO rejudges (problem, staff_id, asked_at, is_of_ungraded, version, syllabus, queued)
             VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING id",
        )
        .bind(new.problem)
        .bind(staff.id)
        .bind(now())
        .bind(i64::from(new.scope == Scope::Ungraded))
        .bind(new.version)
        .bind(new.syllabus)
        .bind(queued as i64)
        .fetch_one(&mut *transaction)
        .await?;
        for baseline in new.baselines {
            let query = sqlx::query("INSERT INTO rejudge_grades (rejudge_id, user_id, baseline) VALUES ($1, $2, $3)");
            let query = query.bind(id).bind(baseline.user_id).bind(serde_json::to_string(baseline)?);
            query.execute(&mut *transaction).await?;
        }
        let noun = if new.scope == Scope::All { "submission" } else { "ungraded submission" };
        let words = format!("Asked for a rejudge of {}", text::count(queued as usize, noun));
        changes::note(&mut transaction, staff, None, new.problem, &words).await?;
        transaction.commit().await?;
        Ok((id, queued))
    }

    /// At `most` so many, from the newest whose id is below `before`.
    pub async fn rejudges(&self, problem: Option<&str>, before: i64, most: i64) -> Result<Vec<Rejudge>> {
        let query = sqlx::query(
            "SELECT rejudges.*, login, COALESCE(left_over, (
                 SELECT COUNT(*) FROM submissions
                 WHERE is_run = 0 AND submissions.problem = rejudges.problem AND is_outdated = 1 AND turn IS NOT NULL
             )) AS left_now,
             (SELECT COUNT(changed_to) FROM rejudge_grades WHERE rejudge_id = rejudges.id) AS changed
             FROM rejudges JOIN users ON users.id = staff_id
             WHERE problem = COALESCE($1, problem) AND rejudges.id < $2 ORDER BY rejudges.id DESC LIMIT $3",
        );
        query.bind(problem).bind(before).bind(most).fetch_all(&self.readers).await?.iter().map(Rejudge::of).collect()
    }

    pub async fn rejudge(&self, id: i64) -> Result<Option<Rejudge>> {
        Ok(self.rejudges(None, id.saturating_add(1), 1).await?.pop().filter(|rejudge| rejudge.id == id))
    }

    pub async fn baselines(&self, rejudge: i64) -> Result<Vec<Baseline>> {
        let query = sqlx::query_scalar("SELECT baseline FROM rejudge_grades WHERE rejudge_id = $1").bind(rejudge);
        let texts: Vec<String> = query.fetch_all(&self.readers).await?;
        texts.iter().map(|text| Ok(serde_json::from_str(text)?)).collect()
    }

    /// `changed` has the new scores, by the account's id. Only the first call for a rejudge has any effect.
    pub async fn settle_rejudge(&self, rejudge: &Rejudge, changed: &[(i64, Score)]) -> Result<()> {
        let mut transaction = self.begin().await?;
        let query = sqlx::query("UPDATE rejudges SET left_over = $1 WHERE id = $2 AND left_over IS NULL");
        if query.bind(rejudge.left).bind(rejudge.id).execute(&mut *transaction).await?.rows_affected() == 1 {
            for (user_id, score) in changed {
                let query =
                    sqlx::query("UPDATE rejudge_grades SET changed_to = $1 WHERE rejudge_id = $2 AND user_id = $3");
                let query = query.bind(serde_json::to_string(score)?).bind(rejudge.id).bind(*user_id);
                query.execute(&mut *transaction).await?;
            }
        }
        Ok(transaction.commit().await?)
    }

    /// In order of login.
    pub async fn changed_grades(&self, rejudge: i64, skipped: i64, most: i64) -> Result<Vec<ChangedGrade>> {
        let query = sqlx::query(
            "SELECT users.*, baseline, changed_to FROM rejudge_grades JOIN users ON users.id = user_id
             WHERE rejudge_id = $1 AND changed_to IS NOT NULL ORDER BY login LIMIT $2 OFFSET $3",
        );
        let mut grades = Vec::new();
        for row in query.bind(rejudge).bind(most).bind(skipped).fetch_all(&self.readers).await? {
            let baseline: Baseline = serde_json::from_str(row.try_get("baseline")?)?;
            let after = serde_json::from_str(row.try_get("changed_to")?)?;
            grades.push(ChangedGrade { student: User::of(&row)?, before: baseline.score, after });
        }
        Ok(grades)
    }

    /// Those that a rejudge has replaced, the newest first.
    pub async fn earlier_results(&self, submission: i64, skipped: i64, most: i64) -> Result<Vec<EarlierResult>> {
        let query = sqlx::query(
            "SELECT earlier.* FROM earlier_results AS earlier JOIN submissions ON submissions.id = submission_id
             WHERE submission_id = $1 AND earlier.judged_at <> submissions.judged_at
             ORDER BY earlier.judged_at DESC LIMIT $2 OFFSET $3",
        );
        let mut results = Vec::new();
        for row in query.bind(submission).bind(most).bind(skipped).fetch_all(&self.readers).await? {
            results.push(EarlierResult {
                judged_at: row.time("judged_at")?,
                version: row.try_get("version")?,
                record: row.json("record")?.unwrap_or_default(),
            });
        }
        Ok(results)
    }
}

/// Gives how many were queued. One that is running starts over.
async fn queue_again(transaction: &mut AnyConnection, problem: &str, scope: Scope) -> Result<u64> {
    let query = sqlx::query(
        "UPDATE submissions SET turn = COALESCE(turn, $1), tries = 0, lease = 0, leased_until = 0, is_outdated = 1
         WHERE is_run = 0 AND problem = $2 AND ($3 = 1 OR (turn IS NULL AND (score IS NULL OR is_outdated = 1)))",
    );
    let query = query.bind(REJUDGE_TURN).bind(problem).bind(i64::from(scope == Scope::All));
    Ok(query.execute(transaction).await?.rows_affected())
}
