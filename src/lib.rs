//! An exercise grader and online judge. `docs/architecture.md` tells how the parts fit.
//!
//! Each module uses only those in the groups above its own.

pub mod text;

pub mod parallel;
pub mod points;
pub mod sandbox;
pub mod value;

pub mod call;
pub mod outcome;

pub mod syntax;

pub mod language;

pub mod spec;

pub mod submission;

pub mod judge;

pub mod check;
pub mod class;
pub mod export;
pub mod report;

pub mod cli;
