//! `/staff/people`: everyone, a page at a time.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Html;
use serde::Deserialize;

use crate::server::app::App;
use crate::server::pages::layout::{Layout, render};
use crate::server::pages::paging::{ON_A_PAGE, Paged, Paging};
use crate::server::refusal::Refusal;
use crate::server::store::{Account, User};

#[derive(Template)]
#[template(path = "accounts/people.html")]
struct Page {
    layout: Layout,
    search: String,
    accounts: Paged<Account>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    search: String,
    page: u32,
}

pub async fn show(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Query(Wanted { search, page }): Query<Wanted>,
) -> Result<Html<String>, Refusal> {
    let fetch = |skipped, most| app.store.accounts(&search, skipped, most);
    let accounts = Paging { page }.of(ON_A_PAGE, fetch).await?.keeping("search", &search);
    let layout = Layout::new(&app, "People", Some(&user)).under("/staff/people");
    render(&Page { layout, search, accounts })
}
