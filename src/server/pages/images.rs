//! The images that a statement shows, and no other file of a problem's.

use std::fs;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::statement;
use crate::server::app::App;
use crate::server::http::{Access, Route, off_the_runtime};
use crate::server::limits;
use crate::server::problems::Version;
use crate::server::refusal::Refusal;
use crate::server::store::User;

/// A drawing that is opened by itself may style itself, and can do nothing else.
const POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn routes() -> Vec<Route> {
    vec![Route::get("/problems/{problem}/images/{*path}", Access::Member, serve)]
}

/// It changes with the problem's version, so that a browser can keep the image.
pub fn address(version: &Version, path: &str) -> String {
    let path = format!("/problems/{}/images/{path}", version.problem.id);
    format!("{}?version={}", utf8_percent_encode(&path, ESCAPED), version.digest)
}

async fn serve(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path((id, path)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    let version = app.problem(&user, &id)?;
    let kind = kind_of(&path).ok_or_else(|| Refusal::not_found("image"))?;
    let image = off_the_runtime(move || read(&version, &path).ok_or_else(|| Refusal::not_found("image"))).await?;
    let head = [(CONTENT_TYPE, kind), (CONTENT_SECURITY_POLICY, POLICY), (CACHE_CONTROL, "private, max-age=86400")];
    Ok((head, image).into_response())
}

fn read(version: &Version, path: &str) -> Option<Vec<u8>> {
    let markdown = version.problem.statement().ok()?;
    let named = statement::image_paths(&markdown).find(|named| named == path)?;
    let file = version.problem.folder.as_ref()?.join(named);
    if fs::metadata(&file).ok()?.len() > limits::IMAGE_MB << 20 {
        return None;
    }
    fs::read(file).ok()
}

fn kind_of(path: &str) -> Option<&'static str> {
    match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "avif" => Some("image/avif"),
        "gif" => Some("image/gif"),
        "jpeg" | "jpg" => Some("image/jpeg"),
        "png" => Some("image/png"),
        "svg" => Some("image/svg+xml"),
        "webp" => Some("image/webp"),
        _ => None,
    }
}
