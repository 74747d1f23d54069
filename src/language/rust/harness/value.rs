//! Values, and how they are written in a reply.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::{self, Display, Formatter, Write};
use std::rc::Rc;

#[derive(Clone)]
pub enum Value {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(String),
    /// A `list`, `tuple` or `set`, or a `dict` as tuples of two.
    Items(&'static str, Vec<Value>),
    /// An instance of the interface's class of that name.
    Object(&'static str, Rc<RefCell<Box<dyn Any>>>),
    Other(&'static str),
}

impl Value {
    pub(crate) fn items(&self) -> Option<&[Value]> {
        if let Value::Items(_, items) = self { Some(items) } else { None }
    }
}

/// As JSON.
impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Value::None => out.write_str("null"),
            Value::Bool(b) => write!(out, "{b}"),
            Value::Int(n) if i64::try_from(*n).is_ok() => write!(out, "{n}"),
            Value::Int(n) => write!(out, r#"["int","{}{:x}"]"#, if *n < 0 { "-" } else { "" }, n.unsigned_abs()),
            Value::Float(x) if x.is_finite() => write!(out, "{x:?}"),
            Value::Float(x) => write!(out, r#"["float","{x}"]"#),
            Value::Str(text) => Quoted(text).fmt(out),
            Value::Object(name, _) | Value::Other(name) => write!(out, r#"["other","<{name}>"]"#),
            Value::Items(kind, items) => {
                write!(out, r#"["{kind}""#)?;
                for item in items {
                    match (*kind, item.items()) {
                        ("dict", Some([key, value])) => write!(out, ",{key},{value}")?,
                        _ => write!(out, ",{item}")?,
                    }
                }
                out.write_char(']')
            }
        }
    }
}

pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_char('"')?;
        for c in self.0.chars() {
            if c < ' ' || c == '"' || c == '\\' { write!(out, "\\u{:04x}", c as u32)? } else { out.write_char(c)? }
        }
        out.write_char('"')
    }
}
