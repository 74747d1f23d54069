//! `/submissions`: what the visitor has handed in, a page at a time.

use std::collections::BTreeMap;
use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Html;
use serde::Deserialize;

use super::layout::{Layout, render};
use super::paging::{ON_A_PAGE, cut_to};
use crate::outcome::Status;
use crate::server::app::App;
use crate::server::http::{Access, Route};
use crate::server::refusal::Refusal;
use crate::server::store::{SubmissionLine, User};

pub fn routes() -> Vec<Route> {
    vec![Route::get("/submissions", Access::Member, show)]
}

#[derive(Deserialize)]
struct Filter {
    /// Empty for all.
    #[serde(default)]
    problem: String,
    before: Option<i64>,
}

#[derive(Template)]
#[template(path = "history.html")]
struct HistoryPage {
    layout: Layout,
    filter: Filter,
    lines: Vec<SubmissionLine>,
    /// The `before` of the next page.
    older: Option<i64>,
    /// By the problem's id.
    titles: BTreeMap<String, String>,
}

impl HistoryPage {
    /// A problem that has left the course goes by its id.
    fn title_of<'a>(&'a self, problem: &'a str) -> &'a str {
        self.titles.get(problem).map_or(problem, String::as_str)
    }
}

async fn show(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Query(filter): Query<Filter>,
) -> Result<Html<String>, Refusal> {
    let problem = Some(filter.problem.as_str()).filter(|id| !id.is_empty());
    let mut lines = app.store.history(&user, problem, filter.before.unwrap_or(i64::MAX), ON_A_PAGE as i64 + 1).await?;
    let older = cut_to(ON_A_PAGE, &mut lines, |line| line.id);
    let versions = app.problems(&user);
    let titles = versions.iter().map(|its| (its.problem.id.clone(), its.problem.title().to_owned())).collect();
    let layout = Layout::new(&app, "Submissions", Some(&user)).under("/submissions");
    render(&HistoryPage { layout, filter, lines, older, titles })
}
