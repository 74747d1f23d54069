//! Lays out one failure: the case, the calls that led to it, and how the answer differs.

use super::wording::place;
use super::{Page, Style, Tone};
use crate::outcome::{DiffLine, Explanation, Frame, Said};
use crate::text;

const BAR: (Tone, &str) = (Tone::Quiet, "│ ");

/// How one side of a diff is drawn.
struct Side {
    sign: &'static str,
    tone: Tone,
    /// For the words that differ.
    marked: Tone,
}

const EXPECTED: Side = Side { sign: "- ", tone: Tone::Good, marked: Tone::GoodMarked };
const ACTUAL: Side = Side { sign: "+ ", tone: Tone::Bad, marked: Tone::BadMarked };

/// For formats that carry failures as plain text.
pub fn plain(failures: &[Explanation], hint: Option<&String>) -> String {
    let mut page = Page::new(Style::PLAIN);
    for failure in failures {
        write(&mut page, 0, failure);
    }
    if let Some(hint) = hint {
        write_hint(&mut page, 0, hint);
    }
    page.take()
}

pub fn write_hint(page: &mut Page, indent: usize, hint: &str) {
    page.labelled(indent, (Tone::Accent, "hint: "), Tone::Plain, hint);
}

pub fn write(page: &mut Page, indent: usize, failure: &Explanation) {
    if !failure.case.is_empty() {
        page.prose(indent, Tone::Plain, &failure.case);
    }
    if !failure.command.is_empty() {
        page.labelled(indent, (Tone::Quiet, "$ "), Tone::Plain, &failure.command);
    }
    for file in &failure.files {
        match file.text.as_str() {
            "" => page.prose(indent, Tone::Quiet, &format!("{} is empty", file.path)),
            text => quote(page, indent, &format!("{}:", file.path), text),
        }
    }
    quote(page, indent, "input:", &failure.input);
    quote(page, indent, "the grader's secret input:", &failure.secret_input);
    write_conversation(page, indent, &failure.conversation);
    for step in &failure.steps {
        page.code(indent + 4, Tone::Quiet, step);
    }
    write_step(page, indent + 2, failure);
    if !failure.message.is_empty() {
        page.prose(indent, Tone::Strong, &failure.message);
    }
    write_diff(page, indent + 2, &failure.diff);
    for frame in &failure.trace {
        write_frame(page, indent + 2, frame);
    }
    for line in failure.detail.lines() {
        // Wrapping a line of the source excerpt would part it from the marks that point into it.
        if line.contains(" | ") {
            page.line(indent + 2, &[(Tone::Plain, line)])
        } else if let Some(frame) = place_named_by(line) {
            page.place(indent + 2, Tone::Plain, &frame, line)
        } else {
            page.prose(indent + 2, Tone::Plain, line)
        }
    }
    quote(page, indent, "it printed:", &failure.printed);
    for note in &failure.notes {
        page.prose(indent, Tone::Plain, note);
    }
}

/// The line to mark for a failure, and what to say there: where its error was raised, or a compiler's first complaint.
#[cfg(feature = "server")]
pub fn origin(failure: &Explanation) -> Option<(Frame, &str)> {
    match failure.trace.last() {
        Some(frame) => Some((frame.clone(), &failure.message)),
        None => Some((failure.detail.lines().find_map(place_named_by)?, failure.detail.lines().next()?)),
    }
}

/// A compiler begins such a line with `FILE:LINE`, or with an arrow and then that.
fn place_named_by(line: &str) -> Option<Frame> {
    let mut parts = line.trim_start().trim_start_matches("--> ").split(':');
    let file = parts.next().filter(|file| file.contains('.') && !file.contains('|'))?;
    Some(Frame { line: parts.next()?.parse().ok()?, file: file.to_owned(), ..Frame::default() })
}

fn quote(page: &mut Page, indent: usize, heading: &str, content: &str) {
    if !content.is_empty() {
        page.line(indent, &[(Tone::Quiet, heading)]);
        page.quoted(indent + 2, BAR, Tone::Plain, content);
    }
}

fn write_conversation(page: &mut Page, indent: usize, conversation: &[Said]) {
    if !conversation.is_empty() {
        page.line(indent, &[(Tone::Quiet, "conversation:")]);
    }
    for said in conversation {
        let (margin, tone, line) = match said {
            Said::Program(line) => ("yours  │ ", Tone::Plain, line.clone()),
            Said::Grader(line) => ("grader │ ", Tone::Accent, line.clone()),
            Said::Skipped(count) => ("       │ ", Tone::Quiet, format!("… {}", text::count(*count, "more line"))),
        };
        page.quoted(indent + 2, (Tone::Quiet, margin), tone, &line);
    }
}

