//! Which sources run as ES modules. As `tsx` does, we prefer CommonJS, but top-level `await` needs a module.

use std::collections::{BTreeSet, HashSet};

use regex::Regex;

use super::source::{Source, Sources, uncommented};
use crate::text;

const EXPORT: &str = r"\bexport\s+(?:declare\s+)?(?:interface|type)\s+([\w$]+)|\bexport\s*(?:type\s*)?\{([^}]*)\}";
/// The harness's `es-modules.cjs` exports the names that follow, unless they have values.
const TYPES: &str = "//grade:types";

/// Those that await, or import one that does. If any of these is in use, so are the rest, for the sake of their live
/// bindings, but for those that are `require`d.
pub fn choose(sources: &Sources, entry: &str, awaiting: BTreeSet<usize>) -> BTreeSet<usize> {
    let waiting = spread(sources, awaiting, |source, found| source.imports(found));
    let entries = sources.iter().filter(|(_, source)| source.path == entry).map(|(number, _)| *number).collect();
    let in_use = spread(sources, entries, |source, found| found.imports(source) || found.requires(source));
    if waiting.is_disjoint(&in_use) {
        return waiting;
    }
    let is_required = |source: &Source| in_use.iter().any(|number| sources[number].requires(source));
    let required = sources.iter().filter(|(_, source)| is_required(source)).map(|(number, _)| *number).collect();
    let required = spread(sources, required, |source, found| found.imports(source));
    sources.keys().copied().filter(|number| waiting.contains(number) || !required.contains(number)).collect()
}

/// Adds each source that `goes_with` one that was found before.
fn spread(sources: &Sources, mut found: BTreeSet<usize>, goes_with: fn(&Source, &Source) -> bool) -> BTreeSet<usize> {
    let mut unvisited: Vec<usize> = found.iter().copied().collect();
    while let Some(visited) = unvisited.pop() {
        for (number, source) in sources {
            if goes_with(source, &sources[&visited]) && found.insert(*number) {
                unvisited.push(*number);
            }
        }
    }
    found
}

/// A comment with the exports that may be types. esbuild sees one file at a time, so it cannot tell that another file
/// exports a mere type again, and a module would not link without it.
pub fn type_exports(source: &str) -> Option<String> {
    let (mut comment, mut seen) = (TYPES.to_owned(), HashSet::new());
    for export in Regex::new(EXPORT).ok()?.captures_iter(source) {
        let items = uncommented(export.get(1).or(export.get(2))?.as_str()).flat_map(|line| line.split(','));
        for name in items.filter_map(|item| text::words(item).last()) {
            if seen.insert(name) {
                comment = comment + " " + name;
            }
        }
    }
    Some(comment)
}
