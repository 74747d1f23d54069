//! The imports that an interface needs, and may leave out.

use std::collections::BTreeSet;

use super::names::{Dotted, Uses, first_name};
use crate::interface::{Interface, Item};
use crate::text;

/// The modules that an interface may use without importing them, each with the names that it may use bare.
#[rustfmt::skip]
const IMPLIED: &[(&str, &[&str])] = &[
    ("abc", &["ABC", "ABCMeta", "abstractmethod"]),
    ("collections", &["Counter", "OrderedDict", "defaultdict", "deque", "namedtuple"]),
    ("collections.abc", &[
        "AsyncIterator", "Awaitable", "Callable", "Collection", "Container", "Generator", "Hashable", "Iterable",
        "Iterator", "Mapping", "MutableMapping", "MutableSequence", "MutableSet", "Sequence", "Sized",
    ]),
    ("contextlib", &["asynccontextmanager", "contextmanager"]),
    ("dataclasses", &["InitVar", "KW_ONLY", "dataclass", "field"]),
    ("datetime", &["date", "datetime", "timedelta"]),
    ("decimal", &["Decimal"]),
    ("enum", &["Enum", "Flag", "IntEnum", "IntFlag", "StrEnum", "auto", "unique"]),
    ("fractions", &["Fraction"]),
    ("functools", &["cache", "cached_property", "lru_cache", "total_ordering"]),
    ("math", &["inf", "pi"]),
    ("operator", &[]),
    ("os", &[]),
    ("pathlib", &["Path"]),
    ("random", &[]),
    ("re", &[]),
    ("string", &[]),
    ("sys", &[]),
    ("time", &[]),
    ("typing", &[
        "Annotated", "Any", "ClassVar", "Dict", "Final", "Generic", "List", "Literal", "NamedTuple", "NewType",
        "Optional", "Protocol", "Set", "Tuple", "TypeAlias", "TypeVar", "TypedDict", "Union", "final", "overload",
        "runtime_checkable",
    ]),
];
#[rustfmt::skip]
const BUILTIN_TYPES: &[&str] = &[
    "None", "bool", "bytearray", "bytes", "complex", "dict", "float", "frozenset", "int", "list", "object", "set", "str",
    "tuple", "type",
];

pub fn write(interface: &Interface) -> String {
    let mut used = BTreeSet::new();
    for uses in interface.items.iter().map(Uses::of) {
        used.extend(uses.annotations.into_iter().chain(uses.needed));
    }
    used.retain(|name| !interface.declares(first_name(name)));

    let mut lines = String::new();
    if needs_lazy_annotations(interface) {
        lines += "from __future__ import annotations\n\n";
    }
    for (module, names) in IMPLIED {
        let is_used_whole = used.iter().any(|name| is_within(name, module, names));
        if is_used_whole {
            lines += &format!("import {module}\n");
        }
        let is_used_bare = |bare: &&str| used.iter().any(|name| first_name(name) == *bare);
        let is_module = |bare: &&str| is_used_whole && bare == module;
        let bare: Vec<&str> = names.iter().copied().filter(|bare| is_used_bare(bare) && !is_module(bare)).collect();
        if !bare.is_empty() {
            lines += &format!("from {module} import {}\n", bare.join(", "));
        }
    }
    for line in interface.imports.iter().filter(|line| !line.contains("__future__")) {
        lines += &format!("{line}\n");
    }
    lines
}

/// Whether [`write`] would import it.
pub fn is_implied(name: Dotted) -> bool {
    IMPLIED.iter().any(|(module, names)| names.contains(&first_name(name)) || is_within(name, module, names))
}

fn is_within(name: Dotted, module: &str, names: &[&str]) -> bool {
    let Some(rest) = name.strip_prefix(module).and_then(|rest| rest.strip_prefix('.')) else { return false };
    // `datetime.min` is the class's, and `datetime.date` the module's.
    !names.contains(&module) || !["max", "min", "now"].contains(&rest)
}

/// Whether looking up some annotation, as the file loads, might fail.
fn needs_lazy_annotations(interface: &Interface) -> bool {
    let is_imported = |name: &str| interface.imports.iter().any(|line| text::words(line).any(|word| word == name));
    let is_doubtful = |at: usize, item: &Item, name: Dotted| {
        let first = first_name(name);
        let is_ready = match interface.items.iter().position(|other| other.name == first) {
            Some(declared_at) => declared_at < at && interface.items[declared_at].is_class() && first == name,
            None => BUILTIN_TYPES.contains(&name) || is_implied(name) || is_imported(first),
        };
        // A method named `list` hides the type from those after it.
        !is_ready
            || item.member(first).is_some()
            || headers(item).any(|header| is_subscripted(header, first, interface))
    };
    let has_quoted_union =
        |item: &Item| headers(item).any(|header| header.contains('|') && header.contains(['"', '\'']));
    is_imported("__future__")
        || interface.items.iter().enumerate().any(|(at, item)| {
            has_quoted_union(item) || Uses::of(item).annotations.iter().any(|name| is_doubtful(at, item, name))
        })
}

/// `Stack[int]`, which works only if `Stack` is generic.
fn is_subscripted(header: &str, name: &str, interface: &Interface) -> bool {
    interface.item(name).is_some() && header.contains(&format!("{name}["))
}

fn headers(item: &Item) -> impl Iterator<Item = &str> {
    std::iter::once(item).chain(item.members()).map(|each| each.header.as_str())
}
