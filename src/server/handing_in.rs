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

/// Gives its id, once it is on disk. The same `key` with the same body gives the same id.
pub async fn hand_in(app: &App, user: &User, body: Bytes, is_run: bool, key: Option<&str>) -> Result<i64, Refusal> {
    let received_at = Timestamp::now();
    if key.is_some_and(|key| key.is_empty() || key.len() > KEY_BYTES) {
        return Err(Refusal::invalid(format!("An Idempotency-Key has from 1 to {KEY_BYTES} characters.")));
    }
    let Offered { problem, work } = body::parse(&body)?;
    let version = app.problem(user, &problem)?;
    // What could not be judged at all is refused now, while its author is there to mend it.
    let (language, files) = off_the_runtime(move || {
        work.check(limits::WORK_MB)?;
        let language = work.submission(&version.problem)?.code.language.name();
        Ok((language, serde_json::to_string(&work).map_err(Refusal::our_fault)?))
    })
    .await?;
    let request_digest = digest::of([if is_run { "run" } else { "submission" }, &problem, &files]);

    let mut turn = app.store.begin_handing_in(user).await?;
    if let Some(key) = key
        && let Some((id, earlier_digest)) = turn.earlier(key).await?
    {
        let misused = || Refusal::invalid("That Idempotency-Key has been used already, for something else.");
        return if earlier_digest == request_digest { Ok(id) } else { Err(misused()) };
    }
    check_share(&turn)?;
    let key = key.map(|key| (key, request_digest.as_str()));
    let id = turn.finish(NewSubmission { problem: &problem, language, is_run, received_at, files, key }).await?;
    app.news.queue.notify_one();
    Ok(id)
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
