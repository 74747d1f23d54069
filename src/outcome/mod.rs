//! Results as plain data.
//!
//! The judge gives an [`Outcome`], whose failures are typed. `report/` words it as a [`Record`], which is what is
//! stored. A student sees only a [`Redacted`] record.

mod class;
mod conversation;
pub mod difference;
pub mod failure;
mod groups;
mod judged;
mod proof;
mod record;
mod redacted;
mod verdict;

pub use class::{Class, Lms, ProblemSummary, Row, RuleSummary, Shard, Student, Upload};
pub use conversation::{Conversation, Said};
pub use failure::{Failure, FailureKind, Frame};
pub use groups::{FailureGroup, failure_groups};
pub use judged::{CaseOutcome, CaseResult, Outcome, RuleOutcome};
pub use proof::{Proof, Solution, Survivor};
#[cfg(feature = "server")]
pub use record::LatePenalty;
pub use record::{DiffLine, Explanation, FORMAT_VERSION, ForStaff, Mark, Record, RuleRecord, Source};
pub use redacted::{Reader, Redacted};
pub use verdict::{Status, Tally, Verdict};
