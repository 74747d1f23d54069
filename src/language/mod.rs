//! Builds, loads and calls code. A language is one folder here, and one line in [`ALL`].

mod cache;
mod compiled;
mod definition;
mod error;
pub mod interactor;
mod javascript;
pub mod litter;
mod protocol;
mod python;
mod reader;
mod registry;
mod runtimes;
mod rust;
mod session;
mod toolchain;
mod tools;

pub use definition::{Code, Job, Language};
pub use error::LanguageError;
#[cfg(test)]
pub use protocol::Message;
pub use protocol::{Cause, Place, Raised, Reply, Task};
pub use reader::StepOutput;
pub use registry::{ALL, CHECKS_FILE, checks, default, named, of_file, suggest, try_out};
pub use runtimes::{Runner, Runtimes};
pub use session::{Aftermath, Opened, Request, Session, Stop};
pub use tools::{Finding, Mutant, Package, SnippetLine, Subject, Suite, SuitePlace, TOOL_LIMITS, TestEnd, TestId};
