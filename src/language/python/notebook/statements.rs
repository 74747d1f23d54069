//! Finds where a statement ends, in a cell that need not be Python throughout.

use crate::language::python::tokens::length_of_string;

/// What [`scan`] finds, by offsets into its text.
pub struct Statement {
    /// That of its last line's break, or of the end of the text.
    pub end: usize,
    /// That of the `!` or `%` in `x = !ls` or `x = %magic`.
    pub assigned_escape: Option<usize>,
    /// Whether its last character outside strings and comments is a `?`.
    pub asks_for_help: bool,
}

/// The logical line that `text` starts with. It goes on while a bracket or a string is open, and after a backslash.
pub fn scan(text: &str) -> Statement {
    let bytes = text.as_bytes();
    let (mut at, mut depth, mut last) = (0, 0_usize, b' ');
    while let Some(&byte) = bytes.get(at) {
        let length = match byte {
            b'\n' if depth == 0 => break,
            b'!' | b'%' if depth == 0 && last == b'=' => {
                return Statement { end: end_of_escape(text, at), assigned_escape: Some(at), asks_for_help: false };
            }
            b'#' => bytes[at..].iter().take_while(|byte| **byte != b'\n').count(),
            b'"' | b'\'' => length_of_string(&bytes[at..]),
            b'\\' if bytes.get(at + 1) == Some(&b'\n') => 2,
            _ => 1,
        };
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !matches!(byte, b' ' | b'\t' | b'#' | b'\\') {
            last = byte;
        }
        at += length;
    }
    Statement { end: at, assigned_escape: None, asks_for_help: last == b'?' }
}

/// Quotes and brackets mean nothing in a magic or a shell line. Only a backslash carries it on.
pub fn end_of_escape(text: &str, start: usize) -> usize {
    let mut breaks = text[start..].match_indices('\n').map(|(at, _)| start + at);
    breaks.find(|at| !text[..*at].ends_with('\\')).unwrap_or(text.len())
}
