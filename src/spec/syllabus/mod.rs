//! `course.yaml`, which lies beside `problems/`, and tells the online judge how the course is run.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

mod assignment;
mod file;
mod times;

use std::collections::HashMap;
use std::path::Path;

use jiff::tz::TimeZone;

pub use assignment::Assignment;
pub use file::{Counts, SyllabusFile};
pub use times::Deadline;

use super::error::{RoutedError, SpecError};
use super::yaml::route;
use super::{yaml, yaml_error, yaml_file};
use crate::text;

#[derive(Default)]
pub struct Syllabus {
    pub title: Option<String>,
    /// Whether anyone may make a student account.
    pub sign_up: bool,
    pub time_zone: Option<TimeZone>,
    /// With none, every problem is open. No problem is in two.
    pub assignments: Vec<Assignment>,
    source: String,
}

impl Syllabus {
    pub const FILE: &str = "course.yaml";

    /// The one in `folder`. It is empty if there is none.
    pub fn in_folder(folder: &Path) -> Result<Syllabus, Box<SpecError>> {
        let path = folder.join(Syllabus::FILE);
        let source = if path.symlink_metadata().is_ok() { yaml_file::read(&path)? } else { String::new() };
        Syllabus::parse_at(&path, source)
    }

    pub fn parse(source: String) -> Result<Syllabus, Box<SpecError>> {
        Syllabus::parse_at(Path::new(Syllabus::FILE), source)
    }

    fn parse_at(path: &Path, source: String) -> Result<Syllabus, Box<SpecError>> {
        let (file, _) = yaml::parse(&source).map_err(|error| yaml_error::explained(path, &source, &error))?;
        let syllabus = Syllabus::of(file).map_err(|mistake| mistake.located(path, &source))?;
        Ok(Syllabus { source, ..syllabus })
    }

    fn of(file: SyllabusFile) -> Result<Syllabus, RoutedError> {
        let time_zone = file.time_zone.as_deref().map(zone_named).transpose()?;
        let mut assignments = Vec::new();
        let mut homes = HashMap::new();
        for (id, written) in file.assignments.iter().flat_map(|named| &named.0) {
            for (at, problem) in written.problems.0.iter().enumerate() {
                if let Some(home) = homes.insert(problem, id) {
                    let (message, help) = (format!("`{problem}` is in `{home}` already"), "a problem has one deadline");
                    return Err(RoutedError::new(route!("assignments", id, "problems", at), message, help));
                }
            }
            assignments.push(Assignment::of(id, written, time_zone.as_ref())?);
        }
        Ok(Syllabus { title: file.title, sign_up: file.sign_up, time_zone, assignments, source: String::new() })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it is missing, empty or cut off just before its assignments.
    pub fn is_blank(&self) -> bool {
        let source = self.source.trim();
        source.is_empty() || source.lines().last() == Some("assignments:")
    }

    /// The zone in which times are told to someone whose own is not known.
    pub fn zone(&self) -> TimeZone {
        self.time_zone.clone().unwrap_or(TimeZone::UTC)
    }

    pub fn assignment(&self, id: &str) -> Option<&Assignment> {
        self.assignments.iter().find(|assignment| assignment.id == id)
    }

    pub fn assignment_with(&self, problem: &str) -> Option<&Assignment> {
        self.assignments.iter().find(|assignment| assignment.problems.iter().any(|its| its == problem))
    }

    /// Fails if it sets a problem that is not among `ids`. `path` is where it lies.
    pub fn check_problems(&self, path: &Path, ids: &[&str]) -> Result<(), Box<SpecError>> {
        for assignment in &self.assignments {
            if let Some((at, id)) = assignment.problems.iter().enumerate().find(|(_, id)| !ids.contains(&id.as_str())) {
                let (message, help) = (format!("there is no problem `{id}`"), text::suggest(id, ids.iter().copied()));
                let mistake = RoutedError::new(route!("assignments", assignment.id, "problems", at), message, help);
                return Err(mistake.located(path, &self.source).into());
            }
        }
        Ok(())
    }

    /// What is sound, but may well not be meant. `ids` are the course's problems.
    pub fn warnings(&self, ids: &[&str]) -> Vec<String> {
        let mut warnings = Vec::new();
        for Assignment { id, due, closes, late_penalty, .. } in &self.assignments {
            if !late_penalty.is_zero() && due == closes {
                warnings.push(format!("`{id}` has a `late_penalty`, but takes no late work; add a later `closes`"));
            }
        }
        let unset = text::listed(ids.iter().filter(|id| self.assignment_with(id).is_none()));
        if !self.assignments.is_empty() && !unset.is_empty() {
            warnings.push(format!("students will not see these, which are in no assignment: {unset}"));
        }
        warnings
    }
}

fn zone_named(name: &str) -> Result<TimeZone, RoutedError> {
    // `CET` and `EST` are zones too, but people mean by them the summer time that not all of them keep.
    let zone =
        TimeZone::get(name.trim()).ok().filter(|_| name.contains('/') || name.trim().eq_ignore_ascii_case("UTC"));
    zone.ok_or_else(|| {
        let names: Vec<String> = jiff::tz::db().available().map(|name| name.to_string()).collect();
        let near = text::near_match(name, names.iter().map(String::as_str).filter(|name| name.contains('/')));
        let help =
            near.map_or("name a place, such as Europe/Berlin".to_owned(), |near| format!("did you mean `{near}`?"));
        RoutedError::new(route!("time_zone"), format!("`{name}` is not the name of a time zone"), help)
    })
}
