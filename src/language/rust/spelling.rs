//! The interface in Rust's terms: what it can express, and how a student might declare it.

use crate::interface::{Entry, Interface, Item, Shape, Type, distinct};
use crate::language::code::Job;
use crate::value::nodes::forward_links;

/// Those that are not Python's too.
const KEYWORDS: &str = "abstract become box const do dyn enum extern false final fn gen impl let loop macro match mod \
    move mut override priv pub ref static struct trait true type typeof unsafe unsized use virtual where";

pub fn identifier(name: &str) -> String {
    match name {
        "__len__" => "len".to_owned(),
        "__getitem__" => "get".to_owned(),
        "__setitem__" => "set".to_owned(),
        // These cannot be raw, and a parameter cannot hide a variant.
        "crate" | "self" | "Self" | "super" | "_" | "Some" | "Ok" | "Err" => format!("{name}_"),
        _ if KEYWORDS.split(' ').any(|keyword| keyword == name) => format!("r#{name}"),
        _ => name.to_owned(),
    }
}

/// The usual type for a value of this kind, if there is one, among the names that `interface` takes.
pub fn usual_type(kind: &Type, interface: &Interface) -> Option<String> {
    let inner = |kind| usual_type(kind, interface);
    let standard = |module, name| standard(module, name, interface);
    Some(match kind {
        Type::Int => "i64".to_owned(),
        Type::Float => "f64".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Str => standard("string", "String"),
        Type::None => "()".to_owned(),
        Type::List(item) => format!("{}<{}>", standard("vec", "Vec"), inner(item)?),
        Type::Set(item) => format!("std::collections::HashSet<{}>", inner(item)?),
        Type::Dict(key, item) => format!("std::collections::HashMap<{}, {}>", inner(key)?, inner(item)?),
        Type::Tuple(items) if items.len() == 1 => format!("({},)", inner(&items[0])?),
        Type::Tuple(items) if (2..=6).contains(&items.len()) => {
            format!("({})", items.iter().map(inner).collect::<Option<Vec<_>>>()?.join(", "))
        }
        Type::Optional(item) => format!("{}<{}>", standard("option", "Option"), held_type(item, interface)?),
        Type::Named(name) => match interface.class(kind).filter(|class| !class.is_enum())? {
            class if has_back_links(class) => format!("std::rc::Rc<std::cell::RefCell<{}>>", identifier(name)),
            _ => identifier(name),
        },
        _ => return None,
    })
}

fn standard(module: &str, name: &str, interface: &Interface) -> String {
    if interface.item(name).is_some() { format!("std::{module}::{name}") } else { name.to_owned() }
}

/// In a field or an `Option`, where a struct that may hold its own kind needs a `Box`.
fn held_type(kind: &Type, interface: &Interface) -> Option<String> {
    let usual = usual_type(kind, interface)?;
    let is_boxed = interface.class(kind).is_some_and(|class| interface.holds_itself(class) && !has_back_links(class));
    Some(if is_boxed { format!("{}<{usual}>", standard("boxed", "Box", interface)) } else { usual })
}

fn has_back_links(class: &Item) -> bool {
    let names: Vec<String> = class.fields().map(|field| field.name).collect();
    class.is_linked() && forward_links(&names).len() < names.len() - 1
}

/// `name: TYPE` for each.
fn field_declarations(class: &Item, interface: &Interface) -> Vec<String> {
    let names: Vec<String> = class.fields().map(|field| field.name).collect();
    let mut declarations = Vec::new();
    for (at, field) in class.fields().enumerate() {
        let written = if class.is_linked() && at > 0 && !forward_links(&names).contains(&at) {
            format!("std::rc::Weak<std::cell::RefCell<{}>>", identifier(&class.name))
        } else {
            held_type(&field.kind, interface).unwrap_or_else(|| any_type(&field.kind, interface))
        };
        declarations.push(format!("{}: {written}", identifier(&field.name)));
    }
    declarations
}

/// As a message would quote it.
pub fn described_struct(class: &Item, interface: &Interface) -> String {
    format!("`struct {} {{ {} }}`", class.name, field_declarations(class, interface).join(", "))
}

fn any_type(kind: &Type, interface: &Interface) -> String {
    match (usual_type(kind, interface), kind) {
        (None, Type::Named(class)) => identifier(class),
        (usual, _) => usual.unwrap_or_default(),
    }
}

/// A `mutable` list also fits where a shared one is wanted.
pub fn parameter_type(kind: &Type, mutable: bool, interface: &Interface) -> String {
    match kind {
        Type::Str => "&str".to_owned(),
        Type::List(_) if mutable => format!("&mut {}", any_type(kind, interface)),
        Type::List(item) => format!("&[{}]", any_type(item, interface)),
        Type::Named(_) | Type::Optional(_) if mutable && has_fields(kind, interface) => {
            format!("&mut {}", any_type(kind, interface))
        }
        Type::Named(_) => format!("&{}", any_type(kind, interface)),
        _ => any_type(kind, interface),
    }
}

