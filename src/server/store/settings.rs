//! What the server leaves for other commands to know.

use super::database::Store;
use super::error::Result;

impl Store {
    pub async fn set_url(&self, url: &str) -> Result<()> {
        let query = sqlx::query("INSERT INTO settings VALUES ('url', $1) ON CONFLICT (name) DO UPDATE SET value = $1");
        query.bind(url).execute(&self.writer).await?;
        Ok(())
    }

    /// Where the course was last served.
    pub async fn url(&self) -> Result<Option<String>> {
        Ok(sqlx::query_scalar("SELECT value FROM settings WHERE name = 'url'").fetch_optional(&self.readers).await?)
    }
}
