//! C and C++, which share a compiler, a harness and the reading of errors. Only their stubs and starters differ.

mod arguments;
mod bools;
mod c_stubs;
mod clocks;
mod copies;
mod cpp_stubs;
mod diagnostics;
mod dialect;
mod faults;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod glue;
mod host;
mod insertions;
mod language;
mod lookup;
mod old_style;
mod outline;
mod precompiled;
mod project;
mod returns;
mod runnable;
mod sources;
mod spelling;
mod starter;
mod stubs;
mod symbols;
mod tokens;
mod traps;

pub use language::{C, CPP};
