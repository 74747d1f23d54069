//! The lists that staff page through: students, and their extensions.

use std::collections::HashMap;

use sqlx::Row;

use super::database::Store;
use super::error::Result;
use super::extensions::Extension;
use super::marks::StoredMark;
use super::users::{Account, User, searching};

pub struct GivenExtension {
    pub student: User,
    pub assignment: String,
    pub extension: Extension,
}

impl Store {
    /// In order of their logins, those who match `search`, as in [`Store::accounts`].
    pub async fn students_matching(&self, search: &str, skipped: i64, most: i64) -> Result<Vec<Account>> {
        let sql = "SELECT * FROM users WHERE search_text LIKE $1 AND search_text LIKE $2 AND search_text LIKE $3
                   AND is_staff = 0 ORDER BY login LIMIT $4 OFFSET $5";
        searching(sql, search)
            .bind(most)
            .bind(skipped)
            .fetch_all(&self.readers)
            .await?
            .iter()
            .map(Account::of)
            .collect()
    }

    pub async fn count_students_matching(&self, search: &str) -> Result<i64> {
        let sql = "SELECT COUNT(*) FROM users WHERE search_text LIKE $1 AND search_text LIKE $2 AND search_text LIKE $3
                   AND is_staff = 0";
        Ok(searching(sql, search).fetch_one(&self.readers).await?.try_get(0)?)
    }

    /// The first who matches `search`, and whose login comes after `login`.
    pub async fn student_after(&self, search: &str, login: &str) -> Result<Option<User>> {
        let sql = "SELECT * FROM users WHERE search_text LIKE $1 AND search_text LIKE $2 AND search_text LIKE $3
                   AND is_staff = 0 AND login > $4 ORDER BY login LIMIT 1";
        searching(sql, search).bind(login).fetch_optional(&self.readers).await?.as_ref().map(User::of).transpose()
    }

    /// All such students who have handed in `problem`.
    pub async fn authors_after(&self, search: &str, login: &str, problem: &str) -> Result<Vec<User>> {
        let sql = "SELECT * FROM users WHERE search_text LIKE $1 AND search_text LIKE $2 AND search_text LIKE $3
                   AND is_staff = 0 AND login > $4
                   AND EXISTS (SELECT 1 FROM submissions WHERE user_id = users.id AND is_run = 0 AND problem = $5)
                   ORDER BY login";
        searching(sql, search).bind(login).bind(problem).fetch_all(&self.readers).await?.iter().map(User::of).collect()
    }

    /// By the account's id, the earliest first.
    pub async fn marks_of_class(&self, problem: &str) -> Result<HashMap<i64, Vec<StoredMark>>> {
        let query = sqlx::query("SELECT * FROM marks WHERE problem = $1 ORDER BY marked_at, submission_id");
        let mut marks: HashMap<i64, Vec<StoredMark>> = HashMap::new();
        for row in query.bind(problem).fetch_all(&self.readers).await? {
            marks.entry(row.try_get("user_id")?).or_default().push(StoredMark::of(&row)?);
        }
        Ok(marks)
    }

    /// Of the students who match `search`, in order of their logins.
    pub async fn given_extensions(&self, search: &str, skipped: i64, most: i64) -> Result<Vec<GivenExtension>> {
        let sql =
            "SELECT users.*, assignment, due, closes, extra_attempts FROM extensions JOIN users ON users.id = user_id
                   WHERE search_text LIKE $1 AND search_text LIKE $2 AND search_text LIKE $3
                   ORDER BY login, assignment LIMIT $4 OFFSET $5";
        let mut given = Vec::new();
        for row in searching(sql, search).bind(most).bind(skipped).fetch_all(&self.readers).await? {
            let (student, extension) = (User::of(&row)?, Extension::of(&row)?);
            given.push(GivenExtension { student, assignment: row.try_get("assignment")?, extension });
        }
        Ok(given)
    }
}
