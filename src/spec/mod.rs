//! Problem files, read into a [`Problem`] that is valid by construction and never changes.

mod case;
mod cases;
mod catches;
mod content;
mod course;
mod dice;
mod draw;
mod error;
mod expand;
mod expect;
pub mod file;
mod folder;
mod generate;
pub mod imports;
mod inputs;
mod limits;
pub mod links;
mod load;
mod names;
mod problem;
mod reader;
mod rule;
mod scalars;
mod shapes;
mod source;
mod step;
mod step_reader;
pub mod syllabus;
mod typed;
mod validator;
mod yaml;
mod yaml_error;
mod yaml_file;

pub use case::{Case, Channel, ExitStatus, Output, Run};
pub use content::Content;
pub use course::{Course, CourseError};
pub use dice::Draw;
#[cfg(feature = "server")]
pub use error::SpecError;
pub use folder::files_under;
pub use generate::{Drawn, Generator, Rounds};
pub use inputs::MAX_DATA_FILE_MB;
pub use names::is_builtin;
pub use problem::{Catches, Implementation, Problem, Rule, RuleKind, SourceCheck, Validator};
pub use step::{Expect, Prints, Step, lowered};
pub use syllabus::Syllabus;
