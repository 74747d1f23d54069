//! A class list as a CSV file: a plain one, or an export from Canvas or Moodle.

mod columns;
mod enrolment;
mod error;
mod rows;
mod titles;

pub use enrolment::{Enrolment, Invitees};
pub use rows::Roster;
