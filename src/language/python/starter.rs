//! A Python starter, made from the interface.

use std::collections::BTreeSet;

use crate::interface::{Interface, Item, Shape};
use crate::language::definition::Job;
use crate::text;

/// The names that a stub may use without importing them, by module.
#[rustfmt::skip]
const IMPLIED: [(&str, &[&str]); 7] = [
    ("abc", &["ABC", "abstractmethod"]),
    ("collections", &["Counter", "OrderedDict", "defaultdict", "deque"]),
    ("collections.abc", &["Awaitable", "Callable", "Generator", "Hashable", "Iterable", "Iterator", "Mapping", "Sequence"]),
    ("dataclasses", &["dataclass", "field"]),
    ("enum", &["Enum", "IntEnum"]),
    ("functools", &["cache", "cached_property", "lru_cache", "total_ordering"]),
    ("typing", &[
        "Any", "ClassVar", "Dict", "Final", "Generic", "List", "Literal", "NamedTuple", "Optional", "Protocol", "Set",
        "Tuple", "TypeVar", "TypedDict", "Union", "final", "overload",
    ]),
];

pub fn write(job: Job) -> String {
    let mut source = stub(job.interface);
    if job.program {
        source += "\n\ndef main() -> None:\n    # Read with input(), and answer with print().\n    raise NotImplementedError\n";
        source += "\n\nif __name__ == \"__main__\":\n    main()\n";
    }
    format!("{}\n", if source.is_empty() { "# Write your solution here." } else { source.trim() })
}

/// The interface as Python that runs.
pub fn stub(interface: &Interface) -> String {
    let bodies: String = interface.items.iter().map(|item| format!("\n\n{}", declaration(item, ""))).collect();
    let code = interface.items.iter().flat_map(|item| [item].into_iter().chain(item.members()));
    let mut used: BTreeSet<&str> =
        code.flat_map(|item| item.decorators.iter().chain([&item.header])).flat_map(|line| text::words(line)).collect();
    used.retain(|word| {
        interface.item(word).is_none() && !interface.imports.iter().any(|line| text::words(line).any(|w| w == *word))
    });
    let mut imports = String::new();
    // So that a method can name its own class.
    if interface
        .items
        .iter()
        .any(|item| item.members().iter().any(|member| text::words(&member.header).any(|w| w == item.name)))
    {
        imports += "from __future__ import annotations\n\n";
    }
    for (module, names) in IMPLIED {
        let names: Vec<&str> = names.iter().copied().filter(|name| used.contains(name)).collect();
        if bodies.contains(&format!("{module}.")) && used.contains(module) {
            imports += &format!("import {module}\n");
        } else if !names.is_empty() {
            imports += &format!("from {module} import {}\n", names.join(", "));
        }
    }
    imports
        .extend(interface.imports.iter().filter(|line| !line.contains("__future__")).map(|line| format!("{line}\n")));
    imports + &bodies
}

fn declaration(item: &Item, indent: &str) -> String {
    let decorators: String = item.decorators.iter().map(|decorator| format!("{indent}{decorator}\n")).collect();
    let doc = item
        .doc
        .as_ref()
        .map(|doc| format!("{indent}    \"\"\"{}\"\"\"\n", doc.replace('\\', "\\\\").replace('"', "\\\"")));
    let body = match &item.shape {
        Shape::Variable(_) => return format!("{indent}{}\n", item.header),
        Shape::Function(_) if item.is_constructor() => format!("{indent}    pass\n"),
        Shape::Function(_) => format!("{indent}    raise NotImplementedError\n"),
        Shape::Class(class) if class.members.is_empty() => "    pass\n".to_owned(),
        Shape::Class(class) => {
            let gap = |at: usize, member: &Item| {
                if at > 0 && matches!(member.shape, Shape::Function(_)) { "\n" } else { "" }
            };
            class
                .members
                .iter()
                .enumerate()
                .map(|(at, member)| format!("{}{}", gap(at, member), declaration(member, "    ")))
                .collect()
        }
    };
    format!("{decorators}{indent}{}:\n{}{body}", item.header, doc.unwrap_or_default())
}
