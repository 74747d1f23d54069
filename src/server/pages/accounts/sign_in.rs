//! `/sign-in` and `/sign-out`.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::form;
use crate::server::accounts::granted;
use crate::server::app::App;
use crate::server::http::{Client, access};
use crate::server::pages::layout::{Layout, render};
use crate::server::refusal::Refusal;
use crate::server::secret::Secret;
use crate::server::store::{CredentialKind, Proof};

#[derive(Template)]
#[template(path = "accounts/sign_in.html")]
struct Page<'a> {
    layout: Layout,
    login: &'a str,
    may_sign_up: bool,
    mistake: Option<&'a str>,
}

#[derive(Deserialize)]
pub struct Wanted {
    next: Option<String>,
}

#[derive(Deserialize)]
pub struct Typed {
    login: String,
    password: String,
}

impl Wanted {
    /// A path of ours. A browser takes `//host` and `/\host` for another site, and first drops tabs and line breaks.
    fn path(&self) -> &str {
        let is_plain = |path: &str| path.chars().all(|c| c.is_ascii_graphic() && c != '\\');
        let is_ours = |path: &&str| path.starts_with('/') && !path.starts_with("//") && is_plain(path);
        self.next.as_deref().filter(is_ours).unwrap_or("/")
    }
}

fn page<'a>(app: &App, login: &'a str, mistake: Option<&'a str>) -> Page<'a> {
    Page {
        layout: Layout::new(app, "Sign in", None),
        login,
        may_sign_up: app.catalogue.now().syllabus.sign_up,
        mistake,
    }
}

pub async fn show(
    State(app): State<Arc<App>>,
    Query(wanted): Query<Wanted>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    if access::visitor(&app, &headers).await?.is_some() {
        return Ok(Redirect::to(wanted.path()).into_response());
    }
    Ok(render(&page(&app, "", None))?.into_response())
}

pub async fn submit(
    State(app): State<Arc<App>>,
    Query(wanted): Query<Wanted>,
    client: Client,
    Form(typed): Form<Typed>,
) -> Result<Response, Refusal> {
    match sign_in(&app, &typed, &client).await {
        Ok(sign_in) => Ok(form::signed_in(&app, &sign_in, wanted.path())),
        Err(refusal) => form::again(&page(&app, &typed.login, Some(&refusal.message)), &refusal),
    }
}

async fn sign_in(app: &App, typed: &Typed, client: &Client) -> Result<Secret, Refusal> {
    let (user, hashed) = app.gate.check(&app.store, &typed.login, &typed.password, client.address).await?;
    granted(app.store.grant(CredentialKind::SignIn, &user, &client.browser, Proof::Password(&hashed)).await?)
}

pub async fn sign_out(State(app): State<Arc<App>>, headers: HeaderMap) -> Result<Response, Refusal> {
    if let Some(sign_in) = access::sign_in(&app, &headers)
        && app.store.holder_of(CredentialKind::SignIn, &sign_in).await?.is_some()
    {
        app.store.forget(CredentialKind::SignIn, &sign_in).await?;
    }
    Ok(form::signed_out(&app))
}
