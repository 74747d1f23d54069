//! The one way to have a password checked or hashed: throttled, a few at a time, and off the runtime.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::StatusCode;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::password::{self, NewPassword};
use super::throttle::{Counter, Throttle};
use crate::server::limits;
use crate::server::person::Login;
use crate::server::refusal::Refusal;
use crate::server::secret::Secret;
use crate::server::store::{Granting, HashedPassword, Store, User};
use crate::text;

/// Each takes 19 MB.
const HASHES_AT_ONCE: usize = 2;

pub struct Gate {
    turns: Arc<Semaphore>,
    throttle: Mutex<Throttle>,
}

impl Default for Gate {
    fn default() -> Gate {
        Gate { turns: Arc::new(Semaphore::new(HASHES_AT_ONCE)), throttle: Mutex::default() }
    }
}

impl Gate {
    /// Like [`Gate::guess`], for signing in.
    pub async fn check(
        &self,
        store: &Store,
        login: &str,
        typed: &str,
        from: IpAddr,
    ) -> Result<(User, HashedPassword), Refusal> {
        let wrong = || Refusal::new(StatusCode::UNAUTHORIZED, "The login or the password is wrong.");
        self.guess(store, login, typed, from).await?.ok_or_else(wrong)
    }

    /// Gives the user and the hash that `typed` has matched. An unknown login is treated as a wrong password is.
    pub async fn guess(
        &self,
        store: &Store,
        login: &str,
        typed: &str,
        from: IpAddr,
    ) -> Result<Option<(User, HashedPassword)>, Refusal> {
        let login = Login::parse(login).map(|login| login.to_string()).unwrap_or_default();
        let counters = [
            Counter::GuessesAtLoginFrom(&login, from.into()),
            Counter::GuessesAtLogin(&login),
            Counter::GuessesFrom(from.into()),
        ];
        if let Some(wait) = self.throttle().wait(&counters, Instant::now()) {
            return Err(too_many("wrong passwords", wait));
        }
        // A try counts as wrong from when its turn comes. Any later, and a burst would slip past; any sooner, and a
        // class that signs in together would be refused while it queued.
        let turn = self.turn().await?;
        self.count(&counters, "wrong passwords")?;
        let found = store.password_of(&login).await.inspect_err(|_| self.throttle().forgive(&counters))?;
        let typed = typed.to_owned();
        let matched = hashing(turn, move || {
            let is_right = password::is_right(&typed, found.as_ref().map(|(_, hashed)| hashed))?;
            Ok(found.filter(|_| is_right))
        });
        let matched = matched.await?;
        if matched.is_some() {
            self.throttle().forgive(&counters);
        }
        Ok(matched)
    }

    pub async fn hash(&self, password: NewPassword) -> Result<HashedPassword, Refusal> {
        hashing(self.turn().await?, move || password.hash()).await
    }

    pub fn count_sign_up(&self, from: IpAddr) -> Result<(), Refusal> {
        self.count(&[Counter::SignUpsFrom(from.into())], "sign-ups from your network")
    }

    fn count(&self, counters: &[Counter], what: &str) -> Result<(), Refusal> {
        let (mut throttle, now) = (self.throttle(), Instant::now());
        if let Some(wait) = throttle.wait(counters, now) {
            return Err(too_many(what, wait));
        }
        throttle.count(counters, now);
        Ok(())
    }

    async fn turn(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        self.turns.clone().acquire_owned().await.map_err(Refusal::our_fault)
    }

    fn throttle(&self) -> MutexGuard<'_, Throttle> {
        self.throttle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The new credential, or else why there is none.
pub fn granted(granting: Granting) -> Result<Secret, Refusal> {
    match granting {
        Granting::Granted(secret) => Ok(secret),
        Granting::ProofLapsed => {
            Err(Refusal::new(StatusCode::UNAUTHORIZED, "Your account has changed. Sign in again."))
        }
        Granting::TooManyTokens => {
            let message = format!("An account can have {} tokens. Revoke one on its page, /account.", limits::TOKENS);
            Err(Refusal::new(StatusCode::CONFLICT, message))
        }
    }
}

/// The thread holds the `turn`, since it works on even if the client hangs up.
async fn hashing<T: Send + 'static>(
    turn: OwnedSemaphorePermit,
    work: impl FnOnce() -> Result<T, argon2::password_hash::Error> + Send + 'static,
) -> Result<T, Refusal> {
    let thread = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work()
    });
    thread.await.map_err(Refusal::our_fault)?.map_err(Refusal::our_fault)
}

fn too_many(what: &str, wait: Duration) -> Refusal {
    let seconds = wait.as_secs() + 1;
    let message = format!("There have been too many {what}. Try again in {}.", text::count(seconds as usize, "second"));
    Refusal::too_many(message, Duration::from_secs(seconds))
}
