//! What a student has typed and not yet handed in: one draft for each problem and language.

use jiff::Timestamp;
use sqlx::Row;

use super::columns::{Columns, now};
use super::database::Store;
use super::error::Result;
use super::users::User;
use crate::server::work::Work;

pub struct Draft {
    pub language: String,
    /// From 1.
    pub revision: i64,
    pub saved_at: Timestamp,
    pub work: Work,
}

pub enum Saving {
    Saved {
        revision: i64,
    },
    /// It has been saved from elsewhere since, and was left as it is.
    Overtaken,
}

impl Store {
    /// The last to be saved comes first.
    pub async fn drafts(&self, user: &User, problem: &str) -> Result<Vec<Draft>> {
        let query = sqlx::query("SELECT * FROM drafts WHERE user_id = $1 AND problem = $2 ORDER BY saved_at DESC");
        let mut drafts = Vec::new();
        for row in query.bind(user.id).bind(problem).fetch_all(&self.readers).await? {
            drafts.push(Draft {
                language: row.try_get("language")?,
                revision: row.try_get("revision")?,
                saved_at: row.time("saved_at")?,
                work: row.json("files")?.unwrap_or_default(),
            });
        }
        Ok(drafts)
    }

    /// `base` is the revision that was edited, or 0 for none. A repeat, after an answer was lost, is no conflict.
    pub async fn save_draft(
        &self,
        user: &User,
        problem: &str,
        language: &str,
        base: i64,
        work: &Work,
    ) -> Result<Saving> {
        let query = sqlx::query_scalar(
            "INSERT INTO drafts VALUES ($1, $2, $3, 1, $4, $5)
             ON CONFLICT (user_id, problem, language) DO UPDATE SET saved_at = $4, files = $5,
             revision = CASE WHEN drafts.files = $5 THEN drafts.revision ELSE drafts.revision + 1 END
             WHERE drafts.revision = $6 OR drafts.files = $5 RETURNING revision",
        );
        let query = query.bind(user.id).bind(problem).bind(language).bind(now());
        let saved: Vec<i64> = query.bind(serde_json::to_string(work)?).bind(base).fetch_all(&self.writer).await?;
        Ok(saved.first().map_or(Saving::Overtaken, |&revision| Saving::Saved { revision }))
    }
}
