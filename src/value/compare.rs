//! Typed equality, and the ordering that lets sets and dicts ignore order.

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::data::{Form, Kind, Standard, Value};
use super::standard::canonical_decimal;

/// Pairing items by trial is quadratic, so larger collections are only paired by sorting.
pub(super) const MAX_PAIRED_BY_TRIAL: usize = 1000;

/// Whether `actual` is the `expected` value. A `tolerance` replaces the rules for numbers.
pub fn same(expected: &Value, actual: &Value, tolerance: Option<f64>) -> bool {
    match (expected, actual) {
        (Value::Other(_), _) | (_, Value::Other(_)) => false,
        (Value::Object(wanted), Value::Object(_) | Value::Nodes(_)) if wanted.class == actual.type_name() => {
            same_object(expected, actual, tolerance)
        }
        (Value::Nodes(wanted), Value::Nodes(given)) if wanted.class == given.class => {
            wanted.fields == given.fields && wanted.parting(given, &|w, g| same(w, g, tolerance)).is_none()
        }
        _ if actual.base().is_some() => actual.base().is_some_and(|base| same(expected, base, tolerance)),
        _ if expected.base().is_some() => expected.base().is_some_and(|base| same(base, actual, tolerance)),
        (Value::Standard(a, wanted), Value::Standard(b, given)) if a == b => {
            same_standard(*a, wanted, given, tolerance)
        }
        (Value::Items(Kind::Set, wanted), Value::Items(Kind::Set, given)) => {
            same_in_any_order(wanted, given, tolerance)
        }
        (Value::Items(a, wanted), Value::Items(b, given)) => {
            a.fits(*b) && wanted.len() == given.len() && wanted.iter().zip(given).all(|(w, g)| same(w, g, tolerance))
        }
        (Value::Dict(wanted) | Value::Record(wanted), Value::Dict(given) | Value::Record(given)) => {
            let textual = matches!(expected, Value::Record(_)) || matches!(actual, Value::Record(_));
            same_entries(wanted, given, textual, |w, g| same(w, g, tolerance))
        }
        (Value::Object(_) | Value::Nodes(_) | Value::Standard(..), _) => false,
        _ => match (expected.as_float(), actual.as_float(), tolerance) {
            _ if order(expected, actual).is_eq() => true,
            (Some(w), Some(g), Some(tolerance)) => within(w, g, tolerance),
            (Some(w), Some(g), None) if matches!(expected, Value::Float(_)) => {
                within(w, g, (w.abs() * 1e-9).max(1e-12))
            }
            _ => false,
        },
    }
}

fn same_object(expected: &Value, actual: &Value, tolerance: Option<f64>) -> bool {
    if let Some(member) = member_of(expected) {
        return member_of(actual) == Some(member);
    }
    let is_same =
        |(name, wanted): &(String, Value)| field_of(actual, name).is_some_and(|given| same(wanted, &given, tolerance));
    expected.fields().iter().all(is_same)
}

fn member_of(value: &Value) -> Option<&str> {
    let Value::Object(object) = value else { return None };
    if let Form::Member(name) = &object.form { Some(name) } else { None }
}

/// A field of an object, or of a node.
pub fn field_of<'a>(owner: &'a Value, name: &str) -> Option<Cow<'a, Value>> {
    match owner {
        Value::Nodes(nodes) => field_of(&nodes.as_object(), name).map(|value| Cow::Owned(value.into_owned())),
        _ => owner.fields().iter().find(|field| field.0 == name).map(|field| Cow::Borrowed(&field.1)),
    }
}

fn same_standard(standard: Standard, wanted: &[Value], given: &[Value], tolerance: Option<f64>) -> bool {
    match (standard, wanted, given) {
        (Standard::Decimal, [Value::Str(w)], [Value::Str(g)]) => match (tolerance, w.parse(), g.parse()) {
            (Some(tolerance), Ok(w), Ok(g)) => within(w, g, tolerance),
            _ => canonical_decimal(w) == canonical_decimal(g),
        },
        (Standard::Series | Standard::DataFrame, [w, wanted_index], [g, given_index]) => {
            let columns = w.pairs().unwrap_or_default().iter().zip(g.pairs().unwrap_or_default());
            same(w, g, tolerance)
                && columns.into_iter().all(|(w, g)| same(&w.0, &g.0, None))
                && (matches!(wanted_index, Value::None) || same(wanted_index, given_index, None))
        }
        _ => {
            // The parts of a date or a fraction are no measurements.
            let tolerance = tolerance.filter(|_| standard == Standard::Complex || standard.is_collection());
            wanted.len() == given.len() && wanted.iter().zip(given).all(|(w, g)| same(w, g, tolerance))
        }
    }
}

fn within(expected: f64, actual: f64, distance: f64) -> bool {
    // Rounding must not push a value that is on the bound, such as 1.1 for 1.0 ± 0.1, outside it.
    let rounding = if distance > 0.0 { f64::EPSILON * expected.abs().max(distance) } else { 0.0 };
    expected.is_finite() && (expected - actual).abs() <= distance + rounding
}

pub(super) fn same_in_any_order(wanted: &[Value], given: &[Value], tolerance: Option<f64>) -> bool {
    wanted.len() == given.len()
        && (sorted(wanted).iter().zip(sorted(given)).all(|(w, g)| same(w, g, tolerance))
            // Numbers that are merely close can sort differently on the two sides.
            || (wanted.len() <= MAX_PAIRED_BY_TRIAL && pair_up(wanted, given, |w, g| same(w, g, tolerance))))
}

