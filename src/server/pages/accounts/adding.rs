//! `/staff/people/add`.

use std::sync::Arc;

use askama::Template;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use axum::{Extension, Form};
use serde::Deserialize;

use super::form;
use crate::server::app::App;
use crate::server::pages::layout::{Layout, render};
use crate::server::person::{Login, Person};
use crate::server::refusal::Refusal;
use crate::server::site::link_to;
use crate::server::store::{Entry, User};

#[derive(Template)]
#[template(path = "accounts/adding.html")]
struct Page<'a> {
    layout: Layout,
    typed: Typed,
    added: Option<Added>,
    mistake: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    login: String,
    name: String,
    email: String,
    staff: bool,
}

struct Added {
    login: Login,
    link: String,
}

fn page<'a>(app: &App, staff: &User) -> Page<'a> {
    let layout = Layout::new(app, "Add a person", Some(staff)).under("/staff/people");
    Page { layout, typed: Typed::default(), added: None, mistake: None }
}

pub async fn show(State(app): State<Arc<App>>, Extension(staff): Extension<User>) -> Result<Html<String>, Refusal> {
    render(&page(&app, &staff))
}

pub async fn submit(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Form(typed): Form<Typed>,
) -> Result<Response, Refusal> {
    match add(&app, &typed).await {
        Ok(added) => Ok(render(&Page { added: Some(added), ..page(&app, &staff) })?.into_response()),
        Err(refusal) => form::again(&Page { typed, mistake: Some(&refusal.message), ..page(&app, &staff) }, &refusal),
    }
}

async fn add(app: &App, typed: &Typed) -> Result<Added, Refusal> {
    let person = Person::parse(&typed.login, &typed.name, &typed.email)?;
    let entry = if typed.staff { Entry::Staff } else { Entry::Student };
    let Some(link) = app.store.invite(&person, entry).await? else {
        let message = format!("There is already an account {}. Its page can make a new link.", person.login);
        return Err(Refusal::new(StatusCode::CONFLICT, message));
    };
    Ok(Added { login: person.login, link: link_to(&app.site.url(), &link) })
}
