//! The part of a Rust submission's executable that is the same for all: it reads requests, calls
//! into the generated stubs, and sends what came back. It runs only inside the sandbox.
//!
//! The user's rustc builds it, and that may be as old as 1.85.

mod arguments;
mod call;
mod cells;
mod channel;
mod classes;
mod hashing;
mod held;
pub mod instances;
mod items;
mod loans;
mod memory;
mod notes;
mod part;
mod parts;
mod results;
mod returned;
mod serve;
mod steps;
mod thrown;
mod value;

pub use arguments::FromValue;
pub use call::Call;
pub use instances::object;
pub use loans::Loans;
pub use memory::allocate_with;
pub use results::{AnyErr, ErrWithDebug, ErrWithDisplay, Iterable, Kept, KeptItems, NoErr, Plain};
pub use results::{ToValue, WithClone, WithoutClone, type_of};
pub use serve::{Submission, exit, serve};
pub use thrown::throw_reply;
pub use value::{Class, Field, Indexing, Value};
