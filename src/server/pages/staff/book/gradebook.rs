//! `/staff/gradebook`: students by problems, a page at a time.

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::{Query, State};
use axum::response::Html;
use serde::Deserialize;

use super::cell::{Cell, total};
use crate::points::Points;
use crate::server::app::App;
use crate::server::pages::layout::{Layout, render};
use crate::server::pages::paging::{ON_A_PAGE, Paged, Paging};
use crate::server::problems::Offer;
use crate::server::refusal::Refusal;
use crate::server::store::{Account, Membership, User};
use crate::spec::{Problem, Rule};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    search: String,
    /// Empty for all.
    assignment: String,
    page: u32,
    /// The problem on which a round of marking has just ended.
    ended: String,
}

#[derive(Template)]
#[template(path = "book/gradebook.html")]
struct Page<'a> {
    layout: Layout,
    wanted: Wanted,
    offer: &'a Offer,
    problems: Vec<&'a Problem>,
    out_of: Points,
    /// How many students there are on all pages.
    found: usize,
    rows: Vec<(Account, Vec<Cell>)>,
    students: Paged<Account>,
}

pub async fn show(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Query(wanted): Query<Wanted>,
) -> Result<Html<String>, Refusal> {
    let offer = app.catalogue.now();
    let versions = offer.set_problems();
    let mut problems: Vec<&Problem> = versions.iter().map(|version| version.problem.as_ref()).collect();
    if !wanted.assignment.is_empty() {
        let chosen = offer.syllabus.assignment(&wanted.assignment).ok_or_else(|| Refusal::not_found("assignment"))?;
        problems.retain(|problem| chosen.problems.contains(&problem.id));
    }

    let found = app.store.count_students_matching(&wanted.search).await?;
    let last = (found as usize).div_ceil(ON_A_PAGE);
    let paging = Paging { page: wanted.page.min(last as u32) };
    let students = paging.of(ON_A_PAGE, |skipped, most| app.store.students_matching(&wanted.search, skipped, most));
    let students = students.await?.keeping("search", &wanted.search).keeping("assignment", &wanted.assignment);
    let ids: Vec<i64> = students.items.iter().map(|student| student.user.id).collect();
    let mut ledgers = app.store.ledgers(&ids).await?;
    let mut rows = Vec::new();
    for student in &students.items {
        let ledger = ledgers.remove(&student.user.id).unwrap_or_default();
        rows.push((student.clone(), problems.iter().map(|problem| Cell::of(problem, &offer, &ledger)).collect()));
    }
    let layout = Layout::new(&app, "Gradebook", Some(&staff)).under("/staff/gradebook");
    let out_of = problems.iter().copied().map(Problem::max_score).sum();
    render(&Page { layout, wanted, offer: &offer, problems, out_of, found: found as usize, rows, students })
}

fn is_marked_by_hand(problem: &Problem) -> bool {
    problem.rules.iter().any(Rule::is_manual)
}
