//! Keyword arguments and default values, spelt out for languages that have neither.

use std::borrow::Cow;

use crate::call::Expr;
use crate::syntax::interface::{Interface, Item, Parameter};
use crate::syntax::{Node, parse_steps};
use crate::value::Value;

/// `expr` with all of each call's arguments in order, or the reason that this cannot be done.
pub fn rewrite<'a>(expr: &'a Expr, interface: &Interface) -> Result<Cow<'a, Expr>, String> {
    let incomplete = |part: &Expr| match part {
        Expr::Call(callee, arguments, keywords) => {
            let declared = interface.meanings(callee);
            let short = !declared.is_empty() && declared.iter().all(|item| item.parameter_count() > arguments.len());
            (short || !keywords.is_empty()).then_some(())
        }
        _ => None,
    };
    if expr.find(&incomplete).is_none() {
        return Ok(Cow::Borrowed(expr));
    }
    let mut copy = expr.clone();
    let mut pending = vec![&mut copy];
    while let Some(part) = pending.pop() {
        if incomplete(part).is_some()
            && let Expr::Call(callee, arguments, keywords) = part
        {
            complete(callee, arguments, keywords, interface)?;
        }
        pending.extend(part.parts_mut());
    }
    Ok(Cow::Owned(copy))
}

fn complete(
    callee: &Expr,
    arguments: &mut Vec<Expr>,
    keywords: &mut Vec<(String, Expr)>,
    interface: &Interface,
) -> Result<(), String> {
    let takes_keywords =
        |parameters: &Vec<Parameter>| keywords.iter().all(|(name, _)| parameters.iter().any(|p| p.name == *name));
    let parameters = interface.meanings(callee).into_iter().map(Item::parameters).find(takes_keywords);
    let parameters = parameters.ok_or_else(|| format!("`interface` must name each keyword argument of `{callee}`"))?;
    for parameter in parameters.iter().skip(arguments.len()).filter(|parameter| !parameter.name.starts_with('*')) {
        let given = keywords.iter().position(|(name, _)| *name == parameter.name).map(|at| keywords.remove(at).1);
        let argument = given.or_else(|| literal(parameter.default.as_deref()?).map(Expr::Value));
        arguments.push(argument.ok_or_else(|| format!("`{callee}` needs a value for `{}`", parameter.name))?);
    }
    keywords.first().map_or(Ok(()), |(name, _)| Err(format!("`{callee}` is given `{name}` twice")))
}

fn literal(text: &str) -> Option<Value> {
    match parse_steps(text).ok()?.pop()?.node {
        Node::Literal(value) => Some(value),
        Node::Items(kind, items) if items.is_empty() => Some(Value::Items(kind, [].into())),
        _ => None,
    }
}
