//! `/staff/changes`: who changed a grade, and when.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Html;
use serde::Deserialize;

use super::student;
use crate::server::app::App;
use crate::server::pages::layout::{Layout, render};
use crate::server::pages::paging::{ON_A_PAGE, cut_to};
use crate::server::refusal::Refusal;
use crate::server::store::{GradeChange, User};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    /// A login, or empty for the whole course.
    student: String,
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "book/changes.html")]
struct Page {
    layout: Layout,
    wanted: Wanted,
    changes: Vec<GradeChange>,
    /// The `before` of the next page.
    older: Option<i64>,
}

pub async fn show(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Query(wanted): Query<Wanted>,
) -> Result<Html<String>, Refusal> {
    let student = match wanted.student.as_str() {
        "" => None,
        login => Some(student::named(&app, login).await?.id),
    };
    let mut changes = app.store.grade_changes(student, wanted.before.unwrap_or(i64::MAX), ON_A_PAGE as i64 + 1).await?;
    let older = cut_to(ON_A_PAGE, &mut changes, |change| change.id);
    let layout = Layout::new(&app, "Changes to grades", Some(&staff)).under("/staff/gradebook");
    render(&Page { layout, wanted, changes, older })
}
