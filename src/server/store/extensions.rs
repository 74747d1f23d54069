//! Later deadlines and further attempts, for single students.

use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::changes;
use super::columns::Columns;
use super::database::Store;
use super::error::Result;
use super::users::User;
use crate::spec::syllabus::Deadline;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Extension {
    pub due: Option<Deadline>,
    /// What that moved it to at the time. No later change of the class's terms makes it earlier.
    pub closes: Option<Deadline>,
    /// For each of the assignment's problems.
    pub extra_attempts: u32,
}

/// What staff ask for. A part that is `None` stays as it is.
#[derive(Clone, Copy)]
pub enum Extending {
    Grant { due: Option<Deadline>, closes: Option<Deadline>, extra_attempts: Option<u32> },
    Withdraw,
}

impl Extension {
    pub(super) fn of(row: &AnyRow) -> Result<Extension> {
        let deadline = |name| -> Result<Option<Deadline>> {
            Ok(if row.try_get::<Option<i64>, _>(name)?.is_some() { Some(Deadline::at(row.time(name)?)) } else { None })
        };
        let extra_attempts = row.try_get::<i64, _>("extra_attempts")? as u32;
        Ok(Extension { due: deadline("due")?, closes: deadline("closes")?, extra_attempts })
    }
}

impl Store {
    /// The ids of those in which anyone has an extension.
    pub async fn extended_assignments(&self) -> Result<Vec<String>> {
        Ok(sqlx::query_scalar("SELECT DISTINCT assignment FROM extensions").fetch_all(&self.readers).await?)
    }

    /// For all of `students` or none. `words` tell of it in the record of changes.
    pub async fn extend(
        &self,
        staff: &User,
        assignment: &str,
        students: &[User],
        wanted: Extending,
        words: &str,
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        for student in students {
            let query = match wanted {
                Extending::Withdraw => sqlx::query("DELETE FROM extensions WHERE user_id = $1 AND assignment = $2")
                    .bind(student.id)
                    .bind(assignment),
                Extending::Grant { due, closes, extra_attempts } => sqlx::query(
                    "INSERT INTO extensions VALUES ($1, $2, $3, COALESCE($4, 0), $5) ON CONFLICT (user_id, assignment)
                     DO UPDATE SET due = COALESCE($3, extensions.due), closes = COALESCE($5, extensions.closes),
                     extra_attempts = COALESCE($4, extensions.extra_attempts)",
                )
                .bind(student.id)
                .bind(assignment)
                .bind(due.map(|due| due.time().as_millisecond()))
                .bind(extra_attempts.map(i64::from))
                .bind(closes.map(|closes| closes.time().as_millisecond())),
            };
            if query.execute(&mut *transaction).await?.rows_affected() > 0 {
                changes::note(&mut transaction, staff, Some(student.id), assignment, words).await?;
            }
        }
        Ok(transaction.commit().await?)
    }
}

pub(super) async fn of_student(connection: &mut AnyConnection, user_id: i64, assignment: &str) -> Result<Extension> {
    let query = sqlx::query("SELECT * FROM extensions WHERE user_id = $1 AND assignment = $2");
    let row = query.bind(user_id).bind(assignment).fetch_optional(connection).await?;
    Ok(row.as_ref().map(Extension::of).transpose()?.unwrap_or_default())
}
