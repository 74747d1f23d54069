//! The types of an interface.

use crate::value::{Kind, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Not annotated, or not in a way that says more.
    Any,
    None,
    Bool,
    Int,
    Float,
    Str,
    Bytes,
    List(Box<Type>),
    Set(Box<Type>),
    Dict(Box<Type>, Box<Type>),
    Tuple(Vec<Type>),
    /// `T | None`.
    Optional(Box<Type>),
    /// Two or more, and `None` is not among them.
    Union(Vec<Type>),
    /// One of the interface's classes, or something that only Python knows.
    Named(String),
}

impl Type {
    /// `A | B | ...`, in its one flat form.
    pub fn one_of(mut pending: Vec<Type>) -> Type {
        let (mut choices, mut is_optional) = (Vec::new(), false);
        while let Some(choice) = pending.pop() {
            match choice {
                Type::None => is_optional = true,
                Type::Optional(inner) => pending.extend([Type::None, *inner]),
                Type::Union(inner) => pending.extend(inner),
                other => choices.push(other),
            }
        }
        choices.reverse();
        let kind = match choices.len() {
            0 => return Type::None,
            1 => choices.remove(0),
            _ => Type::Union(choices),
        };
        if is_optional { Type::Optional(kind.into()) } else { kind }
    }

    /// The classes and the like that it names, at any depth.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Type::Named(name) => vec![name],
            Type::List(inner) | Type::Set(inner) | Type::Optional(inner) => inner.names(),
            Type::Dict(key, item) => [key.names(), item.names()].concat(),
            Type::Tuple(kinds) | Type::Union(kinds) => kinds.iter().flat_map(Type::names).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `value` can be passed for this.
    pub fn holds(&self, value: &Value) -> bool {
        match (self, value) {
            (Type::Any, _)
            | (Type::None | Type::Optional(_), Value::None)
            | (Type::Bool, Value::Bool(_))
            | (Type::Int, Value::Int(_) | Value::Big(_))
            | (Type::Float, Value::Float(_) | Value::Int(_))
            | (Type::Str, Value::Str(_))
            | (Type::Bytes, Value::Bytes(_)) => true,
            (Type::List(item), Value::Items(Kind::List | Kind::Tuple | Kind::Array, items))
            | (Type::Set(item), Value::Items(Kind::Set, items)) => items.iter().all(|each| item.holds(each)),
            (Type::Tuple(kinds), Value::Items(Kind::Tuple | Kind::Array, items)) => {
                kinds.len() == items.len() && kinds.iter().zip(items).all(|(kind, item)| kind.holds(item))
            }
            (Type::Dict(key, item), Value::Dict(pairs)) => {
                pairs.iter().all(|pair| key.holds(&pair.0) && item.holds(&pair.1))
            }
            (Type::Named(class), Value::Nodes(nodes)) => *class == nodes.class,
            (Type::Optional(inner), _) => inner.holds(value),
            (Type::Union(choices), _) => choices.iter().any(|choice| choice.holds(value)),
            _ => false,
        }
    }
}
