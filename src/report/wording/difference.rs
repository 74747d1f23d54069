//! Words for where two values, or two outputs, first part.

use super::line_diff::{self, Pairing};
use super::shapes;
use crate::outcome::difference::{
    AFTER, BEFORE, Holder, Innermost, Item, Level, Lines, OutputDifference, Pair, TextDifference, ValueDifference,
};
use crate::outcome::failure::Channel;
use crate::outcome::{DiffLine, Explanation};
use crate::text;
use crate::value::Value;

/// The longest that a value may be beside its step. Two that fit need no diff.
pub const VALUE_WIDTH: usize = 60;
const LINE_WIDTH: usize = 64;

pub fn of_values(difference: &ValueDifference) -> Explanation {
    let needs_diff = is_long(&difference.whole) || difference.whole.depth > 3;
    let mut explanation =
        Explanation { actual: Some(text::clip(&difference.actual, VALUE_WIDTH)), ..Explanation::default() };
    let mut path = String::new();
    for level in &difference.levels {
        let label = label(level);
        if needs_diff {
            let place = match &label {
                Some(label) if level.holder != Holder::Set => format!(" at {path}{label}"),
                _ => " below".to_owned(),
            };
            let remark = if difference.is_sorted { ", once both are sorted" } else { "" };
            explanation.message = format!("The first difference is{place}{remark}.{}", lengths(level));
            explanation.diff = items_diff(level);
        }
        path += &label.unwrap_or_default();
        if let (Holder::Object, Some(Pair { expected, actual, .. }), false) = (level.holder, &level.inner, needs_diff) {
            explanation.message =
                format!("The field `{}` should be {expected}, and is {actual}.", path.trim_start_matches('.'));
        }
        // Short collections are better seen whole, among their neighbours.
        if level.inner.as_ref().is_none_or(|inner| needs_diff && !is_long(inner) && inner.depth > 1) {
            return explanation;
        }
    }
    match &difference.innermost {
        Some(Innermost::Texts(texts)) => {
            explanation.notes.extend(odd_character(&texts.lines));
            if needs_diff && (path.is_empty() || texts.longest >= LINE_WIDTH / 2) {
                (explanation.message, explanation.diff) = of_texts(texts, &path);
            }
        }
        Some(Innermost::Types { expected, actual }) => {
            let place = if path.is_empty() { String::new() } else { format!(" at {path}") };
            explanation.notes.push(format!("The type{place} should be {expected}, and is {actual}."));
        }
        Some(shaped) if path.is_empty() => explanation.message = shapes::sentence(shaped),
        Some(shaped) => explanation.notes.push(format!("Inside {path}: {}", shapes::sentence(shaped))),
        None => {}
    }
    explanation
}

fn is_long(pair: &Pair) -> bool {
    [&pair.expected, &pair.actual].iter().any(|literal| literal.chars().nth(VALUE_WIDTH).is_some())
}

/// `[3]`, `["key"]` or `.field`, for the first item that differs.
fn label(level: &Level) -> Option<String> {
    let position = level.at.min(BEFORE);
    let item = level.expected.get(position).or(level.actual.get(position))?;
    let key = item.key.as_ref().map_or_else(|| level.at.to_string(), |key| text::clip(key, 30));
    Some(if level.holder == Holder::Object { format!(".{key}") } else { format!("[{key}]") })
}

fn lengths(level: &Level) -> String {
    if level.expected_length == level.actual_length {
        return String::new();
    }
    format!(" It should have {}, and has {}.", text::count(level.expected_length, "item"), level.actual_length)
}

fn items_diff(level: &Level) -> Vec<DiffLine> {
    let line = |item: &Item| match &item.key {
        Some(name) if level.holder == Holder::Object => format!("{name}={},", text::clip(&item.value, LINE_WIDTH)),
        Some(key) => format!("{}: {},", text::clip(key, LINE_WIDTH / 2), text::clip(&item.value, LINE_WIDTH)),
        None => format!("{},", text::clip(&item.value, LINE_WIDTH)),
    };
    let [old, new] = [&level.expected, &level.actual].map(|items| items.iter().map(line).collect::<Vec<_>>());
    let pairing = if level.expected_length == level.actual_length { Pairing::InStep } else { Pairing::Free };
    line_diff::of(&old, &new, pairing, level.at > BEFORE)
}

