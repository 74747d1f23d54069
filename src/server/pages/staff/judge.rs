//! `/staff/judge`: the queue, the workers, what is ungraded or broken, and rejudging.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::{Html, Redirect};
use axum::{Extension, Form};
use serde::Deserialize;

use crate::server::app::App;
use crate::server::http::Access::Staff;
use crate::server::http::Route;
use crate::server::pages::layout::{Layout, render};
use crate::server::pages::paging::{ON_A_PAGE, Paged, Paging, cut_to};
use crate::server::problems::Offer;
use crate::server::refusal::Refusal;
use crate::server::rejudging;
use crate::server::store::{ChangedGrade, QueueLine, Rejudge, Scope, SeenWorker, Ungraded, User};
use crate::text;

const SECTION: &str = "/staff/judge";
const REJUDGES_ON_A_PAGE: usize = 10;

pub fn routes() -> Vec<Route> {
    vec![
        Route::get(SECTION, Staff, show),
        Route::post(SECTION, Staff, begin_rejudge),
        Route::get("/staff/judge/rejudges/{id}", Staff, show_rejudge),
    ]
}

#[derive(Template)]
#[template(path = "staff/judge.html")]
struct JudgePage {
    layout: Layout,
    offer: Arc<Offer>,
    queue: Vec<QueueLine>,
    workers: Vec<SeenWorker>,
    /// By problem.
    ungraded_counts: Vec<(String, i64)>,
    ungraded: Paged<Ungraded>,
    rejudges: Vec<Rejudge>,
    is_at_newest: bool,
    /// The `before` of the next page of rejudges.
    older: Option<i64>,
}

#[derive(Template)]
#[template(path = "staff/rejudge.html")]
struct RejudgePage {
    layout: Layout,
    rejudge: Rejudge,
    changed: Paged<ChangedGrade>,
    /// Of this problem's submissions, now.
    ungraded: i64,
}

#[derive(Deserialize)]
struct Rejudges {
    before: Option<i64>,
}

#[derive(Deserialize)]
struct Wanted {
    problem: String,
    scope: Scope,
}

impl JudgePage {
    fn has_worker_for(&self, language: &str) -> bool {
        let mut answering = self.workers.iter().filter(|worker| !worker.is_silent);
        answering.any(|worker| worker.profile.languages.iter().any(|its| its == language))
    }
}

async fn show(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Query(paging): Query<Paging>,
    Query(Rejudges { before }): Query<Rejudges>,
) -> Result<Html<String>, Refusal> {
    let mut rejudges = app.store.rejudges(None, before.unwrap_or(i64::MAX), REJUDGES_ON_A_PAGE as i64 + 1).await?;
    let older = cut_to(REJUDGES_ON_A_PAGE, &mut rejudges, |rejudge| rejudge.id);
    render(&JudgePage {
        layout: Layout::new(&app, "Judge", Some(&staff)).under(SECTION),
        offer: app.catalogue.now(),
        queue: app.store.queue_lines().await?,
        workers: app.store.workers().await?,
        ungraded_counts: app.store.ungraded_counts().await?,
        ungraded: paging.of(ON_A_PAGE, |skipped, most| app.store.ungraded(skipped, most)).await?,
        rejudges,
        is_at_newest: before.is_none(),
        older,
    })
}

async fn begin_rejudge(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Form(wanted): Form<Wanted>,
) -> Result<Redirect, Refusal> {
    let begun = rejudging::begin(&app, &staff, &wanted.problem, wanted.scope).await?;
    Ok(Redirect::to(&format!("{SECTION}/rejudges/{}", begun.id)))
}

async fn show_rejudge(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Path(id): Path<i64>,
    Query(paging): Query<Paging>,
) -> Result<Html<String>, Refusal> {
    let rejudge = rejudging::look_at(&app, id).await?;
    let counts = app.store.ungraded_counts().await?;
    render(&RejudgePage {
        layout: Layout::new(&app, &format!("Rejudge of {}", rejudge.problem), Some(&staff)).under(SECTION),
        changed: paging.of(ON_A_PAGE, |skipped, most| app.store.changed_grades(id, skipped, most)).await?,
        ungraded: counts.iter().find(|(problem, _)| *problem == rejudge.problem).map_or(0, |(_, count)| *count),
        rejudge,
    })
}

fn wait_in_words(wait: &Duration) -> String {
    match wait.as_secs() {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    }
}

fn counted(number: &i64, noun: &str) -> String {
    text::count(*number as usize, noun)
}
