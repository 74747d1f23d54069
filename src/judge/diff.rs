//! Shows where two long values, or two outputs, first part.

use similar::{Algorithm, ChangeTag};

use crate::outcome::{DiffLine, Failure};
use crate::text;
use crate::value::output::{self, Comparison};
use crate::value::{Kind, Pattern, Value, same, sorted, sorted_pairs};

/// Lines shown before the first difference, lines compared after it, and lines shown in all.
const BEFORE: usize = 2;
const AFTER: usize = 30;
const SHOWN: usize = 10;
const WIDTH: usize = 64;

/// Explains why `pattern` refuses `actual`. Values within `width` need no diff, as they are shown whole.
pub fn values(pattern: &Pattern, actual: &Value, width: usize) -> Failure {
    match (pattern, pattern.sorted_with(actual)) {
        (_, Some((expected, actual))) => between(&expected, &actual, width, ", once both are sorted"),
        (Pattern::Exact(expected), _) => between(expected, actual, width, ""),
        _ => between(&pattern.beside(actual), actual, width, ""),
    }
}

fn between(expected: &Value, actual: &Value, width: usize, remark: &str) -> Failure {
    let is_long = |value: &Value| value.brief(width).ends_with('…');
    let needs_diff = is_long(expected) || is_long(actual) || expected.depth() > 3;
    let (mut failure, mut path) = (Failure::default(), String::new());
    let (mut expected, mut actual) = (expected, actual);
    while let (Some(wanted), Some(given), true) = (Entries::of(expected), Entries::of(actual), alike(expected, actual))
    {
        let at = (0..).map_while(|at| wanted.shared(&given, at)).count();
        if needs_diff {
            let sizes = if wanted.len() == given.len() {
                String::new()
            } else {
                format!(" It should have {}, and has {}.", text::count(wanted.len(), "item"), given.len())
            };
            let place = wanted
                .get(at)
                .or(given.get(at))
                .filter(|_| expected.type_name() != "set")
                .map_or_else(String::new, |entry| format!(" at {path}{}", entry.label(at)));
            failure.message =
                format!("The first difference is{}{remark}.{sizes}", if place.is_empty() { " below" } else { &place });
            failure.diff = window(&wanted, &given, at);
        }
        match (wanted.get(at), given.get(at)) {
            (Some(w), Some(g)) if wanted.len() == given.len() && w.has_key_of(&g) => {
                path += &w.label(at);
                (expected, actual) = (w.value, g.value);
                if !is_long(expected) && !is_long(actual) && expected.depth() > 1 && needs_diff {
                    return failure;
                }
            }
            _ => return failure,
        }
    }
    match (expected, actual) {
        (Value::Str(wanted), Value::Str(given)) => strings(wanted, given, needs_diff, &path, &mut failure),
        (Value::Other(_) | Value::None, _) | (_, Value::None) => {}
        _ if expected.type_name() != actual.type_name()
            && expected.as_float().and(actual.as_float()).is_none()
            && actual.is_data() =>
        {
            let place = if path.is_empty() { String::new() } else { format!(" at {path}") };
            failure.notes.push(format!(
                "The type{place} should be {}, and is {}.",
                expected.type_name(),
                actual.type_name()
            ));
        }
        _ => {}
    }
    failure
}

