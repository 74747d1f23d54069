//! `course.yaml`, which lies beside `problems/`, and tells the online judge how the course is run.

use std::path::Path;

use serde::Deserialize;

use super::error::SpecError;
use super::{yaml, yaml_error, yaml_file};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a course, such as `title: Systems 101`")]
pub struct Syllabus {
    pub title: Option<String>,
    /// Whether anyone may make a student account.
    pub sign_up: bool,
}

impl Syllabus {
    pub const FILE: &str = "course.yaml";

    /// The text of the one in `folder`, once it is known to be sound. Empty if there is none.
    pub fn source_in(folder: &Path) -> Result<String, Box<SpecError>> {
        let path = folder.join(Syllabus::FILE);
        let source = if path.symlink_metadata().is_ok() { yaml_file::read(&path)? } else { String::new() };
        Syllabus::parse_at(&path, &source)?;
        Ok(source)
    }

    pub fn parse(source: &str) -> Result<Syllabus, Box<SpecError>> {
        Syllabus::parse_at(Path::new(Syllabus::FILE), source)
    }

    fn parse_at(path: &Path, source: &str) -> Result<Syllabus, Box<SpecError>> {
        Ok(yaml::parse(source).map_err(|error| yaml_error::explained(path, source, &error))?.0)
    }
}
