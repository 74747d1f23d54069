//! A statement's LaTeX as Markdown, with its mathematics kept between dollar signs. Any text gives some result.

mod captions;
mod convert;
mod cursor;
mod expand;
mod markdown;
mod symbols;

pub use convert::to_markdown;
pub use expand::Surroundings;
pub use markdown::fenced;
