//! Accounts.

use sqlx::Row;
use sqlx::any::AnyRow;

use super::columns::Columns;
use super::database::Store;
use super::error::Result;
use crate::outcome::Reader;

#[derive(Clone)]
pub struct User {
    pub id: i64,
    pub login: String,
    /// May be empty.
    pub name: String,
    pub is_staff: bool,
}

pub struct NewUser {
    pub login: String,
    pub name: String,
    pub email: String,
    pub is_staff: bool,
}

impl User {
    pub(super) fn of(row: &AnyRow) -> Result<User> {
        let (id, login, name) = (row.try_get("id")?, row.try_get("login")?, row.try_get("name")?);
        Ok(User { id, login, name, is_staff: row.flag("is_staff")? })
    }

    pub fn reader(&self) -> Reader {
        if self.is_staff { Reader::Staff } else { Reader::Student }
    }
}

impl Store {
    /// `None` if the login is taken.
    pub async fn add_user(&self, user: &NewUser) -> Result<Option<User>> {
        let query = sqlx::query(
            "INSERT INTO users (login, name, email, is_staff) VALUES ($1, $2, $3, $4)
             ON CONFLICT (login) DO NOTHING RETURNING *",
        );
        let query = query.bind(&user.login).bind(&user.name).bind(&user.email).bind(i64::from(user.is_staff));
        query.fetch_all(&self.writer).await?.first().map(User::of).transpose()
    }

    pub async fn user(&self, login: &str) -> Result<Option<User>> {
        let row = sqlx::query("SELECT * FROM users WHERE login = $1").bind(login).fetch_optional(&self.readers).await?;
        row.as_ref().map(User::of).transpose()
    }

    pub async fn students(&self) -> Result<Vec<User>> {
        let rows =
            sqlx::query("SELECT * FROM users WHERE is_staff = 0 ORDER BY login").fetch_all(&self.readers).await?;
        rows.iter().map(User::of).collect()
    }

    pub async fn has_staff(&self) -> Result<bool> {
        Ok(sqlx::query("SELECT 1 FROM users WHERE is_staff = 1").fetch_optional(&self.readers).await?.is_some())
    }
}