fn write_step(page: &mut Page, indent: usize, failure: &Explanation) {
    let Explanation { step, expected, actual, .. } = failure;
    match (expected, actual) {
        _ if step.is_empty() => {}
        (Some(expected), Some(actual)) if failure.diff.is_empty() => {
            let longest = Page::width_of(expected).max(Page::width_of(actual));
            let fits = indent + Page::width_of(step) + longest + "-  ->   expected".len() <= page.style.width;
            if !fits {
                page.code(indent + 2, Tone::Plain, step);
            }
            let call = if fits { step.as_str() } else { " " };
            write_diff(
                page,
                indent,
                &[DiffLine::Expected(format!("{call} -> {expected}")), DiffLine::Actual(format!("{call} -> {actual}"))],
            );
        }
        (Some(expected), None) if failure.diff.is_empty() => {
            page.labelled(indent, (Tone::Bad, "> "), Tone::Plain, &format!("{step} -> {expected}"))
        }
        _ => page.labelled(indent, (Tone::Bad, "> "), Tone::Plain, step),
    }
}

fn write_diff(page: &mut Page, indent: usize, diff: &[DiffLine]) {
    let content = |line: &DiffLine| match line {
        DiffLine::Same(text) | DiffLine::Expected(text) | DiffLine::Actual(text) => text::inert(text),
    };
    let changed = || diff.iter().filter(|line| !matches!(line, DiffLine::Same(_)));
    let room = page.style.width.saturating_sub(indent + 2);
    let widest = changed().map(|line| Page::width_of(&content(line))).max().unwrap_or(0);
    let has_labels = widest + "  expected".len() <= room;
    // Each side is labelled on its first line only.
    let (mut expected_label, mut actual_label) = (Some("expected"), Some("yours"));
    for (at, line) in diff.iter().enumerate() {
        let (label, Side { sign, tone, marked }, partner) = match line {
            DiffLine::Same(text) => {
                page.prose(indent + 2, Tone::Quiet, text);
                continue;
            }
            DiffLine::Expected(_) => {
                (&mut expected_label, EXPECTED, diff.get(at + 1).filter(|next| matches!(next, DiffLine::Actual(_))))
            }
            DiffLine::Actual(_) => {
                (&mut actual_label, ACTUAL, diff[..at].last().filter(|last| matches!(last, DiffLine::Expected(_))))
            }
        };
        let text = content(line);
        if Page::width_of(&text) > room {
            page.labelled(indent, (tone, sign), tone, &text);
            continue;
        }
        let (start, middle, end) =
            partner.map_or((text.as_str(), "", ""), |partner| split_at_difference(&text, &content(partner)));
        let gap = (widest + 4).min(room.saturating_sub("expected".len())).saturating_sub(Page::width_of(&text));
        let label = label.take().filter(|_| has_labels).map_or_else(String::new, |label| " ".repeat(gap) + label);
        page.line(indent, &[(tone, sign), (tone, start), (marked, middle), (tone, end), (Tone::Quiet, &label)]);
    }
    if !has_labels {
        page.line(indent, &[(Tone::Quiet, "(- expected, + yours)")]);
    }
}

/// The start that `line` shares with `other`, the whole words that differ, and the end that they share.
fn split_at_difference<'a>(line: &'a str, other: &str) -> (&'a str, &'a str, &'a str) {
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum::<usize>()
    };
    let start = line[..shared(&mut line.chars().zip(other.chars()))].trim_end_matches(char::is_alphanumeric);
    let (rest, other_rest) = (&line[start.len()..], &other[start.len()..]);
    let end = rest[rest.len() - shared(&mut rest.chars().rev().zip(other_rest.chars().rev()))..]
        .trim_start_matches(char::is_alphanumeric);
    (start, &rest[..rest.len() - end.len()], end)
}

fn write_frame(page: &mut Page, indent: usize, frame: &Frame) {
    let function = if frame.function.is_empty() { String::new() } else { format!(", in {}", frame.function) };
    page.place(indent, Tone::Accent, frame, &format!("{}{function}", place(&frame.file, frame.cell, frame.line)));
    page.quoted(indent, BAR, Tone::Plain, &frame.source);
    if frame.folded > 0 {
        page.prose(indent, Tone::Quiet, &format!("… and {}", text::count(frame.folded, "more call")));
    }
}
