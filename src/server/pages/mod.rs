//! The pages: a file of handlers for each, with its template in `templates/`.

mod accounts;
mod assets;
mod layout;

pub use layout::refusal;

use super::http::Route;

pub fn routes() -> Vec<Route> {
    let mut routes = Vec::new();
    routes.extend(accounts::routes());
    routes.extend(assets::routes());
    routes
}
