//! What a submission is asked to do. Nothing here has room for an expected value.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::value::{Kind, Tagged, Value, write_items, write_separated};

/// An expression for a harness to evaluate. Any arithmetic has been done.
#[derive(Clone, Debug)]
pub enum Expr {
    Value(Value),
    /// A name that an earlier step bound.
    Local(String),
    /// A name that the submission defines.
    Global(String),
    Attr(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>, Vec<(String, Expr)>),
    /// `len`, `str`, `repr` or `list`, and its argument.
    Builtin(&'static str, Box<Expr>),
    /// A collection with something live inside.
    Items(Kind, Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
}

/// One instruction to a harness, which sends one reply for it.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Evaluate, and drop the result.
    Do(Arc<Expr>),
    /// Evaluate, and send the result.
    Show(Arc<Expr>),
    Bind(String, Arc<Expr>),
    /// Forget the bound names and rewind the input, but keep the submission loaded.
    Again(()),
    /// Send the number of live bytes.
    Weigh(()),
}

impl Expr {
    /// The expressions directly inside this one.
    pub fn parts(&self) -> Vec<&Expr> {
        match self {
            Expr::Value(_) | Expr::Local(_) | Expr::Global(_) => Vec::new(),
            Expr::Attr(inner, _) | Expr::Builtin(_, inner) => vec![inner],
            Expr::Index(owner, index) => vec![owner, index],
            Expr::Call(callee, arguments, keywords) => {
                [&**callee].into_iter().chain(arguments).chain(keywords.iter().map(|(_, value)| value)).collect()
            }
            Expr::Items(_, items) => items.iter().collect(),
            Expr::Dict(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
        }
    }

    pub fn parts_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Expr::Value(_) | Expr::Local(_) | Expr::Global(_) => Vec::new(),
            Expr::Attr(inner, _) | Expr::Builtin(_, inner) => vec![inner],
            Expr::Index(owner, index) => vec![owner, index],
            Expr::Call(callee, arguments, keywords) => [&mut **callee]
                .into_iter()
                .chain(arguments)
                .chain(keywords.iter_mut().map(|(_, value)| value))
                .collect(),
            Expr::Items(_, items) => items.iter_mut().collect(),
            Expr::Dict(pairs) => pairs.iter_mut().flat_map(|(key, value)| [key, value]).collect(),
        }
    }

    /// The first answer that `look` gives for this expression or any inside it.
    pub fn find<T>(&self, look: &impl Fn(&Expr) -> Option<T>) -> Option<T> {
        look(self).or_else(|| self.parts().into_iter().find_map(|part| part.find(look)))
    }
}

/// A value's own form, or an array that starts with one of the tags below.
impl Serialize for Expr {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Expr::Value(value) => value.serialize(out),
            Expr::Local(name) => ("local", name).serialize(out),
            Expr::Global(name) => ("global", name).serialize(out),
            Expr::Attr(owner, name) => ("attr", owner, name).serialize(out),
            Expr::Index(owner, index) => ("index", owner, index).serialize(out),
            Expr::Call(callee, arguments, keywords) => ("call", callee, arguments, keywords).serialize(out),
            Expr::Builtin(name, argument) => ("builtin", name, argument).serialize(out),
            Expr::Items(kind, items) => Tagged(kind.name(), items.iter()).serialize(out),
            Expr::Dict(pairs) => Tagged("dict", pairs.iter().flat_map(|(key, value)| [key, value])).serialize(out),
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expr::Value(value) => value.fmt(f),
            Expr::Local(name) | Expr::Global(name) => f.write_str(name),
            Expr::Attr(owner, name) => write!(f, "{owner}.{name}"),
            Expr::Index(owner, index) => write!(f, "{owner}[{index}]"),
            Expr::Call(callee, arguments, keywords) => {
                let keywords = keywords.iter().map(|(name, value)| format!("{name}={value}"));
                write_separated(f, &format!("{callee}("), arguments.iter().map(Expr::to_string).chain(keywords), ")")
            }
            Expr::Builtin(name, argument) => write!(f, "{name}({argument})"),
            Expr::Items(kind, items) => write_items(f, *kind, items),
            Expr::Dict(pairs) => {
                write_separated(f, "{", pairs.iter().map(|(key, value)| format!("{key}: {value}")), "}")
            }
        }
    }
}
