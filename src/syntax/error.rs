//! Where a script or a stub goes wrong.

/// A mistake in a script or stub.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// The byte of the script at which it shows.
    pub offset: usize,
    pub message: String,
    pub help: String,
}

impl SyntaxError {
    /// For an error in a part of a script that begins at `start`.
    pub fn after(self, start: usize) -> SyntaxError {
        SyntaxError { offset: start + self.offset, ..self }
    }

    pub fn new(offset: usize, message: impl Into<String>, help: impl Into<String>) -> SyntaxError {
        SyntaxError { offset, message: message.into(), help: help.into() }
    }
}
