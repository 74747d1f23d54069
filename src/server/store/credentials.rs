//! Tokens, sign-ins and links. Only their hashes are kept, so a copy of the database lets nobody in.

use std::time::Duration;

use super::columns::now;
use super::database::Store;
use super::error::Result;
use super::users::User;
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

impl CredentialKind {
    fn name(self) -> &'static str {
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
}

impl Store {
    /// A link for no `user` makes the first staff account.
    pub async fn add_credential(&self, kind: CredentialKind, user: Option<&User>, label: &str) -> Result<Secret> {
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
        .execute(&self.writer)
        .await?;
        Ok(secret)
    }

    pub async fn holder_of(&self, kind: CredentialKind, secret: &Secret) -> Result<Option<User>> {
        let query = sqlx::query(
            "SELECT users.* FROM credentials JOIN users ON users.id = user_id
             WHERE hash = $1 AND kind = $2 AND (expires_at IS NULL OR expires_at > $3)",
        );
        let row = query.bind(secret.hash()).bind(kind.name()).bind(now()).fetch_optional(&self.readers).await?;
        row.as_ref().map(User::of).transpose()
    }

    pub async fn remove_expired_credentials(&self) -> Result<()> {
        sqlx::query("DELETE FROM credentials WHERE expires_at < $1").bind(now()).execute(&self.writer).await?;
        Ok(())
    }
}
