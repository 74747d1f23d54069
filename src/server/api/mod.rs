//! The JSON API: a file for each kind of thing, with its endpoints and what they take and give.

mod accounts;
mod assignments;
mod drafts;
mod endpoint;
mod grades;
mod openapi;
mod problems;
mod submissions;
mod uploads;

use axum::Json;

pub use endpoint::Error;

use super::http::{Access, Route};

pub fn routes() -> Vec<Route> {
    let endpoints = || {
        [
            accounts::endpoints(),
            assignments::endpoints(),
            problems::endpoints(),
            submissions::endpoints(),
            drafts::endpoints(),
            grades::endpoints(),
            uploads::endpoints(),
        ]
    };
    let describe = async move || Json(openapi::document(endpoints().into_iter().flatten()));
    let mut routes = vec![Route::get("/api/v1/openapi.json", Access::Anyone, describe)];
    routes.extend(endpoints().into_iter().flatten().map(|endpoint| endpoint.route));
    routes
}
