//! `/uploads`.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::Query;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use super::endpoint::Endpoint;
use crate::server::http::Access::Member;
use crate::server::http::{Route, off_the_runtime};
use crate::server::refusal::Refusal;
use crate::server::work::Work;

/// A small archive can take much memory to open, so further ones wait.
const OPENED_AT_ONCE: usize = 2;

pub fn endpoints() -> Vec<Endpoint> {
    let turns = Arc::new(Semaphore::new(OPENED_AT_ONCE));
    let handler = move |Query(upload): Query<Upload>, body: Bytes| unpack(turns, upload, body);
    let route = Route::post("/api/v1/uploads", Member, handler).with_large_body();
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

async fn unpack(turns: Arc<Semaphore>, upload: Upload, body: Bytes) -> Result<Json<Unpacked>, Refusal> {
    let turn = turns.acquire_owned().await.map_err(Refusal::our_fault)?;
    off_the_runtime(move || {
        let _turn = turn;
        let (work, notes) = Work::of_upload(&upload.name, &body)?;
        Ok(Json(Unpacked { work, notes }))
    })
    .await
}
