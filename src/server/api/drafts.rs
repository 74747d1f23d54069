//! `/problems/ID/drafts`.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::endpoint::Endpoint;
use crate::server::app::App;
use crate::server::http::Access::Member;
use crate::server::http::{Route, body};
use crate::server::refusal::Refusal;
use crate::server::store::{Draft, Saving, User};
use crate::server::work::Work;

pub fn endpoints() -> Vec<Endpoint> {
    let saving = Route::put("/api/v1/problems/{problem}/drafts/{language}", Member, save).with_large_body();
    vec![
        Endpoint::new(
            Route::get("/api/v1/problems/{problem}/drafts", Member, list),
            "Your drafts, the last saved first",
        )
        .gives::<Vec<SavedDraft>>(StatusCode::OK),
        Endpoint::new(saving, "Save a draft; 409 if it has been saved from elsewhere since `revision`")
            .takes::<EditedDraft>()
            .gives::<Revision>(StatusCode::OK),
    ]
}

#[derive(JsonSchema, Serialize)]
struct SavedDraft {
    language: String,
    revision: i64,
    saved_at: String,
    #[serde(flatten)]
    work: Work,
}

#[derive(Deserialize, JsonSchema)]
struct EditedDraft {
    /// The one that was edited, or 0 for the first.
    revision: i64,
    #[serde(flatten)]
    work: Work,
}

#[derive(JsonSchema, Serialize)]
struct Revision {
    revision: i64,
}

async fn list(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Json<Vec<SavedDraft>>, Refusal> {
    app.problem(&user, &id)?;
    let saved = |Draft { language, revision, saved_at, work }| SavedDraft {
        language,
        revision,
        saved_at: saved_at.to_string(),
        work,
    };
    Ok(Json(app.store.drafts(&user, &id).await?.into_iter().map(saved).collect()))
}

async fn save(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path((id, language)): Path<(String, String)>,
    body: Bytes,
) -> Result<Json<Revision>, Refusal> {
    if app.problem(&user, &id)?.problem.languages.iter().all(|its| its.name() != language) {
        return Err(Refusal::not_found("language for this problem"));
    }
    let EditedDraft { revision, work } = body::parse(&body)?;
    work.check()?;
    match app.store.save_draft(&user, &id, &language, revision, &work).await? {
        Saving::Saved { revision } => Ok(Json(Revision { revision })),
        Saving::Overtaken => Err(Refusal::new(StatusCode::CONFLICT, "This draft has been changed somewhere else.")),
    }
}
