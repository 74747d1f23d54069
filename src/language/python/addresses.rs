//! Tells code whose results could depend on where its objects lie in memory.
//!
//! The harness gives instances a hash that follows the seed, but cannot do that for `id`, a class or a function. A
//! needless yes costs only a new process for each case.

use std::collections::HashSet;

use crate::text;

/// A class or a function that is passed to one of these goes no further.
const CONSUMERS: [&str; 5] = ["isinstance(", "issubclass(", "defaultdict(", "key=", "default_factory="];
/// These give something that is hashed by its address, with no name to know it by.
const NAMELESS: [&str; 4] = ["object()", "type(", "__class__", "__subclasses__"];

pub fn may_show(source: &str) -> bool {
    let calls_id = has_word_start(source, "id(") || source.contains("key=id)");
    calls_id || (may_make_a_set(source) && may_hold_code(source))
}

fn has_word_start(source: &str, text: &str) -> bool {
    source.match_indices(text).any(|(at, _)| !source[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}

/// Braces are a dict's if a colon comes before any comma or `for`, and an f-string's if they hold none of the three.
fn may_make_a_set(source: &str) -> bool {
    let is_set_display = |inside: &str| {
        let first = inside.split([':', '}']).next().unwrap_or_default();
        first.contains(',') || first.contains(" for ")
    };
    ["set(", "frozenset("].iter().any(|call| has_word_start(source, call))
        || source.contains("(set)")
        || source.split('{').skip(1).any(is_set_display)
}

/// Whether it uses a class or a function as a value.
fn may_hold_code(source: &str) -> bool {
    let defined: HashSet<&str> = source.lines().filter_map(defined_name).collect();
    let holds = |line: &str| {
        let mut items = line.split(['{', '[', '(', ',', '=']).skip(1);
        items.any(|item| defined.contains(item.trim_end().trim_end_matches([']', '}', ')', ':']).trim()))
    };
    let is_plain = |line: &&str| !CONSUMERS.iter().any(|call| line.contains(call));
    NAMELESS.iter().any(|text| has_word_start(source, text))
        || source.lines().map(without_header).filter(is_plain).any(holds)
}

/// The names in a signature or among a class's bases are no values.
fn without_header(line: &str) -> &str {
    if defined_name(line).is_some() { line.split_once("):").map_or("", |(_, body)| body) } else { line }
}

fn defined_name(line: &str) -> Option<&str> {
    let mut words = text::words(line).skip_while(|word| *word == "async");
    if matches!(words.next()?, "def" | "class") { words.next() } else { None }
}
