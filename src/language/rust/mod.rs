//! Rust: plain `rustc`, with generated stubs between the student's crate and a prebuilt harness.

mod diagnostics;
mod executable;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod generics;
mod glue;
mod incremental;
mod language;
mod linking;
mod outline;
mod package;
mod panics;
mod project;
mod signature;
mod spelling;
mod structs;
mod stubs;
mod tokens;

pub use language::Rust;
