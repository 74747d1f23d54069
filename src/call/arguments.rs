//! Keyword arguments and default values, spelt out for languages that have neither.

use std::borrow::Cow;

use super::expr::Expr;
use super::operation::{Arguments, Operand};
use super::resolve::Inexpressible;
use crate::interface::{DefaultValue, Item};
use crate::value::{Value, order};

/// Where one of the arguments that follow the plain ones comes from.
enum Source {
    Keyword(usize),
    Default(Value),
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        match (self, other) {
            (Source::Keyword(a), Source::Keyword(b)) => a == b,
            (Source::Default(a), Source::Default(b)) => order(a, b).is_eq(),
            _ => false,
        }
    }
}

/// All of a call's arguments in order. `callee` is one of `candidates`, which must then agree.
pub fn in_order<'a>(
    callee: &Expr,
    candidates: &[&Item],
    given: Arguments<'a>,
) -> Result<Vec<Operand<'a>>, Inexpressible> {
    let (mut fitting, mut first_error) = (Vec::new(), None);
    for item in candidates {
        match sources(callee, item, &given) {
            Ok(sources) => fitting.push(sources),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    fitting.dedup();
    if fitting.len() > 1 {
        return Err(Inexpressible(format!(
            "several classes have this method, with different defaults, and `interface` does not say which `{callee}` is; pass every argument"
        )));
    }
    let sources = match (fitting.pop(), first_error) {
        (Some(sources), _) => sources,
        (None, Some(error)) => return Err(error),
        (None, None) if given.keywords.is_empty() => Vec::new(),
        (None, None) => return Err(unnamed_keyword(callee)),
    };
    let mut arguments = given.plain;
    for source in sources {
        arguments.push(match source {
            Source::Keyword(at) => given.keywords[at].1.clone(),
            Source::Default(value) => Operand::Value(Cow::Owned(value)),
        });
    }
    Ok(arguments)
}

fn sources(callee: &Expr, item: &Item, given: &Arguments) -> Result<Vec<Source>, Inexpressible> {
    let parameters = item.parameters();
    for (name, _) in &given.keywords {
        match parameters.iter().position(|parameter| parameter.name == *name && !parameter.is_variadic) {
            None => return Err(unnamed_keyword(callee)),
            Some(at) if at < given.plain.len() => {
                return Err(Inexpressible(format!("`{callee}` is given `{name}` twice")));
            }
            Some(_) => {}
        }
    }
    let mut sources = Vec::new();
    for parameter in parameters.iter().skip(given.plain.len()).filter(|parameter| !parameter.is_variadic) {
        let keyword = given.keywords.iter().position(|(name, _)| *name == parameter.name);
        sources.push(match (keyword, &parameter.default) {
            (Some(at), _) => Source::Keyword(at),
            (None, DefaultValue::Literal(value)) => Source::Default(value.clone()),
            (None, _) => return Err(Inexpressible(format!("`{callee}` needs a value for `{}`", parameter.name))),
        });
    }
    Ok(sources)
}

fn unnamed_keyword(callee: &Expr) -> Inexpressible {
    Inexpressible(format!("`interface` must name each keyword argument of `{callee}`"))
}
