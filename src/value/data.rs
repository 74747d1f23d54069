//! A value, and what can be asked of it.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// The largest [`Value::size`] that a problem may write or a submission return.
pub const MAX_SIZE: usize = 2_000_000;
/// How deep values and expressions may nest.
pub const MAX_DEPTH: usize = 100;

#[derive(Clone, Debug)]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    /// An integer that does not fit `Int`.
    Big(Box<BigInt>),
    Float(f64),
    Str(Box<str>),
    Bytes(Box<[u8]>),
    Items(Kind, Box<[Value]>),
    Dict(Box<[(Value, Value)]>),
    /// A dict from a language that turns its keys into text, so that `"1"` may mean `1`.
    Record(Box<[(Value, Value)]>),
    /// Anything else, as a description. It equals nothing.
    Other(Box<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    List,
    Tuple,
    Set,
    /// A list or a tuple, from a language that has one type for both.
    Array,
}

impl Kind {
    pub fn fits(self, other: Kind) -> bool {
        let either = self == Kind::Array || other == Kind::Array;
        self == other || (either && self != Kind::Set && other != Kind::Set)
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::List | Kind::Array => "list",
            Kind::Tuple => "tuple",
            Kind::Set => "set",
        }
    }
}

impl Value {
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::None => "None",
            Value::Bool(_) => "bool",
            Value::Int(_) | Value::Big(_) => "int",
            Value::Float(_) => "float",
            Value::Str(_) => "str",
            Value::Bytes(_) => "bytes",
            Value::Items(kind, _) => kind.name(),
            Value::Dict(_) | Value::Record(_) => "dict",
            Value::Other(_) => "object",
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        match self {
            Value::Int(n) => Some(*n as f64),
            Value::Big(n) => n.to_f64(),
            Value::Float(x) => Some(*x),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<BigInt> {
        match self {
            Value::Int(n) => Some(BigInt::from(*n)),
            Value::Big(n) => Some((**n).clone()),
            _ => None,
        }
    }

    pub fn pairs(&self) -> Option<&[(Value, Value)]> {
        match self {
            Value::Dict(pairs) | Value::Record(pairs) => Some(pairs),
            _ => None,
        }
    }

    /// What this holds directly: items, or keys and values in turn.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let items: &[Value] = if let Value::Items(_, items) = self { items } else { &[] };
        items.iter().chain(self.pairs().unwrap_or_default().iter().flat_map(|(key, value)| [key, value]))
    }

    /// Whether this, or anything inside it, passes `test`.
    pub fn contains(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self) || self.children().any(|child| child.contains(test))
    }

    /// Whether this could be written in a problem file, and so be sent to a submission.
    pub fn is_data(&self) -> bool {
        !self.contains(&|part| matches!(part, Value::Other(_)))
    }

    /// Whether this can never change, which is also what a key or a set's item must be.
    pub fn is_frozen(&self) -> bool {
        !self.contains(&|part| matches!(part.type_name(), "list" | "set" | "dict"))
    }

    /// In proportion to its memory: one for each item, two for a text, and one for each eight bytes of text.
    pub fn size(&self) -> usize {
        self.own_size() + self.children().map(Value::size).sum::<usize>()
    }

    pub(super) fn own_size(&self) -> usize {
        1 + match self {
            Value::Str(text) | Value::Other(text) => 1 + text.len().div_ceil(8),
            Value::Bytes(bytes) => 1 + bytes.len().div_ceil(8),
            Value::Big(n) => 2 + n.bits() as usize / 64,
            _ => 0,
        }
    }

    pub fn depth(&self) -> usize {
        1 + self.children().map(Value::depth).max().unwrap_or(0)
    }
}

impl From<BigInt> for Value {
    fn from(n: BigInt) -> Value {
        n.to_i64().map_or_else(|| Value::Big(Box::new(n)), Value::Int)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Str(text.into())
    }
}
