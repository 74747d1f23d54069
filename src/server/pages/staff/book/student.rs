//! `/staff/gradebook/LOGIN`: one student's grades and terms.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::Html;

use super::cell::{Cell, total};
use crate::points::Points;
use crate::server::app::App;
use crate::server::pages::layout::{Layout, render};
use crate::server::person::Login;
use crate::server::refusal::Refusal;
use crate::server::store::User;
use crate::spec::Problem;

#[derive(Template)]
#[template(path = "book/student.html")]
struct Page<'a> {
    layout: Layout,
    student: User,
    problems: Vec<&'a Problem>,
    /// One for each problem.
    cells: Vec<Cell>,
    out_of: Points,
}

/// `None` also for staff.
pub async fn find(app: &App, login: &str) -> Result<Option<User>, Refusal> {
    let Ok(login) = Login::parse(login) else { return Ok(None) };
    Ok(app.store.account(&login).await?.map(|account| account.user).filter(|user| !user.is_staff))
}

pub async fn named(app: &App, login: &str) -> Result<User, Refusal> {
    find(app, login).await?.ok_or_else(|| Refusal::not_found("student"))
}

pub async fn show(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Path(login): Path<String>,
) -> Result<Html<String>, Refusal> {
    let (student, offer) = (named(&app, &login).await?, app.catalogue.now());
    let (ledger, versions) = (app.store.ledger(student.id).await?, offer.set_problems());
    let problems: Vec<&Problem> = versions.iter().map(|version| version.problem.as_ref()).collect();
    let cells = problems.iter().map(|problem| Cell::of(problem, &offer, &ledger)).collect();
    let out_of = problems.iter().copied().map(Problem::max_score).sum();
    let layout = Layout::new(&app, &student.login, Some(&staff)).under("/staff/gradebook");
    render(&Page { layout, student, problems, cells, out_of })
}
