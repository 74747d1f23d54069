//! Cuts Python source into words and signs. Unlike a parser, it takes anything, and needs no stack for deep nesting.

use crate::text;

const PAIRS: [&str; 4] = ["==", "!=", "<=", ">="];

/// Each logical line's tokens. Comments are left out.
pub fn statements(source: &str) -> Vec<Vec<&str>> {
    let (mut statements, mut tokens) = (Vec::new(), Vec::new());
    let (mut rest, mut depth) = (source, 0_usize);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '#' => rest.find('\n').unwrap_or(rest.len()),
            '"' | '\'' => length_of_string(rest.as_bytes()),
            '\\' => rest.find('\n').map_or(rest.len(), |at| at + 1),
            _ if text::is_in_word(first) => rest.find(|c| !text::is_in_word(c)).unwrap_or(rest.len()),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        match first {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            '\n' if depth == 0 && !tokens.is_empty() => statements.push(std::mem::take(&mut tokens)),
            _ => {}
        }
        if !first.is_whitespace() && !matches!(first, '#' | '\\') {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    statements.push(tokens);
    statements
}

/// With its quotes. One that is not closed ends where Python would give up on it.
pub fn length_of_string(bytes: &[u8]) -> usize {
    let quote = if bytes.starts_with(&[bytes[0]; 3]) { &bytes[..3] } else { &bytes[..1] };
    let mut at = quote.len();
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if quote.len() == 1 => return at,
            _ if bytes[at..].starts_with(quote) => return at + quote.len(),
            _ => at += 1,
        }
    }
    bytes.len()
}
