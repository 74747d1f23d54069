//! An exercise grader and online judge. `docs/architecture.md` tells how the parts fit.
//!
//! Open a [`Course`], make a [`Submission`] to one of its problems, and hand both to an [`Engine`].

// Each module uses only those in the groups above its own.
mod digest;
mod memo;
mod text;

mod parallel;
mod points;
mod sandbox;
mod value;

mod interface;
mod outcome;

mod call;
mod syntax;

mod language;

mod spec;

mod submission;

mod judge;
mod report;

mod engine;

mod check;
mod class;
mod export;

mod import;

#[cfg(feature = "server")]
mod server;

mod cli;

#[cfg(any(test, fuzzing))]
pub mod fuzzing;
#[cfg(test)]
mod properties;

pub use cli::main;
pub use engine::{Cancelled, Engine, Request, Settings};
pub use judge::{Event, Options};
pub use outcome::{
    CaseOutcome, CaseResult, Failure, FailureKind, Outcome, Reader, Record, Redacted, RuleOutcome, RuleRecord, Verdict,
};
pub use report::{Detail, record, rule_record};
pub use sandbox::{Cancel, Confinement, Leftovers, SandboxError};
#[cfg(feature = "server")]
pub use server::served_routes;
pub use spec::{Course, Problem};
pub use submission::{Submission, SubmissionError};
