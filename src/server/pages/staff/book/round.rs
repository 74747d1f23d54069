//! Going from student to student on one problem.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::response::Redirect;
use serde::Deserialize;

use crate::server::app::App;
use crate::server::pages::paging::encoded;
use crate::server::refusal::Refusal;
use crate::server::store::User;
use crate::server::term::{Grade, holding};
use crate::spec::Problem;

/// Whom a round takes in. It goes in order of their logins.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Round {
    pub search: String,
    /// Whether it is only those whose work has a manual rule yet to be marked.
    pub unmarked: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Place {
    /// A login, or empty at the start.
    after: String,
}

impl Round {
    pub fn query(&self) -> String {
        format!("search={}&unmarked={}", encoded(&self.search), self.unmarked)
    }

    pub fn address(&self, problem: &str, login: &str) -> String {
        format!("/staff/marking/{}/{}?{}", encoded(problem), encoded(login), self.query())
    }

    /// Of the next student's work, or after the last, of the gradebook.
    pub async fn address_after(&self, app: &App, problem: &Problem, login: &str) -> Result<String, Refusal> {
        let next = if self.unmarked {
            self.next_unmarked(app, problem, login).await?
        } else {
            app.store.student_after(&self.search, login).await?
        };
        if let Some(student) = next {
            return Ok(self.address(&problem.id, &student.login));
        }
        let offer = app.catalogue.now();
        let assignment = encoded(offer.syllabus.assignment_with(&problem.id).map_or("", |its| &its.id));
        Ok(format!("/staff/gradebook?{}&assignment={assignment}&ended={}", self.query(), encoded(&problem.id)))
    }

    async fn next_unmarked(&self, app: &App, problem: &Problem, login: &str) -> Result<Option<User>, Refusal> {
        let (offer, mut marks_of_class) = (app.catalogue.now(), app.store.marks_of_class(&problem.id).await?);
        for student in app.store.authors_after(&self.search, login, &problem.id).await? {
            // Their marks rule most out, which saves reading every ledger in the class.
            let marks = marks_of_class.remove(&student.id).unwrap_or_default();
            let mut manual = problem.rules.iter().filter(|rule| rule.is_manual());
            if manual.any(|rule| holding(&marks, &problem.id, rule, None).points.is_none())
                && Grade::on(problem, &offer.syllabus, &app.store.ledger(student.id).await?).unmarked.is_some()
            {
                return Ok(Some(student));
            }
        }
        Ok(None)
    }
}

pub async fn go_on(
    State(app): State<Arc<App>>,
    Path(problem): Path<String>,
    Query(round): Query<Round>,
    Query(Place { after }): Query<Place>,
) -> Result<Redirect, Refusal> {
    let version = app.catalogue.now().versions.get(&problem).cloned().ok_or_else(|| Refusal::not_found("problem"))?;
    Ok(Redirect::to(&round.address_after(&app, &version.problem, &after.replace('\0', "")).await?))
}
