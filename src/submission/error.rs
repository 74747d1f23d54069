//! Why something that was handed in cannot be graded, and whose fault that is.

use crate::language::NotebookError;

#[derive(Debug, thiserror::Error)]
pub enum SubmissionError {
    #[error("{0} cannot be read: {1}")]
    Unreadable(String, std::io::Error),
    #[error("grade cannot open {0}, as it is {1}\nhelp: unpack it, or pack it again as a plain .zip or .tar.gz")]
    UnsupportedArchive(String, &'static str),
    #[error("{0} is too large: the limit is {1}")]
    TooLarge(String, String),
    #[error("{0} is not {1} that can be read: it is damaged, or is some other kind of file")]
    BadArchive(String, &'static str),
    #[error("{0} is damaged in its archive")]
    DamagedMember(String),
    #[error("{0} {1}")]
    BadNotebook(String, NotebookError),
    #[error("{0} holds a path that leaves its folder: {1}")]
    EscapingPath(String, String),
    #[cfg(feature = "server")]
    #[error("{0} has a name that the server does not take: {1}")]
    BadName(String, &'static str),
    #[error("there is no source file to grade in {0}\nhelp: `grade start ID` writes one to begin from")]
    Nothing(String),
    #[error("there is no source file to grade; this problem takes {0}")]
    NoSource(String),
    #[error("{0} is in {1}, and this problem takes {2}")]
    OtherLanguage(String, &'static str, String),
    #[error("any of these could be the file to grade: {0}\nhelp: keep one, named {1}")]
    SeveralEntries(String, String),
    #[error(
        "it is not clear which problem {0} answers; it could be: {1}\nhelp: put it in a folder named after the problem, or pass --problem ID"
    )]
    UnknownProblem(String, String),
}

impl SubmissionError {
    /// Whether the work may well be sound, and only we cannot get at it. It is then ungraded, never a zero.
    pub fn is_our_trouble(&self) -> bool {
        matches!(self, SubmissionError::Unreadable(..) | SubmissionError::UnsupportedArchive(..))
    }

    /// For a file that the submission is graded without.
    pub(super) fn as_note(&self) -> String {
        format!("{}, so it was left out.", self.to_string().lines().next().unwrap_or_default())
    }
}