/// Whether it is a class with fields, or one of those or `None`.
fn has_fields(kind: &Type, interface: &Interface) -> bool {
    let inner = if let Type::Optional(inner) = kind { inner } else { kind };
    interface.class(inner).is_some_and(|class| class.fields().next().is_some())
}

fn is_constant(Entry { class, item }: Entry) -> bool {
    matches!(item.shape, Shape::Variable(_)) && (class.is_none() || item.is_static())
}

/// What an entry is called. A class's is its constructor.
pub fn name(item: &Item) -> String {
    identifier(if item.is_class() { "new" } else { &item.name })
}

fn declaration(entry @ Entry { class, item }: Entry, interface: &Interface) -> String {
    let (name, kind) = (name(item), item.result());
    if is_constant(entry) {
        let written = if kind == Type::Str { "&str".to_owned() } else { any_type(&kind, interface) };
        return format!("const {name}: {written}");
    }
    let mut parameters = Vec::new();
    if class.is_some() && !item.is_static() {
        parameters.push("&mut self".to_owned());
    }
    // A function that returns nothing has to be changing something.
    let changes_arguments = kind == Type::None && class.is_none();
    for each in item.parameters().iter() {
        let written = parameter_type(&each.kind, changes_arguments, interface);
        parameters.push(format!("{}: {written}", identifier(&each.name)));
    }
    let result = match kind {
        _ if item.is_class() => " -> Self".to_owned(),
        Type::None => String::new(),
        _ => format!(" -> {}", any_type(&kind, interface)),
    };
    format!("fn {name}({}){result}", parameters.join(", "))
}

/// The declaration, as a message would quote it.
pub fn described(entry: Entry, interface: &Interface) -> String {
    let declaration = declaration(entry, interface);
    match entry.class {
        _ if entry.item.fields().next().is_some() => {
            format!("{} with `{declaration}`", described_struct(entry.item, interface))
        }
        _ if entry.item.is_class() => format!("`struct {}` with `{declaration}`", entry.item.name),
        Some(class) if entry.item.name == "__str__" => format!("`impl Display for {}`", class.name),
        Some(class) if entry.item.is_field() => {
            format!("the field `{}` in {}", identifier(&entry.item.name), described_struct(class, interface))
        }
        Some(class) => format!("`{declaration}` in `impl {}`", class.name),
        None => format!("`{declaration}`"),
    }
}

pub fn starter(job: Job) -> String {
    let mut parts = Vec::new();
    for item in distinct(&job.interface.items, |item| item.name.clone()) {
        let own = unwritten(Entry { class: None, item }, job.interface);
        if !item.is_class() {
            parts.push(own);
            continue;
        }
        let methods = item.all_members().filter(|member| !member.is_constructor() && !member.is_field());
        let members = [item].into_iter().chain(methods);
        let mut functions = vec![own];
        for member in distinct(members, name).into_iter().skip(1) {
            functions.push(unwritten(Entry { class: Some(item), item: member }, job.interface));
        }
        let (name, functions) = (identifier(&item.name), textwrap::indent(&functions.join("\n"), "    "));
        let fields = field_declarations(item, job.interface);
        let lines: String = fields.iter().map(|field| format!("\n    pub {field},")).collect();
        let body = if fields.is_empty() { lines } else { lines + "\n" };
        parts.push(format!("pub struct {name} {{{body}}}\n\nimpl {name} {{\n{functions}}}\n"));
    }
    if job.program && job.interface.item("main").is_none() {
        let advice = "// Read with std::io::stdin(), and answer with println!.";
        parts.push(format!("fn main() {{\n    {advice}\n    todo!()\n}}\n"));
    }
    parts.join("\n")
}

fn unwritten(entry: Entry, interface: &Interface) -> String {
    let lines = entry.item.doc.iter().flat_map(|doc| doc.lines()).map(|line| crate::text::inert(line.trim()));
    let comment = |mark: &str| -> String { lines.clone().map(|line| format!("{mark} {line}\n")).collect() };
    let declaration = declaration(entry, interface);
    if entry.item.name == "__str__" {
        "// Also implement `std::fmt::Display`.\n".to_owned()
    } else if is_constant(entry) {
        format!("{}// pub {declaration} = ...;\n", comment("//"))
    } else {
        format!("{}pub {declaration} {{\n    todo!()\n}}\n", comment("///"))
    }
}

pub fn cannot_implement(interface: &Interface) -> Option<String> {
    let is_known = |kind: &Type| usual_type(kind, interface).is_some() || interface.class(kind).is_some();
    let is_typed = |item: &Item| {
        is_known(&item.result()) && item.parameters().iter().all(|each| is_known(&each.kind) && !each.is_variadic)
    };
    let untyped = interface.entries().find(|entry| !is_typed(entry.item))?;
    Some(format!(
        "`{}` needs a full set of types, from int, float, bool, str, None, list, tuple, set, dict, `T | None` and classes",
        untyped.item.name
    ))
}
