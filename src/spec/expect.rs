//! What may follow a step's arrow.

use std::fmt;

use regex::Regex;

use super::expand::{Binding, Expander, Flaw};
use crate::call::Expr;
use crate::syntax::Node;
use crate::text;
use crate::value::{Kind, Pattern, Value};

const FORMS: [(&str, &str); 7] = [
    ("approx", "approx(VALUE, TOLERANCE)"),
    ("unordered", "unordered([A, B])"),
    ("one_of", "one_of(A, B)"),
    ("matches", "matches(\"REGEX\")"),
    ("raises", "raises(TYPE) or raises(TYPE, \"MESSAGE\"), as the whole of what is expected"),
    ("prints", "prints(\"TEXT\"), as the whole of what is expected"),
    ("satisfies", "satisfies(NAME), as the whole of what is expected"),
];

/// A misspelling of one of these would fail every right answer.
const COMMON_ERRORS: [&str; 8] = [
    "ValueError",
    "TypeError",
    "KeyError",
    "IndexError",
    "RuntimeError",
    "ZeroDivisionError",
    "StopIteration",
    "Exception",
];

#[derive(Clone)]
pub enum Expect {
    Value(Pattern),
    /// A plain text need only be part of the error's message.
    Raises {
        kind: String,
        message: Option<Pattern>,
    },
    Prints(String),
    /// Whatever the reference solution gives or raises.
    Reference,
    /// With the call's arguments, and the keyword of each that has one.
    Satisfies {
        check: String,
        arguments: Vec<(Option<String>, Value)>,
    },
}

