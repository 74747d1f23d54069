//! One file for each format, each a function of the outcome. Nothing here runs anything.

pub mod changes;
pub mod class_folder;
pub mod class_summary;
pub mod csv;
pub mod example;
mod failure;
mod feedback;
mod figures;
pub mod github;
pub mod gradebook;
pub mod gradescope;
mod html;
pub mod json;
pub mod junit;
mod page;
pub mod proof;
pub mod returns;
pub mod statement;
pub mod text;
mod wording;

#[cfg(feature = "server")]
pub use failure::origin;
#[cfg(feature = "server")]
pub use html::served_report;
#[cfg(feature = "server")]
pub use page::Line;
pub use page::{Page, Style, Tone};
pub use wording::{Detail, record, record_with_remedy, rule_record};
#[cfg(any(test, fuzzing))]
pub use wording::{of_outputs, of_values};
