//! Each problem's current version, and the files of every version. A file's content is kept once.

use sqlx::Row;

use super::columns::Columns;
use super::database::Store;
use super::error::Result;

pub struct StoredProblem {
    pub id: String,
    /// The last good one.
    pub version: Option<String>,
    pub mistake: Option<String>,
    pub is_in_course: bool,
}

pub struct VersionFile {
    /// From the `problems/` folder.
    pub path: String,
    pub digest: String,
}

impl Store {
    pub async fn problems(&self) -> Result<Vec<StoredProblem>> {
        let mut problems = Vec::new();
        for row in sqlx::query("SELECT * FROM problems").fetch_all(&self.readers).await? {
            problems.push(StoredProblem {
                id: row.try_get("id")?,
                version: row.try_get("version")?,
                mistake: row.try_get("mistake")?,
                is_in_course: row.flag("is_in_course")?,
            });
        }
        Ok(problems)
    }

    /// Makes `version` the one that judges. The content of its `files` must be stored already.
    pub async fn publish(&self, id: &str, version: &str, files: &[VersionFile], seed: u64) -> Result<()> {
        let mut transaction = self.begin().await?;
        for file in files {
            let query = sqlx::query("INSERT INTO version_files VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
            query.bind(version).bind(&file.path).bind(&file.digest).execute(&mut *transaction).await?;
        }
        let query = sqlx::query(
            "INSERT INTO problems VALUES ($1, $2, $3, NULL, 1)
             ON CONFLICT (id) DO UPDATE SET version = $2, seed = $3, mistake = NULL, is_in_course = 1",
        );
        query.bind(id).bind(version).bind(seed.cast_signed()).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Its last good version goes on judging.
    pub async fn note_mistake(&self, id: &str, mistake: &str) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO problems VALUES ($1, NULL, 0, $2, 1)
             ON CONFLICT (id) DO UPDATE SET mistake = $2, is_in_course = 1",
        );
        query.bind(id).bind(mistake).execute(&self.writer).await?;
        Ok(())
    }

    /// Its submissions stay, and those that are waiting are still judged.
    pub async fn withdraw(&self, id: &str) -> Result<()> {
        sqlx::query("UPDATE problems SET is_in_course = 0 WHERE id = $1").bind(id).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn version_files(&self, version: &str) -> Result<Vec<VersionFile>> {
        let query = sqlx::query_as("SELECT path, digest FROM version_files WHERE version = $1").bind(version);
        Ok(query
            .fetch_all(&self.readers)
            .await?
            .into_iter()
            .map(|(path, digest)| VersionFile { path, digest })
            .collect())
    }

    pub async fn has_blob(&self, digest: &str) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM blobs WHERE digest = $1").bind(digest);
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn add_blob(&self, digest: &str, content: Vec<u8>) -> Result<()> {
        let query = sqlx::query("INSERT INTO blobs VALUES ($1, $2) ON CONFLICT DO NOTHING");
        query.bind(digest).bind(content).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn blob(&self, digest: &str) -> Result<Vec<u8>> {
        let query = sqlx::query_scalar("SELECT content FROM blobs WHERE digest = $1").bind(digest);
        Ok(query.fetch_one(&self.readers).await?)
    }
}
