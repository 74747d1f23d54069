//! The interface in Rust's terms: what it can express, and how a student might declare it.

use num_traits::ToPrimitive;

use crate::call::Expr;
use crate::language::Job;
use crate::syntax::interface::{Interface, Item, Shape, Type};
use crate::value::Value;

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

pub fn is_class(kind: &Type, interface: &Interface) -> bool {
    interface.item(&kind.name).is_some_and(Item::is_class)
}

/// The usual Rust type for a value of this kind, if there is one.
fn owned(kind: &Type) -> Option<String> {
    let all = |kinds: &[Type]| kinds.iter().map(owned).collect::<Option<Vec<_>>>().map(|names| names.join(", "));
    Some(match (kind.name.as_str(), kind.arguments.as_slice()) {
        ("int", []) => "i64".to_owned(),
        ("float", []) => "f64".to_owned(),
        ("bool", []) => "bool".to_owned(),
        ("str", []) => "String".to_owned(),
        ("None", []) => "()".to_owned(),
        ("list" | "Sequence", [item]) => format!("Vec<{}>", owned(item)?),
        ("set", [item]) => format!("std::collections::HashSet<{}>", owned(item)?),
        ("dict" | "Mapping", pair @ [_, _]) => format!("std::collections::HashMap<{}>", all(pair)?),
        ("tuple", [only]) => format!("({},)", owned(only)?),
        ("tuple", items) if (2..=6).contains(&items.len()) => format!("({})", all(items)?),
        ("|", [inner, none] | [none, inner]) if none.name == "None" => format!("Option<{}>", owned(inner)?),
        _ => return None,
    })
}

/// The usual type for a parameter. A `mutable` list also fits where a shared one is wanted.
pub fn parameter(kind: &Type, mutable: bool) -> String {
    match (kind.name.as_str(), owned(kind)) {
        ("str", _) => "&str".to_owned(),
        ("list" | "Sequence", Some(vector)) if mutable => format!("&mut {vector}"),
        ("list" | "Sequence", Some(vector)) => format!("&[{}]", &vector["Vec<".len()..vector.len() - 1]),
        (_, Some(other)) => other,
        (class, None) => format!("&{class}"),
    }
}

fn signature(item: &Item, class: Option<&Item>) -> String {
    let result = match &item.shape {
        Shape::Class(_) => Some("Self".to_owned()),
        Shape::Function(_, kind) | Shape::Variable(kind) => {
            Some(owned(kind).unwrap_or_else(|| kind.name.clone())).filter(|name| name != "()")
        }
    };
    let name = identifier(if item.is_class() { "new" } else { &item.name });
    let on_instance = class.is_some() && !item.is_static();
    if matches!(item.shape, Shape::Variable(_)) && !on_instance {
        return format!("const {name}: {}", result.unwrap_or_default().replace("String", "&str"));
    }
    // A function that returns nothing has to be changing something.
    let changes_arguments = result.is_none() && class.is_none();
    let parameters = item
        .parameters()
        .into_iter()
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
                .members()
                .iter()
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
    interface.items.iter().flat_map(|item| [item].into_iter().chain(item.members())).find_map(|item| {
        let result = match &item.shape {
            Shape::Function(_, kind) | Shape::Variable(kind) if item.name != "__init__" => Some(kind.clone()),
            _ => None,
        };
        let mut kinds = item.parameters().into_iter().map(|parameter| parameter.kind).chain(result);
        let odd = kinds.any(|kind| owned(&kind).is_none() && !is_class(&kind, interface));
        (odd || item.parameters().iter().any(|parameter| parameter.name.starts_with('*'))).then(|| {
            format!("`{}` needs a full set of types, from int, float, bool, str, None, list, tuple, set, dict, `T | None` and classes", item.name)
        })
    })
}

pub fn cannot_evaluate(expr: &Expr, interface: &Interface) -> Option<String> {
    let has_method = |name: &str| interface.items.iter().any(|class| class.member(name).is_some());
    match expr {
        Expr::Value(value) if value.contains(&|part| matches!(part, Value::Bytes(_))) => {
            Some("it has no bytes".to_owned())
        }
        Expr::Value(value) if value.contains(&|part| matches!(part, Value::Big(n) if n.to_i128().is_none())) => {
            Some("its integers end at 2 ** 127".to_owned())
        }
        Expr::Builtin("repr", _) => Some("it has no `repr`".to_owned()),
        Expr::Builtin("str", _) if !has_method("__str__") => Some("`str` needs a `__str__` in `interface`".to_owned()),
        Expr::Global(name) | Expr::Attr(_, name) if interface.meanings(expr).is_empty() => {
            Some(format!("it needs `{name}` in `interface`"))
        }
        Expr::Call(callee, arguments, _) => {
            let takes = |item: &&Item| {
                let parameters = item.parameters();
                let fitting =
                    |(argument, kind): (&Expr, &Type)| !matches!(argument, Expr::Value(value) if !fits(value, kind));
                parameters.len() == arguments.len()
                    && arguments.iter().zip(parameters.iter().map(|each| &each.kind)).all(fitting)
            };
            (!interface.meanings(callee).iter().any(takes))
                .then(|| format!("the arguments of `{callee}` do not have the types in `interface`"))
        }
        _ => None,
    }
}

fn fits(value: &Value, kind: &Type) -> bool {
    match (kind.name.as_str(), value) {
        ("|", _) => kind.arguments.iter().any(|choice| fits(value, choice)),
        ("float", Value::Int(_)) => true,
        ("tuple", Value::Items(_, items)) if items.len() != kind.arguments.len() => false,
        (name, _)
            if name == value.type_name()
                || matches!((name, value), ("Sequence", Value::Items(..)) | ("Mapping", Value::Dict(_))) =>
        {
            value.children().zip(kind.arguments.iter().cycle()).all(|(child, kind)| fits(child, kind))
        }
        _ => false,
    }
}
