//! `/account`: one's own password, sign-ins and tokens.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use serde::Deserialize;

use super::form;
use crate::server::accounts::{NewPassword, granted};
use crate::server::app::App;
use crate::server::http::{Client, access};
use crate::server::pages::layout::{Layout, render};
use crate::server::person;
use crate::server::refusal::Refusal;
use crate::server::secret::Secret;
use crate::server::store::{Credential, CredentialKind, Granting, Proof, User};

#[derive(Template)]
#[template(path = "accounts/account.html")]
struct Page<'a> {
    layout: Layout,
    user: &'a User,
    sign_ins: Vec<Credential>,
    tokens: Vec<Credential>,
    /// The hash of this browser's sign-in.
    current: String,
    done: Option<Done>,
    new_token: Option<Secret>,
    mistake: Option<&'a str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Done {
    PasswordChanged,
    Revoked,
}

#[derive(Deserialize)]
pub struct After {
    done: Option<Done>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", tag = "action")]
pub enum Action {
    ChangePassword { current: String, password: String },
    MakeToken { label: String },
    Revoke { id: String },
}

async fn page<'a>(app: &App, user: &'a User, headers: &HeaderMap) -> Result<Page<'a>, Refusal> {
    Ok(Page {
        layout: Layout::new(app, "Your account", Some(user)).under("/account"),
        user,
        sign_ins: app.store.credentials(CredentialKind::SignIn, user).await?,
        tokens: app.store.credentials(CredentialKind::Token, user).await?,
        current: access::sign_in(app, headers).map(|sign_in| sign_in.hash()).unwrap_or_default(),
        done: None,
        new_token: None,
        mistake: None,
    })
}

pub async fn show(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Query(After { done }): Query<After>,
    headers: HeaderMap,
) -> Result<Html<String>, Refusal> {
    render(&Page { done, ..page(&app, &user, &headers).await? })
}

pub async fn submit(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    client: Client,
    headers: HeaderMap,
    Form(action): Form<Action>,
) -> Result<Response, Refusal> {
    let answer = match action {
        Action::ChangePassword { current, password } => {
            change_password(&app, &user, &current, &password, &client).await
        }
        Action::MakeToken { label } => make_token(&app, &user, &label, &headers).await,
        Action::Revoke { id } => revoke(&app, &user, &id).await,
    };
    let Err(refusal) = answer else { return answer };
    form::again(&Page { mistake: Some(&refusal.message), ..page(&app, &user, &headers).await? }, &refusal)
}

async fn change_password(
    app: &App,
    user: &User,
    current: &str,
    new: &str,
    client: &Client,
) -> Result<Response, Refusal> {
    let password = NewPassword::parse(new, &user.login)?;
    let matched = app.gate.guess(&app.store, &user.login, current, client.address).await?;
    let (_, hashed) = matched.ok_or_else(|| Refusal::invalid("That is not your current password."))?;
    let arrival = form::arrival(app, password, client).await?;
    let sign_in = app.store.set_password(user, Proof::Password(&hashed), arrival).await?;
    let sign_in = granted(sign_in.map_or(Granting::ProofLapsed, Granting::Granted))?;
    Ok(form::signed_in(app, &sign_in, "/account?done=password-changed"))
}

async fn make_token(app: &App, user: &User, label: &str, headers: &HeaderMap) -> Result<Response, Refusal> {
    let label = person::line("label", label)?;
    let shown = access::bearer_token(headers).or_else(|| access::sign_in(app, headers));
    let shown = shown.ok_or_else(|| Refusal::forbidden("Sign in first."))?;
    let token = granted(app.store.grant(CredentialKind::Token, user, &label, Proof::Credential(&shown)).await?)?;
    Ok(render(&Page { new_token: Some(token), ..page(app, user, headers).await? })?.into_response())
}

async fn revoke(app: &App, user: &User, id: &str) -> Result<Response, Refusal> {
    app.store.remove_credential(user, id.parse().map_err(|_| Refusal::not_found("sign-in or token"))?).await?;
    Ok(Redirect::to("/account?done=revoked").into_response())
}
