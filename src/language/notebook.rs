//! Notebooks: files of cells, which a language turns into one plain source that every tool can read.

use std::io::{self, Read};

/// The largest notebook that is read, with its stored outputs. `docs/format.md` states it.
pub const NOTEBOOK_MB: u64 = 256;

pub trait NotebookFormat: Sync {
    /// One of its language's extensions.
    fn extension(&self) -> &'static str;

    /// The code of the notebook in `file`, if that takes no more than `most` bytes.
    fn read(&self, file: &mut dyn Read, most: usize) -> Result<String, NotebookError>;

    /// Likewise the notebook itself, without its stored outputs. Every cell keeps its number.
    #[cfg(feature = "server")]
    fn without_outputs(&self, file: &mut dyn Read, most: usize) -> Result<String, NotebookError>;

    /// A notebook that only shows `text`, as it stands.
    fn showing(&self, text: &str) -> String;

    /// The cells of a source that [`read`](Self::read) gave, in order.
    fn cells<'a>(&self, source: &'a str) -> Vec<Cell<'a>>;
}

pub struct Cell<'a> {
    /// From 1, counting cells of every kind.
    pub number: usize,
    /// How many lines of the source come before its first.
    pub offset: usize,
    pub text: &'a str,
}

#[derive(Debug, thiserror::Error)]
pub enum NotebookError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("has too much code")]
    TooMuchCode,
    #[error(
        "is not a notebook that can be read: {0}\nhelp: open it in Jupyter or Colab, and save or download it again"
    )]
    Damaged(String),
    #[error("is a notebook in {found}, and only those in {wanted} can be graded")]
    OtherLanguage { found: String, wanted: &'static str },
}
