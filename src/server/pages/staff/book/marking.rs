//! `/staff/marking/PROBLEM/LOGIN`: one student's work, and the form that marks it.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use serde::Deserialize;
use serde_json::json;

use super::cell::Cell;
use super::entry::{self, Entry, Fields, Objection};
use super::round::Round;
use super::student;
use crate::outcome::{Mark, Reader};
use crate::points::Points;
use crate::server::app::App;
use crate::server::following::{self, Followed, Patience};
use crate::server::pages::layout::{Layout, Scripted};
use crate::server::pages::paging::encoded;
use crate::server::pages::result::{ResultView, USUAL_COLUMNS};
use crate::server::problems::Version;
use crate::server::refusal::Refusal;
use crate::server::store::{Attempt, Ledger, Stage, StoredMark, User};
use crate::server::term::holding;
use crate::spec::Rule;

/// How many submissions are listed at a time.
const LISTED: usize = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    /// By default the one that counts. 0 is for none.
    submission: Option<i64>,
    /// The list of submissions starts below this id.
    before: Option<i64>,
    /// The login of the student whose marks have just been saved.
    saved: String,
}

/// What is being marked.
struct Desk {
    version: Arc<Version>,
    student: User,
    ledger: Ledger,
    cell: Cell,
    submission: Option<i64>,
}

#[derive(Template)]
#[template(path = "book/marking.html")]
struct Page<'a> {
    layout: Layout,
    scripted: &'a Scripted,
    desk: &'a Desk,
    round: &'a Round,
    saved: &'a str,
    followed: Option<Followed>,
    entries: Vec<Entry<'a>>,
    strays: Vec<String>,
    is_refused: bool,
    /// The newest first.
    attempts: Vec<&'a Attempt>,
    /// The `before` of the next part of that list.
    older: Option<i64>,
}

impl Desk {
    async fn of(app: &App, staff: &User, problem: &str, login: &str, wanted: Option<i64>) -> Result<Desk, Refusal> {
        let (version, student) = (app.problem(staff, problem)?, student::named(app, login).await?);
        let ledger = app.store.ledger(student.id).await?;
        let cell = Cell::of(&version.problem, &app.catalogue.now(), &ledger);
        let mut desk = Desk { version, student, ledger, cell, submission: None };
        desk.submission = match wanted {
            None => desk.usual_submission(),
            Some(0) => None,
            Some(id) if desk.attempts().iter().any(|attempt| attempt.id == id) => Some(id),
            Some(_) => return Err(Refusal::not_found("submission")),
        };
        Ok(desk)
    }

    fn attempts(&self) -> &[Attempt] {
        self.ledger.attempts.get(&self.cell.problem).map_or(&[], Vec::as_slice)
    }

    fn counted(&self) -> Option<i64> {
        self.cell.grade.counted.as_ref().map(|counted| counted.id)
    }

    /// The one that counts, or else the last that may yet.
    fn usual_submission(&self) -> Option<i64> {
        let last = self.attempts().iter().rfind(|attempt| !self.cell.grade.terms.is_closed_at(attempt.received_at));
        self.counted().or(last.map(|attempt| attempt.id))
    }

    fn mark_among(&self, marks: &[StoredMark], rule: &Rule) -> Mark {
        holding(marks, &self.cell.problem, rule, self.submission)
    }

