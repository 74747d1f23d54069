//! Builds, loads and calls code. A language is one folder here, and one line in [`ALL`].

mod cache;
mod code;
mod compiled;
pub mod contest;
mod definition;
mod error;
mod exchange;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod interactor;
mod java;
mod javascript;
pub mod litter;
mod native;
mod notebook;
mod protocol;
mod python;
mod reader;
mod registry;
mod requirement;
mod rewritten;
mod runnable;
mod runtimes;
mod rust;
mod session;
mod shelf;
mod spelling;
mod toolchain;
mod tools;
mod typescript;

pub use code::{Code, Job, may_read_the_clock};
pub use definition::{Fitness, Language};
pub use error::LanguageError;
pub use exchange::{Aftermath, Request, Stop};
pub use notebook::{NOTEBOOK_MB, NotebookError};
#[cfg(any(test, fuzzing))]
pub use protocol::Message;
pub use protocol::{Cause, CellError, Place, Raised, Reply, Task};
pub use python::{are_packages_installed, install_packages};
pub use reader::StepOutput;
pub use registry::{
    ALL, CHECKS_FILE, Languages, checks, default, is_that_of_steps, named, notebook_format, of_file, source_of,
    suggest, try_out,
};
pub use requirement::Requirement;
pub use runtimes::{Runner, Runtimes};
pub use session::{Opened, Session};
pub use shelf::{MAX_SHELVED_BYTES, Shelf};
pub use tools::{
    Demand, Extent, Finding, Mutant, OwnSuite, Package, Setting, SnippetLine, Subject, Suite, SuitePlace, TOOL_LIMITS,
    TestEnd, TestId, TestRunner, Trial, TrialEnd, Usage,
};
