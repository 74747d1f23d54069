//! What a build reads, with no compiler.

use super::source::{Source, Sources};
use super::{imports, lines, modules};
use crate::language::code::Code;

pub fn read(code: &Code, mappings: &str) {
    let sources: Sources = code.sources().map(Source::of).enumerate().collect();
    modules::choose(&sources, &code.entry, sources.keys().copied().take(1).collect());
    for source in sources.values() {
        imports::table(&source.text);
        modules::type_exports(&source.text);
        lines::trace(&source.text, mappings);
    }
}
