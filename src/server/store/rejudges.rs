//! Judging a problem's submissions again.

use super::database::Store;
use super::error::Result;
use super::queue::REJUDGE_TURN;

impl Store {
    /// Queues every submission to `problem` behind all live work, and gives how many. One that is running starts over.
    pub async fn rejudge(&self, problem: &str) -> Result<u64> {
        let mut transaction = self.begin().await?;
        let query = sqlx::query(
            "UPDATE submissions SET turn = COALESCE(turn, $1), tries = 0, lease = 0, leased_until = 0, is_outdated = 1
             WHERE is_run = 0 AND problem = $2",
        );
        let count = query.bind(REJUDGE_TURN).bind(problem).execute(&mut *transaction).await?.rows_affected();
        let query = sqlx::query(
            "INSERT INTO earlier_results SELECT id, judged_at, version, seed, score, record FROM submissions
             WHERE is_run = 0 AND problem = $1 AND status IS NOT NULL ON CONFLICT DO NOTHING",
        );
        query.bind(problem).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(count)
    }
}
