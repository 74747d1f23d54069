//! `/staff/people/ID`: one account, to reset or drop.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, State};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use serde::Deserialize;

use crate::server::app::App;
use crate::server::pages::layout::{Layout, render};
use crate::server::refusal::Refusal;
use crate::server::site::link_to;
use crate::server::store::{Account, Membership, User};

#[derive(Template)]
#[template(path = "accounts/person.html")]
struct Page {
    layout: Layout,
    account: Account,
    is_own: bool,
    new_link: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", tag = "action")]
pub enum Action {
    Reset,
    Drop,
}

async fn page(app: &App, staff: &User, id: i64) -> Result<Page, Refusal> {
    let account = app.store.account_by_id(id).await?.ok_or_else(|| Refusal::not_found("person"))?;
    let layout = Layout::new(app, &account.user.login, Some(staff)).under("/staff/people");
    Ok(Page { layout, account, is_own: staff.id == id, new_link: None })
}

pub async fn show(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Path(id): Path<i64>,
) -> Result<Html<String>, Refusal> {
    render(&page(&app, &staff, id).await?)
}

pub async fn submit(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Path(id): Path<i64>,
    Form(action): Form<Action>,
) -> Result<Response, Refusal> {
    let Page { account, is_own, .. } = page(&app, &staff, id).await?;
    if is_own {
        return Err(Refusal::invalid("That would shut you out. Change your own password on your account's page."));
    }
    match action {
        Action::Reset => {
            let link = link_to(&app.site.url(), &app.store.reset(&account.user).await?);
            tracing::info!("{} reset the account {}", staff.login, account.user.login);
            Ok(render(&Page { new_link: Some(link), ..page(&app, &staff, id).await? })?.into_response())
        }
        Action::Drop => {
            app.store.revoke(&account.user).await?;
            tracing::info!("{} dropped the account {}", staff.login, account.user.login);
            Ok(Redirect::to(&format!("/staff/people/{id}")).into_response())
        }
    }
}
