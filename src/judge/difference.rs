//! Finds where two values, or two outputs, first part.

use super::shapes::{self, pair};
use crate::outcome::difference::{
    AFTER, BEFORE, Holder, Innermost, Item, Level, Lines, OutputDifference, TextDifference, ValueDifference,
};
use crate::outcome::failure::KEPT;
use crate::text;
use crate::value::output::{self, Comparison};
use crate::value::{Kind, Pattern, Standard, Transcript, Value, same, sorted, sorted_pairs};

/// Why `pattern` refuses `actual`.
pub fn of_values(pattern: &Pattern, actual: &Value) -> ValueDifference {
    let mut difference = match (pattern, pattern.sorted_with(actual)) {
        (_, Some((expected, actual))) => ValueDifference { is_sorted: true, ..between(&expected, &actual) },
        (Pattern::Exact(expected), _) => between(expected, actual),
        _ => between(&pattern.beside(actual), actual),
    };
    difference.actual = actual.brief(KEPT);
    difference
}

fn between<'v>(mut expected: &'v Value, mut actual: &'v Value) -> ValueDifference {
    // A node that is expected by its fields is compared as any object is.
    if let (Value::Object(_), Value::Nodes(nodes)) = (expected, actual) {
        return between(expected, &nodes.as_object());
    }
    let whole = pair(expected, actual);
    let mut difference =
        ValueDifference { actual: String::new(), whole, is_sorted: false, levels: Vec::new(), innermost: None };
    while let Some((wanted, given)) = Entries::of_both(expected, actual) {
        let at = (0..).map_while(|at| wanted.shared(&given, at)).count();
        let inner = wanted.get(at).zip(given.get(at)).filter(|(w, g)| wanted.len() == given.len() && w.has_key_of(g));
        let near = || at.saturating_sub(BEFORE)..at + AFTER;
        difference.levels.push(Level {
            holder: wanted.holder(),
            expected_length: wanted.len(),
            actual_length: given.len(),
            at,
            expected: near().map_while(|at| wanted.get(at)).map(Entry::item).collect(),
            // Floats that are close enough are not differences, though they print differently.
            actual: near().map_while(|at| wanted.shared(&given, at).or(given.get(at))).map(Entry::item).collect(),
            inner: inner.as_ref().map(|(w, g)| pair(w.value, g.value)),
        });
        let Some((w, g)) = inner else { return difference };
        (expected, actual) = (w.value, g.value);
    }
    difference.innermost = innermost(expected, actual);
    difference
}

fn alike(a: &Value, b: &Value) -> bool {
    if let (Value::Items(a, _), Value::Items(b, _)) = (a, b) { a.fits(*b) } else { a.type_name() == b.type_name() }
}

fn innermost(expected: &Value, actual: &Value) -> Option<Innermost> {
    let are_numbers = expected.as_float().is_some() && actual.as_float().is_some();
    match (expected, actual) {
        (Value::Str(expected), Value::Str(actual)) => Some(Innermost::Texts(of_texts(expected, actual))),
        (Value::Other(_) | Value::None, _) | (_, Value::None) => None,
        _ if expected.type_name() == actual.type_name() => shapes::difference(expected, actual),
        _ if are_numbers || !actual.is_data() => None,
        _ => {
            Some(Innermost::Types { expected: expected.type_name().to_owned(), actual: actual.type_name().to_owned() })
        }
    }
}

fn of_texts(expected: &str, actual: &str) -> TextDifference {
    let at = shared_start(expected, actual);
    let longest = expected.len().max(actual.len());
    if !expected.contains('\n') {
        return TextDifference { at, line: None, longest, lines: lines(&[expected], &[actual], 0) };
    }
    let line = expected.chars().take(at).filter(|c| *c == '\n').count();
    let [expected, actual] = [expected, actual]
        .map(|text| text.split_inclusive('\n').skip(line.saturating_sub(BEFORE)).take(AFTER).collect::<Vec<_>>());
    TextDifference { at, line: Some(line), longest, lines: lines(&expected, &actual, line.min(BEFORE)) }
}

/// How `transcript` differs from the `expected` output, unless some reading of it does not.
pub fn of_outputs(comparison: Comparison, expected: &[u8], transcript: &Transcript) -> Option<OutputDifference> {
    let readings = transcript.readings(comparison, expected);
    let mismatches =
        readings.iter().map(|reading| comparison.mismatch(expected, reading)).collect::<Option<Vec<_>>>()?;
    let (actual, at) = (readings.first()?, mismatches.first()?);
    let before = BEFORE.min(at.expected).min(at.actual);
    let near = |text, line: usize| output::lines(text).skip(line - before).take(AFTER).collect::<Vec<&[u8]>>();
    let (wanted, mut given) = (near(expected, at.expected), near(actual, at.actual));
    for (theirs, ours) in given.iter_mut().zip(&wanted).filter(|(theirs, ours)| comparison.same_line(ours, theirs)) {
        *theirs = ours;
    }
    let [wanted, given] = [wanted, given].map(|side| side.into_iter().map(String::from_utf8_lossy).collect::<Vec<_>>());
    Some(OutputDifference {
        line: at.actual,
        has_same_line_count: output::lines(expected).count() == output::lines(actual).count(),
        is_empty: actual.is_empty(),
        lines: lines(&wanted, &given, before),
    })
}

