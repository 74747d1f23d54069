//! Who changed a grade, and when.

use jiff::Timestamp;
use sqlx::{AnyConnection, Row};

use super::columns::{Columns, now};
use super::database::Store;
use super::error::Result;
use super::users::User;

pub struct GradeChange {
    pub id: i64,
    pub made_at: Timestamp,
    /// Logins. There is no student if it concerned everyone.
    pub staff: String,
    pub student: Option<String>,
    /// A problem's id, or an assignment's.
    pub subject: String,
    pub words: String,
}

impl Store {
    /// At `most` so many, from the newest whose id is below `before`. With a `student`, those that concerned them.
    pub async fn grade_changes(&self, student: Option<i64>, before: i64, most: i64) -> Result<Vec<GradeChange>> {
        let query = sqlx::query(
            "SELECT grade_changes.id, made_at, subject, words, staff.login AS staff, student.login AS student
             FROM grade_changes JOIN users AS staff ON staff.id = staff_id LEFT JOIN users AS student ON student.id = user_id
             WHERE ($1 = 0 OR user_id = $1 OR user_id IS NULL) AND grade_changes.id < $2
             ORDER BY grade_changes.id DESC LIMIT $3",
        );
        let mut changes = Vec::new();
        for row in query.bind(student.unwrap_or(0)).bind(before).bind(most).fetch_all(&self.readers).await? {
            changes.push(GradeChange {
                id: row.try_get("id")?,
                made_at: row.time("made_at")?,
                staff: row.try_get("staff")?,
                student: row.try_get("student")?,
                subject: row.try_get("subject")?,
                words: row.try_get("words")?,
            });
        }
        Ok(changes)
    }
}

/// In the `transaction` that makes the change, so that none goes unrecorded.
pub(super) async fn note(
    transaction: &mut AnyConnection,
    staff: &User,
    student: Option<i64>,
    subject: &str,
    words: &str,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO grade_changes (made_at, staff_id, user_id, subject, words) VALUES ($1, $2, $3, $4, $5)",
    );
    query.bind(now()).bind(staff.id).bind(student).bind(subject).bind(words).execute(transaction).await?;
    Ok(())
}
