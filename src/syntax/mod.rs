//! The two small languages inside a problem file: steps, and the interface stub.

mod error;
mod imports;
mod lexer;
mod node;
mod parser;
mod python;
mod statements;
mod stub;
mod uses;

pub use error::SyntaxError;
pub use imports::{Import, imports_of};
pub use node::{Line, Node, Piece, Statement, Use};
pub use parser::parse_steps;
pub use python::{as_python, parse_python_steps};
pub use statements::without_comments;
pub use stub::parse_interface;
