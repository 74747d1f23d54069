//! The pages: a file of handlers for each, with its template in `templates/`.

mod accounts;
mod assets;
mod catalogue;
mod files;
mod history;
mod layout;
mod mathematics;
mod paging;
mod problem;
mod progress;
mod result;
mod staff;
mod standing;
pub(super) mod statement;
mod submission;

pub use layout::refusal;

use super::http::Route;

pub fn routes() -> Vec<Route> {
    let mut routes = Vec::new();
    routes.extend(accounts::routes());
    routes.extend(assets::routes());
    routes.extend(catalogue::routes());
    routes.extend(files::routes());
    routes.extend(history::routes());
    routes.extend(problem::routes());
    routes.extend(result::routes());
    routes.extend(staff::routes());
    routes.extend(submission::routes());
    routes
}
