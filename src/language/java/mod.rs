//! Java: compiled by a compiler that stays warm, and called by reflection.

mod crash;
mod diagnostics;
mod exceptions;
mod javac;
mod jvm;
mod language;
mod mains;
mod outline;
mod program;
mod redirect;
mod sources;
mod spelling;
mod starter;

pub use language::Java;
#[cfg(any(test, fuzzing))]
pub use sources::Sources;
