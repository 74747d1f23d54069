//! TypeScript, as JavaScript once esbuild has stripped its types. They are never checked.

mod annotation;
mod errors;
mod esbuild;
mod imports;
mod language;
mod lines;
mod modules;
mod source;
mod strip;

pub use esbuild::Esbuild;
pub use language::TypeScript;
