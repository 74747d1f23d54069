//! `/staff/extensions`: giving more time or attempts, and those that are in force.

use std::collections::BTreeSet;
use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::{Extension, Form};
use serde::Deserialize;

use super::student;
use crate::server::app::App;
use crate::server::extending::{self, Wish};
use crate::server::limits::ROSTER_PEOPLE;
use crate::server::pages::layout::{Layout, render};
use crate::server::pages::paging::{ON_A_PAGE, Paged, Paging, encoded};
use crate::server::problems::Offer;
use crate::server::refusal::Refusal;
use crate::server::store::{GivenExtension, User};
use crate::text;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    search: String,
    page: u32,
    assignment: String,
    /// For how many students one has just been given, or withdrawn.
    given: usize,
    withdrawn: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Typed {
    assignment: String,
    logins: String,
    due: String,
    extra_attempts: String,
    withdraw: bool,
}

#[derive(Template)]
#[template(path = "book/extensions.html")]
struct Page {
    layout: Layout,
    offer: Arc<Offer>,
    wanted: Wanted,
    typed: Typed,
    mistake: Option<String>,
    in_force: Paged<GivenExtension>,
}

impl Page {
    async fn of(app: &App, staff: &User, wanted: Wanted, typed: Typed) -> Result<Page, Refusal> {
        let fetch = |skipped, most| app.store.given_extensions(&wanted.search, skipped, most);
        let in_force = Paging { page: wanted.page }.of(ON_A_PAGE, fetch).await?.keeping("search", &wanted.search);
        let layout = Layout::new(app, "Extensions", Some(staff)).under("/staff/gradebook");
        Ok(Page { layout, offer: app.catalogue.now(), wanted, typed, mistake: None, in_force })
    }

    /// The one in which a typed time is read.
    fn zone(&self) -> Option<&str> {
        self.offer.syllabus.time_zone.as_ref().map(|zone| zone.iana_name().unwrap_or("the course's zone"))
    }

    /// An assignment that has left the course goes by its id.
    fn title_of<'a>(&'a self, given: &'a GivenExtension) -> &'a str {
        self.offer.syllabus.assignment(&given.assignment).map_or(&given.assignment, |its| &its.title)
    }

    fn gives_more_time(&self, given: &GivenExtension) -> bool {
        let usual = self.offer.syllabus.assignment(&given.assignment).and_then(|its| its.due);
        usual.is_some() && given.extension.due > usual
    }
}

impl Typed {
    fn wish(&self) -> Result<Wish, Refusal> {
        let filled = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let extra_attempts = filled(&self.extra_attempts).map(|text| text.parse()).transpose();
        let extra_attempts =
            extra_attempts.map_err(|_| Refusal::invalid("Extra attempts are a whole number, from 0."))?;
        if filled(&self.due).is_none() && extra_attempts.is_none() {
            return Err(Refusal::invalid("Give a new deadline, or extra attempts, or both."));
        }
        Ok(Wish { due: filled(&self.due), extra_attempts })
    }

    async fn students(&self, app: &App) -> Result<Vec<User>, Refusal> {
        let words = self.logins.split(|c: char| c.is_whitespace() || ",;".contains(c));
        let logins: BTreeSet<&str> = words.filter(|word| !word.is_empty()).collect();
        if logins.is_empty() {
            return Err(Refusal::invalid("Give at least one student's login."));
        } else if logins.len() > ROSTER_PEOPLE {
            return Err(Refusal::invalid(format!("There can be up to {ROSTER_PEOPLE} logins at once.")));
        }
        let (mut students, mut unknown) = (Vec::new(), Vec::new());
        for login in logins {
            match student::find(app, login).await? {
                Some(student) => students.push(student),
                None => unknown.push(login),
            }
        }
        if !unknown.is_empty() {
            return Err(Refusal::invalid(format!(
                "No student has the login {}.",
                text::clip(&unknown.join(", "), 1000)
            )));
        }
        students.sort_by_key(|student| student.id);
        students.dedup_by_key(|student| student.id);
        Ok(students)
    }

    /// Gives how many students it concerned.
    async fn carry_out(&self, app: &App, staff: &User) -> Result<usize, Refusal> {
        let students = self.students(app).await?;
        let wish = if self.withdraw { None } else { Some(self.wish()?) };
        extending::extend(app, staff, &self.assignment, &students, wish).await?;
        Ok(students.len())
    }
}

/// Each `login` in the query, as the gradebook's ticks give them, is filled in.
pub async fn show(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Query(wanted): Query<Wanted>,
    Query(query): Query<Vec<(String, String)>>,
) -> Result<Html<String>, Refusal> {
    let logins: Vec<String> = query.into_iter().filter(|(name, _)| name == "login").map(|(_, login)| login).collect();
    let typed = Typed { assignment: wanted.assignment.clone(), logins: logins.join("\n"), ..Typed::default() };
    render(&Page::of(&app, &staff, wanted, typed).await?)
}

pub async fn submit(
    State(app): State<Arc<App>>,
    Extension(staff): Extension<User>,
    Query(wanted): Query<Wanted>,
    Form(typed): Form<Typed>,
) -> Result<Response, Refusal> {
    match typed.carry_out(&app, &staff).await {
        Ok(count) => {
            let (done, search) = (if typed.withdraw { "withdrawn" } else { "given" }, encoded(&wanted.search));
            let address = format!("/staff/extensions?search={search}&page={}&{done}={count}", wanted.page);
            Ok(Redirect::to(&address).into_response())
        }
        Err(refusal) => {
            let page = Page { mistake: Some(refusal.message.clone()), ..Page::of(&app, &staff, wanted, typed).await? };
            Ok(refusal.with_body(render(&page)?))
        }
    }
}
