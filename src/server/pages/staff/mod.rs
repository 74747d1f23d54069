//! Staff's pages for running a term.

mod book;
mod judge;
mod lms;
mod preview;
mod reports;

use crate::server::http::Route;

pub fn routes() -> Vec<Route> {
    let mut routes = Vec::new();
    routes.extend(book::routes());
    routes.extend(judge::routes());
    routes.extend(lms::routes());
    routes.extend(preview::routes());
    routes.extend(reports::routes());
    routes
}
