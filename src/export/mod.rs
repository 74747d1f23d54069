//! A course in other forms: for students, and for Gradescope.

mod cases;
mod error;
mod files;
pub mod gradescope;
pub mod handout;

pub use files::{create_all, is_vacant, starter};
