//! `/join/SECRET`. Only the form spends a link, since mail scanners open every one.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::form::{self, Newcomer};
use crate::server::accounts::NewPassword;
use crate::server::app::App;
use crate::server::http::Client;
use crate::server::pages::layout::{Layout, render};
use crate::server::person::Person;
use crate::server::refusal::Refusal;
use crate::server::secret::Secret;
use crate::server::store::{CredentialKind, Founding, Proof, User};

#[derive(Template)]
#[template(path = "accounts/join.html")]
struct Page<'a> {
    layout: Layout,
    purpose: &'a Purpose,
    typed: &'a Newcomer,
    mistake: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "accounts/spent.html")]
struct SpentPage {
    layout: Layout,
    has_staff: bool,
}

enum Purpose {
    FirstStaff,
    PasswordFor(User),
}

impl Purpose {
    async fn of(app: &App, link: &Secret) -> Result<Option<Purpose>, Refusal> {
        if let Some(user) = app.store.holder_of(CredentialKind::Link, link).await? {
            return Ok(Some(Purpose::PasswordFor(user)));
        }
        Ok(app.store.is_first_link(link).await?.then_some(Purpose::FirstStaff))
    }
}

fn page<'a>(app: &App, purpose: &'a Purpose, typed: &'a Newcomer, mistake: Option<&'a str>) -> Page<'a> {
    let title = match purpose {
        Purpose::FirstStaff => "Make the first staff account",
        Purpose::PasswordFor(_) => "Choose your password",
    };
    Page { layout: Layout::new(app, title, None), purpose, typed, mistake }
}

async fn spent(app: &App) -> Result<Response, Refusal> {
    let layout = Layout::new(app, "This link does not work", None);
    let page = SpentPage { layout, has_staff: app.store.has_staff().await? };
    Ok((StatusCode::NOT_FOUND, render(&page)?).into_response())
}

pub async fn show(State(app): State<Arc<App>>, Path(link): Path<String>) -> Result<Response, Refusal> {
    match Purpose::of(&app, &Secret::given(&link)).await? {
        Some(purpose) => Ok(render(&page(&app, &purpose, &Newcomer::default(), None))?.into_response()),
        None => spent(&app).await,
    }
}

pub async fn submit(
    State(app): State<Arc<App>>,
    Path(link): Path<String>,
    client: Client,
    Form(typed): Form<Newcomer>,
) -> Result<Response, Refusal> {
    let link = Secret::given(&link);
    let Some(purpose) = Purpose::of(&app, &link).await? else { return spent(&app).await };
    let joined = match &purpose {
        Purpose::FirstStaff => found(&app, &link, &typed, &client).await,
        Purpose::PasswordFor(user) => set_password(&app, &link, user, &typed.password, &client).await,
    };
    match joined {
        Ok(Some(sign_in)) => Ok(form::signed_in(&app, &sign_in, "/")),
        Ok(None) => spent(&app).await,
        Err(refusal) => form::again(&page(&app, &purpose, &typed, Some(&refusal.message)), &refusal),
    }
}

/// Gives their sign-in, or `None` if another request has spent the link in the meantime.
async fn found(app: &App, link: &Secret, typed: &Newcomer, client: &Client) -> Result<Option<Secret>, Refusal> {
    let person = Person::parse(&typed.login, &typed.name, "")?;
    let password = NewPassword::parse(&typed.password, person.login.as_str())?;
    match app.store.found(link, &person, form::arrival(app, password, client).await?).await? {
        Founding::SignedIn(sign_in) => Ok(Some(sign_in)),
        Founding::LinkSpent => Ok(None),
        Founding::LoginTaken => Err(Refusal::new(StatusCode::CONFLICT, "A student has that login. Choose another.")),
    }
}

/// Likewise.
async fn set_password(
    app: &App,
    link: &Secret,
    user: &User,
    typed: &str,
    client: &Client,
) -> Result<Option<Secret>, Refusal> {
    let arrival = form::arrival(app, NewPassword::parse(typed, &user.login)?, client).await?;
    Ok(app.store.set_password(user, Proof::Credential(link), arrival).await?)
}
