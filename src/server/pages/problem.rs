//! `/problems/ID`: what is asked, with an editor beside it.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Path, State};
use axum::response::Response;
use serde_json::{Value, json};

use super::layout::{Layout, Scripted};
use super::progress::Progress;
use super::standing::StandingView;
use super::{files, statement};
use crate::server::app::App;
use crate::server::description::{CaseLimits, Description};
use crate::server::http::{Access, Route, off_the_runtime};
use crate::server::refusal::Refusal;
use crate::server::store::{Draft, User};
use crate::server::term::Grade;

pub fn routes() -> Vec<Route> {
    vec![Route::get("/problems/{problem}", Access::Member, show)]
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage<'a> {
    layout: Layout,
    scripted: &'a Scripted,
    problem: Description,
    /// As HTML.
    statement: String,
    progress: Progress,
    standing: StandingView,
    /// For staff: why what is in the course's folder is not what is shown.
    mistake: Option<String>,
}

async fn show(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
) -> Result<Response, Refusal> {
    let version = app.problem(&user, &id)?;
    let drafts = app.store.drafts(&user, &id).await?;
    let ledger = app.store.ledger(user.id).await?;
    let grade = Grade::on(&version.problem, &app.catalogue.now().syllabus, &ledger);
    off_the_runtime(move || {
        let problem = Description::of(&version).map_err(Refusal::our_fault)?;
        let heading = &problem.heading;
        let drafts: Vec<Value> = drafts.into_iter().map(draft_data).collect();
        let data =
            json!({"problem": id, "languages": heading.languages, "starters": problem.starters, "drafts": drafts});
        let scripted = Scripted::new(&user, data);
        scripted.render(&ProblemPage {
            layout: Layout::new(&app, &heading.title, Some(&user)).under("/"),
            scripted: &scripted,
            statement: statement::to_html(&problem.statement, &heading.title, &|link| files::address(&version, link)),
            progress: Progress::of(&grade, &version.problem),
            standing: StandingView::of(grade, &version.problem, &ledger),
            mistake: app.catalogue.now().mistakes.get(&id).filter(|_| user.is_staff).cloned(),
            problem,
        })
    })
    .await
}

/// As the API gives it.
fn draft_data(Draft { language, revision, work, .. }: Draft) -> Value {
    let mut data = json!(work);
    data["language"] = language.into();
    data["revision"] = revision.into();
    data
}

fn limits_in_words(CaseLimits { time_ms, memory_mb, output_kb }: &CaseLimits) -> String {
    let output = if output_kb % 1024 == 0 { format!("{} MB", output_kb / 1024) } else { format!("{output_kb} KB") };
    format!("{} s, {memory_mb} MB of memory and {output} of output", *time_ms as f64 / 1000.0)
}
