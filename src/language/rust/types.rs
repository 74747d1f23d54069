//! The interface in Rust's terms: what it can express, and how a student might declare it.

use crate::interface::{Interface, Item, Shape, Type};
use crate::language::definition::Job;

const KEYWORDS: [&str; 14] =
    ["const", "enum", "fn", "gen", "impl", "let", "loop", "match", "mod", "move", "ref", "static", "type", "use"];

pub fn identifier(name: &str) -> String {
    match name {
        "__init__" => "new".to_owned(),
        "__len__" => "len".to_owned(),
        "__getitem__" => "get".to_owned(),
        _ if KEYWORDS.contains(&name) => format!("r#{name}"),
        _ => name.to_owned(),
    }
}

/// The usual Rust type for a value of this kind, if there is one.
fn owned(kind: &Type) -> Option<String> {
    Some(match kind {
        Type::Int => "i64".to_owned(),
        Type::Float => "f64".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Str => "String".to_owned(),
        Type::None => "()".to_owned(),
        Type::List(item) => format!("Vec<{}>", owned(item)?),
        Type::Set(item) => format!("std::collections::HashSet<{}>", owned(item)?),
        Type::Dict(key, item) => format!("std::collections::HashMap<{}, {}>", owned(key)?, owned(item)?),
        Type::Tuple(items) if items.len() == 1 => format!("({},)", owned(&items[0])?),
        Type::Tuple(items) if (2..=6).contains(&items.len()) => {
            format!("({})", items.iter().map(owned).collect::<Option<Vec<_>>>()?.join(", "))
        }
        Type::Optional(inner) => format!("Option<{}>", owned(inner)?),
        _ => return None,
    })
}

fn spelt(kind: &Type) -> String {
    if let Type::Named(class) = kind { class.clone() } else { owned(kind).unwrap_or_default() }
}

/// The usual type for a parameter. A `mutable` list also fits where a shared one is wanted.
pub fn parameter(kind: &Type, mutable: bool) -> String {
    match kind {
        Type::Str => "&str".to_owned(),
        Type::List(_) if mutable => format!("&mut {}", spelt(kind)),
        Type::List(item) => format!("&[{}]", spelt(item)),
        Type::Named(class) => format!("&{class}"),
        _ => spelt(kind),
    }
}

fn signature(item: &Item, class: Option<&Item>) -> String {
    let result = match item.result() {
        _ if item.is_class() => Some("Self".to_owned()),
        Type::None => None,
        kind => Some(spelt(&kind)),
    };
    let name = identifier(if item.is_class() { "new" } else { &item.name });
    let on_instance = class.is_some() && !item.is_static();
    if matches!(item.shape, Shape::Variable(_)) && !on_instance {
        return format!("const {name}: {}", result.unwrap_or_default().replace("String", "&str"));
    }
    // A function that returns nothing has to be changing something.
    let changes_arguments = result.is_none() && class.is_none();
    let parameters = item.parameters();
    let parameters = parameters
        .iter()
        .map(|each| format!("{}: {}", identifier(&each.name), parameter(&each.kind, changes_arguments)));
    let parameters: Vec<String> = on_instance.then(|| "&mut self".to_owned()).into_iter().chain(parameters).collect();
    format!("fn {name}({}){}", parameters.join(", "), result.map_or_else(String::new, |name| format!(" -> {name}")))
}

/// The declaration, as it would be quoted in a message.
pub fn described(item: &Item, class: Option<&Item>) -> String {
    match class {
        _ if item.is_class() => format!("struct {}` with `{}", item.name, signature(item, None)),
        Some(class) if item.name == "__str__" => format!("impl Display for {}", class.name),
        Some(owner) => format!("{}` in `impl {}", signature(item, class), owner.name),
        None => signature(item, None),
    }
}

pub fn starter(job: Job) -> String {
    let declare = |item: &Item, class: Option<&Item>, indent: &str| {
        let doc: String =
            item.doc.iter().flat_map(|doc| doc.lines()).map(|line| format!("{indent}/// {}\n", line.trim())).collect();
        match signature(item, class) {
            _ if item.name == "__str__" => format!("{indent}// Also implement `std::fmt::Display`.\n"),
            constant if constant.starts_with("const") => format!("{doc}{indent}// pub {constant} = ...;\n"),
            function if item.is_class() => format!("{indent}pub {function} {{\n{indent}    Self {{}}\n{indent}}}\n"),
            function => format!("{doc}{indent}pub {function} {{\n{indent}    todo!()\n{indent}}}\n"),
        }
    };
    let mut parts = Vec::new();
    for item in &job.interface.items {
        if item.is_class() {
            let members = item
                .all_members()
                .filter(|member| member.name != "__init__")
                .map(|member| declare(member, Some(item), "    "));
            let members: Vec<String> = [declare(item, None, "    ")].into_iter().chain(members).collect();
            parts.push(format!("pub struct {0} {{}}\n\nimpl {0} {{\n{1}}}\n", item.name, members.join("\n")));
        } else {
            parts.push(declare(item, None, ""));
        }
    }
    parts.extend(job.program.then(|| {
        "fn main() {\n    // Read with std::io::stdin(), and answer with println!.\n    todo!()\n}\n".to_owned()
    }));
    parts.join("\n")
}

pub fn cannot_implement(interface: &Interface) -> Option<String> {
    let is_known = |kind: &Type| owned(kind).is_some() || interface.class(kind).is_some();
    let is_typed = |item: &Item| {
        is_known(&item.result()) && item.parameters().iter().all(|each| is_known(&each.kind) && !each.is_variadic)
    };
    let untyped = interface.entries().find(|entry| !is_typed(entry.item))?;
    Some(format!(
        "`{}` needs a full set of types, from int, float, bool, str, None, list, tuple, set, dict, `T | None` and classes",
        untyped.item.name
    ))
}
