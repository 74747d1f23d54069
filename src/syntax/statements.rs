//! Cuts a script of Python steps into its statements, and finds the arrow of each.

use std::ops::Range;

const BLOCK_OPENERS: [&str; 9] = ["def", "class", "async", "if", "for", "while", "try", "with", "match"];
const BLOCK_CONTINUERS: [&str; 4] = ["elif", "else", "except", "finally"];

/// One step, by its bytes in the script.
pub struct Span {
    pub range: Range<usize>,
    /// Those outside any bracket, string or function's heading.
    pub arrows: Vec<usize>,
}

/// A line, with those that brackets, strings or backslashes join to it.
struct LogicalLine<'a> {
    span: Span,
    indent: usize,
    first_word: &'a str,
    is_decorator: bool,
    ends_in_colon: bool,
}

pub fn split(script: &str) -> Vec<Span> {
    let (mut spans, mut lines) = (Vec::new(), logical_lines(script).into_iter().peekable());
    while let Some(first) = lines.next() {
        let is_block = first.is_decorator
            || (BLOCK_OPENERS.contains(&first.first_word) && (first.first_word != "match" || first.ends_in_colon));
        let (mut span, mut awaits_definition) = (first.span, first.is_decorator);
        while let Some(next) = lines.next_if(|next| {
            is_block && (awaits_definition || next.indent > first.indent || BLOCK_CONTINUERS.contains(&next.first_word))
        }) {
            awaits_definition &= next.is_decorator;
            span.range.end = next.span.range.end;
            span.arrows.extend(next.span.arrows);
        }
        spans.push(span);
    }
    spans
}

fn logical_lines(script: &str) -> Vec<LogicalLine<'_>> {
    let (mut lines, mut at) = (Vec::new(), 0);
    while at < script.len() {
        let start = at + script[at..].find(|c: char| c == '\n' || !c.is_whitespace()).unwrap_or(script.len() - at);
        let (mut span, next) = scan(script, start);
        let text = &script[span.range.clone()];
        let first_word = text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        if first_word == "def" || text.starts_with("async def") {
            span.arrows.clear();
        }
        if !text.is_empty() {
            let (is_decorator, ends_in_colon) = (text.starts_with('@'), text.ends_with(':'));
            lines.push(LogicalLine { span, indent: start - at, first_word, is_decorator, ends_in_colon });
        }
        at = next;
    }
    lines
}

/// The logical line at `start`, without any comment after it, and where the next begins.
fn scan(script: &str, start: usize) -> (Span, usize) {
    let bytes = script.as_bytes();
    let (mut span, mut depth, mut at) = (Span { range: start..start, arrows: Vec::new() }, 0usize, start);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\n' if depth == 0 => break,
            b'#' => at += bytes[at..].iter().take_while(|byte| **byte != b'\n').count(),
            b'"' | b'\'' => at = end_of_string(bytes, at - 1),
            b'\\' if bytes.get(at) == Some(&b'\n') => at += 1,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'-' if depth == 0 && bytes.get(at) == Some(&b'>') => span.arrows.push(at - 1),
            _ => {}
        }
        if byte != b'#' && !byte.is_ascii_whitespace() {
            span.range.end = at;
        }
    }
    (span, at)
}

pub fn without_comments(script: &str) -> String {
    let (mut kept, mut rest) = (String::new(), script);
    while let Some(at) = rest.find(['#', '"', '\'']) {
        if rest[at..].starts_with('#') {
            kept.push_str(rest[..at].trim_end_matches(' '));
            rest = rest[at..].trim_start_matches(|c| c != '\n');
        } else {
            let (through_string, after) = rest.split_at(end_of_string(rest.as_bytes(), at));
            kept.push_str(through_string);
            rest = after;
        }
    }
    kept + rest
}

/// One that is never closed ends with its line, for the parser to complain of.
fn end_of_string(bytes: &[u8], start: usize) -> usize {
    let triple = [bytes[start]; 3];
    let quote = if bytes[start..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
    let mut at = start + quote.len();
    while at < bytes.len() && !(quote.len() == 1 && bytes[at] == b'\n') {
        if bytes[at..].starts_with(quote) {
            return at + quote.len();
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}
