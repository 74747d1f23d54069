//! Tells code whose results could depend on where its objects lie in memory.
//!
//! The harness gives instances a hash that follows the seed, but cannot do that for `id`, a class, a function or an
//! object of Python's own. A needless yes costs a new interpreter for each case.

use std::collections::HashSet;

use super::tokens;
use crate::text;

/// A class that is passed to one of these goes no further.
const CONSUMERS: [&str; 9] =
    ["isinstance", "issubclass", "defaultdict", "field", "super", "except", "print", "cast", "TypeVar"];
/// These lead to something that is hashed by its address. With `__del__`, the harness may not learn of an object's end.
const NAMELESS: [&str; 6] = ["object()", "__subclasses__", "threading", "__del__", "hash(str(self", "hash(repr(self"];
/// A bracket after one of these is no call and no subscript.
const KEYWORDS: [&str; 8] = ["in", "return", "yield", "and", "or", "not", "if", "else"];

type Statement<'a> = Vec<&'a str>;

pub fn may_show(source: &str) -> bool {
    if has_word_start(source, "id(") || source.contains("key=id)") {
        return true;
    }
    let source = &source.replace("\r\n", "\n").replace('\r', "\n");
    let statements = tokens::statements(source);
    statements.iter().any(makes_a_set)
        && (has_nameless(source) || calls_a_variable(&statements) || passes_a_class(&statements))
}

fn has_word_start(source: &str, text: &str) -> bool {
    source.match_indices(text).any(|(at, _)| !source[..at].ends_with(text::is_in_word))
}

fn has_nameless(source: &str) -> bool {
    let drives_generators = text::has_word(source, "yield") && (source.contains("next(") || source.contains(".send("));
    drives_generators || NAMELESS.iter().any(|text| has_word_start(source, text))
}

fn makes_a_set(statement: &Statement) -> bool {
    // For each bracket that is open, whether it is a brace with no colon so far.
    let mut open = Vec::new();
    for (at, token) in statement.iter().enumerate() {
        match (before(statement, at), *token) {
            ("." | "def", "set") => {}
            (_, "set" | "frozenset" | "WeakSet") => return true,
            (_, "(" | "[" | "{") => open.push(*token == "{"),
            ("{", "}") | (_, ")" | "]") => _ = open.pop(),
            (_, "}") if open.pop() == Some(true) => return true,
            (_, ":") if open.pop().is_some() => open.push(false),
            _ => {}
        }
    }
    false
}

/// That is how a function that comes out of a set is used, whoever made it.
fn calls_a_variable(statements: &[Statement]) -> bool {
    let variables = variables(statements);
    let is_used_as_code = |statement: &Statement, at: usize| match statement[at..] {
        [")" | "]", "(", ..] => true,
        [name, "(", ..] | [name, ".", "__name__", ..] => {
            variables.contains(name) && !matches!(before(statement, at), "." | "def")
        }
        _ => false,
    };
    statements.iter().any(|statement| (0..statement.len()).any(|at| is_used_as_code(statement, at)))
}

/// The names that could be bound to an item of a set.
fn variables<'a>(statements: &[Statement<'a>]) -> HashSet<&'a str> {
    let (mut looped, mut others, mut functions) = (HashSet::new(), HashSet::new(), HashSet::from(["cls"]));
    for statement in statements {
        // `input = sys.stdin.readline` takes nothing out of anything.
        let has_brackets = statement.contains(&"(") || statement.contains(&"[");
        let (mut is_in_targets, mut is_in_signature) = (false, false);
        for (at, &token) in statement.iter().enumerate() {
            match token {
                "for" | "in" => is_in_targets = token == "for",
                "def" => is_in_signature = true,
                _ if before(statement, at) == "def" => _ = functions.insert(token),
                _ if !token.starts_with(|c: char| c.is_lowercase() || c == '_') => {}
                _ if is_in_targets => _ = looped.insert(token),
                _ if is_in_signature && matches!(before(statement, at), "(" | ",") => _ = others.insert(token),
                _ if before(statement, at) == "lambda" => _ = others.insert(token),
                _ if has_brackets && at == 0 && after(statement, at) == "=" => _ = others.insert(token),
                _ => {}
            }
        }
    }
    &looped | &(&others - &functions)
}

/// A bracket that is open.
#[derive(Clone, Copy)]
struct Bracket<'a> {
    at: usize,
    /// The name that it calls, or none.
    callee: &'a str,
    /// Whether a class in it could be kept: not so in a signature, a subscript or a call of a consumer.
    keeps: bool,
}

