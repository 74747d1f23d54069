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
    pub submissions: i64,
    /// Those that are waiting, or are ungraded. Any of them may yet be the best.
    pub unsettled: i64,
}

impl Standing {
    fn of(row: &AnyRow) -> Result<Standing> {
        let (submissions, graded): (i64, i64) = (row.try_get("submissions")?, row.try_get("graded")?);
        Ok(Standing { best: row.points("best")?, submissions, unsettled: submissions - graded })
    }
}

impl Store {
    /// By problem.
    pub async fn standings_of(&self, user: &User) -> Result<HashMap<String, Standing>> {
        let query = sqlx::query(
            "SELECT problem, MAX(score) AS best, COUNT(*) AS submissions, COUNT(score) AS graded
             FROM submissions WHERE user_id = $1 AND is_run <> 1 GROUP BY problem",
        );
        let rows = query.bind(user.id).fetch_all(&self.readers).await?;
        rows.iter().map(|row| Ok((row.try_get("problem")?, Standing::of(row)?))).collect()
    }

    /// By the account's id.
    pub async fn standings_on(&self, problem: &str) -> Result<HashMap<i64, Standing>> {
        let query = sqlx::query(
            "SELECT user_id, MAX(score) AS best, COUNT(*) AS submissions, COUNT(score) AS graded
             FROM submissions WHERE is_run = 0 AND problem = $1 GROUP BY user_id",
        );
        let rows = query.bind(problem).fetch_all(&self.readers).await?;
        rows.iter().map(|row| Ok((row.try_get("user_id")?, Standing::of(row)?))).collect()
    }
}
