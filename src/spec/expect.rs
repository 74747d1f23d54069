//! What may follow a step's arrow.

use regex::Regex;

use super::expand::{Binding, Expander, StepError};
use super::names::is_ours;
use super::shapes::fields_given;
use super::step::{Expect, Prints, Step};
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
    ("prints", "prints(\"TEXT\") or prints(reference), alone or after `and`"),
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

/// A generated step may draw a new one each time.
const MAX_KEPT_REGEXES: usize = 100;

impl Expander<'_> {
    /// Gives `step` the `checks` that follow its arrow: one of its result, one of what it prints, or one of each.
    pub(super) fn expect(&mut self, checks: &[Node], step: &mut Step) -> Result<(), StepError> {
        for check in checks {
            let is_second = match check.as_call() {
                Some(("prints", [text])) => step.prints.replace(self.prints(text)?).is_some(),
                _ => step.expect.replace(self.result(check, &step.expr)?).is_some(),
            };
            if is_second {
                let help = "`and` joins what it gives or raises to what it prints: `0 and prints(\"TEXT\")`";
                return Err(StepError::new("this step has two checks of one kind", help));
            }
        }
        let is_loop = matches!(&*step.expr, Expr::Source(source) if matches!(text::words(&source.text).next(), Some("for" | "while")));
        if is_loop && matches!(step.expect, Some(Expect::Raises { .. })) {
            let help = "write a step for each call that must raise";
            return Err(StepError::new("a loop ends at its first error, so its later turns would go unchecked", help));
        }
        if !step.expr.has_value() && matches!(step.expect, Some(Expect::Value(_) | Expect::Satisfies { .. })) {
            let help = "check a value in a step of its own; this one can be checked with `raises` or `prints`";
            return Err(StepError::new("a statement gives no value to check", help));
        }
        Ok(())
    }

    fn prints(&mut self, text: &Node) -> Result<Prints, StepError> {
        if is_reference(text) {
            return Ok(Prints::Reference);
        }
        match self.constant(text)? {
            Value::Str(text) => Ok(Prints::Text(text.into())),
            _ => Err(misused("prints")),
        }
    }

    fn result(&mut self, node: &Node, step: &Expr) -> Result<Expect, StepError> {
        if is_reference(node) {
            return Ok(Expect::Reference);
        }
        Ok(match node.as_call() {
            Some(("raises", [Node::Name(kind) | Node::Attr(_, kind), message @ ..])) if message.len() < 2 => {
                self.check_spelling(kind)?;
                Expect::Raises {
                    kind: kind.clone(),
                    message: message.first().map(|node| self.pattern(node)).transpose()?,
                }
            }
            Some(("satisfies", [Node::Name(check)])) => {
                Expect::Satisfies { check: check.clone(), arguments: self.arguments_of(step)? }
            }
            _ => Expect::Value(self.pattern(node)?),
        })
    }

    /// Refuses the name of an error that is nearly a common one's. Each is compared once, as steps repeat by thousands.
    fn check_spelling(&mut self, kind: &str) -> Result<(), StepError> {
        if COMMON_ERRORS.contains(&kind) || self.interface.item(kind).is_some() || self.other_errors.contains(kind) {
            return Ok(());
        }
        let is_near = |common: &&str| similar::TextDiff::from_chars(*common, kind).ratio() > 0.85;
        if let Some(common) = COMMON_ERRORS.into_iter().find(is_near) {
            let help = format!("did you mean `{common}`?");
            return Err(StepError::new(format!("`{kind}` is not in the interface"), help));
        }
        self.other_errors.insert(kind.to_owned());
        Ok(())
    }

    /// What matches the whole of a text that `source` does.
    fn regex(&mut self, source: &str) -> Result<Regex, StepError> {
        if let Some(regex) = self.regexes.get(source) {
            return Ok(regex.clone());
        }
        let regex = Regex::new(source).and_then(|_| Regex::new(&format!(r"\A(?:{source})\z")));
        let regex = regex.map_err(StepError::broken_regex)?;
        if self.regexes.len() < MAX_KEPT_REGEXES {
            self.regexes.insert(source.to_owned(), regex.clone());
        }
        Ok(regex)
    }

    /// A call's arguments as the problem gave them, whatever the submission has since done to them.
    fn arguments_of(&self, step: &Expr) -> Result<Vec<(Option<String>, Value)>, StepError> {
        let Expr::Call(_, plain, keywords) = step else { return Ok(Vec::new()) };
        let arguments = plain
            .iter()
            .map(|argument| (None, argument))
            .chain(keywords.iter().map(|(name, argument)| (Some(name.clone()), argument)));
        let value = |argument: &Expr| match argument {
            Expr::Value(value) => Some(value.clone()),
            Expr::Local(name) => match self.names.get(name)? {
                Binding::Untouched(value) | Binding::Lent(value) => Some(Value::clone(value)),
                Binding::Live | Binding::Frozen(_) => None,
            },
            _ => None,
        };
        let values = arguments.map(|(name, argument)| Some((name, value(argument)?))).collect::<Option<_>>();
        values.ok_or_else(|| {
            StepError::new(
                "`satisfies` needs plain values as the call's arguments",
                "a check runs away from the submission; bind the result to a name, and check that name with no arguments",
            )
        })
    }

    fn pattern(&mut self, node: &Node) -> Result<Pattern, StepError> {
        if !has_pattern(node) {
            let unknown = node.as_call().filter(|(name, _)| self.interface.item(name).is_none() && !is_ours(name));
            let near = || unknown.and_then(|(name, _)| text::near_match(name, FORMS.map(|form| form.0)));
            return self.constant(node).map(Pattern::Exact).map_err(|error| near().map_or(error, misused));
        }
        Ok(match (node, node.as_call()) {
            (_, Some(("approx", [value, tolerance]))) => {
                let tolerance = self.constant(tolerance)?.as_float().filter(|x| x.is_finite() && *x >= 0.0);
                Pattern::Approx(self.constant(value)?, tolerance.ok_or_else(|| misused("approx"))?)
            }
            (_, Some(("one_of", choices @ [_, ..]))) => Pattern::OneOf(self.patterns(choices)?),
            (_, Some(("matches", [source]))) => {
                let Value::Str(source) = self.constant(source)? else { return Err(misused("matches")) };
                let regex = self.regex(&source)?;
                Pattern::Matches(source.into(), regex)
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
                    .collect::<Result<_, StepError>>()?,
            ),
            (Node::Call(callee, plain, keywords), _) => {
                let name = if let Node::Name(name) = &**callee { name } else { "" };
                let class = self.interface.item(name).filter(|item| item.is_class()).ok_or_else(|| misused(name))?;
                let fields = fields_given(class, plain, keywords)?
                    .into_iter()
                    .map(|(name, node)| Ok((name, self.pattern(&node)?)));
                Pattern::Object(name.to_owned(), fields.collect::<Result<_, StepError>>()?)
            }
            _ => return Err(misused("")),
        })
    }

    fn patterns(&mut self, nodes: &[Node]) -> Result<Vec<Pattern>, StepError> {
        nodes.iter().map(|node| self.pattern(node)).collect()
    }
}

fn is_reference(node: &Node) -> bool {
    matches!(node, Node::Name(name) if name == "reference")
}

fn has_pattern(node: &Node) -> bool {
    match node {
        Node::Items(_, items) => items.iter().any(has_pattern),
        Node::Dict(pairs) => pairs.iter().any(|(_, item)| has_pattern(item)),
        Node::Call(callee, plain, keywords) => {
            matches!(&**callee, Node::Name(name) if FORMS.iter().any(|form| form.0 == name))
                || plain.iter().chain(keywords.iter().map(|(_, node)| node)).any(has_pattern)
        }
        _ => false,
    }
}

fn misused(name: &str) -> StepError {
    let form = FORMS
        .iter()
        .find(|form| form.0 == name)
        .map_or("a value, with any approx(...) around it and not inside", |form| form.1);
    StepError::new("this is not something that a step can expect", format!("write {form}"))
}

fn too_many() -> StepError {
    StepError::new(
        format!("over {} unordered items cannot have patterns among them", Pattern::MAX_UNORDERED),
        "use `satisfies`",
    )
}
