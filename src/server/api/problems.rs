//! `/problems`.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::Serialize;

use super::endpoint::Endpoint;
use crate::server::app::App;
use crate::server::description::{Description, Heading};
use crate::server::http::Access::{Member, Staff};
use crate::server::http::Route;
use crate::server::refusal::Refusal;
use crate::server::rejudging;
use crate::server::store::{Scope, User};

pub fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Route::get("/api/v1/problems", Member, list), "The problems")
            .gives::<Vec<Heading>>(StatusCode::OK),
        Endpoint::new(
            Route::get("/api/v1/problems/{problem}", Member, one),
            "A problem's statement, rules and starters",
        )
        .gives::<Description>(StatusCode::OK),
        Endpoint::new(Route::post("/api/v1/problems/{problem}/rejudge", Staff, rejudge), "Judge its submissions again")
            .gives::<Rejudging>(StatusCode::ACCEPTED),
    ]
}

#[derive(JsonSchema, Serialize)]
struct Rejudging {
    /// How many were queued.
    submissions: u64,
}

async fn list(State(app): State<Arc<App>>, Extension(user): Extension<User>) -> Json<Vec<Heading>> {
    Json(app.problems(&user).iter().map(|version| Heading::of(&version.problem)).collect())
}

async fn one(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Json<Description>, Refusal> {
    Ok(Json(Description::of(&*app.problem(&user, &id)?).map_err(Refusal::our_fault)?))
}

async fn rejudge(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<(StatusCode, Json<Rejudging>), Refusal> {
    let begun = rejudging::begin(&app, &user, &id, Scope::All).await?;
    Ok((StatusCode::ACCEPTED, Json(Rejudging { submissions: begun.queued })))
}
