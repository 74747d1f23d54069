//! Moodle's `Full Name_ID_assignsubmission_file`: a folder, or the start of a file's name.
//!
//! For a team, the name and the id are its group's, and only the worksheet tells that it is one.

use std::sync::LazyLock;

use regex::Regex;

use super::Label;
use crate::outcome::{Lms, Student};

pub fn label(name: &str) -> Option<Label> {
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"^(?<name>.*?)_(?:(?<id>[0-9]+)_)?assignsubmission_(?:file|onlinetext)_?(?<original>.+)?$").ok()
    });
    if !name.contains("_assignsubmission_") {
        return None;
    }
    let found = PATTERN.as_ref()?.captures(name)?;
    let part = |name| found.name(name).map(|part| part.as_str().to_owned());
    let student = Student { name: part("name")?, id: part("id"), lms: Some(Lms::Moodle), ..Student::default() };
    Some(Label { student, original: part("original"), ..Label::default() })
}
