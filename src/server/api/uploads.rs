//! `/uploads`.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::endpoint::Endpoint;
use crate::server::app::App;
use crate::server::http::Access::Member;
use crate::server::http::{Route, off_the_runtime};
use crate::server::refusal::Refusal;
use crate::server::work::Work;

pub fn endpoints() -> Vec<Endpoint> {
    let route = Route::post("/api/v1/uploads", Member, unpack).with_large_body();
    vec![
        Endpoint::new(route, "Turn the body, a file or an archive, into files to hand in. Nothing is stored")
            .query::<String>("name", "The file's name, which must be given")
            .gives::<Unpacked>(StatusCode::OK),
    ]
}

#[derive(Deserialize)]
struct Upload {
    name: String,
}

#[derive(JsonSchema, Serialize)]
struct Unpacked {
    #[serde(flatten)]
    work: Work,
    /// What was left out, or may have been misread.
    notes: Vec<String>,
}

async fn unpack(
    State(app): State<Arc<App>>,
    Query(upload): Query<Upload>,
    body: Bytes,
) -> Result<Json<Unpacked>, Refusal> {
    let turn = app.archives.clone().acquire_owned().await.map_err(Refusal::our_fault)?;
    off_the_runtime(move || {
        let _turn = turn;
        let (work, notes) = Work::of_upload(&upload.name, &body)?;
        Ok(Json(Unpacked { work, notes }))
    })
    .await
}
