//! A step's expression, once its arithmetic is done and its values are drawn.

use std::fmt;

use serde::Serialize;

use crate::value::{Kind, Value, write_items, write_separated};

#[derive(Clone, Debug)]
pub enum Expr {
    Value(Value),
    /// A name that an earlier step bound.
    Local(String),
    /// A name that the submission defines.
    Global(String),
    /// A name that the language itself defines.
    Builtin(String),
    Attr(Box<Expr>, String),
    Index(Box<Expr>, Box<Expr>),
    Call(Box<Expr>, Vec<Expr>, Vec<(String, Expr)>),
    Convert(Conversion, Box<Expr>),
    /// A collection with something live inside.
    Items(Kind, Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    /// An `Attr` or an `Index`, and what is put there. Only as a whole step.
    Assign(Box<Expr>, Box<Expr>),
    /// What only Python can run. Only as a whole step.
    Source(Box<Source>),
}

/// A statement, to run where the bound names are its globals.
#[derive(Clone, Debug, Serialize)]
pub struct Source {
    pub text: String,
    /// Otherwise it gives `None`.
    pub is_expression: bool,
    /// The names that it takes from the submission.
    pub globals: Vec<String>,
    /// The builtins that it takes from the submission, if that has them.
    pub preferred: Vec<String>,
}

/// The builtins that have a meaning beyond Python.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conversion {
    Len,
    Str,
    Repr,
    List,
}

impl Conversion {
    pub fn named(name: &str) -> Option<Conversion> {
        [Conversion::Len, Conversion::Str, Conversion::Repr, Conversion::List]
            .into_iter()
            .find(|each| each.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Conversion::Len => "len",
            Conversion::Str => "str",
            Conversion::Repr => "repr",
            Conversion::List => "list",
        }
    }
}

impl Expr {
    /// Whether it has a value to compare, as a statement has not.
    pub fn has_value(&self) -> bool {
        match self {
            Expr::Assign(..) => false,
            Expr::Source(source) => source.is_expression,
            _ => true,
        }
    }

    /// Calls `look` on this expression and on each inside it.
    pub fn visit<'a>(&'a self, look: &mut impl FnMut(&'a Expr)) {
        look(self);
        match self {
            Expr::Value(_) | Expr::Local(_) | Expr::Global(_) | Expr::Builtin(_) | Expr::Source(_) => {}
            Expr::Attr(inner, _) | Expr::Convert(_, inner) => inner.visit(look),
            Expr::Index(owner, index) | Expr::Assign(owner, index) => {
                owner.visit(look);
                index.visit(look);
            }
            Expr::Call(callee, arguments, keywords) => {
                callee.visit(look);
                for argument in arguments.iter().chain(keywords.iter().map(|(_, value)| value)) {
                    argument.visit(look);
                }
            }
            Expr::Items(_, items) => items.iter().for_each(|item| item.visit(look)),
            Expr::Dict(pairs) => {
                for (key, value) in pairs {
                    key.visit(look);
                    value.visit(look);
                }
            }
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expr::Value(value) => value.fmt(f),
            Expr::Local(name) | Expr::Global(name) | Expr::Builtin(name) => f.write_str(name),
            Expr::Attr(owner, name) => write!(f, "{owner}.{name}"),
            Expr::Index(owner, index) => write!(f, "{owner}[{index}]"),
            Expr::Call(callee, arguments, keywords) => {
                let keywords = keywords.iter().map(|(name, value)| format!("{name}={value}"));
                write_separated(f, &format!("{callee}("), arguments.iter().map(Expr::to_string).chain(keywords), ")")
            }
            Expr::Convert(conversion, argument) => write!(f, "{}({argument})", conversion.name()),
            Expr::Assign(place, value) => write!(f, "{place} = {value}"),
            Expr::Source(source) => f.write_str(&source.text),
            Expr::Items(kind, items) => write_items(f, *kind, items),
            Expr::Dict(pairs) => {
                write_separated(f, "{", pairs.iter().map(|(key, value)| format!("{key}: {value}")), "}")
            }
        }
    }
}
