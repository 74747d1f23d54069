//! `/`: the problems, and how far the visitor has come with each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Html;
use jiff::Timestamp;
use serde::Deserialize;

use super::layout::{Layout, render};
use super::progress::Progress;
use super::standing::DeadlineView;
use crate::server::app::App;
use crate::server::description::Heading;
use crate::server::http::{Access, Route};
use crate::server::refusal::Refusal;
use crate::server::store::{Ledger, User};
use crate::server::term::{Grade, Terms};
use crate::spec::Syllabus;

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
    attempts_left: Option<u32>,
}

/// An assignment's problems, or those that are in none.
struct Group {
    title: Option<String>,
    /// For staff, who see it before then.
    opens: Option<Timestamp>,
    deadline: Option<DeadlineView>,
    rows: Vec<Row>,
}

#[derive(Template)]
#[template(path = "catalogue.html")]
struct CataloguePage {
    layout: Layout,
    filter: Filter,
    /// With the rows that pass the filter. None is empty.
    groups: Vec<Group>,
    shown: usize,
    total: usize,
    solved: usize,
    difficulties: Vec<String>,
    topics: BTreeSet<String>,
    mistakes: BTreeMap<String, String>,
}

impl Filter {
    fn admits(&self, Row { heading, progress, .. }: &Row) -> bool {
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
    let (offer, ledger) = (app.catalogue.now(), app.store.ledger(user.id).await?);
    let mut rows = Vec::new();
    for version in app.problems(&user) {
        let (problem, grade) = (&version.problem, Grade::on(&version.problem, &offer.syllabus, &ledger));
        let attempts_left = grade.terms.attempts_left(grade.attempts_spent);
        let attempts_left = attempts_left.filter(|_| !grade.terms.is_closed_at(Timestamp::now()));
        rows.push(Row { heading: Heading::of(problem), progress: Progress::of(&grade, problem), attempts_left });
    }
    render(&CataloguePage {
        layout: Layout::new(&app, "Problems", Some(&user)).under("/"),
        total: rows.len(),
        solved: rows.iter().filter(|row| matches!(row.progress, Progress::Solved(_))).count(),
        shown: rows.iter().filter(|row| filter.admits(row)).count(),
        difficulties: difficulties(&rows),
        topics: rows.iter().flat_map(|row| &row.heading.topics).cloned().collect(),
        mistakes: if user.is_staff { offer.mistakes.clone() } else { BTreeMap::new() },
        groups: grouped(rows.into_iter().filter(|row| filter.admits(row)).collect(), &offer.syllabus, &ledger),
        filter,
    })
}

/// What is due soonest comes first, and what has closed last.
fn grouped(rows: Vec<Row>, syllabus: &Syllabus, ledger: &Ledger) -> Vec<Group> {
    let now = Timestamp::now();
    let mut rows: BTreeMap<String, Row> = rows.into_iter().map(|row| (row.heading.id.clone(), row)).collect();
    let mut assignments: Vec<_> =
        syllabus.assignments.iter().map(|it| (it, Terms::on(&it.problems[0], syllabus, ledger))).collect();
    assignments
        .sort_by_key(|(it, terms)| (terms.is_closed_at(now), !it.is_open_at(now), terms.due.is_none(), terms.due));
    let mut groups = Vec::new();
    for (assignment, terms) in assignments {
        groups.push(Group {
            title: Some(assignment.title.clone()),
            opens: assignment.opens.filter(|_| !assignment.is_open_at(now)),
            deadline: Some(DeadlineView::of(&terms)),
            rows: assignment.problems.iter().filter_map(|id| rows.remove(id)).collect(),
        });
    }
    let title = (!groups.is_empty()).then(|| "In no assignment, so students do not see them".to_owned());
    groups.push(Group { title, opens: None, deadline: None, rows: rows.into_values().collect() });
    groups.retain(|group| !group.rows.is_empty());
    groups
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
