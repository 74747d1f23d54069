//! Tokens, sign-ins and links. Only their hashes are kept, so a copy of the database lets nobody in.

use std::time::Duration;

use jiff::Timestamp;
use sqlx::{AnyConnection, Row};

use super::columns::{Columns, now};
use super::database::Store;
use super::error::Result;
use super::users::{HashedPassword, User};
use crate::server::limits;
use crate::server::secret::Secret;

#[derive(Clone, Copy, PartialEq)]
pub enum CredentialKind {
    /// For the API.
    Token,
    /// A browser's cookie.
    SignIn,
    /// Used once, to choose a password.
    Link,
}

pub struct Credential {
    pub id: i64,
    pub hash: String,
    pub label: String,
    pub made_at: Timestamp,
}

/// Why someone may have a new credential. It is looked at again as that is made, so that none outlives a reset.
pub enum Proof<'a> {
    Password(&'a HashedPassword),
    Credential(&'a Secret),
    /// They can open the database themselves.
    Operator,
}

pub enum Granting {
    Granted(Secret),
    ProofLapsed,
    TooManyTokens,
}

impl CredentialKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            CredentialKind::Token => "token",
            CredentialKind::SignIn => "sign-in",
            CredentialKind::Link => "link",
        }
    }

    fn life(self) -> Option<Duration> {
        match self {
            CredentialKind::Token => None,
            CredentialKind::SignIn => Some(limits::SIGN_IN_LIFE),
            CredentialKind::Link => Some(limits::LINK_LIFE),
        }
    }

    fn most(self) -> i64 {
        match self {
            CredentialKind::Token => limits::TOKENS,
            CredentialKind::SignIn => limits::SIGN_INS,
            CredentialKind::Link => limits::LINKS,
        }
    }
}

impl Store {
    /// It is for no user, and makes the first staff account.
    pub async fn add_first_link(&self) -> Result<Secret> {
        insert(&mut *self.writer.acquire().await?, CredentialKind::Link, None, "").await
    }

    pub async fn grant(&self, kind: CredentialKind, user: &User, label: &str, proof: Proof<'_>) -> Result<Granting> {
        let mut transaction = self.begin().await?;
        if !lock_if_proven(&mut transaction, user, proof).await? {
            return Ok(Granting::ProofLapsed);
        }
        // The oldest token may be the one that a script depends on, so it is not ours to drop.
        if kind == CredentialKind::Token && list(&mut transaction, kind, user).await?.len() as i64 >= kind.most() {
            return Ok(Granting::TooManyTokens);
        }
        let secret = add(&mut transaction, kind, user, label).await?;
        transaction.commit().await?;
        Ok(Granting::Granted(secret))
    }

    pub async fn holder_of(&self, kind: CredentialKind, secret: &Secret) -> Result<Option<User>> {
        let query = sqlx::query(
            "SELECT users.id, login, name, is_staff FROM credentials JOIN users ON users.id = user_id
             WHERE hash = $1 AND kind = $2 AND (expires_at IS NULL OR expires_at > $3)",
        );
        let query = query.bind(secret.hash()).bind(kind.name()).bind(now());
        let row = query.fetch_optional(&mut *self.lookups.seat().await?).await?;
        row.as_ref().map(User::of).transpose()
    }

    /// Whether `link` would make the first staff account now.
    pub async fn is_first_link(&self, link: &Secret) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM credentials WHERE hash = $1 AND user_id IS NULL AND expires_at > $2");
        let found = query.bind(link.hash()).bind(now()).fetch_optional(&self.readers).await?;
        Ok(found.is_some() && !self.has_staff().await?)
    }

    /// The newest comes first.
    pub async fn credentials(&self, kind: CredentialKind, user: &User) -> Result<Vec<Credential>> {
        list(&mut *self.readers.acquire().await?, kind, user).await
    }

    /// Another user's is left alone.
    pub async fn remove_credential(&self, user: &User, id: i64) -> Result<()> {
        let query = sqlx::query("DELETE FROM credentials WHERE id = $1 AND user_id = $2");
        query.bind(id).bind(user.id).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn forget(&self, kind: CredentialKind, secret: &Secret) -> Result<()> {
        let query = sqlx::query("DELETE FROM credentials WHERE hash = $1 AND kind = $2");
        query.bind(secret.hash()).bind(kind.name()).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn remove_expired_credentials(&self) -> Result<()> {
        sqlx::query("DELETE FROM credentials WHERE expires_at < $1").bind(now()).execute(&self.writer).await?;
        Ok(())
    }
}

/// Every change to a user's credentials first writes to their row, and so waits for any other, on any server.
pub(super) async fn lock_if_proven(transaction: &mut AnyConnection, user: &User, proof: Proof<'_>) -> Result<bool> {
    let lock = sqlx::query("UPDATE users SET is_revoked = 0 WHERE id = $1 AND is_revoked = 0").bind(user.id);
    if lock.execute(&mut *transaction).await?.rows_affected() == 0 {
        return Ok(false);
    }
    let query = match proof {
        Proof::Operator => return Ok(true),
        Proof::Password(hashed) => sqlx::query("SELECT 1 FROM users WHERE password = $1 AND id = $2").bind(&hashed.0),
        Proof::Credential(secret) => {
            sqlx::query("SELECT 1 FROM credentials WHERE hash = $1 AND user_id = $2").bind(secret.hash())
        }
    };
    Ok(query.bind(user.id).fetch_optional(transaction).await?.is_some())
}

/// The oldest of its kind gives way, if there are too many.
pub(super) async fn add(
    transaction: &mut AnyConnection,
    kind: CredentialKind,
    user: &User,
    label: &str,
) -> Result<Secret> {
    let secret = insert(transaction, kind, Some(user), label).await?;
    let query = sqlx::query(
        "DELETE FROM credentials WHERE user_id = $1 AND kind = $2 AND id <=
         (SELECT id FROM credentials WHERE user_id = $1 AND kind = $2 ORDER BY id DESC LIMIT 1 OFFSET $3)",
    );
    query.bind(user.id).bind(kind.name()).bind(kind.most()).execute(transaction).await?;
    Ok(secret)
}

async fn insert(
    connection: &mut AnyConnection,
    kind: CredentialKind,
    user: Option<&User>,
    label: &str,
) -> Result<Secret> {
    let secret = Secret::new();
    sqlx::query(
        "INSERT INTO credentials (hash, kind, user_id, label, made_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6)",
    )
    .bind(secret.hash())
    .bind(kind.name())
    .bind(user.map(|user| user.id))
    .bind(label)
    .bind(now())
    .bind(kind.life().map(|life| now() + life.as_millis() as i64))
    .execute(connection)
    .await?;
    Ok(secret)
}

async fn list(connection: &mut AnyConnection, kind: CredentialKind, user: &User) -> Result<Vec<Credential>> {
    let query = sqlx::query(
        "SELECT * FROM credentials WHERE user_id = $1 AND kind = $2 AND (expires_at IS NULL OR expires_at > $3)
         ORDER BY id DESC",
    );
    let mut credentials = Vec::new();
    for row in query.bind(user.id).bind(kind.name()).bind(now()).fetch_all(connection).await? {
        credentials.push(Credential {
            id: row.try_get("id")?,
            hash: row.try_get("hash")?,
            label: row.try_get("label")?,
            made_at: row.time("made_at")?,
        });
    }
    Ok(credentials)
}
