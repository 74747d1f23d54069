//! What the person who imports a package should be told.

use super::error::ImportError;
use crate::text;

#[derive(Default)]
pub struct Remarks {
    /// Each path in the package, with the reason.
    pub left_out: Vec<(String, String)>,
    pub notes: Vec<String>,
}

impl Remarks {
    pub fn leave_out(&mut self, path: &str, reason: impl Into<String>) {
        self.left_out.push((path.to_owned(), reason.into()));
    }

    pub fn leave_out_for(&mut self, path: &str, error: &ImportError) {
        match error {
            ImportError::Invalid(_, reason) => self.leave_out(path, reason),
            _ => self.leave_out(path, error.to_string().lines().next().unwrap_or_default()),
        }
    }

    /// For what lies where the format has only these `folders`.
    pub fn leave_out_stranger(&mut self, path: &str, folders: &[&str]) {
        let name = path.rsplit('/').next().unwrap_or_default();
        let guess = text::near_match(name, folders.iter().copied()).map(|near| format!("; is it meant to be {near}?"));
        self.leave_out(path, format!("it is not a folder of the format's{}", guess.unwrap_or_default()));
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
