//! C and C++, which share a compiler, a harness and the reading of errors. Only their stubs and starters differ.

mod diagnostics;
mod dialect;
mod faults;
mod glue;
mod host;
mod language;
mod outline;
mod precompiled;
mod project;
mod runnable;
mod sources;
mod symbols;
mod tokens;

pub use language::{C, CPP};
