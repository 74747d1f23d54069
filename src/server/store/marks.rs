//! The points and comments that staff give.

use serde::{Deserialize, Serialize};
use sqlx::Row;
use sqlx::any::AnyRow;

use super::changes;
use super::columns::{Columns, now};
use super::database::Store;
use super::error::Result;
use super::users::User;
use crate::outcome::Mark;
use crate::points::Points;

#[derive(Clone, Deserialize, Serialize)]
pub struct StoredMark {
    pub problem: String,
    pub rule: String,
    /// The one that staff were looking at, if there was any.
    pub submission: Option<i64>,
    /// An empty one takes back those before it.
    pub mark: Mark,
}

impl StoredMark {
    pub(super) fn of(row: &AnyRow) -> Result<StoredMark> {
        Ok(StoredMark {
            problem: row.try_get("problem")?,
            rule: row.try_get("rule")?,
            submission: Some(row.try_get("submission_id")?).filter(|id| *id != 0),
            mark: Mark { points: row.points("points")?, comment: row.try_get("comment")? },
        })
    }

    fn in_words(&self) -> String {
        let place = self.submission.map(|id| format!(" in submission {id}")).unwrap_or_default();
        if self.mark == Mark::default() {
            return format!("Took back the mark for “{}”{place}", self.rule);
        }
        let points = self.mark.points.map_or("a comment alone".to_owned(), |points| format!("{points} points"));
        let comment =
            if self.mark.comment.is_empty() { String::new() } else { format!(", saying: {}", self.mark.comment) };
        format!("Gave {points} for “{}”{place}{comment}", self.rule)
    }
}

impl Store {
    /// All of them or none. Gives `false`, with none set, unless the student's present marks `are_as_seen`.
    pub async fn set_marks(
        &self,
        staff: &User,
        student: &User,
        marks: &[StoredMark],
        are_as_seen: impl Fn(&[StoredMark]) -> bool,
    ) -> Result<bool> {
        let mut transaction = self.begin().await?;
        // Locks their row, so that two who mark one student take turns.
        sqlx::query("UPDATE users SET name = name WHERE id = $1").bind(student.id).execute(&mut *transaction).await?;
        let query = sqlx::query("SELECT * FROM marks WHERE user_id = $1 ORDER BY marked_at, submission_id");
        let rows = query.bind(student.id).fetch_all(&mut *transaction).await?;
        if !are_as_seen(&rows.iter().map(StoredMark::of).collect::<Result<Vec<_>>>()?) {
            return Ok(false);
        }
        for stored in marks {
            sqlx::query(
                "INSERT INTO marks VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (user_id, problem, rule, submission_id)
                 DO UPDATE SET points = $5, comment = $6, marked_at = $7",
            )
            .bind(student.id)
            .bind(&stored.problem)
            .bind(&stored.rule)
            .bind(stored.submission.unwrap_or(0))
            .bind(stored.mark.points.map(Points::as_float))
            .bind(&stored.mark.comment)
            .bind(now())
            .execute(&mut *transaction)
            .await?;
            changes::note(&mut transaction, staff, Some(student.id), &stored.problem, &stored.in_words()).await?;
        }
        transaction.commit().await?;
        Ok(true)
    }

    /// The earliest first.
    pub async fn marks(&self, user_id: i64, problem: &str) -> Result<Vec<StoredMark>> {
        let query =
            sqlx::query("SELECT * FROM marks WHERE user_id = $1 AND problem = $2 ORDER BY marked_at, submission_id");
        query.bind(user_id).bind(problem).fetch_all(&self.readers).await?.iter().map(StoredMark::of).collect()
    }
}
