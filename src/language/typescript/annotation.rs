//! The interface's types as a starter writes them.

use crate::interface::{Interface, Type};

/// What follows a parameter or a function's parameters, as in `: number`.
pub fn of(kind: &Type, interface: &Interface) -> String {
    format!(": {}", spelled(kind, interface))
}

fn spelled(kind: &Type, interface: &Interface) -> String {
    let spell = |inner: &Type| spelled(inner, interface);
    let each = |kinds: &[Type]| kinds.iter().map(spell).collect::<Vec<_>>();
    match kind {
        Type::None => "void".to_owned(),
        Type::Bool => "boolean".to_owned(),
        Type::Int | Type::Float => "number".to_owned(),
        Type::Str => "string".to_owned(),
        Type::List(item) if matches!(**item, Type::Optional(_) | Type::Union(_)) => format!("({})[]", spell(item)),
        Type::List(item) => format!("{}[]", spell(item)),
        Type::Set(item) => format!("Set<{}>", spell(item)),
        Type::Dict(key, item) => format!("Map<{}, {}>", spell(key), spell(item)),
        Type::Tuple(kinds) => format!("[{}]", each(kinds).join(", ")),
        Type::Optional(inner) => format!("{} | null", spell(inner)),
        Type::Union(kinds) => each(kinds).join(" | "),
        // A name in lower case could be a keyword.
        Type::Named(name) if interface.class(kind).is_some() && name.starts_with(char::is_uppercase) => name.clone(),
        Type::Named(_) | Type::Bytes | Type::Any => "any".to_owned(),
    }
}
