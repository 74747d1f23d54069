//! How each account stands on each problem.

use std::collections::HashMap;

use sqlx::Row;
use sqlx::any::AnyRow;

use super::columns::Columns;
use super::database::Store;
use super::error::Result;
use super::users::User;
use crate::points::Points;

/// Of someone who has handed in at least once.
#[derive(Clone, Copy)]
pub struct Standing {
    /// `None` while nothing of theirs has a grade.
    pub best: Option<Points>,
    /// What that is out of, which is not the problem's maximum if its points have changed since.
    pub out_of: Option<Points>,
    pub submissions: i64,
    /// Those that are waiting, are ungraded, or are yet to be rejudged. Any of them may change the best.
    pub unsettled: i64,
}

impl Standing {
    fn of(row: &AnyRow) -> Result<Standing> {
        let (submissions, graded): (i64, i64) = (row.try_get("submissions")?, row.try_get("graded")?);
        Ok(Standing {
            best: row.points("best")?,
            out_of: row.points("out_of")?,
            submissions,
            unsettled: submissions - graded,
        })
    }
}

impl Store {
    /// By problem. Asking for `is_run = 0` would tempt SQLite to use the index that runs through everyone's.
    pub async fn standings_of(&self, user: &User) -> Result<HashMap<String, Standing>> {
        let query = sqlx::query(
            "SELECT problem, MAX(score) AS best, MAX(max_score) AS out_of, COUNT(*) AS submissions,
             COUNT(CASE WHEN is_outdated = 0 THEN score END) AS graded
             FROM submissions WHERE user_id = $1 AND is_run <> 1 GROUP BY problem",
        );
        let rows = query.bind(user.id).fetch_all(&self.readers).await?;
        rows.iter().map(|row| Ok((row.try_get("problem")?, Standing::of(row)?))).collect()
    }

    /// By the account's id.
    pub async fn standings_on(&self, problem: &str) -> Result<HashMap<i64, Standing>> {
        let query = sqlx::query(
            "SELECT user_id, MAX(score) AS best, MAX(max_score) AS out_of, COUNT(*) AS submissions,
             COUNT(CASE WHEN is_outdated = 0 THEN score END) AS graded
             FROM submissions WHERE is_run = 0 AND problem = $1 GROUP BY user_id",
        );
        let rows = query.bind(problem).fetch_all(&self.readers).await?;
        rows.iter().map(|row| Ok((row.try_get("user_id")?, Standing::of(row)?))).collect()
    }
}
