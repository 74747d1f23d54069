//! Source as tokens, with no comments and no lifetimes, and ways to step over what is in brackets.

use std::borrow::Cow;

use rustc_lexer::TokenKind;

use crate::language::code::Code;
use crate::language::protocol::Place;
use crate::text;

pub type Tokens<'s> = &'s [&'s str];

pub struct Lexed<'s> {
    pub path: &'s str,
    pub text: &'s str,
    /// Each is a part of `text`.
    pub tokens: Vec<&'s str>,
}

/// Gives `work` every source file of `code`.
pub fn with_sources<T>(code: &Code, work: impl FnOnce(&[Lexed]) -> T) -> T {
    let texts: Vec<(&str, Cow<str>)> = code.sources().map(|file| (&*file.path, text::decode(&file.bytes))).collect();
    let sources: Vec<Lexed> = texts.iter().map(|(path, text)| Lexed { path, text, tokens: lex(text) }).collect();
    work(&sources)
}

fn lex(text: &str) -> Vec<&str> {
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < text.len() {
        let token = rustc_lexer::first_token(&text[at..]);
        let is_pair = ["::", "->"].iter().any(|pair| text[at..].starts_with(pair));
        let end = at + if is_pair { 2 } else { token.len };
        match token.kind {
            TokenKind::Whitespace | TokenKind::LineComment | TokenKind::BlockComment { .. } => {}
            TokenKind::Lifetime { .. } => {}
            _ => tokens.push(&text[at..end]),
        }
        at = end;
    }
    tokens
}

impl Lexed<'_> {
    /// Where in `text` one of `tokens` starts.
    pub fn offset(&self, token: &str) -> usize {
        token.as_ptr().addr() - self.text.as_ptr().addr()
    }

    pub fn place(&self, token: &str) -> Place {
        let line = 1 + self.text[..self.offset(token)].matches('\n').count();
        Place { file: self.path.to_owned(), line, function: String::new() }
    }
}

/// The first of `wanted` that is outside all brackets. In a type or a signature, `<` and `>` are brackets too.
fn position(tokens: Tokens, wanted: &[&str], is_type: bool) -> Option<usize> {
    let mut depth = 0_usize;
    tokens.iter().position(|token| {
        let is_wanted = depth == 0 && wanted.contains(token);
        match *token {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            "<" if is_type => depth += 1,
            ">" if is_type => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_wanted
    })
}

/// What comes before the first of `wanted` outside all brackets, and the rest, starting with that.
pub fn until<'s>(tokens: Tokens<'s>, wanted: &[&str]) -> (Tokens<'s>, Tokens<'s>) {
    tokens.split_at(position(tokens, wanted, false).unwrap_or(tokens.len()))
}

/// What comes before and after the first of `wanted` in a type or a signature.
pub fn around<'s>(tokens: Tokens<'s>, wanted: &[&str]) -> (Tokens<'s>, Tokens<'s>) {
    position(tokens, wanted, true).map_or((tokens, &[]), |at| (&tokens[..at], &tokens[at + 1..]))
}

/// What is within the bracket that `tokens` start with, if they do, and what follows.
pub fn bracketed(tokens: Tokens<'_>) -> (Tokens<'_>, Tokens<'_>) {
    match tokens {
        ["<", rest @ ..] => around(rest, &[">"]),
        ["(" | "[" | "{", rest @ ..] => {
            let (inside, closed) = until(rest, &[")", "]", "}"]);
            (inside, closed.get(1..).unwrap_or_default())
        }
        _ => (&[], tokens),
    }
}

/// The parts of a list of types, parameters or bounds.
pub fn separated<'s>(mut tokens: Tokens<'s>, separator: &str) -> Vec<Tokens<'s>> {
    let mut parts = Vec::new();
    while !tokens.is_empty() {
        let (part, rest) = around(tokens, &[separator]);
        if !part.is_empty() {
            parts.push(part);
        }
        tokens = rest;
    }
    parts
}

/// `Map` and `[K, V]` for `a::Map<K, V>`.
pub fn name_and_arguments(tokens: Tokens<'_>) -> (&str, Vec<Tokens<'_>>) {
    let (path, arguments) = until(tokens, &["<"]);
    (path.last().unwrap_or(&""), separated(bracketed(arguments).0, ","))
}
