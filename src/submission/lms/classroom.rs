//! GitHub Classroom's `SLUG-submissions/SLUG-login/`. Both the slug and the login may hold hyphens.

use std::collections::HashMap;

use crate::outcome::Student;
use crate::spec::Course;

/// The assignment's slug, if `folder` is named as Classroom names a class's.
pub fn slug_of(folder: &str) -> Option<&str> {
    folder.strip_suffix("-submissions")
}

/// Tells each student whose name starts with a slug what their login could be. `folder` holds them all.
///
/// Unless that folder names it, a slug is a problem's name, or a start that most of the names share.
pub fn add_logins(students: Vec<&mut Student>, folder: &str, course: &Course) {
    let mut starts = HashMap::<String, usize>::new();
    for (slug, _) in students.iter().flat_map(|student| readings(&student.name)) {
        *starts.entry(slug.to_owned()).or_default() += 1;
    }
    let named = slug_of(folder).filter(|slug| starts.contains_key(*slug));
    let most = (students.len() / 2 + 1).max(2);
    let is_slug = |slug: &str| match named {
        Some(named) => slug == named,
        None => starts[slug] >= most || course.named_like(slug).is_some(),
    };
    for student in students {
        // A bare number, as in `team-2`, is no login.
        let likely =
            readings(&student.name).filter(|(slug, login)| is_slug(slug) && login.contains(char::is_alphabetic));
        student.logins = likely.map(|(_, login)| login.to_owned()).collect();
    }
}

/// Each way to part `name` into a slug and a login.
fn readings(name: &str) -> impl Iterator<Item = (&str, &str)> {
    name.match_indices('-').map(|(at, _)| (&name[..at], &name[at + 1..]))
}
