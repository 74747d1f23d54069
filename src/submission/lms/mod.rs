//! How each system names the things in a class's download.

pub mod attempt;
pub mod blackboard;
pub mod brightspace;
pub mod canvas;
pub mod classroom;
pub mod gradescope;
pub mod moodle;

use crate::outcome::Student;
use attempt::Attempt;

/// What the name of a file or folder at the top of a download tells.
#[derive(Default)]
pub struct Label {
    pub student: Student,
    /// The name that the student gave it, if any.
    pub original: Option<String>,
    /// Higher for a later upload, where the system numbers them.
    pub upload: Option<u64>,
    /// Set where the download holds earlier attempts too.
    pub attempt: Option<Attempt>,
    /// Whether the system wrote it, so that it names a student but is not their work.
    pub is_receipt: bool,
}

/// Whether its name alone shows it to be one student's, be it a file or a folder.
pub fn is_one_students(name: &str) -> bool {
    moodle::label(name).is_some() || blackboard::has_named(name) || brightspace::label(name).is_some()
}
