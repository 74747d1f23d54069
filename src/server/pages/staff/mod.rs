//! Staff's pages for running a term.

mod book;
mod judge;

use crate::server::http::Route;

pub fn routes() -> Vec<Route> {
    let mut routes = Vec::new();
    routes.extend(book::routes());
    routes.extend(judge::routes());
    routes
}
