//! TypeScript, as JavaScript once esbuild has stripped its types. They are never checked.

mod annotation;
mod errors;
mod esbuild;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod imports;
mod language;
mod lines;
mod modules;
mod source;
mod strip;

pub use esbuild::Esbuild;
pub use language::TypeScript;