/// Compares two dicts' entries. With `textual` keys, an integer key meets its digits.
pub(super) fn same_entries<T>(
    wanted: &[(Value, T)],
    given: &[(Value, Value)],
    textual: bool,
    accepts: impl Fn(&T, &Value) -> bool,
) -> bool {
    fn by_key<T>(pairs: &[(Value, T)], textual: bool) -> Vec<(Value, &T)> {
        let key = |key: &Value| match key {
            Value::Int(_) | Value::Big(_) if textual => Value::Str(key.to_string().into()),
            _ => key.clone(),
        };
        let mut pairs: Vec<_> = pairs.iter().map(|(k, v)| (key(k), v)).collect();
        pairs.sort_by(|a, b| order(&a.0, &b.0));
        pairs
    }
    wanted.len() == given.len()
        && by_key(wanted, textual)
            .iter()
            .zip(by_key(given, textual))
            .all(|(w, g)| same(&w.0, &g.0, None) && accepts(w.1, g.1))
}

/// Whether each wanted item can have a given item of its own that it accepts (bipartite matching).
pub(super) fn pair_up<T>(wanted: &[T], given: &[Value], accepts: impl Fn(&T, &Value) -> bool) -> bool {
    fn seat(
        who: usize,
        fits: &impl Fn(usize, usize) -> bool,
        owners: &mut [Option<usize>],
        asked: &mut [bool],
    ) -> bool {
        let free = (0..owners.len()).find(|&at| owners[at].is_none() && fits(who, at));
        let found = free.or_else(|| {
            (0..owners.len()).find(|&at| {
                if asked[at] || !fits(who, at) {
                    return false;
                }
                asked[at] = true;
                owners[at].is_some_and(|owner| seat(owner, fits, owners, asked))
            })
        });
        if let Some(at) = found {
            owners[at] = Some(who);
        }
        found.is_some()
    }
    let fits = |w: usize, g: usize| accepts(&wanted[w], &given[g]);
    let mut owners = vec![None; given.len()];
    wanted.len() == given.len()
        && (0..wanted.len()).all(|who| seat(who, &fits, &mut owners, &mut vec![false; given.len()]))
}

pub fn sorted(items: &[Value]) -> Vec<&Value> {
    let mut items: Vec<&Value> = items.iter().collect();
    items.sort_unstable_by(|a, b| order(a, b));
    items
}

pub fn sorted_pairs(pairs: &[(Value, Value)]) -> Vec<&(Value, Value)> {
    let mut pairs: Vec<_> = pairs.iter().collect();
    pairs.sort_unstable_by(|a, b| order(&a.0, &b.0));
    pairs
}

/// A total order in which numbers of any type sort together, exactly.
pub fn order(a: &Value, b: &Value) -> Ordering {
    fn in_turn<'a>(mut a: impl Iterator<Item = &'a Value>, mut b: impl Iterator<Item = &'a Value>) -> Ordering {
        loop {
            match (a.next(), b.next()) {
                (Some(a), Some(b)) => match order(a, b) {
                    Ordering::Equal => {}
                    unequal => return unequal,
                },
                (a, b) => return a.is_some().cmp(&b.is_some()),
            }
        }
    }
    let entries = |pairs| sorted_pairs(pairs).into_iter().flat_map(|(key, value)| [key, value]);
    let (a, b) = (a.plain(), b.plain());
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        _ if rank(a) != rank(b) => rank(a).cmp(&rank(b)),
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Str(a), Value::Str(b)) | (Value::Other(a), Value::Other(b)) => a.cmp(b),
        (Value::Bytes(a), Value::Bytes(b)) => a.cmp(b),
        (Value::Items(Kind::Set, a), Value::Items(_, b)) => in_turn(sorted(a).into_iter(), sorted(b).into_iter()),
        (Value::Items(_, a), Value::Items(_, b)) => in_turn(a.iter(), b.iter()),
        (Value::Dict(a) | Value::Record(a), Value::Dict(b) | Value::Record(b)) => in_turn(entries(a), entries(b)),
        (Value::Standard(Standard::Decimal, a), Value::Standard(Standard::Decimal, b)) => {
            let text =
                |parts: &[Value]| if let [Value::Str(text)] = parts { canonical_decimal(text) } else { String::new() };
            text(a).cmp(&text(b))
        }
        (Value::Nodes(a), Value::Nodes(b)) => {
            a.class.cmp(&b.class).then_with(|| in_turn(a.listing().iter(), b.listing().iter()))
        }
        (Value::Object(_) | Value::Standard(..), _) => (a.type_name(), member_of(a))
            .cmp(&(b.type_name(), member_of(b)))
            .then_with(|| in_turn(a.children(), b.children())),
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan())),
        (Value::Float(x), _) => float_against(*x, b),
        (_, Value::Float(x)) => float_against(*x, a).reverse(),
        _ => a.as_integer().cmp(&b.as_integer()),
    }
}

fn float_against(x: f64, integer: &Value) -> Ordering {
    match BigInt::from_f64(x.floor()) {
        Some(floor) => Some(floor).cmp(&integer.as_integer()).then((x > x.floor()).cmp(&false)),
        None if x < 0.0 => Ordering::Less,
        None => Ordering::Greater,
    }
}

fn rank(value: &Value) -> u8 {
    match value {
        Value::None => 0,
        Value::Bool(_) => 1,
        Value::Int(_) | Value::Big(_) | Value::Float(_) => 2,
        Value::Str(_) => 3,
        Value::Bytes(_) => 4,
        Value::Items(Kind::Set, _) => 5,
        Value::Items(..) => 6,
        Value::Dict(_) | Value::Record(_) => 7,
        Value::Standard(..) => 8,
        Value::Object(_) => 9,
        Value::Nodes(_) => 10,
        Value::Other(_) => 11,
    }
}
