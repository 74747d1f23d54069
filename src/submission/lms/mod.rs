//! How each system names the things in a class's download.

pub mod canvas;
pub mod classroom;
pub mod gradescope;
pub mod moodle;

use crate::outcome::Student;

/// What the name of a file or folder at the top of a download tells.
pub struct Label {
    pub student: Student,
    /// The name that the student gave it, if any.
    pub original: Option<String>,
    /// Higher for a later upload, where the system numbers them.
    pub upload: Option<u64>,
}
