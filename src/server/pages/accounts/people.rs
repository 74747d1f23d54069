//! `/staff/people`: everyone, a page at a time.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Html;
use serde::Deserialize;

use crate::server::app::App;
use crate::server::pages::layout::{Layout, render};
use crate::server::refusal::Refusal;
use crate::server::store::{Account, User};

const ON_A_PAGE: usize = 50;

#[derive(Template)]
#[template(path = "accounts/people.html")]
struct Page {
    layout: Layout,
    search: String,
    /// From 1.
    number: i64,
    accounts: Vec<Account>,
    has_more: bool,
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
    let (number, size) = (i64::from(page.max(1)), ON_A_PAGE as i64);
    let mut accounts = app.store.accounts(&search, (number - 1) * size, size + 1).await?;
    let has_more = accounts.len() > ON_A_PAGE;
    accounts.truncate(ON_A_PAGE);
    let layout = Layout::new(&app, "People", Some(&user)).under("/staff/people");
    render(&Page { layout, search, number, accounts, has_more })
}
