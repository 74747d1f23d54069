//! The part of a Rust submission's executable that is the same for all: it reads requests, calls
//! into the generated stubs, and sends what came back. It runs only inside the sandbox.

mod arguments;
mod call;
mod channel;
mod hashing;
mod loans;
mod memory;
mod results;
mod serve;
mod steps;
mod thrown;
mod value;

pub use call::Call;
pub use memory::allocate_with;
pub use results::{AnyErr, ErrWithDebug, ErrWithDisplay, Iterable, NoErr, Plain, object, type_of};
pub use serve::{Submission, exit, serve};
pub use thrown::throw_reply;
pub use value::Value;
