//! The images that a statement shows and the attachments that it links to, and no other file of a problem's.

use std::fs;
use std::sync::Arc;

use axum::Extension;
use axum::extract::{Path, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::server::app::App;
use crate::server::http::{Access, Route, off_the_runtime};
use crate::server::problems::Version;
use crate::server::refusal::Refusal;
use crate::server::store::User;
use crate::spec::links::{self, Link, Offer};

/// A drawing that is opened by itself may style itself, and can do nothing else.
const POLICY: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";
const KEEP: &str = "private, max-age=86400";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/problems/{problem}/images/{*path}", Access::Member, image),
        Route::get("/problems/{problem}/downloads/{*path}", Access::Member, download),
    ]
}

/// It changes with the problem's version, so that a browser can keep the file.
pub fn address(version: &Version, link: &Link) -> String {
    let kind = if link.offer == Offer::Download { "downloads" } else { "images" };
    let path = format!("/problems/{}/{kind}/{}", version.problem.id, link.path);
    format!("{}?version={}", utf8_percent_encode(&path, ESCAPED), version.digest)
}

async fn image(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path((id, path)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    let version = app.problem(&user, &id)?;
    let media_type = links::media_type(&path).ok_or_else(|| Refusal::not_found("image"))?;
    let link = Link { path, offer: Offer::Image(media_type) };
    let bytes = off_the_runtime(move || read(&version, &link).ok_or_else(|| Refusal::not_found("image"))).await?;
    Ok(([(CONTENT_TYPE, media_type), (CONTENT_SECURITY_POLICY, POLICY), (CACHE_CONTROL, KEEP)], bytes).into_response())
}

/// Whatever it holds, a browser saves it and does not show it.
async fn download(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path((id, path)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    let version = app.problem(&user, &id)?;
    let name = utf8_percent_encode(path.rsplit('/').next().unwrap_or_default(), ESCAPED);
    let disposition = format!("attachment; filename*=UTF-8''{name}");
    let link = Link { path, offer: Offer::Download };
    let bytes = off_the_runtime(move || read(&version, &link).ok_or_else(|| Refusal::not_found("file"))).await?;
    let head = [
        (CONTENT_TYPE, "application/octet-stream"),
        (CONTENT_DISPOSITION, &disposition),
        (CONTENT_SECURITY_POLICY, POLICY),
        (CACHE_CONTROL, KEEP),
    ];
    Ok((head, bytes).into_response())
}

/// `None` unless the statement has that very link.
fn read(version: &Version, wanted: &Link) -> Option<Vec<u8>> {
    let markdown = version.problem.statement().ok()?;
    let link = links::all(&markdown).into_iter().find(|link| link == wanted)?;
    let file = link.file(&version.problem)?;
    if fs::metadata(&file).ok()?.len() > link.most_mb() << 20 {
        return None;
    }
    fs::read(file).ok()
}
