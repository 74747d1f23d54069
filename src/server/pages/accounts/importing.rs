//! `/staff/people/import`.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, State};
use axum::response::{Html, IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::form;
use crate::server::accounts::roster::{Enrolment, Invitees, Roster};
use crate::server::app::App;
use crate::server::http::off_the_runtime;
use crate::server::pages::layout::{Layout, render};
use crate::server::refusal::Refusal;
use crate::server::store::User;

#[derive(Template)]
#[template(path = "accounts/importing.html")]
struct Page<'a> {
    layout: Layout,
    imported: Option<Imported>,
    mistake: Option<&'a str>,
}

struct Imported {
    enrolment: Enrolment,
    /// The links are not kept, so the page itself holds their file, in base64.
    csv: String,
}

fn page<'a>(app: &App, staff: &User) -> Page<'a> {
    let layout = Layout::new(app, "Import a roster", Some(staff)).under("/staff/people");
    Page { layout, imported: None, mistake: None }
}

pub async fn show(State(app): State<Arc<App>>, Extension(staff): Extension<User>) -> Result<Html<String>, Refusal> {
    render(&page(&app, &staff))
}

pub async fn submit(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    fields: Multipart,
) -> Result<Response, Refusal> {
    match import(&app, fields).await {
        Ok(imported) => Ok(render(&Page { imported: Some(imported), ..page(&app, &staff) })?.into_response()),
        Err(refusal) => form::again(&Page { mistake: Some(&refusal.message), ..page(&app, &staff) }, &refusal),
    }
}

async fn import(app: &App, mut fields: Multipart) -> Result<Imported, Refusal> {
    let unreadable = |error: MultipartError| Refusal::new(error.status(), error.body_text());
    let (mut file, mut invitees) = (Vec::new(), Invitees::New);
    while let Some(field) = fields.next_field().await.map_err(unreadable)? {
        match field.name() {
            Some("roster") => file = field.bytes().await.map_err(unreadable)?.into(),
            Some("reinvite") => invitees = Invitees::NotJoined,
            _ => {}
        }
    }
    let roster = off_the_runtime(|| Roster::read(file).map_err(|error| Refusal::explaining(&error))).await?;
    let enrolment = Enrolment::of(roster, invitees, &app.store).await?;
    let csv = STANDARD.encode(enrolment.csv(&app.site.url()).map_err(Refusal::our_fault)?);
    Ok(Imported { enrolment, csv })
}
