//! The two small languages inside a problem file: steps, and the interface stub.

mod error;
mod lexer;
mod node;
mod parser;
mod stub;

pub use error::SyntaxError;
pub use node::{Line, Node};
pub use parser::parse_steps;
pub use stub::parse_interface;