fn alike(a: &Value, b: &Value) -> bool {
    if let (Value::Items(a, _), Value::Items(b, _)) = (a, b) { a.fits(*b) } else { a.type_name() == b.type_name() }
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

    fn label(&self, index: usize) -> String {
        format!("[{}]", self.key.map_or_else(|| index.to_string(), |key| key.brief(30)))
    }

    fn line(&self) -> String {
        format!(
            "{}{},",
            self.key.map_or_else(String::new, |key| format!("{}: ", key.brief(WIDTH / 2))),
            self.value.brief(WIDTH)
        )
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

fn window(wanted: &Entries, given: &Entries, at: usize) -> Vec<DiffLine> {
    let near = || at.saturating_sub(BEFORE)..at + AFTER;
    let old: Vec<String> = near().map_while(|at| wanted.get(at)).map(|entry| entry.line()).collect();
    // Floats that are close enough are not differences, though they print differently.
    let new: Vec<String> =
        near().map_while(|at| wanted.shared(given, at).or(given.get(at))).map(|entry| entry.line()).collect();
    aligned(&old, &new, at > BEFORE, wanted.len() == given.len())
}

fn strings(wanted: &str, given: &str, needs_diff: bool, path: &str, failure: &mut Failure) {
    let at = wanted.chars().zip(given.chars()).take_while(|(w, g)| w == g).count();
    failure.notes.extend(lookalike(wanted, given, at));
    if !needs_diff || (!path.is_empty() && wanted.len().max(given.len()) < WIDTH / 2) {
        return;
    }
    let place = if path.is_empty() { String::new() } else { format!(" of {path}") };
    let quoted = |line: &str, column: usize| Value::from(around(line, column).as_str()).to_string();
    if wanted.contains('\n') {
        let before: String = wanted.chars().take(at).collect();
        let (line, column) =
            (before.matches('\n').count(), before.rsplit('\n').next().unwrap_or_default().chars().count());
        let lines = |text: &str| {
            let numbered = text.split_inclusive('\n').enumerate().skip(line.saturating_sub(BEFORE)).take(AFTER);
            numbered.map(|(number, text)| quoted(text, if number == line { column } else { 0 })).collect::<Vec<_>>()
        };
        failure.message = format!("The first difference is on line {}{place}.", line + 1);
        failure.diff = aligned(&lines(wanted), &lines(given), line > BEFORE, false);
    } else {
        failure.message = format!("The first difference is at index {at}{place}.");
        failure.diff = vec![DiffLine::Expected(quoted(wanted, at)), DiffLine::Actual(quoted(given, at))];
    }
}

/// Letters from different alphabets, or an accent that is joined or separate, can look the same.
fn lookalike(wanted: &str, given: &str, at: usize) -> Option<String> {
    let (w, g) = wanted.chars().nth(at).zip(given.chars().nth(at)).filter(|(w, g)| !w.is_ascii() || !g.is_ascii())?;
    Some(format!("Where they first differ, the character should be U+{:04X}, and is U+{:04X}.", w as u32, g as u32))
}

/// Explains how `actual` differs from the `expected` output, if it does.
pub fn outputs(comparison: Comparison, expected: &[u8], actual: &[u8]) -> Option<Failure> {
    let at = comparison.mismatch(expected, actual)?;
    let before = BEFORE.min(at.expected).min(at.actual);
    let near = |text, line: usize| output::lines(text).skip(line - before).take(AFTER).collect::<Vec<&[u8]>>();
    let (wanted, mut given) = (near(expected, at.expected), near(actual, at.actual));
    for (theirs, ours) in given.iter_mut().zip(&wanted).filter(|(theirs, ours)| comparison.same_line(ours, theirs)) {
        *theirs = ours;
    }
    let first = |lines: &[&[u8]]| String::from_utf8_lossy(lines.get(before).copied().unwrap_or_default()).into_owned();
    let (wanted_line, given_line) = (first(&wanted), first(&given));
    let column = wanted_line.chars().zip(given_line.chars()).take_while(|(w, g)| w == g).count();
    let shown = |lines: &[&[u8]]| {
        let line = |(index, bytes): (usize, &&[u8])| {
            around(&String::from_utf8_lossy(bytes), if index == before { column } else { 0 })
        };
        lines.iter().enumerate().map(line).collect::<Vec<_>>()
    };
    let message = match (given.len() > before, wanted.len() > before) {
        (false, _) if at.actual == 0 => "It printed nothing.".to_owned(),
        (false, _) => format!("The output stops too soon, after line {}.", at.actual),
        (_, false) => format!("The output goes on too long, from line {}.", at.actual + 1),
        _ => format!("The output differs on line {}.", at.actual + 1),
    };
    let in_step = wanted.len() == given.len() && output::lines(expected).count() == output::lines(actual).count();
    let diff = aligned(&shown(&wanted), &shown(&given), at.actual > before, in_step);
    Some(Failure {
        message,
        diff,
        notes: lookalike(&wanted_line, &given_line, column).into_iter().collect(),
        ..Failure::default()
    })
}

/// A line diff of two short texts.
pub fn texts(expected: &str, actual: &str) -> Vec<DiffLine> {
    let lines = |text: &str| text.lines().take(AFTER).map(|line| text::clip(line, 160)).collect::<Vec<_>>();
    aligned(&lines(expected), &lines(actual), false, false)
}

/// The part of a line that has `column` in view.
fn around(line: &str, column: usize) -> String {
    match column.checked_sub(WIDTH * 2 / 3) {
        Some(1..) => format!(
            "…{}",
            text::clip(&line.chars().skip(column - WIDTH / 2).take(WIDTH + 1).collect::<String>(), WIDTH)
        ),
        _ => text::clip(line, WIDTH),
    }
}

/// A line diff, cut short. With `in_step`, lines are compared by position and never shifted.
fn aligned(old: &[String], new: &[String], more_before: bool, in_step: bool) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    if in_step {
        for (old, new) in old.iter().zip(new) {
            lines.extend(if old == new {
                vec![DiffLine::Same(old.clone())]
            } else {
                vec![DiffLine::Expected(old.clone()), DiffLine::Actual(new.clone())]
            });
        }
    } else {
        for op in similar::capture_diff_slices(Algorithm::Patience, old, new) {
            // So that a long run on one side cannot push the other out of view.
            let changes: Vec<_> = op.iter_changes(old, new).collect();
            for (tag, line) in [
                (ChangeTag::Equal, DiffLine::Same as fn(String) -> DiffLine),
                (ChangeTag::Delete, DiffLine::Expected),
                (ChangeTag::Insert, DiffLine::Actual),
            ] {
                let run = changes.iter().filter(|change| change.tag() == tag).map(|change| change.value().clone());
                let is_cut = tag != ChangeTag::Equal && run.clone().count() > SHOWN / 3;
                lines.extend(
                    run.take(if is_cut { SHOWN / 3 } else { AFTER }).chain(is_cut.then(|| "…".to_owned())).map(line),
                );
            }
        }
    }
    let is_same = |line: &DiffLine| matches!(line, DiffLine::Same(_));
    let last_change = lines.iter().take(SHOWN).rposition(|line| !is_same(line)).unwrap_or(0);
    let end = last_change
        + 1
        + lines
            .iter()
            .skip(last_change + 1)
            .take(BEFORE)
            .take_while(|line| !matches!(line, DiffLine::Expected(_)))
            .count();
    let ellipsis = |wanted: bool| wanted.then(|| DiffLine::Same("…".to_owned()));
    let more_after = ellipsis(lines.len() > end);
    ellipsis(more_before).into_iter().chain(lines.into_iter().take(end)).chain(more_after).collect()
}
