//! Values as the literals that would write them, with nothing invisible.

use std::fmt::{self, Display, Write};

use super::{Form, Kind, Standard, Value, sorted};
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
            Value::Object(object) => match &object.form {
                Form::Member(name) => write!(f, "{}.{name}", object.class),
                Form::Fields(fields) => {
                    let fields = fields.iter().map(|(name, value)| fmt::from_fn(move |f| write!(f, "{name}={value}")));
                    write_separated(f, &format!("{}(", object.class), fields, ")")
                }
            },
            Value::Nodes(nodes) => {
                let opening = format!("{}({}, [", if nodes.is_list() { "linked" } else { "tree" }, nodes.class);
                write_separated(f, &opening, nodes.listing(), "])")
            }
            Value::Standard(standard, parts) => write_standard(f, *standard, parts),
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

fn write_standard(f: &mut fmt::Formatter<'_>, standard: Standard, parts: &[Value]) -> fmt::Result {
    let opening = format!("{}(", standard.name());
    match (standard, parts) {
        (Standard::DateTime, [moment @ .., offset]) => {
            let shown =
                moment.iter().rposition(|part| !matches!(part, Value::Int(0))).map_or(0, |last| last + 1).max(5);
            write_separated(f, &opening, moment.iter().take(shown), "")?;
            if let Value::None = offset { f.write_char(')') } else { write!(f, ", utc_offset={offset})") }
        }
        (Standard::TimeDelta, _) => {
            let units =
                ["days", "seconds", "microseconds"].iter().zip(parts).filter(|(_, n)| !matches!(n, Value::Int(0)));
            write_separated(f, &opening, units.map(|(unit, n)| format!("{unit}={n}")), ")")
        }
        (Standard::Series | Standard::DataFrame, [data, Value::None]) => write!(f, "{opening}{data})"),
        (Standard::Series | Standard::DataFrame, [data, index]) => write!(f, "{opening}{data}, index={index})"),
        _ => write_separated(f, &opening, parts, ")"),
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
