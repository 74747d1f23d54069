//! `grade import`: a contest's package, in the ICPC problem package format, into a problem of ours.

mod data;
mod draft;
mod error;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod kattis;
mod latex;
mod legacy;
mod metadata;
mod package;
mod part;
#[cfg(test)]
mod properties;
mod remarks;
mod scoring;
mod solutions;
mod statement;
mod trial;
mod unzip;
mod validator;

pub use kattis::{Imported, import};
pub use package::Package;
