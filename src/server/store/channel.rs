//! PostgreSQL's `NOTIFY`, by which the processes that share a database tell each other to look in it.

use sqlx::postgres::PgListener;

use super::database::Store;
use super::error::Result;
use super::location::Location;

const CHANNEL: &str = "grade";

pub struct Listener(PgListener);

impl Store {
    /// `None` for a file, which carries no messages.
    pub async fn listen(&self) -> Result<Option<Listener>> {
        let Location::Postgres(url) = &*self.location else { return Ok(None) };
        let mut listener = PgListener::connect(url).await?;
        listener.listen(CHANNEL).await?;
        Ok(Some(Listener(listener)))
    }

    /// To all who listen, this process too. A `message` has under 8,000 bytes.
    pub async fn notify(&self, message: &str) -> Result<()> {
        let query = sqlx::query("SELECT CAST(pg_notify($1, $2) AS TEXT)").bind(CHANNEL).bind(message);
        query.execute(&mut *self.clerks.seat().await?).await?;
        Ok(())
    }
}

impl Listener {
    /// It connects again if it must, and misses what was sent meanwhile.
    pub async fn next(&mut self) -> Result<String> {
        Ok(self.0.recv().await?.payload().to_owned())
    }
}
