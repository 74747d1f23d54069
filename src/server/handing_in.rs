//! Takes a submission or a run, or says why not.

use std::time::Duration;

use axum::body::Bytes;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::http::{body, off_the_runtime};
use super::limits::{self, MB};
use super::refusal::Refusal;
use super::store::{HandingIn, NewSubmission, User};
use super::term::Terms;
use super::work::Work;
use crate::digest;

const KEY_BYTES: usize = 255;

#[derive(Deserialize, JsonSchema)]
pub struct Offered {
    /// The problem's id.
    problem: String,
    #[serde(flatten)]
    work: Work,
}

/// With its id.
pub enum Accepted {
    Now(i64),
    /// Under the same key, with the same body.
    Before(i64),
}

/// Returns once it is on disk.
pub async fn hand_in(
    app: &App,
    user: &User,
    body: Bytes,
    is_run: bool,
    key: Option<&str>,
) -> Result<Accepted, Refusal> {
    let received_at = Timestamp::now();
    if key.is_some_and(|key| key.is_empty() || key.len() > KEY_BYTES) {
        return Err(Refusal::invalid(format!("An Idempotency-Key has from 1 to {KEY_BYTES} characters.")));
    }
    let Offered { problem, work } = body::parse(&body)?;
    let (has_archives, files) =
        (!work.binary_files.is_empty(), serde_json::to_string(&work).map_err(Refusal::our_fault)?);
    let request_digest = digest::of([if is_run { "run" } else { "submission" }, &problem, &files]);
    let opening = if has_archives { app.archives.clone().acquire_owned().await.ok() } else { None };
    // What could not be judged at all is refused now, while its author is there to mend it.
    let version = app.problem(user, &problem);
    let language = off_the_runtime(move || {
        let (_opening, version) = (opening, version?);
        work.check()?;
        Ok(work.submission(&version.problem)?.code.language.name())
    });
    let language = language.await;

    let mut turn = app.store.begin_handing_in(user).await?;
    // A repeat gets its first answer, whatever has become of the problem.
    if let Some(key) = key
        && let Some((id, earlier_digest)) = turn.earlier(key).await?
    {
        let misused = || Refusal::invalid("That Idempotency-Key has been used already, for something else.");
        return if earlier_digest == request_digest { Ok(Accepted::Before(id)) } else { Err(misused()) };
    }
    let language = language?;
    if !is_run && !user.is_staff {
        check_terms(app, &mut turn, &problem, received_at).await?;
    }
    check_share(&turn)?;
    let key = key.map(|key| (key, request_digest.as_str()));
    let id = turn.finish(NewSubmission { problem: &problem, language, is_run, received_at, files, key }).await?;
    app.news.announce_job();
    Ok(Accepted::Now(id))
}

/// Within their `turn`, so that two requests at once cannot both have the last attempt.
async fn check_terms(app: &App, turn: &mut HandingIn, problem: &str, received_at: Timestamp) -> Result<(), Refusal> {
    let offer = app.catalogue.now();
    let Some(assignment) = offer.syllabus.assignment_with(problem) else { return Ok(()) };
    let terms = Terms::of(assignment, turn.extension(&assignment.id).await?, offer.syllabus.zone());
    let spent = if terms.attempts.is_some() { turn.attempts_spent(problem).await? } else { 0 };
    terms.refusal_at(received_at, spent).map_or(Ok(()), |reason| Err(Refusal::forbidden(reason)))
}

/// Keeps one account from taking the whole queue, or the whole disk.
fn check_share(turn: &HandingIn) -> Result<(), Refusal> {
    if turn.waiting_jobs >= limits::WAITING_JOBS {
        let message = format!("{} of yours are still waiting to be judged. Let one finish first.", turn.waiting_jobs);
        return Err(Refusal::too_many(message, Duration::from_secs(5)));
    } else if turn.bytes_today >= limits::DAILY_MB * MB as i64 {
        let message = format!("You have sent over {} MB in the last 24 hours, which is the limit.", limits::DAILY_MB);
        return Err(Refusal::too_many(message, Duration::from_hours(1)));
    }
    Ok(())
}
