//! Reads a submission or a run, and finds whether it could be judged.

use axum::body::Bytes;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::http::{body, off_the_runtime};
use super::intake::{Accepted, Application};
use super::refusal::Refusal;
use super::store::User;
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
    let (user, key) = (user.clone(), key.map(|key| (key.to_owned(), request_digest)));
    app.intake.apply(Application { user, problem, language, is_run, received_at, files, key }).await
}
