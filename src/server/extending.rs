//! Gives extensions, or says why not.

use schemars::JsonSchema;
use serde::Deserialize;

use super::app::App;
use super::refusal::Refusal;
use super::store::{Extending, Extension, User};
use super::term::Terms;
use crate::spec::Syllabus;
use crate::spec::syllabus::{Assignment, Deadline};
use crate::text;

const MOST_EXTRA_ATTEMPTS: u32 = 10_000;

/// A part that is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wish {
    /// As in `course.yaml`. `closes` moves with it.
    pub due: Option<String>,
    /// For each of the assignment's problems, over what the class has.
    pub extra_attempts: Option<u32>,
}

/// With no `wish`, any extension of theirs is withdrawn.
pub async fn extend(
    app: &App,
    staff: &User,
    assignment: &str,
    students: &[User],
    wish: Option<Wish>,
) -> Result<(), Refusal> {
    let offer = app.catalogue.now();
    let set = offer.syllabus.assignment(assignment);
    let (wanted, words) = match (wish, set) {
        (Some(wish), Some(set)) => granted(&wish, set, &offer.syllabus)?,
        (None, Some(_)) => withdrawn(),
        // One may outlast its assignment.
        (None, None) if has_any(app, students, assignment).await? => withdrawn(),
        (_, None) => return Err(Refusal::not_found("assignment")),
    };
    Ok(app.store.extend(staff, assignment, students, wanted, &words).await?)
}

async fn has_any(app: &App, students: &[User], assignment: &str) -> Result<bool, Refusal> {
    let ledgers = app.store.ledgers(&students.iter().map(|student| student.id).collect::<Vec<_>>()).await?;
    Ok(ledgers.values().any(|ledger| ledger.extensions.contains_key(assignment)))
}

fn withdrawn() -> (Extending, String) {
    (Extending::Withdraw, "Withdrew the extension".to_owned())
}

/// With words for the record of changes.
fn granted(wish: &Wish, assignment: &Assignment, syllabus: &Syllabus) -> Result<(Extending, String), Refusal> {
    let due = wish.due.as_deref().map(|text| Deadline::parse(text, syllabus.time_zone.as_ref())).transpose();
    let due = due.map_err(|error| Refusal::invalid(format!("`due`: {error}; {}.", error.help())))?;
    let mut parts = Vec::new();
    if let Some(due) = due {
        parts.push(format!("until {}", due.in_words(&syllabus.zone())));
    }
    if let Some(extra) = wish.extra_attempts {
        parts.push(text::count(extra as usize, "extra attempt"));
    }
    if parts.is_empty() {
        return Err(Refusal::invalid("Give a later `due`, or `extra_attempts`."));
    } else if due.is_some() && assignment.due.is_none() {
        return Err(Refusal::invalid(format!("{} has no deadline to extend.", assignment.title)));
    } else if let Some(usual) = assignment.due.filter(|usual| due.is_some_and(|due| due < *usual)) {
        let usual = usual.in_words(&syllabus.zone());
        return Err(Refusal::invalid(format!("That is before the class's own deadline, which is {usual}.")));
    } else if wish.extra_attempts > Some(0) && assignment.attempts.is_none() {
        return Err(Refusal::invalid(format!("{} has no limit on attempts.", assignment.title)));
    } else if wish.extra_attempts > Some(MOST_EXTRA_ATTEMPTS) {
        return Err(Refusal::invalid(format!("There can be up to {MOST_EXTRA_ATTEMPTS} extra attempts.")));
    }
    let closes = due.and(Terms::of(assignment, Extension { due, ..Extension::default() }, syllabus.zone()).closes);
    Ok((
        Extending::Grant { due, closes, extra_attempts: wish.extra_attempts },
        format!("Gave {}", parts.join(", and ")),
    ))
}
