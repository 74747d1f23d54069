//! Every route, behind the checks that all requests pass.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, to_bytes};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};

use super::app::App;
use super::http::{Access, Route, access, body, guard};
use super::refusal::Refusal;
use super::{api, limits, metrics, pages};

fn all() -> Vec<Route> {
    let mut routes = vec![Route::get("/healthz", Access::Anyone, health), metrics::route()];
    routes.extend(api::routes());
    routes.extend(pages::routes());
    routes
}

/// Each route's method and path, for the test that walks them all.
#[doc(hidden)]
pub fn served_routes() -> Vec<String> {
    all().iter().map(|route| format!("{} {}", route.method, route.path)).collect()
}

pub fn router(app: Arc<App>) -> Router {
    let mut router = Router::new();
    for Route { path, access, body_limit, handler, .. } in all() {
        router = router.route(path, handler.route_layer(from_fn_with_state((app.clone(), access, body_limit), admit)));
    }
    router
        .fallback(async || Refusal::not_found("address"))
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn_with_state(app.clone(), surround))
        .with_state(app)
}

async fn health(State(app): State<Arc<App>>) -> Result<&'static str, Refusal> {
    app.store.check().await?;
    Ok("ok\n")
}

/// The body is read last, so that a stranger cannot make us hold a large one.
async fn admit(
    State((app, access, body_limit)): State<(Arc<App>, Access, usize)>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (mut head, body) = request.into_parts();
    let user = access::admit(&app, access, &head.headers).await?;
    let mut room = app.bodies.share(user.as_ref().map_or(0, |user| user.id));
    if let Some(user) = user {
        head.extensions.insert(user);
    }
    let admitted = Instant::now();
    let bytes = body::read(body, body_limit, &mut room).await?;
    // Their access may have been revoked while the body was held back.
    if admitted.elapsed() > Duration::from_millis(100) {
        access::admit(&app, access, &head.headers).await?;
    }
    Ok(next.run(Request::from_parts(head, Body::from(bytes))).await)
}

async fn surround(State(app): State<Arc<App>>, request: Request, next: Next) -> Response {
    let (uri, headers) = (request.uri().clone(), request.headers().clone());
    let response = match guard::check(&app.site, &request) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let mut response = dressed(&app, response, &uri, &headers).await;
    guard::add_headers(&app.site, response.headers_mut());
    response
}

/// A refusal in plain text, ours or the framework's, as JSON or as a page.
async fn dressed(app: &App, response: Response, uri: &Uri, headers: &HeaderMap) -> Response {
    let is_plain = response.headers().get(CONTENT_TYPE).is_none_or(|kind| kind.as_bytes().starts_with(b"text/plain"));
    if response.status() < StatusCode::BAD_REQUEST || !is_plain {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let words = to_bytes(body, limits::LARGE_BODY).await.unwrap_or_default();
    let message = match String::from_utf8_lossy(&words) {
        words if words.is_empty() => head.status.canonical_reason().unwrap_or_default().into(),
        words => words,
    };
    let mut dressed = if uri.path().starts_with("/api/") || uri.path() == metrics::PATH {
        (head.status, Json(api::Error { message: &message })).into_response()
    } else {
        let user = access::visitor(app, headers).await.unwrap_or_default();
        pages::refusal(app, user.as_ref(), head.status, &message, uri)
    };
    head.headers.remove(CONTENT_TYPE);
    head.headers.remove(CONTENT_LENGTH);
    dressed.headers_mut().extend(head.headers);
    dressed
}
