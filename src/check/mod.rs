//! `grade check`: proves that a problem passes what is right and fails what is wrong.

mod catches;
mod imports;
mod mutate;
mod prove;
mod remarks;
mod solutions;

pub use prove::{Checking, prove, try_solution};
