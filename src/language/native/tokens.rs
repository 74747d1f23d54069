//! Splits a source into tokens, well enough to see what it declares and includes. Macros are not expanded.

use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub text: &'s str,
    pub line: usize,
    /// In bytes, from 0.
    pub column: usize,
}

pub struct Directive<'s> {
    /// `include`, `define` and so on.
    pub name: &'s str,
    /// The remainder of its first line.
    pub rest: &'s str,
    pub line: usize,
    pub is_before_any_code: bool,
}

pub struct Lexed<'s> {
    pub path: &'s str,
    pub tokens: Vec<Token<'s>>,
    pub directives: Vec<Directive<'s>>,
}

impl Token<'_> {
    pub fn is_name(&self) -> bool {
        self.text.starts_with(|c: char| is_word_part(c) && !c.is_ascii_digit()) && !self.text.ends_with('"')
    }
}

impl<'s> Directive<'s> {
    /// The file that it includes, in either kind of quotes.
    pub fn included(&self) -> Option<&'s str> {
        let quoted = self.rest.strip_prefix(['"', '<']).filter(|_| self.name == "include")?;
        Some(quoted.split_once(['"', '>'])?.0)
    }

    pub fn defined(&self) -> Option<&'s str> {
        (self.name == "define").then(|| &self.rest[..word_length(self.rest)])
    }
}

impl<'s> Lexed<'s> {
    pub fn new(path: &'s str, source: &'s str) -> Lexed<'s> {
        let mut lexed = Lexed { path, tokens: Vec::new(), directives: Vec::new() };
        let (mut rest, mut line, mut column) = (source, 1, 0);
        // How many conditionals deep we are in a branch that does not count, such as an `#if 0`.
        let mut disabled = 0_usize;
        // How many braces are open now, and were as each conditional began.
        let (mut braces, mut conditionals) = (0_isize, Vec::new());
        while let Some(first) = rest.chars().next() {
            let text = &rest[..length_of_next(rest, first)];
            if first == '#' {
                let words = text[1..].lines().next().unwrap_or_default().trim();
                let (name, after) = words.split_at(word_length(words));
                match (name, disabled) {
                    ("if", 0) if after.split_whitespace().next() == Some("0") => disabled = 1,
                    // Where each branch opens the same brace, only one may count.
                    ("else" | "elif", 0) if conditionals.pop_if(|before| *before != braces).is_some() => disabled = 1,
                    (_, 0) => {
                        match name {
                            "if" | "ifdef" | "ifndef" => conditionals.push(braces),
                            "endif" => _ = conditionals.pop(),
                            _ => {}
                        }
                        let is_before_any_code = lexed.tokens.is_empty();
                        lexed.directives.push(Directive { name, rest: after.trim(), line, is_before_any_code });
                    }
                    ("if" | "ifdef" | "ifndef", _) => disabled += 1,
                    ("endif", _) => disabled -= 1,
                    ("else" | "elif", 1) => {
                        conditionals.push(braces);
                        disabled = 0;
                    }
                    _ => {}
                }
            } else if disabled == 0 && !first.is_whitespace() && !text.starts_with("//") && !text.starts_with("/*") {
                braces += isize::from(text == "{") - isize::from(text == "}");
                lexed.tokens.push(Token { text, line, column });
            }
            line += text.matches('\n').count();
            column = text.rfind('\n').map_or(column + text.len(), |at| text.len() - at - 1);
            rest = &rest[text.len()..];
        }
        lexed
    }
}

pub fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn word_length(text: &str) -> usize {
    text.find(|c| !is_word_part(c)).unwrap_or(text.len())
}

/// Of the token, comment, directive or space that `rest` starts with.
fn length_of_next(rest: &str, first: char) -> usize {
    let through = |end: &str, from: usize| rest[from..].find(end).map_or(rest.len(), |at| from + at + end.len());
    match first {
        '/' if rest.starts_with("/*") => through("*/", 2),
        '/' if rest.starts_with("//") => line_length(rest),
        '#' => {
            let line = &rest[..line_length(rest)];
            // A comment may run on past the line.
            line.rfind("/*").filter(|at| !line[*at..].contains("*/") && !line.contains("//")).unwrap_or(line.len())
        }
        '"' | '\'' => quoted_length(rest, first),
        _ if rest.starts_with("::") || rest.starts_with("->") => 2,
        '0'..='9' => rest.find(|c| !is_word_part(c) && c != '\'' && c != '.').unwrap_or(rest.len()),
        _ if is_word_part(first) => {
            let (word, after) = rest.split_at(word_length(rest));
            let is_raw = ["R", "u8R", "LR"].contains(&word) && after.starts_with('"');
            match after.bytes().take(18).position(|byte| byte == b'(').filter(|_| is_raw) {
                Some(open) => through(&format!("){}\"", &after[1..open]), word.len() + open),
                None => word.len(),
            }
        }
        _ => first.len_utf8(),
    }
}

/// With the lines that backslashes join to it.
fn line_length(rest: &str) -> usize {
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    ends.find(|at| !rest[..*at].trim_end_matches('\r').ends_with('\\')).unwrap_or(rest.len())
}

fn quoted_length(rest: &str, quote: char) -> usize {
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => _ = characters.next(),
            '\n' => return at,
            _ if c == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}

/// The position just past the bracket that closes the one at `open`.
pub fn past_group(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate().skip(open) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth <= 1 => return at + 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}

/// The text of the token `at` a position. Beyond either end there is only `;`.
pub fn text_at<'s>(tokens: &[Token<'s>], at: usize) -> &'s str {
    tokens.get(at).map_or(";", |token| token.text)
}

/// The statement that the token `at` a position is in, as far as the nearest semicolons or braces.
pub fn statement_around<'t, 's>(tokens: &'t [Token<'s>], at: usize) -> &'t [Token<'s>] {
    &tokens[extent_of_statement(tokens, at)]
}

pub fn extent_of_statement(tokens: &[Token], at: usize) -> Range<usize> {
    const REACH: usize = 200;
    let is_within = |token: &&Token| !matches!(token.text, ";" | "{" | "}");
    let before = tokens[..at].iter().rev().take(REACH).take_while(is_within).count();
    let after = tokens[at..].iter().take(REACH).take_while(is_within).count();
    at - before..at + after
}

/// The positions of the tokens that are in no brackets, round, square, curly or angled. Opening ones are among them.
pub fn outermost<'t>(tokens: &'t [Token]) -> impl Iterator<Item = usize> + 't {
    let (mut next, mut angles) = (0, 0_usize);
    std::iter::from_fn(move || {
        loop {
            let (at, text, was_outside) = (next, tokens.get(next)?.text, angles == 0);
            next = if matches!(text, "(" | "[" | "{") { past_group(tokens, at) } else { at + 1 };
            match text {
                "<" if at > 0 && tokens[at - 1].is_name() && tokens[at - 1].text != "operator" => angles += 1,
                ">" => angles = angles.saturating_sub(1),
                _ => {}
            }
            if was_outside {
                return Some(at);
            }
        }
    })
}

pub fn split_at_commas<'t, 's>(tokens: &'t [Token<'s>]) -> Vec<&'t [Token<'s>]> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for comma in outermost(tokens).filter(|at| tokens[*at].text == ",") {
        parts.push(&tokens[start..comma]);
        start = comma + 1;
    }
    if start < tokens.len() {
        parts.push(&tokens[start..]);
    }
    parts
}

pub fn contains(tokens: &[Token], word: &str) -> bool {
    tokens.iter().any(|token| token.text == word)
}
