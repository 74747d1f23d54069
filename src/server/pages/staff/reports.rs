//! `/staff/reports`: the class report as it stands now, and its downloads.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;

use crate::report::{self, csv};
use crate::server::app::App;
use crate::server::classwork::{Classwork, Scope};
use crate::server::http::Access::Staff;
use crate::server::http::{Route, off_the_runtime};
use crate::server::pages::layout::{Layout, render};
use crate::server::refusal::Refusal;
use crate::server::store::User;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

pub fn routes() -> Vec<Route> {
    vec![
        Route::get("/staff/reports", Staff, choose),
        Route::get("/staff/reports/class", Staff, class_report),
        Route::get("/staff/reports/results.zip", Staff, results),
        Route::get("/staff/reports/grades.csv", Staff, grades),
        Route::get("/staff/reports/submissions.zip", Staff, submissions),
    ]
}

#[derive(Template)]
#[template(path = "staff/reports.html")]
struct Page {
    layout: Layout,
    /// Each with its heading.
    groups: [(&'static str, Vec<Choice>); 2],
    chosen: String,
}

struct Choice {
    key: String,
    title: String,
}

#[derive(Template)]
#[template(path = "staff/report_links.html")]
struct Links<'a> {
    layout: Layout,
    key: &'a str,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    /// The key of a [`Scope`].
    pub of: String,
}

async fn choose(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Query(wanted): Query<Wanted>,
) -> Result<Html<String>, Refusal> {
    let offer = app.catalogue.now();
    let choice = |kind: &str, id: &str, title: &str| Choice { key: format!("{kind}:{id}"), title: title.to_owned() };
    let assignments = offer.syllabus.assignments.iter().map(|it| choice("assignment", &it.id, &it.title)).collect();
    let problems = offer.versions.iter().map(|(id, it)| choice("problem", id, it.problem.title())).collect();
    let layout = Layout::new(&app, "Reports", Some(&staff)).under("/staff/reports");
    render(&Page { layout, groups: [("Assignments", assignments), ("Problems", problems)], chosen: wanted.of })
}

async fn class_report(State(app): State<Arc<App>>, Query(wanted): Query<Wanted>) -> Result<Response, Refusal> {
    let scope = Scope::find(app.catalogue.now(), &wanted.of)?;
    let links = render(&Links { layout: Layout::new(&app, "", None), key: &wanted.of })?.0;
    let nonce = format!("{:032x}", rand::random::<u128>());
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:; \
         form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    );
    let page = off_the_runtime(move || {
        report::served_report(&Classwork::new(app, scope).class()?, &nonce, &links).map_err(Refusal::our_fault)
    });
    Ok(([(CONTENT_SECURITY_POLICY, policy)], Html(page.await?)).into_response())
}

async fn results(State(app): State<Arc<App>>, Query(wanted): Query<Wanted>) -> Result<Response, Refusal> {
    download(app, wanted, "results.zip", "application/zip", Classwork::results_zip).await
}

async fn grades(State(app): State<Arc<App>>, Query(wanted): Query<Wanted>) -> Result<Response, Refusal> {
    let make = |classwork: &Classwork| csv::grades(&classwork.class_without_sources()?).map_err(Refusal::our_fault);
    download(app, wanted, "grades.csv", "text/csv; charset=utf-8", make).await
}

async fn submissions(State(app): State<Arc<App>>, Query(wanted): Query<Wanted>) -> Result<Response, Refusal> {
    download(app, wanted, "submissions.zip", "application/zip", Classwork::submissions_zip).await
}

async fn download(
    app: Arc<App>,
    wanted: Wanted,
    name: &str,
    media_type: &str,
    make: fn(&Classwork) -> Result<Vec<u8>, Refusal>,
) -> Result<Response, Refusal> {
    let scope = Scope::find(app.catalogue.now(), &wanted.of)?;
    let disposition = format!("attachment; filename*=UTF-8''{}-{name}", utf8_percent_encode(&scope.id, ESCAPED));
    let bytes = off_the_runtime(move || make(&Classwork::new(app, scope))).await?;
    Ok(([(CONTENT_TYPE, media_type), (CONTENT_DISPOSITION, &disposition)], bytes).into_response())
}
