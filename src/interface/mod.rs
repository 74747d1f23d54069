//! What a submission must define, in terms that every language can be held to.

mod items;
mod types;

pub use items::{Class, DefaultValue, Entry, Function, Interface, Item, Parameter, Shape, Variable, distinct};
pub use types::Type;
