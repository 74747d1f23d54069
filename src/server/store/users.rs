//! Accounts: making and finding them.

use std::collections::HashSet;

use sqlx::any::{AnyArguments, AnyRow};
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, Row};
use unicode_normalization::UnicodeNormalization;

use super::columns::Columns;
use super::database::Store;
use super::error::Result;
use crate::outcome::Reader;
use crate::server::person::{Login, Person};

#[derive(Clone)]
pub struct User {
    pub id: i64,
    pub login: String,
    /// May be empty.
    pub name: String,
    pub is_staff: bool,
    /// Set for staff in the student view, for whom `is_staff` is then unset. It is never stored.
    pub is_previewing: bool,
}

/// All that staff may see of a user.
#[derive(Clone)]
pub struct Account {
    pub user: User,
    pub email: String,
    pub school_id: String,
    pub lms_id: String,
    pub membership: Membership,
    /// Nobody has vouched that they are who their login says.
    pub signed_up: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Membership {
    /// They have yet to choose a password.
    Invited,
    Joined,
    /// Dropped: shut out until staff reset the account. Their work and grades stay.
    Revoked,
}

/// How an account comes to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    Student,
    Staff,
    /// A student who makes their own.
    SignUp,
}

/// Under argon2, with its salt and costs.
pub struct HashedPassword(pub String);

impl User {
    pub(super) fn of(row: &AnyRow) -> Result<User> {
        let (id, login, name) = (row.try_get("id")?, row.try_get("login")?, row.try_get("name")?);
        Ok(User { id, login, name, is_staff: row.flag("is_staff")?, is_previewing: false })
    }

    pub fn reader(&self) -> Reader {
        if self.is_staff { Reader::Staff } else { Reader::Student }
    }
}

impl Account {
    pub(super) fn of(row: &AnyRow) -> Result<Account> {
        let membership = match row.try_get::<Option<&str>, _>("password")? {
            Some(_) => Membership::Joined,
            None if row.flag("is_revoked")? => Membership::Revoked,
            None => Membership::Invited,
        };
        Ok(Account {
            user: User::of(row)?,
            email: row.try_get("email")?,
            school_id: row.try_get("school_id")?,
            lms_id: row.try_get("lms_id")?,
            membership,
            signed_up: row.flag("signed_up")?,
        })
    }
}

impl Membership {
    pub fn name(self) -> &'static str {
        match self {
            Membership::Invited => "invited",
            Membership::Joined => "joined",
            Membership::Revoked => "dropped",
        }
    }
}

impl Store {
    pub async fn account(&self, login: &Login) -> Result<Option<Account>> {
        let query = sqlx::query("SELECT * FROM users WHERE login = $1").bind(login.as_str());
        query.fetch_optional(&self.readers).await?.as_ref().map(Account::of).transpose()
    }

    pub async fn account_by_id(&self, id: i64) -> Result<Option<Account>> {
        let query = sqlx::query("SELECT * FROM users WHERE id = $1").bind(id);
        query.fetch_optional(&self.readers).await?.as_ref().map(Account::of).transpose()
    }

    /// In order of their logins, those whose details hold each of the first three words of `search`.
    pub async fn accounts(&self, search: &str, skipped: i64, most: i64) -> Result<Vec<Account>> {
        let sql = "SELECT * FROM users WHERE search_text LIKE $1 AND search_text LIKE $2 AND search_text LIKE $3
             ORDER BY login LIMIT $4 OFFSET $5";
        let query = searching(sql, search);
        query.bind(most).bind(skipped).fetch_all(&self.readers).await?.iter().map(Account::of).collect()
    }

    /// `None` also for an account that has no password.
    pub async fn password_of(&self, login: &str) -> Result<Option<(User, HashedPassword)>> {
        let query = sqlx::query("SELECT * FROM users WHERE login = $1 AND password IS NOT NULL").bind(login);
        let Some(row) = query.fetch_optional(&self.readers).await? else { return Ok(None) };
        Ok(Some((User::of(&row)?, HashedPassword(row.try_get("password")?))))
    }

    pub async fn students(&self) -> Result<Vec<User>> {
        let rows =
            sqlx::query("SELECT * FROM users WHERE is_staff = 0 ORDER BY login").fetch_all(&self.readers).await?;
        rows.iter().map(User::of).collect()
    }

    pub async fn dropped_ids(&self) -> Result<HashSet<i64>> {
        let ids = sqlx::query_scalar("SELECT id FROM users WHERE is_revoked = 1").fetch_all(&self.readers).await?;
        Ok(ids.into_iter().collect())
    }

    pub async fn has_staff(&self) -> Result<bool> {
        has_staff(&mut *self.readers.acquire().await?).await
    }
}

pub(super) async fn has_staff(connection: &mut AnyConnection) -> Result<bool> {
    Ok(sqlx::query("SELECT 1 FROM users WHERE is_staff = 1").fetch_optional(connection).await?.is_some())
}

/// `None` if the login is taken.
pub(super) async fn insert(transaction: &mut AnyConnection, person: &Person, entry: Entry) -> Result<Option<User>> {
    let details = [person.login.as_str(), &person.name, &person.email, &person.school_id, &person.lms_id];
    let mut query = sqlx::query(
        "INSERT INTO users (login, name, email, school_id, lms_id, search_text, is_staff, signed_up)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (login) DO NOTHING RETURNING *",
    );
    for detail in details {
        query = query.bind(detail);
    }
    let query = query.bind(search_text(&details));
    let query = query.bind(i64::from(entry == Entry::Staff)).bind(i64::from(entry == Entry::SignUp));
    query.fetch_all(transaction).await?.first().map(User::of).transpose()
}

/// Takes from `person` only what `account` lacks.
pub(super) async fn fill_blanks(transaction: &mut AnyConnection, account: &Account, person: &Person) -> Result<()> {
    let pairs = [
        (&account.user.name, &person.name),
        (&account.email, &person.email),
        (&account.school_id, &person.school_id),
        (&account.lms_id, &person.lms_id),
    ];
    if !pairs.iter().any(|(known, given)| known.is_empty() && !given.is_empty()) {
        return Ok(());
    }
    let [name, email, school_id, lms_id] = pairs.map(|(known, given)| if known.is_empty() { given } else { known });
    let query = sqlx::query(
        "UPDATE users SET name = $1, email = $2, school_id = $3, lms_id = $4, search_text = $5 WHERE id = $6",
    );
    let query = query.bind(name).bind(email).bind(school_id).bind(lms_id);
    let searched = search_text(&[&account.user.login, name, email, school_id, lms_id]);
    query.bind(searched).bind(account.user.id).execute(transaction).await?;
    Ok(())
}

/// `sql`, with a pattern for each of the first three words of `search` as `$1` to `$3`.
pub(super) fn searching(sql: &'static str, search: &str) -> Query<'static, Any, AnyArguments> {
    let (mut query, mut words) = (sqlx::query(sql), search.split_whitespace());
    for _ in 0..3 {
        query = query.bind(format!("%{}%", search_text(&[words.next().unwrap_or_default()])));
    }
    query
}

/// Without case, accents or punctuation, which the databases do not ignore alike. That leaves no wildcard either.
fn search_text(details: &[&str]) -> String {
    details.join(" ").nfkd().filter(|c| c.is_alphanumeric() || *c == ' ').flat_map(char::to_lowercase).collect()
}
