//! What a submission is asked to do. Nothing here has room for an expected value.
//!
//! A step is written as an [`Expr`]. [`Lowering`] works out what each part of it names in the interface, and turns it
//! into the flat operations that a harness runs.

mod action;
mod arguments;
mod expr;
mod json;
mod lower;
mod operation;
mod resolve;
mod words;

pub use action::{Action, LoweredStep};
pub use expr::{Conversion, Expr, Source};
pub use lower::Lowering;
pub use operation::{Calls, Fate};
pub use resolve::Inexpressible;
