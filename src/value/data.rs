//! A value, and what can be asked of it.

use std::sync::Arc;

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
    /// An instance of one of the interface's classes, or a member of an enum.
    Object(Box<Object>),
    /// Instances that link to one another.
    Nodes(Box<Nodes>),
    /// One of Python's standard values, by the parts that [`Standard`] gives for it.
    Standard(Standard, Box<[Value]>),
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

#[derive(Clone, Debug)]
pub struct Object {
    pub class: String,
    pub form: Form,
    /// The plain value that it also is, as a named tuple is a tuple.
    pub base: Option<Value>,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// By name. An expected object may give only some.
    Fields(Vec<(String, Value)>),
    Member(String),
}

/// A linked list or a tree, as a table. It may be far deeper than a value may nest, and it may have cycles.
#[derive(Clone, Debug)]
pub struct Nodes {
    /// What it also is, as nodes that are written as literals are records.
    pub base: Option<Value>,
    pub class: String,
    /// The value's name, and then the links'.
    pub fields: Vec<String>,
    /// A row for each node: its value, and for each link the number of a row, `None`, or the junk that was there.
    pub cells: Arc<[Value]>,
    /// The row that this value starts from.
    pub root: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standard {
    /// Numerator and denominator, in lowest terms.
    Fraction,
    /// Its text.
    Decimal,
    /// Year, month and day.
    Date,
    /// Those, then hour, minute, second, microsecond, and the seconds ahead of UTC or `None`.
    DateTime,
    /// Days, seconds and microseconds.
    TimeDelta,
    /// Real and imaginary.
    Complex,
    /// A list.
    Deque,
    /// Nested lists.
    Array,
    /// A list of values, and its index: a list, or `None` where any will do.
    Series,
    /// A dict of columns, and its index likewise.
    DataFrame,
}

impl Standard {
    pub const ALL: [Standard; 10] = {
        use Standard::*;
        [Fraction, Decimal, Date, DateTime, TimeDelta, Complex, Deque, Array, Series, DataFrame]
    };

    /// As a step writes it.
    pub fn name(self) -> &'static str {
        ["Fraction", "Decimal", "date", "datetime", "timedelta", "complex", "deque", "array", "Series", "DataFrame"]
            [self as usize]
    }

    pub fn named(name: &str) -> Option<Standard> {
        Standard::ALL.into_iter().find(|standard| standard.name() == name)
    }

    /// Whether its first part is a collection that it only wraps.
    pub fn is_collection(self) -> bool {
        self >= Standard::Deque
    }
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
    pub fn type_name(&self) -> &str {
        match self {
            Value::None => "None",
            Value::Bool(_) => "bool",
            Value::Int(_) | Value::Big(_) => "int",
            Value::Float(_) => "float",
            Value::Str(_) => "str",
            Value::Bytes(_) => "bytes",
            Value::Items(kind, _) => kind.name(),
            Value::Dict(_) | Value::Record(_) => "dict",
            Value::Object(object) => &object.class,
            Value::Nodes(nodes) => &nodes.class,
            Value::Standard(standard, _) => standard.name(),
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

    /// What this holds directly: items, keys and values in turn, or fields.
    pub fn children(&self) -> impl Iterator<Item = &Value> {
        let items: &[Value] = match self {
            Value::Items(_, items) | Value::Standard(_, items) => items,
            Value::Nodes(nodes) => &nodes.cells,
            _ => &[],
        };
        let pairs = self.pairs().unwrap_or_default().iter().flat_map(|(key, value)| [key, value]);
        items.iter().chain(pairs).chain(self.fields().iter().map(|(_, value)| value))
    }

    pub fn fields(&self) -> &[(String, Value)] {
        match self {
            Value::Object(object) => {
                if let Form::Fields(fields) = &object.form {
                    fields
                } else {
                    &[]
                }
            }
            _ => &[],
        }
    }

    /// Itself, or the plain value that it also is.
    pub fn plain(&self) -> &Value {
        self.base().map_or(self, Value::plain)
    }

    /// What else it is. A literal that fits several classes is each in turn, and last a plain value.
    pub fn base(&self) -> Option<&Value> {
        match self {
            Value::Object(object) => object.base.as_ref(),
            Value::Nodes(nodes) => nodes.base.as_ref(),
            _ => None,
        }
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
        !self.contains(&|part| match part {
            Value::Items(kind, _) => *kind != Kind::Tuple,
            Value::Dict(_) | Value::Record(_) | Value::Nodes(_) => true,
            _ => false,
        })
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
