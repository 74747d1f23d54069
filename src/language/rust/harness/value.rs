//! Values and faults, and the replies that carry them.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Write;
use std::rc::Rc;

use crate::json::quote;

const MAX_REPLY_BYTES: usize = 24_000_000;

#[derive(Clone)]
pub enum Value {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(String),
    /// A `list`, `tuple` or `set`, or a `dict` as keys and values in turn.
    Items(&'static str, Vec<Value>),
    /// An instance of one of the interface's classes.
    Object(&'static str, Rc<RefCell<dyn Any>>),
    Other(&'static str),
}

impl Value {
    pub(crate) fn reply(&self) -> String {
        let json = self.json();
        if json.len() > MAX_REPLY_BYTES {
            Value::Other("value too large to compare").reply()
        } else {
            format!("{{\"value\":{json}}}")
        }
    }

    pub(crate) fn json(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }

    fn write(&self, out: &mut String) {
        let _ = match self {
            _ if out.len() > MAX_REPLY_BYTES => Ok(()),
            Value::None => write!(out, "null"),
            Value::Bool(b) => write!(out, "{b}"),
            Value::Int(n) if i64::try_from(*n).is_ok() => write!(out, "{n}"),
            Value::Int(n) => write!(out, "[\"int\",\"{}{:x}\"]", if *n < 0 { "-" } else { "" }, n.unsigned_abs()),
            Value::Float(x) if x.is_finite() => write!(out, "{x:?}"),
            Value::Float(x) => write!(out, "[\"float\",\"{x}\"]"),
            Value::Str(text) => write!(out, "{}", quote(text)),
            Value::Object(name, _) | Value::Other(name) => write!(out, "[\"other\",\"<{name}>\"]"),
            Value::Items(kind, items) => {
                let _ = write!(out, "[\"{kind}\"");
                for item in items {
                    out.push(',');
                    item.write(out);
                }
                write!(out, "]")
            }
        };
    }

    pub(crate) fn index(&self, index: &Value) -> Result<Value, Fault> {
        let position = |length: usize| match index {
            Value::Int(at) => usize::try_from(if *at < 0 { at + length as i128 } else { *at }).ok(),
            _ => None,
        };
        let found = match self {
            Value::Items("dict", items) => {
                items.chunks(2).find(|pair| pair[0].json() == index.json()).and_then(|pair| pair.get(1).cloned())
            }
            Value::Items(_, items) => position(items.len()).and_then(|at| items.get(at).cloned()),
            Value::Str(text) => {
                position(text.chars().count()).and_then(|at| text.chars().nth(at)).map(|c| Value::Str(c.into()))
            }
            _ => None,
        };
        found.ok_or_else(|| Fault::raised("error", format!("there is nothing at [{}]", index.json())))
    }

    pub(crate) fn builtin(self, name: &str) -> Result<Value, Fault> {
        let items = match (name, self) {
            ("str", Value::Str(text)) => return Ok(Value::Str(text)),
            ("str", Value::Int(n)) => return Ok(Value::Str(n.to_string())),
            ("len" | "list", Value::Str(text)) => text.chars().map(|c| Value::Str(c.into())).collect(),
            ("len" | "list", Value::Items("dict", items)) => items.into_iter().step_by(2).collect(),
            ("len" | "list", Value::Items(_, items)) => items,
            (_, other) => return Err(Fault::missing(&format!("`{name}` does not work on {:.60}", other.json()), &[])),
        };
        Ok(if name == "len" { Value::Int(items.len() as i128) } else { Value::Items("list", items) })
    }
}

#[derive(Default)]
pub struct Fault {
    pub(crate) cause: &'static str,
    pub(crate) kind: &'static str,
    pub(crate) message: String,
    /// Files and lines, outermost first.
    pub(crate) frames: Vec<(String, u32)>,
    /// A name that was not found, and then the names that there were.
    pub(crate) names: &'static [&'static str],
}

impl Fault {
    pub(crate) fn raised(kind: &'static str, message: String) -> Fault {
        Fault { cause: "raised", kind, message, ..Fault::default() }
    }

    pub fn missing(message: &str, names: &'static [&'static str]) -> Fault {
        Fault { cause: "missing", message: message.to_owned(), names, ..Fault::default() }
    }

    pub(crate) fn reply(&self) -> String {
        let frames: Vec<String> =
            self.frames.iter().map(|(file, line)| format!("{{\"file\":{},\"line\":{line}}}", quote(file))).collect();
        let known: Vec<String> = self.names.iter().skip(1).map(|name| quote(name)).collect();
        format!(
            "{{\"raised\":{{\"cause\":\"{}\",\"kind\":\"{}\",\"message\":{},\"frames\":[{}],\"unknown\":{},\"known\":[{}]}}}}",
            self.cause,
            self.kind,
            quote(&format!("{:.10000}", self.message)),
            frames.join(","),
            quote(self.names.first().unwrap_or(&"")),
            known.join(","),
        )
    }
}
