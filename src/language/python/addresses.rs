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
    let defined = defined_names(source);
    let is_plain = |line: &&str| !CONSUMERS.iter().any(|call| line.contains(call));
    let lines = source.lines().map(values_in).filter(is_plain);
    let is_code = |item: &str| defined.contains(item) || text::words(item).next() == Some("lambda");
    NAMELESS.iter().any(|text| has_word_start(source, text)) || lines.flat_map(items).any(is_code)
}

/// What stands by itself in `line` as an argument, an item or a result. A name that is called or assigned to does not.
fn items(line: &str) -> impl Iterator<Item = &str> {
    let pieces = line.split_inclusive(['(', '[', '{', '=', ')', ']', '}', ',', ':']);
    let items = pieces.map(|piece| piece.trim_end_matches([')', ']', '}', ',', ':']).trim());
    items.map(|item| item.trim_start_matches("return ").trim_start_matches("yield "))
}

/// The names in a comment, a signature, an annotation or among a class's bases are no values.
fn values_in(line: &str) -> &str {
    let line = line.split_once("# ").map_or(line, |(code, _)| code).trim_start();
    if header(line).is_some() || line.starts_with(") ->") {
        return line.split_once("):").map_or("", |(_, body)| body);
    }
    let Some((target, rest)) = line.split_once(':') else { return line };
    let (annotation, value) = rest.split_once('=').unwrap_or((rest, ""));
    let is_name = target.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.'));
    let is_type = !annotation.contains(['(', '{']) && !annotation.trim_start().starts_with('[');
    if is_name && is_type { value } else { line }
}

/// Its classes, functions and methods, as the code would name them. A property gives no method.
fn defined_names(source: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    let mut before = "";
    for line in source.lines().map(str::trim) {
        let is_property = before.ends_with("property") || before.ends_with(".setter");
        if let Some(name) = header(line).filter(|_| !is_property) {
            names.insert(if line.contains("(self") { format!("self.{name}") } else { name.to_owned() });
        }
        before = line;
    }
    names
}

/// The name, if `line` starts a function or a class.
fn header(line: &str) -> Option<&str> {
    let mut words = text::words(line).skip_while(|word| *word == "async");
    if matches!(words.next()?, "def" | "class") { words.next() } else { None }
}

#[cfg(test)]
mod tests {
    use super::may_show;

    fn shows(lines: &str) -> bool {
        let defined = "class Node: pass\nclass Leaf(Node):\n    def size(self): pass\ndef walk(): pass";
        may_show(&format!("{defined}\nseen = set()\n{lines}"))
    }

    #[test]
    fn a_class_or_function_that_is_handed_about_could_reach_a_set() {
        for lines in [
            "seen.add(Node)",
            "kinds = {Node, Leaf} - seen",
            "kinds: set[type] = {Leaf}",
            "kinds = [\n    Node,\n]",
            "table = {'a': walk}",
            "table = {\n    key: [Node, 1],\n}",
            "chosen = walk  # for now",
            "def pick():\n    return Node",
            "def pick(): yield Leaf",
            "seen.add(type(1))",
            "seen.add(self.size)",
            "seen.add(lambda: 1)",
        ] {
            assert!(shows(lines), "{lines}");
        }
    }

    #[test]
    fn one_that_is_only_called_or_named_as_a_type_could_not() {
        for lines in [
            "root = Node()\nseen.add(Leaf(walk()))",
            "nodes: dict[str, Node] = {}\nself.next: Optional[Leaf] = None",
            "def f(\n    nodes: list[Node],\n    leaf: Leaf,\n) -> tuple[Node, Leaf]:\n    pass",
            "print(size, walk=1)  # see: walk",
            "@property\ndef depth(self): return self.depth\nsorted(seen, key=lambda it: 1)",
            "if isinstance(root, Node): return Leaf.EMPTY",
        ] {
            assert!(!shows(lines), "{lines}");
        }
    }
}