impl Expander<'_> {
    pub(super) fn expect(&mut self, node: &Node, step: &Expr) -> Result<Expect, Flaw> {
        if matches!(node, Node::Name(name) if name == "reference") {
            return Ok(Expect::Reference);
        }
        Ok(match node.as_call() {
            Some(("raises", [Node::Name(kind) | Node::Attr(_, kind), message @ ..])) if message.len() < 2 => {
                let is_misspelt = |common: &&str| {
                    *common != kind && similar::TextDiff::from_chars(*common, kind.as_str()).ratio() > 0.85
                };
                if let Some(common) =
                    COMMON_ERRORS.into_iter().find(is_misspelt).filter(|_| self.interface.item(kind).is_none())
                {
                    return Err(Flaw::new(
                        format!("`{kind}` is not in the interface"),
                        format!("did you mean `{common}`?"),
                    ));
                }
                Expect::Raises {
                    kind: kind.clone(),
                    message: message.first().map(|node| self.pattern(node)).transpose()?,
                }
            }
            Some(("prints", [text])) => match self.constant(text)? {
                Value::Str(text) => Expect::Prints(text.into()),
                _ => return Err(misused("prints")),
            },
            Some(("satisfies", [Node::Name(check)])) => {
                Expect::Satisfies { check: check.clone(), arguments: self.arguments_of(step)? }
            }
            _ => Expect::Value(self.pattern(node)?),
        })
    }

    /// A call's arguments as the problem gave them, whatever the submission has since done to them.
    fn arguments_of(&self, step: &Expr) -> Result<Vec<(Option<String>, Value)>, Flaw> {
        let Expr::Call(_, plain, keywords) = step else { return Ok(Vec::new()) };
        let arguments = plain
            .iter()
            .map(|argument| (None, argument))
            .chain(keywords.iter().map(|(name, argument)| (Some(name.clone()), argument)));
        let value = |argument: &Expr| match argument {
            Expr::Value(value) => Some(value.clone()),
            Expr::Local(name) => self.names.get(name).and_then(|binding| {
                if let Binding::Mutable(value, _) = binding { Some(Value::clone(value)) } else { None }
            }),
            _ => None,
        };
        let values = arguments.map(|(name, argument)| Some((name, value(argument)?))).collect::<Option<_>>();
        values.ok_or_else(|| {
            Flaw::new(
                "`satisfies` needs plain values as the call's arguments",
                "a check runs away from the submission and its objects",
            )
        })
    }

    fn pattern(&mut self, node: &Node) -> Result<Pattern, Flaw> {
        if !has_pattern(node) {
            if let Some(near) = node.as_call().and_then(|(name, _)| text::near_match(name, FORMS.map(|form| form.0))) {
                return Err(misused(near));
            }
            return self.constant(node).map(Pattern::Exact);
        }
        Ok(match (node, node.as_call()) {
            (_, Some(("approx", [value, tolerance]))) => {
                let tolerance = self.constant(tolerance)?.as_float().filter(|x| x.is_finite() && *x >= 0.0);
                Pattern::Approx(self.constant(value)?, tolerance.ok_or_else(|| misused("approx"))?)
            }
            (_, Some(("one_of", choices @ [_, ..]))) => Pattern::OneOf(self.patterns(choices)?),
            (_, Some(("matches", [source]))) => {
                let Value::Str(source) = self.constant(source)? else { return Err(misused("matches")) };
                let regex = Regex::new(&source).and_then(|_| Regex::new(&format!(r"\A(?:{source})\z")));
                let reason =
                    |error: regex::Error| error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
                Pattern::Matches(
                    source.into(),
                    regex.map_err(|error| Flaw::new("this regular expression is broken", reason(error)))?,
                )
            }
            (_, Some(("unordered", [items]))) => match self.pattern(items)? {
                Pattern::Items(_, items) if items.len() > Pattern::MAX_UNORDERED => return Err(too_many()),
                inner @ (Pattern::Items(..) | Pattern::Exact(Value::Items(..))) => Pattern::Unordered(inner.into()),
                _ => return Err(misused("unordered")),
            },
            (Node::Items(Kind::Set, items), _) if items.len() > Pattern::MAX_UNORDERED => return Err(too_many()),
            (Node::Items(kind, items), _) => Pattern::Items(*kind, self.patterns(items)?),
            (Node::Dict(pairs), _) => Pattern::Dict(
                pairs
                    .iter()
                    .map(|(key, item)| Ok((self.constant(key)?, self.pattern(item)?)))
                    .collect::<Result<_, Flaw>>()?,
            ),
            (Node::Call(callee, ..), _) => {
                return Err(misused(if let Node::Name(name) = &**callee { name } else { "" }));
            }
            _ => return Err(misused("")),
        })
    }

    fn patterns(&mut self, nodes: &[Node]) -> Result<Vec<Pattern>, Flaw> {
        nodes.iter().map(|node| self.pattern(node)).collect()
    }
}

fn has_pattern(node: &Node) -> bool {
    match node {
        Node::Items(_, items) => items.iter().any(has_pattern),
        Node::Dict(pairs) => pairs.iter().any(|(_, item)| has_pattern(item)),
        Node::Call(callee, ..) => matches!(&**callee, Node::Name(name) if FORMS.iter().any(|form| form.0 == name)),
        _ => false,
    }
}

fn misused(name: &str) -> Flaw {
    let form = FORMS.iter().find(|form| form.0 == name).map_or("a value", |form| form.1);
    Flaw::new("this is not something that a step can expect", format!("write {form}"))
}

fn too_many() -> Flaw {
    Flaw::new(
        format!("over {} unordered items cannot have patterns among them", Pattern::MAX_UNORDERED),
        "use `satisfies`",
    )
}

impl fmt::Display for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expect::Value(pattern) => pattern.fmt(f),
            Expect::Raises { kind, message: None } => write!(f, "raises({kind})"),
            Expect::Raises { kind, message: Some(message) } => write!(f, "raises({kind}, {message})"),
            Expect::Prints(text) => write!(f, "prints({})", Value::from(text.as_str())),
            Expect::Reference => f.write_str("reference"),
            Expect::Satisfies { check, .. } => write!(f, "satisfies({check})"),
        }
    }
}