    /// With what was typed, for each rule that `fields` has.
    fn entries(&self, fields: &Fields) -> Vec<Entry<'_>> {
        let stored = |rule| Entry::showing(rule, self.mark_among(&self.ledger.marks, rule));
        let rules = self.version.problem.rules.iter();
        rules.map(|rule| Entry::posted(rule, fields).unwrap_or_else(|| stored(rule))).collect()
    }

    /// The marks that `entries` change. Each entry that cannot be taken is given its objection.
    fn changes(&self, entries: &mut [Entry]) -> Vec<StoredMark> {
        let mut changes = Vec::new();
        for entry in entries {
            if let Some(mark) = entry.change_from(self.mark_among(&self.ledger.marks, entry.rule)) {
                let (problem, rule) = (self.cell.problem.clone(), entry.rule.name.clone());
                changes.push(StoredMark { problem, rule, submission: self.submission, mark });
            }
        }
        changes
    }

    /// Gives `false`, with nothing stored, if something in `fields` cannot be taken.
    async fn save(&self, app: &App, staff: &User, fields: &Fields) -> Result<bool, Refusal> {
        let (rules, mut entries) = (&self.version.problem.rules, self.entries(fields));
        let changes = self.changes(&mut entries);
        if entries.iter().any(|entry| entry.objection.is_some()) || !entry::strays(fields, rules).is_empty() {
            return Ok(false);
        }
        let are_as_seen = |marks: &[StoredMark]| {
            let mut changed = entries.iter().filter(|entry| changes.iter().any(|it| it.rule == entry.rule.name));
            changed.all(|entry| self.mark_among(marks, entry.rule) == entry.seen)
        };
        Ok(changes.is_empty() || app.store.set_marks(staff, &self.student, &changes, are_as_seen).await?)
    }

    /// With the form that was `refused`, if there is one.
    async fn page(
        &self,
        app: &App,
        staff: &User,
        round: &Round,
        wanted: &Wanted,
        refused: Option<&Fields>,
    ) -> Result<Response, Refusal> {
        let no_fields = Fields::new();
        let fields = refused.unwrap_or(&no_fields);
        let mut entries = self.entries(fields);
        self.changes(&mut entries);
        let status = match refused {
            None => StatusCode::OK,
            Some(_) if entries.iter().any(|it| matches!(it.objection, Some(Objection::Overtaken))) => {
                StatusCode::CONFLICT
            }
            Some(_) => StatusCode::UNPROCESSABLE_ENTITY,
        };
        let followed = match self.submission {
            Some(id) => Some(following::follow(app, staff, id, Patience::default()).await?),
            None => None,
        };
        let mut listed = self.attempts().iter().rev().filter(|it| wanted.before.is_none_or(|before| it.id < before));
        let attempts: Vec<&Attempt> = listed.by_ref().take(LISTED).collect();
        let older = listed.next().and(attempts.last()).map(|attempt| attempt.id);
        let title = format!("{} · {}", self.student.login, self.version.problem.title());
        let scripted = Scripted::new(staff, json!({"submission": self.submission}));
        let page = Page {
            layout: Layout::new(app, &title, Some(staff)).under("/staff/gradebook"),
            scripted: &scripted,
            desk: self,
            round,
            saved: &wanted.saved,
            followed,
            entries,
            strays: entry::strays(fields, &self.version.problem.rules),
            is_refused: refused.is_some(),
            attempts,
            older,
        };
        Ok((status, scripted.render(&page)?).into_response())
    }
}

impl Page<'_> {
    fn address(&self) -> String {
        self.round.address(&self.desk.cell.problem, &self.desk.student.login)
    }

    fn result(&self) -> Option<ResultView> {
        Some(ResultView::of(self.followed.as_ref()?, Reader::Staff, USUAL_COLUMNS))
    }

    fn judges_score(&self, rule: &Rule) -> Option<Points> {
        let Stage::Done { record, .. } = &self.followed.as_ref()?.submission.stage else { return None };
        record.rules.iter().find(|its| its.name == rule.name)?.judges_score()
    }

    /// Overrides are folded away, unless there is one, or nothing else to fill in.
    fn shows_overrides(&self) -> bool {
        let mut overrides = self.entries.iter().filter(|entry| !entry.rule.is_manual());
        overrides.any(|entry| !entry.is_blank()) || !self.has_manual_rules()
    }

    fn has_manual_rules(&self) -> bool {
        self.entries.iter().any(|entry| entry.rule.is_manual())
    }

    fn has_judged_rules(&self) -> bool {
        self.entries.iter().any(|entry| !entry.rule.is_manual())
    }
}

pub async fn show(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Path((problem, login)): Path<(String, String)>,
    Query(round): Query<Round>,
    Query(wanted): Query<Wanted>,
) -> Result<Response, Refusal> {
    let desk = Desk::of(&app, &staff, &problem, &login, wanted.submission).await?;
    desk.page(&app, &staff, &round, &wanted, None).await
}

pub async fn submit(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Path((problem, login)): Path<(String, String)>,
    Query(round): Query<Round>,
    Query(wanted): Query<Wanted>,
    Form(fields): Form<Fields>,
) -> Result<Response, Refusal> {
    let before = Desk::of(&app, &staff, &problem, &login, wanted.submission).await?;
    let is_saved = before.save(&app, &staff, &fields).await?;
    let submission = before.submission.unwrap_or(0);
    let after = Desk::of(&app, &staff, &problem, &login, Some(submission)).await?;
    if !is_saved {
        return after.page(&app, &staff, &round, &wanted, Some(&fields)).await;
    }
    // An override that lowers their best lets another count, and so does new work. Staff must not pass that unawares.
    let was_passed_over = after.submission != after.usual_submission();
    let login = &after.student.login;
    let address = if fields.contains_key("next") && !was_passed_over {
        round.address_after(&app, &after.version.problem, login).await?
    } else {
        format!("{}&submission={submission}", round.address(&problem, login))
    };
    Ok(Redirect::to(&format!("{address}&saved={}", encoded(login))).into_response())
}
