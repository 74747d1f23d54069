//! `/staff/reports/lms`: a Canvas or Moodle gradebook goes in, and comes back with one column filled.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::multipart::MultipartError;
use axum::extract::{Multipart, Query, State};
use axum::response::{Html, IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::reports::Wanted;
use crate::report::gradebook::{Choices, Scaling};
use crate::server::app::App;
use crate::server::classwork::{Classwork, Filling, Scope};
use crate::server::http::Access::Staff;
use crate::server::http::{Route, off_the_runtime};
use crate::server::pages::layout::{Layout, render};
use crate::server::refusal::Refusal;
use crate::server::store::User;
use crate::text;

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/staff/reports/lms", Staff, show),
        Route::post("/staff/reports/lms", Staff, submit).with_large_body(),
    ]
}

#[derive(Template)]
#[template(path = "staff/lms.html")]
struct Page {
    layout: Layout,
    scope: Scope,
    typed: Typed,
    filled: Option<Download>,
    mistake: Option<String>,
}

/// The form, but for its file.
#[derive(Clone, Default)]
struct Typed {
    column: String,
    scaling: String,
    overwrite: bool,
    trusts_sign_ups: bool,
}

struct Download {
    summary: String,
    remarks: Vec<String>,
    /// It is not kept, so the page itself holds it, in base64.
    csv: String,
}

fn page(app: &App, staff: &User, wanted: &Wanted) -> Result<Page, Refusal> {
    let scope = Scope::find(app.catalogue.now(), &wanted.of)?;
    let layout = Layout::new(app, "Fill a gradebook", Some(staff)).under("/staff/reports");
    Ok(Page { layout, scope, typed: Typed::default(), filled: None, mistake: None })
}

async fn show(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Query(wanted): Query<Wanted>,
) -> Result<Html<String>, Refusal> {
    render(&page(&app, &staff, &wanted)?)
}

async fn submit(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Query(wanted): Query<Wanted>,
    fields: Multipart,
) -> Result<Response, Refusal> {
    let page = page(&app, &staff, &wanted)?;
    let (export, typed) = read(fields).await.map_err(|error| Refusal::new(error.status(), error.body_text()))?;
    let (classwork, filling) = (Classwork::new(app, page.scope.clone()), filling(export, &typed));
    let filled = off_the_runtime(move || {
        let filled = classwork.fill(filling)?;
        let summary = format!("{} filled in.", text::count(filled.count, "grade"));
        Ok(Download { summary, remarks: filled.remarks, csv: BASE64.encode(filled.csv) })
    });
    Ok(match filled.await {
        Ok(filled) => render(&Page { typed, filled: Some(filled), ..page })?.into_response(),
        Err(refusal) => refusal.with_body(render(&Page { typed, mistake: Some(refusal.message.clone()), ..page })?),
    })
}

async fn read(mut fields: Multipart) -> Result<(Vec<u8>, Typed), MultipartError> {
    let (mut export, mut typed) = (Vec::new(), Typed::default());
    while let Some(field) = fields.next_field().await? {
        match field.name() {
            Some("export") => export = field.bytes().await?.into(),
            Some("column") => typed.column = field.text().await?,
            Some("scaling") => typed.scaling = field.text().await?,
            Some("overwrite") => typed.overwrite = true,
            Some("sign-ups") => typed.trusts_sign_ups = true,
            _ => {}
        }
    }
    Ok((export, typed))
}

fn filling(export: Vec<u8>, typed: &Typed) -> Filling {
    let scaling = match typed.scaling.as_str() {
        "scale" => Scaling::Scale,
        "no-scale" => Scaling::AsTheyAre,
        _ => Scaling::Undecided,
    };
    let choices = Choices { overwrite: typed.overwrite, scaling, named_problems: true };
    Filling { export, column: typed.column.clone(), choices, trusts_sign_ups: typed.trusts_sign_ups }
}
