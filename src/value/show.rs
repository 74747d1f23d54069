//! Values as the literals that would write them, with nothing invisible.

use std::fmt::{self, Display, Write};

use super::{Kind, Value, sorted};
use crate::text;

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::None => f.write_str("None"),
            Value::Bool(b) => f.write_str(if *b { "True" } else { "False" }),
            Value::Int(n) => write!(f, "{n}"),
            // Decimal digits take quadratic time to work out.
            Value::Big(n) if n.bits() > 100_000 => write!(f, "{:#x}", **n),
            Value::Big(n) => write!(f, "{n}"),
            Value::Float(x) if x.is_nan() => f.write_str("nan"),
            Value::Float(x) => write!(f, "{x:?}"),
            Value::Str(content) => write_quoted(f, content.chars(), text::is_invisible),
            Value::Bytes(bytes) => {
                f.write_char('b')?;
                write_quoted(f, bytes.iter().map(|&byte| char::from(byte)), |c| !(' '..='~').contains(&c))
            }
            Value::Items(Kind::Set, items) => write_items(f, Kind::Set, &sorted(items)),
            Value::Items(kind, items) => write_items(f, *kind, items),
            Value::Dict(pairs) | Value::Record(pairs) => write_separated(
                f,
                "{",
                pairs.iter().map(|(key, value)| fmt::from_fn(move |f| write!(f, "{key}: {value}"))),
                "}",
            ),
            Value::Other(description) => f.write_str(description),
        }
    }
}

impl Value {
    /// The first `most` characters of the literal, at a cost that does not grow with the rest.
    pub fn brief(&self, most: usize) -> String {
        text::brief(self, most)
    }
}

fn write_quoted(
    f: &mut fmt::Formatter<'_>,
    chars: impl Iterator<Item = char>,
    escaped: fn(char) -> bool,
) -> fmt::Result {
    f.write_char('"')?;
    for c in chars {
        if matches!(c, '"' | '\\') {
            write!(f, "\\{c}")?;
        } else if escaped(c) {
            let mut escape = String::new();
            text::push_escape(&mut escape, c);
            f.write_str(&escape)?;
        } else {
            f.write_char(c)?;
        }
    }
    f.write_char('"')
}

pub fn write_items<T: Display>(f: &mut fmt::Formatter<'_>, kind: Kind, items: &[T]) -> fmt::Result {
    match (kind, items.len()) {
        (Kind::List | Kind::Array, _) => write_separated(f, "[", items, "]"),
        (Kind::Tuple, 1) => write_separated(f, "(", items, ",)"),
        (Kind::Tuple, _) => write_separated(f, "(", items, ")"),
        (Kind::Set, 0) => f.write_str("set()"),
        (Kind::Set, _) => write_separated(f, "{", items, "}"),
    }
}

pub fn write_separated(
    f: &mut fmt::Formatter<'_>,
    open: &str,
    items: impl IntoIterator<Item: Display>,
    close: &str,
) -> fmt::Result {
    f.write_str(open)?;
    for (at, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if at > 0 { ", " } else { "" })?;
    }
    f.write_str(close)
}
