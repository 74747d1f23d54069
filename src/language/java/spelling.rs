//! The interface's names, types and signatures as Java would have them.

use crate::interface::{Interface, Item, Shape, Type};
use crate::language::spelling::camel_case;

#[rustfmt::skip]
const RESERVED: [&str; 61] = [
    "abstract", "assert", "boolean", "break", "byte", "case", "catch", "char", "class", "const", "continue", "default",
    "do", "double", "else", "enum", "extends", "false", "final", "finally", "float", "for", "goto", "if", "implements",
    "import", "instanceof", "int", "interface", "long", "native", "new", "null", "package", "private", "protected",
    "public", "return", "short", "static", "strictfp", "super", "switch", "synchronized", "this", "throw", "throws",
    "transient", "true", "try", "void", "volatile", "while", "_",
    // Methods of every object, which cannot be declared freely.
    "clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "wait",
];

/// In camelCase, as the harness's `Members` spells it: an underscore goes only from between small letters or digits.
pub fn name(name: &str) -> String {
    match name {
        "__len__" => return "size".to_owned(),
        "__str__" => return "toString".to_owned(),
        "__iter__" => return "iterator".to_owned(),
        "__getitem__" => return "get".to_owned(),
        "__setitem__" => return "set".to_owned(),
        _ => {}
    }
    let joined = camel_case(name);
    if RESERVED.contains(&joined.as_str()) { joined + "_" } else { joined }
}

/// An integer is a `long`, as the interface does not say how large it gets.
pub fn kind(kind: &Type, interface: &Interface) -> String {
    match kind {
        Type::Bool => "boolean".to_owned(),
        Type::Int => "long".to_owned(),
        Type::Float => "double".to_owned(),
        _ => boxed(kind, interface),
    }
}

fn boxed(kind: &Type, interface: &Interface) -> String {
    let of = |inner: &Type| boxed(inner, interface);
    match kind {
        Type::Bool => "Boolean".to_owned(),
        Type::Int => "Long".to_owned(),
        Type::Float => "Double".to_owned(),
        Type::Str => "String".to_owned(),
        Type::List(item) => format!("List<{}>", of(item)),
        Type::Set(item) => format!("Set<{}>", of(item)),
        Type::Dict(key, item) => format!("Map<{}, {}>", of(key), of(item)),
        Type::Tuple(kinds) => match &kinds[..] {
            [first, rest @ ..] if rest.iter().all(|kind| kind == first) => format!("List<{}>", of(first)),
            [first, second] => format!("Map.Entry<{}, {}>", of(first), of(second)),
            _ => "List<Object>".to_owned(),
        },
        Type::Optional(inner) => of(inner),
        Type::Named(class) if interface.class(kind).is_some() => class.clone(),
        Type::Any | Type::None | Type::Bytes | Type::Union(_) | Type::Named(_) => "Object".to_owned(),
    }
}

/// A variable, a method or, for a class, its constructor. It has no modifiers.
pub fn declaration(item: &Item, interface: &Interface) -> String {
    let result = match (item.name.as_str(), item.result()) {
        ("__str__", _) => "String".to_owned(),
        ("__iter__", _) => "Iterator<Object>".to_owned(),
        (_, Type::None) if !item.is_read() => "void".to_owned(),
        (_, result) => kind(&result, interface),
    };
    if matches!(item.shape, Shape::Variable(_)) {
        return format!("{result} {}", name(&item.name));
    }
    // A class that declares only fields is made from them, as `linked` and `tree` make their nodes.
    let is_of_fields = item.is_class() && item.all_members().all(Item::is_field);
    let declared = if is_of_fields { item.fields().collect() } else { item.parameters() };
    let mut parameters = Vec::new();
    for parameter in declared.iter() {
        let dots = if parameter.is_variadic { "..." } else { "" };
        parameters.push(format!("{}{dots} {}", kind(&parameter.kind, interface), name(&parameter.name)));
        // Nothing may follow it. Any later arguments arrive in it.
        if parameter.is_variadic {
            break;
        }
    }
    let start = if item.is_class() { item.name.clone() } else { format!("{result} {}", name(&item.name)) };
    format!("{start}({})", parameters.join(", "))
}

/// The declaration of `name` or `Class.name`. A function may be a method of any class.
pub fn wanted(path: &str, interface: &Interface) -> Option<String> {
    let item = match path.split_once('.') {
        Some((class, name)) => interface.item(class).and_then(|class| class.member(name)).or(interface.item(name)),
        None => interface.item(path),
    };
    item.map(|item| declaration(item, interface))
}
