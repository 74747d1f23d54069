//! `feedback.zip`: each student's feedback, named so that Canvas or Moodle hands it to them.

mod canvas;
mod docx;
mod packed;
mod pdf;

use std::collections::BTreeMap;
use std::io;

use super::feedback;
use crate::outcome::{Class, Lms, Student};

pub const FILE: &str = "feedback.zip";

pub struct Returns {
    pub zip: Vec<u8>,
    pub count: usize,
    /// The students whom the system cannot be told to give a file.
    pub left_out: Vec<String>,
}

/// Whether they came from a system that takes such a zip.
pub fn can_reach(student: &Student) -> bool {
    matches!(student.lms, Some(Lms::Canvas | Lms::CanvasAnonymous | Lms::Moodle))
}

/// `None` if it would reach nobody.
pub fn of(class: &Class) -> io::Result<Option<Returns>> {
    let (mut files, mut left_out) = (BTreeMap::new(), Vec::new());
    for row in class.rows() {
        let file = match row.student.lms {
            Some(Lms::Canvas | Lms::CanvasAnonymous) => canvas::file(&row)?,
            Some(Lms::Moodle) => moodle_path(row.student).map(|path| (path, feedback::plain(&row).into_bytes())),
            _ => None,
        };
        match file {
            Some((path, content)) if !files.contains_key(&path) => {
                files.insert(path, content);
            }
            _ => left_out.push(row.student.name.clone()),
        }
    }
    if files.is_empty() {
        return Ok(None);
    }
    let zip = packed::zip(files.iter().map(|(path, content)| (path.as_str(), content.as_slice())))?;
    Ok(Some(Returns { zip, count: files.len(), left_out }))
}

/// Moodle takes what follows the first underscore for the id. Its default team has none.
fn moodle_path(student: &Student) -> Option<String> {
    let name = student.own_name().replace(['_', '/', '\\'], " ");
    Some(format!("{}_{}_assignsubmission_file/feedback.txt", name.trim_start_matches(['.', '~']), student.id.as_ref()?))
}
