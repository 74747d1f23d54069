//! All that is stored toward grades. What it comes to is worked out in `term/`.

use std::collections::HashMap;

use jiff::Timestamp;
use sqlx::Row;
use sqlx::any::AnyRow;

use super::columns::Columns;
use super::database::Store;
use super::error::Result;
use super::extensions::Extension;
use super::lists::among;
use super::marks::StoredMark;
use crate::outcome::Record;
use crate::points::Points;

/// How many accounts one query asks about.
const BATCH: usize = 100;

/// A submission, as far as it bears on a grade.
#[derive(Clone)]
pub struct Attempt {
    pub id: i64,
    pub received_at: Timestamp,
    pub is_judged: bool,
    /// The judge's, before marks and penalties. `None` while it waits, and if it is ungraded.
    pub score: Option<Points>,
    pub max_score: Option<Points>,
    /// Whether it is yet to be rejudged.
    pub is_outdated: bool,
}

/// One account's.
#[derive(Default)]
pub struct Ledger {
    /// By problem, the earliest first.
    pub attempts: HashMap<String, Vec<Attempt>>,
    /// The earliest first.
    pub marks: Vec<StoredMark>,
    /// By submission, the results of those that have a mark.
    pub marked_records: HashMap<i64, Record>,
    /// By assignment.
    pub extensions: HashMap<String, Extension>,
}

impl Attempt {
    fn of(row: &AnyRow) -> Result<Attempt> {
        Ok(Attempt {
            id: row.try_get("id")?,
            received_at: row.time("received_at")?,
            is_judged: row.flag("is_judged")?,
            score: row.points("score")?,
            max_score: row.points("max_score")?,
            is_outdated: row.flag("is_outdated")?,
        })
    }
}

impl Store {
    pub async fn ledger(&self, user_id: i64) -> Result<Ledger> {
        Ok(self.ledgers(&[user_id]).await?.remove(&user_id).unwrap_or_default())
    }

    /// By the account's id. Each of `user_ids` has one.
    pub async fn ledgers(&self, user_ids: &[i64]) -> Result<HashMap<i64, Ledger>> {
        self.ledgers_by(user_ids, &[None]).await
    }

    /// Quicker, as they have only the attempts at `problems`.
    pub async fn ledgers_on(&self, user_ids: &[i64], problems: &[&str]) -> Result<HashMap<i64, Ledger>> {
        self.ledgers_by(user_ids, &problems.iter().copied().map(Some).collect::<Vec<_>>()).await
    }

    /// `None` stands for every problem.
    async fn ledgers_by(&self, user_ids: &[i64], problems: &[Option<&str>]) -> Result<HashMap<i64, Ledger>> {
        let mut ledgers: HashMap<i64, Ledger> = user_ids.iter().map(|id| (*id, Ledger::default())).collect();
        for batch in user_ids.chunks(BATCH) {
            for problem in problems {
                self.add_attempts(batch, *problem, &mut ledgers).await?;
            }
            self.add_marks(batch, &mut ledgers).await?;
            for row in among("SELECT * FROM extensions WHERE user_id IN (IDS)", batch).fetch_all(&self.readers).await? {
                let ledger = ledgers.entry(row.try_get("user_id")?).or_default();
                ledger.extensions.insert(row.try_get("assignment")?, Extension::of(&row)?);
            }
        }
        Ok(ledgers)
    }

    async fn add_attempts(
        &self,
        user_ids: &[i64],
        problem: Option<&str>,
        ledgers: &mut HashMap<i64, Ledger>,
    ) -> Result<()> {
        let sql = "SELECT user_id, problem, id, received_at, score, max_score, is_outdated,
                   CAST(CASE WHEN status IS NULL THEN 0 ELSE 1 END AS BIGINT) AS is_judged
                   FROM submissions WHERE user_id IN (IDS) AND is_run = 0 AND problem = COALESCE($1, problem)
                   ORDER BY user_id, problem, id";
        for row in among(sql, user_ids).bind(problem).fetch_all(&self.readers).await? {
            let ledger = ledgers.entry(row.try_get("user_id")?).or_default();
            ledger.attempts.entry(row.try_get("problem")?).or_default().push(Attempt::of(&row)?);
        }
        Ok(())
    }

    async fn add_marks(&self, user_ids: &[i64], ledgers: &mut HashMap<i64, Ledger>) -> Result<()> {
        let sql = "SELECT marks.*, record FROM marks LEFT JOIN submissions ON submissions.id = submission_id
                   WHERE marks.user_id IN (IDS) ORDER BY marked_at, submission_id";
        for row in among(sql, user_ids).fetch_all(&self.readers).await? {
            let (ledger, mark) = (ledgers.entry(row.try_get("user_id")?).or_default(), StoredMark::of(&row)?);
            if let Some(id) = mark.submission.filter(|id| !ledger.marked_records.contains_key(id))
                && let Some(record) = row.json("record")?
            {
                ledger.marked_records.insert(id, record);
            }
            ledger.marks.push(mark);
        }
        Ok(())
    }
}
