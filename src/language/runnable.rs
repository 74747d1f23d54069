//! What comes of a build.

use std::borrow::Cow;

use super::error::LanguageError;
use super::protocol::Place;
use crate::sandbox::{Command, Early, Limits, SourceFile};
use crate::text;

const SHOWN_ERRORS: usize = 3;

pub type Build = Result<Box<dyn Runnable>, NotBuilt>;

/// Why there is nothing to run.
pub enum NotBuilt {
    /// The student's doing, in words for them.
    Rejected(String),
    /// Ours, or the machine's.
    Trouble(LanguageError),
}

impl<E: Into<LanguageError>> From<E> for NotBuilt {
    fn from(error: E) -> NotBuilt {
        NotBuilt::Trouble(error.into())
    }
}

impl NotBuilt {
    /// The first few of a compiler's errors, each of which ends its last line.
    pub fn for_errors(errors: &[String]) -> NotBuilt {
        let (shown, rest) = errors.split_at(errors.len().min(SHOWN_ERRORS));
        NotBuilt::Rejected(match rest.len() {
            0 => shown.concat().trim_end().to_owned(),
            more => format!("{}and {}", shown.concat(), text::count(more, "more error")),
        })
    }
}

/// Code that is ready to be started, any number of times.
pub trait Runnable: Send + Sync {
    /// How to start the harness. It is `metered` if it will be asked to weigh its live memory.
    fn command(&self, limits: Limits, metered: bool) -> Cow<'_, Command>;

    /// A process that was started during the build.
    fn early(&self) -> Option<&Early> {
        None
    }

    /// False if the source shows that loading it again in one process might not be a fresh start.
    /// Otherwise the harness decides, after each request.
    fn may_reuse_process(&self) -> bool {
        true
    }

    /// Whether such a process can also be given other input, and run the code as a program.
    fn reruns_programs(&self) -> bool {
        false
    }

    /// The files to run among, if they are not just the code's own.
    fn files(&self) -> Option<&[SourceFile]> {
        None
    }

    /// The line as its author wrote it, where `file` was rewritten to be run.
    fn written_line(&self, _file: &str, line: usize) -> usize {
        line
    }

    /// What a fork server should prepare.
    fn warm(&self) -> &[String] {
        &[]
    }

    /// The places in a harness's `trace`, outermost first, if it takes the build to tell them.
    fn places(&self, _trace: &str) -> Option<Vec<Place>> {
        None
    }
}
