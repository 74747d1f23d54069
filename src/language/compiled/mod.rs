//! What all compiled languages share. Each describes a submission as a [`Project`], and [`build`] does the rest.

mod accident;
mod builds;
mod compiler;
mod driver;
mod stub;

pub use accident::Accident;
pub use builds::{Builds, HeldBuild};
pub use compiler::{Compilation, Compiler};
pub use driver::{Compiled, Project, build};
pub use stub::{Body, Refusal, Stub, Way};

/// What a starter throws, and what the student is told of it.
pub const NOT_WRITTEN: &str = "not written yet";
pub const UNWRITTEN: &str = "This part has not been written yet.";
