//! The pages: a file of handlers for each, with its template in `templates/`.

mod layout;

pub use layout::refusal;

use super::http::Route;

pub fn routes() -> Vec<Route> {
    Vec::new()
}