impl<'a> Bracket<'a> {
    fn opening(statement: &Statement<'a>, at: usize, outer: Option<&Bracket>) -> Bracket<'a> {
        let callee =
            Some(before(statement, at)).filter(|it| it.starts_with(text::is_in_word) && !KEYWORDS.contains(it));
        let keeps = match (statement[at], callee) {
            ("{", _) => true,
            (_, None) => outer.is_none_or(|outer| outer.keeps),
            ("[", Some(_)) => false,
            (_, Some(name)) => !CONSUMERS.contains(&name) && !matches!(before(statement, at - 1), "def" | "class"),
        };
        Bracket { at, callee: callee.unwrap_or_default(), keeps }
    }
}

fn passes_a_class(statements: &[Statement]) -> bool {
    let (mut classes, mut enums) = (HashSet::from(["cls", "__class__"]), HashSet::new());
    for statement in statements {
        if let ["class", name, bases @ ..] = &statement[..] {
            let is_enum = bases.iter().any(|base| base.ends_with("Enum"));
            if is_enum { &mut enums } else { &mut classes }.insert(*name);
        }
    }
    // One that is imported is known by how it is spelt. An enum stands for its members, whose hashes are their names'.
    let is_class = |name: &str| {
        let is_spelt_so = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        classes.contains(name) || (is_spelt_so && !enums.contains(name) && !matches!(name, "None" | "True" | "False"))
    };
    let mut others = statements.iter().filter(|statement| !statement.contains(&"import"));
    others.any(|statement| has_class_as_value(statement, &is_class))
}

fn has_class_as_value(statement: &Statement, is_class: &dyn Fn(&str) -> bool) -> bool {
    let (mut open, mut is_in_value) = (Vec::<Bracket>::new(), false);
    for (at, &token) in statement.iter().enumerate() {
        // Where the class that ends here starts.
        let mut start = is_class(token).then_some(at);
        match token {
            "(" | "[" | "{" => open.push(Bracket::opening(statement, at, open.last())),
            ")" | "]" | "}" => start = open.pop().filter(|it| it.callee == "type").map(|it| it.at - 1),
            "=" | "return" | "yield" => is_in_value |= open.is_empty(),
            _ => {}
        }
        let Some(start) = start else { continue };
        let is_only_used = matches!(before(statement, start), "==" | "!=" | "is" | "not" | "in")
            || matches!(after(statement, at), "(" | "[" | "." | "==" | "!=" | "is" | "not" | "in");
        if !is_only_used && open.last().map_or(is_in_value, |bracket| bracket.keeps) {
            return true;
        }
    }
    false
}

fn before<'a>(statement: &Statement<'a>, at: usize) -> &'a str {
    statement[..at].last().copied().unwrap_or_default()
}

fn after<'a>(statement: &Statement<'a>, at: usize) -> &'a str {
    statement.get(at + 1).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::may_show;

    const DEFINED: &str = "class Node: pass\nclass C0(Node):\n    def size(self): pass\ndef walk(): pass";

    fn shows_beside_a_set(lines: &str) -> bool {
        may_show(&format!("{DEFINED}\nseen = set()\n{lines}"))
    }

    #[test]
    fn a_class_or_function_could_come_out_of_a_set() {
        for lines in [
            "seen.add(Node)",
            "kinds: set[type] = {C0} - seen",
            "kinds = [\n    Imported,\n]",
            "table = {\n    1: Node,\n}",
            "def pick(): return Node",
            "def __init_subclass__(cls): seen.add(cls)",
            "seen.add(type(it))",
            "kind = it.__class__",
            "print(sorted({Node, C0}, key=len))",
            "told = [notify() for notify in seen]",
            "for number, walk in enumerate(seen):\n    walk(number)",
            "def tell(self, callback: Callable): callback()",
            "first = seen.pop()\nfirst()",
            "list(seen)[0]()",
            "names = [each.__name__ for each in seen]",
            "def task(): yield\nnext(seen.pop())",
            "import threading",
        ] {
            assert!(shows_beside_a_set(lines), "{lines}");
        }
    }

    #[test]
    fn one_that_is_only_called_compared_or_named_as_a_type_could_not() {
        for lines in [
            "root = Node()\nseen.add(C0(walk()))",
            "nodes: dict[str, Node] = {}\nself.next: Node | None = None\nGraph = dict[Node, list[Node]]",
            "def f(\n    nodes: list[Node],\n    leaf: Callable[[C0], Node],\n) -> Node:\n    pass",
            "print('{Node, C0}')  # seen.add(Node)",
            "if isinstance(root, (Node, C0)) and type(root) != Node: return Node.EMPTY",
            "try: super(C0, self).size()\nexcept (Node, ValueError): raise Node",
            "name = self.__class__.__name__ + type(self).__name__",
            "walk = len(seen)\nwalk()\nlist(map(lambda it: it, map(walk, seen)))",
            "input = sys.stdin.readline\ninput()",
            "from typing import (List, Optional)\nclass Kind(Enum): pass\nkinds = list(Kind)",
            "@classmethod\ndef make(cls): return cls()",
        ] {
            assert!(!shows_beside_a_set(lines), "{lines}");
        }
    }

    #[test]
    fn only_some_braces_make_a_set() {
        let shows = |value: &str| may_show(&format!("kind = Node\nit = {value}"));
        assert!(["{a}", "{a[1:], b}", "{a: {b, c}}", "defaultdict(set)"].into_iter().all(shows));
        assert!(!["{}", "{(1, 2): a}", "{a: b for a in c}", "f'{max(1, 2)}'", "cache.set(1)"].into_iter().any(shows));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_comment_changes_nothing(source in "(set|type|def|class|Node|for|'é'|[\\[\\](){}=:., \né\\\\]){0,60}") {
            let source = format!("{source}\n\n");
            prop_assert_eq!(may_show(&source), may_show(&format!("{source}# {{Node}} 'é")));
        }
    }
}
