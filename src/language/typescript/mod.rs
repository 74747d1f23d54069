//! TypeScript, as JavaScript once esbuild has stripped its types. They are never checked.

mod annotation;
mod esbuild;
mod language;
mod lines;
mod strip;

pub use esbuild::Esbuild;
pub use language::TypeScript;
