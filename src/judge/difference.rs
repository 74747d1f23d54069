//! Finds where two values, or two outputs, first part.

use crate::outcome::difference::{
    AFTER, BEFORE, Innermost, Item, Level, Lines, OutputDifference, Pair, TextDifference, ValueDifference,
};
use crate::outcome::failure::KEPT;
use crate::text;
use crate::value::output::{self, Comparison};
use crate::value::{Kind, Pattern, Transcript, Value, same, sorted, sorted_pairs};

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

fn between(mut expected: &Value, mut actual: &Value) -> ValueDifference {
    let whole = pair(expected, actual);
    let mut difference =
        ValueDifference { actual: String::new(), whole, is_sorted: false, levels: Vec::new(), innermost: None };
    while let (Some(wanted), Some(given), true) = (Entries::of(expected), Entries::of(actual), alike(expected, actual))
    {
        let at = (0..).map_while(|at| wanted.shared(&given, at)).count();
        let inner = wanted.get(at).zip(given.get(at)).filter(|(w, g)| wanted.len() == given.len() && w.has_key_of(g));
        let near = || at.saturating_sub(BEFORE)..at + AFTER;
        difference.levels.push(Level {
            is_set: matches!(wanted, Entries::Set(_)),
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

fn pair(expected: &Value, actual: &Value) -> Pair {
    Pair { expected: expected.brief(KEPT), actual: actual.brief(KEPT), depth: expected.depth() }
}

fn alike(a: &Value, b: &Value) -> bool {
    if let (Value::Items(a, _), Value::Items(b, _)) = (a, b) { a.fits(*b) } else { a.type_name() == b.type_name() }
}

fn innermost(expected: &Value, actual: &Value) -> Option<Innermost> {
    let are_numbers = expected.as_float().is_some() && actual.as_float().is_some();
    match (expected, actual) {
        (Value::Str(expected), Value::Str(actual)) => Some(Innermost::Texts(of_texts(expected, actual))),
        (Value::Other(_) | Value::None, _) | (_, Value::None) => None,
        _ if expected.type_name() == actual.type_name() || are_numbers || !actual.is_data() => None,
        _ => Some(Innermost::Types { expected: expected.type_name(), actual: actual.type_name() }),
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
    key: Option<&'a Value>,
    value: &'a Value,
}

impl Entry<'_> {
    fn has_key_of(&self, other: &Entry) -> bool {
        self.key.zip(other.key).is_none_or(|(a, b)| same(a, b, None))
    }

    fn is_same(&self, other: &Entry) -> bool {
        self.has_key_of(other) && same(self.value, other.value, None)
    }

    fn item(self) -> Item {
        Item { key: self.key.map(|key| key.brief(KEPT)), value: self.value.brief(KEPT) }
    }
}

/// A collection in the order in which it is compared. A list, which may be huge, is not copied.
enum Entries<'a> {
    InOrder(&'a [Value]),
    Set(Vec<&'a Value>),
    Dict(Vec<&'a (Value, Value)>),
}

impl<'a> Entries<'a> {
    fn of(value: &'a Value) -> Option<Entries<'a>> {
        match value {
            Value::Items(Kind::Set, items) => Some(Entries::Set(sorted(items))),
            Value::Items(_, items) => Some(Entries::InOrder(items)),
            _ => value.pairs().map(|pairs| Entries::Dict(sorted_pairs(pairs))),
        }
    }

    fn len(&self) -> usize {
        match self {
            Entries::InOrder(items) => items.len(),
            Entries::Set(items) => items.len(),
            Entries::Dict(pairs) => pairs.len(),
        }
    }

    fn get(&self, at: usize) -> Option<Entry<'a>> {
        match self {
            Entries::InOrder(items) => items.get(at).map(|value| Entry { key: None, value }),
            Entries::Set(items) => items.get(at).map(|value| Entry { key: None, value }),
            Entries::Dict(pairs) => pairs.get(at).map(|(key, value)| Entry { key: Some(key), value }),
        }
    }

    /// Our entry at `at`, if `other` has the same there.
    fn shared(&self, other: &Entries, at: usize) -> Option<Entry<'a>> {
        self.get(at).filter(|ours| other.get(at).is_some_and(|theirs| ours.is_same(&theirs)))
    }
}
