//! Python: a warm interpreter that forks for each submission.

mod analyser;
mod forbiddable;
mod install;
mod interpreter;
mod language;
mod notebook;
mod pytest;
mod starter;

pub use analyser::SourceReader;
pub use language::Python;
pub use pytest::Pytest;
