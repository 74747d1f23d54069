//! Single texts that all of a course's processes share.

use super::database::Store;
use super::error::Result;

#[derive(Clone, Copy)]
pub enum Setting {
    /// Where the course was last served.
    Url,
    /// The last good `course.yaml`.
    Syllabus,
    /// What is wrong with that file now. Empty if nothing is.
    SyllabusMistake,
}

impl Setting {
    fn name(self) -> &'static str {
        match self {
            Setting::Url => "url",
            Setting::Syllabus => "syllabus",
            Setting::SyllabusMistake => "syllabus mistake",
        }
    }
}

impl Store {
    pub async fn set(&self, setting: Setting, value: &str) -> Result<()> {
        let query = sqlx::query("INSERT INTO settings VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2");
        // A mistake may quote a NUL, which PostgreSQL would refuse.
        query.bind(setting.name()).bind(value.replace('\0', "\u{fffd}")).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn setting(&self, setting: Setting) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT value FROM settings WHERE name = $1").bind(setting.name());
        Ok(query.fetch_optional(&self.readers).await?)
    }
}
