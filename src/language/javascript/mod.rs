//! JavaScript on Node: a plain script, CommonJS or an ES module.

mod crash;
mod language;
mod node;
mod starter;
mod traits;

pub use language::JavaScript;
pub use node::{Node, SEARCH};
pub use starter::write as write_starter;
