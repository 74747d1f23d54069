//! Something of ours, or of the machine's, is missing or broken. Never the submission's fault.

use crate::sandbox::SandboxError;

#[derive(Clone, Debug, thiserror::Error)]
pub enum LanguageError {
    #[error("{problem}\nhelp: {remedy}")]
    Unavailable { problem: String, remedy: String },
    #[error("{0}")]
    Broken(String),
}

impl From<SandboxError> for LanguageError {
    fn from(error: SandboxError) -> LanguageError {
        LanguageError::Broken(error.to_string())
    }
}

impl From<std::io::Error> for LanguageError {
    fn from(error: std::io::Error) -> LanguageError {
        LanguageError::Broken(error.to_string())
    }
}
