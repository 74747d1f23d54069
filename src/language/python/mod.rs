//! Python: a warm interpreter that forks for each submission.

mod addresses;
mod analyser;
mod forbiddable;
mod install;
mod interpreter;
mod language;
mod notebook;
mod packages;
mod pytest;
mod starter;
mod tokens;

#[cfg(any(test, fuzzing))]
pub use addresses::may_show as may_show_addresses;
pub use analyser::SourceReader;
pub use language::Python;
pub use packages::{are_packages_installed, install_packages};
pub use pytest::Pytest;
