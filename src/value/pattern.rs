//! An expected value, which may leave some freedom.

use std::fmt;

use regex::Regex;

use super::compare::{MAX_PAIRED_BY_TRIAL, pair_up, same_entries, same_in_any_order};
use super::{Form, Kind, Object, Value, field_of, same, sorted, write_items, write_separated};

#[derive(Clone, Debug)]
pub enum Pattern {
    Exact(Value),
    Approx(Value, f64),
    OneOf(Vec<Pattern>),
    /// The expression as written, and compiled to match a whole string.
    Matches(String, Regex),
    /// A list or tuple pattern, whose items may come in any order.
    Unordered(Box<Pattern>),
    /// A collection with a pattern somewhere inside.
    Items(Kind, Vec<Pattern>),
    Dict(Vec<(Value, Pattern)>),
    /// A class, and some of its fields.
    Object(String, Vec<(String, Pattern)>),
}

impl Pattern {
    /// The most items in an unordered collection that has patterns among them.
    pub const MAX_UNORDERED: usize = MAX_PAIRED_BY_TRIAL;

    pub fn accepts(&self, actual: &Value) -> bool {
        let actual =
            if matches!(self, Pattern::Object(..) | Pattern::Exact(_) | Pattern::Approx(..) | Pattern::OneOf(_)) {
                actual
            } else {
                actual.plain()
            };
        match (self, actual) {
            (Pattern::Object(class, _), _) if class != actual.type_name() => {
                actual.base().is_some_and(|base| self.accepts(base))
            }
            (Pattern::Object(_, fields), _) => {
                let holds = |(name, wanted): &(String, Pattern)| {
                    field_of(actual, name).is_some_and(|given| wanted.accepts(&given))
                };
                fields.iter().all(holds)
            }
            (Pattern::Exact(value), _) => same(value, actual, None),
            (Pattern::Approx(value, tolerance), _) => same(value, actual, Some(*tolerance)),
            (Pattern::OneOf(choices), _) => choices.iter().any(|choice| choice.accepts(actual)),
            (Pattern::Matches(_, regex), Value::Str(text)) => regex.is_match(text),
            (Pattern::Unordered(inner), Value::Items(kind, given)) => match &**inner {
                Pattern::Exact(Value::Items(k, wanted)) => k.fits(*kind) && same_in_any_order(wanted, given, None),
                Pattern::Items(k, wanted) => k.fits(*kind) && pair_up(wanted, given, Pattern::accepts),
                _ => false,
            },
            (Pattern::Items(Kind::Set, wanted), Value::Items(Kind::Set, given)) => {
                pair_up(wanted, given, Pattern::accepts)
            }
            (Pattern::Items(k, wanted), Value::Items(kind, given)) => {
                k.fits(*kind) && wanted.len() == given.len() && wanted.iter().zip(given).all(|(w, g)| w.accepts(g))
            }
            (Pattern::Dict(wanted), Value::Dict(given)) => same_entries(wanted, given, false, Pattern::accepts),
            (Pattern::Dict(wanted), Value::Record(given)) => same_entries(wanted, given, true, Pattern::accepts),
            _ => false,
        }
    }

    /// A value to lay beside `actual` in a diff: like it wherever this pattern accepts it.
    pub fn beside(&self, actual: &Value) -> Value {
        match (self, actual) {
            (Pattern::Exact(value), _) => value.clone(),
            _ if self.accepts(actual) => actual.clone(),
            (Pattern::Approx(Value::Items(kind, items), tolerance), _) if *kind != Kind::Set => {
                Pattern::Items(*kind, items.iter().map(|item| Pattern::Approx(item.clone(), *tolerance)).collect())
                    .beside(actual)
            }
            (Pattern::Items(kind, wanted), Value::Items(_, given)) if *kind != Kind::Set => {
                let beside = |(at, item): (usize, &Pattern)| item.beside(given.get(at).unwrap_or(&Value::None));
                Value::Items(*kind, wanted.iter().enumerate().map(beside).collect())
            }
            (Pattern::Dict(wanted), Value::Dict(given) | Value::Record(given)) => {
                let find = |key| given.iter().find(|(k, _)| same(key, k, None)).map_or(&Value::None, |(_, v)| v);
                Value::Dict(wanted.iter().map(|(key, item)| (key.clone(), item.beside(find(key)))).collect())
            }
            (Pattern::Approx(Value::Standard(standard, parts), tolerance), Value::Standard(_, given))
                if standard.is_collection() && !given.is_empty() =>
            {
                let mut parts = parts.clone();
                parts[0] = Pattern::Approx(parts[0].clone(), *tolerance).beside(&given[0]);
                Value::Standard(*standard, parts)
            }
            (Pattern::Approx(Value::Dict(pairs), tolerance), Value::Dict(_) | Value::Record(_)) => {
                let approx = |(key, item): &(Value, Value)| (key.clone(), Pattern::Approx(item.clone(), *tolerance));
                Pattern::Dict(pairs.iter().map(approx).collect()).beside(actual)
            }
            (Pattern::Object(class, fields), _) => {
                let beside = |(name, wanted): &(String, Pattern)| {
                    (name.clone(), wanted.beside(field_of(actual, name).as_deref().unwrap_or(&Value::None)))
                };
                let form = Form::Fields(fields.iter().map(beside).collect());
                Value::Object(Box::new(Object { class: class.clone(), form, base: None }))
            }
            _ => Value::Other(self.to_string().into()),
        }
    }

    /// For an unordered list of plain values, both sides sorted, so that a diff lines them up.
    pub fn sorted_with(&self, actual: &Value) -> Option<(Value, Value)> {
        let Pattern::Unordered(inner) = self else { return None };
        let sort = |value: &Value| match value {
            Value::Items(kind, items) => Some(Value::Items(*kind, sorted(items).into_iter().cloned().collect())),
            _ => None,
        };
        let Pattern::Exact(wanted) = &**inner else { return None };
        // A far larger answer is not worth copying.
        if actual.size() >= 2 * wanted.size() + 1000 {
            return None;
        }
        sort(wanted).zip(sort(actual))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Pattern::Exact(value) => value.fmt(f),
            Pattern::Approx(value, tolerance) => write!(f, "approx({value}, {tolerance:?})"),
            Pattern::OneOf(choices) => write_separated(f, "one_of(", choices, ")"),
            Pattern::Matches(source, _) => write!(f, "matches({})", Value::from(source.as_str())),
            Pattern::Unordered(inner) => write!(f, "unordered({inner})"),
            Pattern::Items(kind, items) => write_items(f, *kind, items),
            Pattern::Object(class, fields) => write_separated(
                f,
                &format!("{class}("),
                fields.iter().map(|(name, item)| format!("{name}={item}")),
                ")",
            ),
            Pattern::Dict(pairs) => {
                write_separated(f, "{", pairs.iter().map(|(key, item)| format!("{key}: {item}")), "}")
            }
        }
    }
}
