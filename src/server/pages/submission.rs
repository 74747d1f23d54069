//! `/submissions/ID`: what was handed in, and its result.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use serde_json::json;

use super::layout::{Layout, Scripted};
use super::paging::{Paged, Paging};
use super::result::{ResultView, USUAL_COLUMNS};
use crate::server::app::App;
use crate::server::following::{self, Patience};
use crate::server::http::{Access, Route};
use crate::server::problems::Version;
use crate::server::refusal::Refusal;
use crate::server::store::{EarlierResult, Stage, StoredSubmission, User};

const EARLIER_ON_A_PAGE: usize = 10;

pub fn routes() -> Vec<Route> {
    vec![Route::get("/submissions/{id}", Access::Member, show)]
}

#[derive(Template)]
#[template(path = "submission.html")]
struct SubmissionPage<'a> {
    layout: Layout,
    scripted: &'a Scripted,
    submission: &'a StoredSubmission,
    is_own: bool,
    /// Today's, unless the problem has left the course.
    current: Option<Arc<Version>>,
    /// For staff: the digest of the version that gave the result.
    judged_by: Option<&'a str>,
    result: ResultView,
    /// For staff.
    earlier: Option<Paged<EarlierResult>>,
}

async fn show(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<i64>,
    Query(paging): Query<Paging>,
) -> Result<Response, Refusal> {
    let followed = following::follow(&app, &user, id, Patience::default()).await?;
    let submission = &followed.submission;
    let title = format!("{} {id}", if submission.line.is_run { "Run" } else { "Submission" });
    let mut earlier = None;
    if user.is_staff {
        let fetch = |skipped, most| app.store.earlier_results(id, skipped, most);
        earlier = Some(paging.of(EARLIER_ON_A_PAGE, fetch).await?).filter(|paged| !paged.items.is_empty());
    }
    let scripted = Scripted::new(&user, json!({"submission": id}));
    scripted.render(&SubmissionPage {
        layout: Layout::new(&app, &title, Some(&user)).under("/submissions"),
        scripted: &scripted,
        submission,
        is_own: submission.line.user_id == user.id,
        current: app.problem(&user, &submission.line.problem).ok(),
        judged_by: match &submission.stage {
            Stage::Done { version, .. } if user.is_staff => Some(version),
            _ => None,
        },
        result: ResultView::of(&followed, user.reader(), USUAL_COLUMNS),
        earlier,
    })
}
