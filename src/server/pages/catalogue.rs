//! `/`: the problems, and how far the visitor has come with each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Html;
use serde::Deserialize;

use super::layout::{Layout, render};
use super::progress::Progress;
use crate::server::app::App;
use crate::server::description::Heading;
use crate::server::http::{Access, Route};
use crate::server::refusal::Refusal;
use crate::server::store::User;

const USUAL_DIFFICULTIES: [&str; 3] = ["easy", "medium", "hard"];

pub fn routes() -> Vec<Route> {
    vec![Route::get("/", Access::Member, show)]
}

/// A part that is empty lets everything through.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Filter {
    search: String,
    difficulty: String,
    topic: String,
    progress: String,
}

struct Row {
    heading: Heading,
    progress: Progress,
}

#[derive(Template)]
#[template(path = "catalogue.html")]
struct CataloguePage {
    layout: Layout,
    filter: Filter,
    /// Those that pass the filter.
    rows: Vec<Row>,
    total: usize,
    solved: usize,
    difficulties: Vec<String>,
    topics: BTreeSet<String>,
    mistakes: BTreeMap<String, String>,
}

impl Filter {
    fn admits(&self, Row { heading, progress }: &Row) -> bool {
        let words = format!("{} {} {}", heading.id, heading.title, heading.topics.join(" ")).to_lowercase();
        self.search.to_lowercase().split_whitespace().all(|word| words.contains(word))
            && (self.difficulty.is_empty() || heading.difficulty.as_ref() == Some(&self.difficulty))
            && (self.topic.is_empty() || heading.topics.contains(&self.topic))
            && (self.progress.is_empty() || self.progress == progress.name())
    }
}

async fn show(
    State(app): State<Arc<App>>,
    Extension(user): Extension<User>,
    Query(filter): Query<Filter>,
) -> Result<Html<String>, Refusal> {
    let standings = app.store.standings_of(&user).await?;
    let mut rows = Vec::new();
    for version in app.problems(&user) {
        let heading = Heading::of(&version.problem);
        rows.push(Row { progress: Progress::of(standings.get(&heading.id), heading.max_score), heading });
    }
    render(&CataloguePage {
        layout: Layout::new(&app, "Problems", Some(&user)).under("/"),
        total: rows.len(),
        solved: rows.iter().filter(|row| row.progress == Progress::Solved).count(),
        difficulties: difficulties(&rows),
        topics: rows.iter().flat_map(|row| &row.heading.topics).cloned().collect(),
        mistakes: if user.is_staff { app.catalogue.now().mistakes.clone() } else { BTreeMap::new() },
        rows: rows.into_iter().filter(|row| filter.admits(row)).collect(),
        filter,
    })
}

/// The usual ones come first, from the easiest.
fn difficulties(rows: &[Row]) -> Vec<String> {
    let distinct: BTreeSet<String> = rows.iter().filter_map(|row| row.heading.difficulty.clone()).collect();
    let mut all = Vec::from_iter(distinct);
    all.sort_by_key(|name| {
        USUAL_DIFFICULTIES.iter().position(|usual| name.eq_ignore_ascii_case(usual)).unwrap_or(usize::MAX)
    });
    all
}
