//! What all compiled languages share. Each describes a submission as a [`Project`], and [`build`] does the rest.

mod accident;
mod builds;
mod compiler;
mod driver;
mod stub;

pub use accident::Accident;
pub use builds::{Builds, HeldBuild};
pub use compiler::{Compilation, Compiler, NotBuilt};
pub use driver::{Compiled, Project, build};
pub use stub::{Body, Refusal, Stub, Way};
