//! What a submission is asked to do. Nothing here has room for an expected value.
//!
//! A step is written as an [`Expr`]. [`Lowering`] works out what each part of it names in the interface, and turns it
//! into the flat operations that a harness runs.

mod arguments;
mod expr;
mod lower;
mod operation;
mod resolve;

pub use expr::{Conversion, Expr};
pub use lower::{Calls, Lowering};
pub use operation::{Action, Fate, LoweredStep};
pub use resolve::Inexpressible;
