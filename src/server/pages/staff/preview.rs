//! Into and out of the student view, in which staff keep their own account and lose only their rights.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{REFERER, SET_COOKIE};
use axum::http::{HeaderMap, Uri};
use axum::response::{IntoResponse, Redirect, Response};

use crate::server::app::App;
use crate::server::http::{Access, Route, access};

pub fn routes() -> Vec<Route> {
    vec![Route::post("/staff/preview", Access::Staff, enter), Route::post("/leave-preview", Access::Member, leave)]
}

async fn enter(State(app): State<Arc<App>>, headers: HeaderMap) -> Response {
    back_with_cookie(&app, &headers, "on")
}

async fn leave(State(app): State<Arc<App>>, headers: HeaderMap) -> Response {
    back_with_cookie(&app, &headers, "; Max-Age=0")
}

/// To the page that they were on, if students have it too.
fn back_with_cookie(app: &App, headers: &HeaderMap, value: &str) -> Response {
    let from: Option<Uri> = headers.get(REFERER).and_then(|referer| referer.to_str().ok()?.parse().ok());
    let is_shared = |path: &&str| path.starts_with("/problems/") || path.starts_with("/submissions");
    let path = from.as_ref().map(Uri::path).filter(is_shared).unwrap_or("/");
    let (name, secure) = (access::preview_cookie(app), if app.site.is_https() { "; Secure" } else { "" });
    let cookie = format!("{name}={value}; Path=/; HttpOnly; SameSite=Lax{secure}");
    ([(SET_COOKIE, cookie)], Redirect::to(path)).into_response()
}