fn lines<T: AsRef<str>>(expected: &[T], actual: &[T], differing: usize) -> Lines {
    let [wanted, given] = [expected, actual].map(|side| side.get(differing).map_or("", T::as_ref));
    let column = shared_start(wanted, given);
    let dropped = column.saturating_sub(KEPT / 2);
    let kept = |(at, line): (usize, &T)| {
        let start = if at == differing { line.as_ref().char_indices().nth(dropped) } else { None };
        text::clip(&line.as_ref()[start.map_or(0, |(start, _)| start)..], KEPT)
    };
    let [expected, actual] = [expected, actual].map(|side| side.iter().enumerate().map(kept).collect());
    Lines { differing, column: column - dropped, expected, actual }
}

/// In characters.
fn shared_start(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count()
}

/// An item of a collection, with its key if it has one.
struct Entry<'a> {
    key: Key<'a>,
    value: &'a Value,
}

enum Key<'a> {
    Position,
    Value(&'a Value),
    Field(&'a str),
}

impl Entry<'_> {
    fn has_key_of(&self, other: &Entry) -> bool {
        if let (Key::Value(a), Key::Value(b)) = (&self.key, &other.key) { same(a, b, None) } else { true }
    }

    fn is_same(&self, other: &Entry) -> bool {
        self.has_key_of(other) && same(self.value, other.value, None)
    }

    fn item(self) -> Item {
        let key = match self.key {
            Key::Position => None,
            Key::Value(key) => Some(key.brief(KEPT)),
            Key::Field(name) => Some(name.to_owned()),
        };
        Item { key, value: self.value.brief(KEPT) }
    }
}

/// A collection in the order in which it is compared. A list, which may be huge, is not copied.
enum Entries<'a> {
    InOrder(&'a [Value]),
    Set(Vec<&'a Value>),
    Dict(Vec<&'a (Value, Value)>),
    Fields(Vec<&'a (String, Value)>),
}

impl<'a> Entries<'a> {
    /// If the two are collections of one kind. Of two objects, only the fields that are expected count.
    fn of_both(expected: &'a Value, actual: &'a Value) -> Option<(Entries<'a>, Entries<'a>)> {
        let wanted = expected.fields();
        if wanted.is_empty() || expected.type_name() != actual.type_name() {
            let (expected, actual) = (expected.plain(), actual.plain());
            return Entries::of(expected).zip(Entries::of(actual)).filter(|_| alike(expected, actual));
        }
        let given = wanted.iter().map(|(name, _)| actual.fields().iter().find(|field| field.0 == *name));
        Some((Entries::Fields(wanted.iter().collect()), Entries::Fields(given.collect::<Option<_>>()?)))
    }

    fn holder(&self) -> Holder {
        match self {
            Entries::InOrder(_) | Entries::Dict(_) => Holder::Indexed,
            Entries::Set(_) => Holder::Set,
            Entries::Fields(_) => Holder::Object,
        }
    }

    fn of(value: &'a Value) -> Option<Entries<'a>> {
        match value {
            Value::Items(Kind::Set, items) => Some(Entries::Set(sorted(items))),
            Value::Items(_, items) => Some(Entries::InOrder(items)),
            Value::Standard(Standard::Deque, parts) => Entries::of(parts.first()?),
            _ => value.pairs().map(|pairs| Entries::Dict(sorted_pairs(pairs))),
        }
    }

    fn len(&self) -> usize {
        match self {
            Entries::InOrder(items) => items.len(),
            Entries::Set(items) => items.len(),
            Entries::Dict(pairs) => pairs.len(),
            Entries::Fields(fields) => fields.len(),
        }
    }

    fn get(&self, at: usize) -> Option<Entry<'a>> {
        match self {
            Entries::InOrder(items) => items.get(at).map(|value| Entry { key: Key::Position, value }),
            Entries::Set(items) => items.get(at).map(|value| Entry { key: Key::Position, value }),
            Entries::Dict(pairs) => pairs.get(at).map(|(key, value)| Entry { key: Key::Value(key), value }),
            Entries::Fields(fields) => fields.get(at).map(|(name, value)| Entry { key: Key::Field(name), value }),
        }
    }

    /// Our entry at `at`, if `other` has the same there.
    fn shared(&self, other: &Entries, at: usize) -> Option<Entry<'a>> {
        self.get(at).filter(|ours| other.get(at).is_some_and(|theirs| ours.is_same(&theirs)))
    }
}