fn of_texts(texts: &TextDifference, path: &str) -> (String, Vec<DiffLine>) {
    let place = if path.is_empty() { String::new() } else { format!(" of {path}") };
    let quoted =
        |lines: Vec<String>| lines.iter().map(|line| Value::from(line.as_str()).to_string()).collect::<Vec<_>>();
    let [old, new] = in_view(&texts.lines).map(quoted);
    match texts.line {
        Some(line) => {
            let diff = line_diff::of(&old, &new, Pairing::Free, line > BEFORE);
            (format!("The first difference is on line {}{place}.", line + 1), diff)
        }
        None => {
            let diff = vec![DiffLine::Expected(old.concat()), DiffLine::Actual(new.concat())];
            (format!("The first difference is at index {}{place}.", texts.at), diff)
        }
    }
}

/// As the subject of a sentence.
pub fn subject(channel: &Channel) -> String {
    match channel {
        Channel::Stdout => "The output".to_owned(),
        Channel::Stderr => "The error output (stderr)".to_owned(),
        Channel::File(name) => format!("The file {name}"),
    }
}

pub fn of_outputs(channel: &Channel, difference: &OutputDifference) -> Explanation {
    let (OutputDifference { line, lines, .. }, subject) = (difference, subject(channel));
    let message = match (lines.actual.len() > lines.differing, lines.expected.len() > lines.differing) {
        (false, _) if *line == 0 && *channel == Channel::Stdout => "It printed nothing.".to_owned(),
        (false, _) if *line == 0 => format!("{subject} is empty."),
        (false, _) => format!("{subject} stops too soon, after line {line}."),
        (_, false) => format!("{subject} goes on too long, from line {}.", line + 1),
        _ => format!("{subject} differs on line {}.", line + 1),
    };
    let is_in_step = lines.expected.len() == lines.actual.len() && difference.has_same_line_count;
    let [old, new] = in_view(lines);
    let diff =
        line_diff::of(&old, &new, if is_in_step { Pairing::InStep } else { Pairing::Free }, *line > lines.differing);
    Explanation { message, diff, notes: odd_character(lines).into_iter().collect(), ..Explanation::default() }
}

/// A line diff of two short texts.
pub fn of_sources(expected: &str, actual: &str) -> Vec<DiffLine> {
    let lines = |source: &str| source.lines().take(AFTER).map(|line| text::clip(line, 160)).collect::<Vec<_>>();
    line_diff::of(&lines(expected), &lines(actual), Pairing::Free, false)
}

/// Both sides' lines, cut so that the place where they part can be seen.
fn in_view(lines: &Lines) -> [Vec<String>; 2] {
    let cut = |(at, line): (usize, &String)| {
        if at != lines.differing || lines.column <= LINE_WIDTH * 2 / 3 {
            return text::clip(line, LINE_WIDTH);
        }
        let rest: String = line.chars().skip(lines.column - LINE_WIDTH / 2).collect();
        format!("…{}", text::clip(&rest, LINE_WIDTH))
    };
    [&lines.expected, &lines.actual].map(|side| side.iter().enumerate().map(cut).collect())
}

/// Letters from different alphabets can look the same, and some characters look like nothing at all.
fn odd_character(lines: &Lines) -> Option<String> {
    let [expected, actual] = lines.parting();
    let code = |c: char| format!("U+{:04X}", c as u32);
    let is_unseen = |c: char| text::is_unseen(c) && !matches!(c, '\n' | '\t');
    match (expected.filter(|c| *c != '\n'), actual.filter(|c| *c != '\n')) {
        (Some(expected), Some(actual)) if !expected.is_ascii() || !actual.is_ascii() => Some(format!(
            "Where they first differ, the character should be {}, and is {}.",
            code(expected),
            code(actual)
        )),
        (None, Some(extra)) if is_unseen(extra) => {
            Some(format!("Your line ends with an extra character that cannot be seen: {}.", code(extra)))
        }
        (Some(lacking), None) if is_unseen(lacking) => {
            Some(format!("The line should end with a character that cannot be seen: {}.", code(lacking)))
        }
        _ => None,
    }
}
