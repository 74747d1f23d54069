//! What is particular to JavaScript.

mod courses;
mod dicts;
mod errors;
mod freshness;
mod limits;
mod loading;
mod prompts;
