//! `/sign-up`.

use std::sync::Arc;

use askama::Template;
use axum::Form;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{Html, Response};

use super::form::{self, Newcomer};
use crate::server::accounts::NewPassword;
use crate::server::app::App;
use crate::server::http::Client;
use crate::server::pages::layout::{Layout, render};
use crate::server::person::Person;
use crate::server::refusal::Refusal;
use crate::server::secret::Secret;

#[derive(Template)]
#[template(path = "accounts/sign_up.html")]
struct Page<'a> {
    layout: Layout,
    typed: &'a Newcomer,
    mistake: Option<&'a str>,
}

fn page<'a>(app: &App, typed: &'a Newcomer, mistake: Option<&'a str>) -> Page<'a> {
    Page { layout: Layout::new(app, "Make an account", None), typed, mistake }
}

fn check_is_open(app: &App) -> Result<(), Refusal> {
    if app.catalogue.now().syllabus.sign_up {
        return Ok(());
    }
    Err(Refusal::forbidden("This course is by invitation. Ask its staff for a link."))
}

pub async fn show(State(app): State<Arc<App>>) -> Result<Html<String>, Refusal> {
    check_is_open(&app)?;
    render(&page(&app, &Newcomer::default(), None))
}

pub async fn submit(
    State(app): State<Arc<App>>,
    client: Client,
    Form(typed): Form<Newcomer>,
) -> Result<Response, Refusal> {
    check_is_open(&app)?;
    match sign_up(&app, &typed, &client).await {
        Ok(sign_in) => Ok(form::signed_in(&app, &sign_in, "/")),
        Err(refusal) => form::again(&page(&app, &typed, Some(&refusal.message)), &refusal),
    }
}

async fn sign_up(app: &App, typed: &Newcomer, client: &Client) -> Result<Secret, Refusal> {
    let person = Person::parse(&typed.login, &typed.name, "")?;
    let password = NewPassword::parse(&typed.password, person.login.as_str())?;
    app.gate.count_sign_up(client.address)?;
    let message = "That login is taken. If it is yours, sign in, or use the link that staff sent you.";
    let taken = Refusal::new(StatusCode::CONFLICT, message);
    // It would not be worth a hash.
    if app.store.account(&person.login).await?.is_some() {
        return Err(taken);
    }
    let sign_in = app.store.sign_up(&person, form::arrival(app, password, client).await?).await?;
    sign_in.ok_or(taken)
}
