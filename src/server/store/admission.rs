//! Letting people in and shutting them out: each change to an account and its credentials together.

use sqlx::AnyConnection;

use super::credentials::{self, CredentialKind, Proof};
use super::database::{Store, Transaction};
use super::error::Result;
use super::users::{self, Account, Entry, HashedPassword, User};
use crate::server::person::Person;
use crate::server::secret::Secret;

/// A password that has just been chosen, in a browser that is then signed in.
pub struct Arrival<'a> {
    pub password: HashedPassword,
    pub browser: &'a str,
}

pub enum Founding {
    SignedIn(Secret),
    LoginTaken,
    LinkSpent,
}

/// Any number of invitations, of which all are made or none.
pub struct Inviting(Transaction);

impl Store {
    pub async fn begin_inviting(&self) -> Result<Inviting> {
        Ok(Inviting(self.begin().await?))
    }

    /// Gives the link at which they choose a password, or `None` if the login is taken.
    pub async fn invite(&self, person: &Person, entry: Entry) -> Result<Option<Secret>> {
        let mut inviting = self.begin_inviting().await?;
        let link = inviting.add(person, entry).await?;
        inviting.commit().await?;
        Ok(link)
    }

    /// Gives their sign-in, or `None` if the login is taken.
    pub async fn sign_up(&self, person: &Person, arrival: Arrival<'_>) -> Result<Option<Secret>> {
        let mut transaction = self.begin().await?;
        let Some(user) = users::insert(&mut transaction, person, Entry::SignUp).await? else { return Ok(None) };
        arrive(transaction, &user, arrival).await.map(Some)
    }

    /// Makes the first staff account.
    pub async fn found(&self, link: &Secret, person: &Person, arrival: Arrival<'_>) -> Result<Founding> {
        let mut transaction = self.begin().await?;
        // Each start of a server prints one. To take them all makes two that are used at once wait for each other.
        let query = sqlx::query_scalar("DELETE FROM credentials WHERE user_id IS NULL RETURNING hash");
        let first_links: Vec<String> = query.fetch_all(&mut *transaction).await?;
        if !first_links.contains(&link.hash()) || users::has_staff(&mut transaction).await? {
            return Ok(Founding::LinkSpent);
        }
        match users::insert(&mut transaction, person, Entry::Staff).await? {
            Some(user) => arrive(transaction, &user, arrival).await.map(Founding::SignedIn),
            None => Ok(Founding::LoginTaken),
        }
    }

    /// Gives their new sign-in, or `None` if `proof` no longer holds. A link that is the proof is spent.
    pub async fn set_password(&self, user: &User, proof: Proof<'_>, arrival: Arrival<'_>) -> Result<Option<Secret>> {
        let mut transaction = self.begin().await?;
        if !credentials::lock_if_proven(&mut transaction, user, proof).await? {
            return Ok(None);
        }
        arrive(transaction, user, arrival).await.map(Some)
    }

    /// Leaves the link that it gives as their only way in.
    pub async fn reset(&self, user: &User) -> Result<Secret> {
        let mut transaction = self.begin().await?;
        shut_out(&mut transaction, user).await?;
        sqlx::query("UPDATE users SET is_revoked = 0 WHERE id = $1").bind(user.id).execute(&mut *transaction).await?;
        let link = credentials::add(&mut transaction, CredentialKind::Link, user, "").await?;
        transaction.commit().await?;
        Ok(link)
    }

    /// Leaves them no way in. Their work stays.
    pub async fn revoke(&self, user: &User) -> Result<()> {
        let mut transaction = self.begin().await?;
        shut_out(&mut transaction, user).await?;
        Ok(transaction.commit().await?)
    }
}

impl Inviting {
    pub async fn everyone(&mut self) -> Result<Vec<Account>> {
        sqlx::query("SELECT * FROM users").fetch_all(&mut *self.0).await?.iter().map(Account::of).collect()
    }

    /// Gives their link, or `None` if the login is taken.
    pub async fn add(&mut self, person: &Person, entry: Entry) -> Result<Option<Secret>> {
        let Some(user) = users::insert(&mut self.0, person, entry).await? else { return Ok(None) };
        self.another_link(&user).await.map(Some)
    }

    pub async fn another_link(&mut self, user: &User) -> Result<Secret> {
        credentials::add(&mut self.0, CredentialKind::Link, user, "").await
    }

    pub async fn fill_blanks(&mut self, account: &Account, person: &Person) -> Result<()> {
        users::fill_blanks(&mut self.0, account, person).await
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.0.commit().await?)
    }
}

/// Ends their links and their other sign-ins.
async fn arrive(mut transaction: Transaction, user: &User, arrival: Arrival<'_>) -> Result<Secret> {
    let query = sqlx::query("UPDATE users SET password = $1 WHERE id = $2");
    query.bind(arrival.password.0).bind(user.id).execute(&mut *transaction).await?;
    let query = sqlx::query("DELETE FROM credentials WHERE user_id = $1 AND kind <> $2");
    query.bind(user.id).bind(CredentialKind::Token.name()).execute(&mut *transaction).await?;
    let sign_in = credentials::add(&mut transaction, CredentialKind::SignIn, user, arrival.browser).await?;
    transaction.commit().await?;
    Ok(sign_in)
}

async fn shut_out(transaction: &mut AnyConnection, user: &User) -> Result<()> {
    let query = sqlx::query("UPDATE users SET password = NULL, is_revoked = 1 WHERE id = $1");
    query.bind(user.id).execute(&mut *transaction).await?;
    sqlx::query("DELETE FROM credentials WHERE user_id = $1").bind(user.id).execute(transaction).await?;
    Ok(())
}
