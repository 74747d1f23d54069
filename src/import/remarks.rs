//! What the person who imports a package should be told.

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

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
