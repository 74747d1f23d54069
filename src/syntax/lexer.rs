//! Python's tokens, as far as steps and stubs need them.

use num_bigint::BigInt;

use super::error::SyntaxError;
use crate::value::{Standard, Value};

const MAX_DIGITS: usize = 100_000;
/// Longest first, so that `**` is not read as two `*`.
const SYMBOLS: [&str; 31] = [
    "...", "->", "**", "//", "<<", ">>", "==", "!=", "<=", ">=", "=>", "(", ")", "[", "]", "{", "}", ",", ":", ".",
    "=", "+", "-", "*", "/", "%", "<", ">", "|", "@", ";",
];

#[derive(Clone, Debug)]
pub enum Token<'a> {
    Name(&'a str),
    Literal(Value),
    Symbol(&'static str),
    /// A line break outside any bracket, or the end of the text.
    End,
}

/// Hands out the tokens of a text, one at a time.
#[derive(Clone)]
pub struct Lexer<'a> {
    pub source: &'a str,
    pub token: Token<'a>,
    /// Where `token` starts.
    pub start: usize,
    /// Where the token before it ended.
    pub previous_end: usize,
    at: usize,
    open_brackets: Vec<usize>,
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str) -> Lexer<'a> {
        Lexer { source, token: Token::End, start: 0, previous_end: 0, at: 0, open_brackets: Vec::new() }
    }

    /// Moves to the first token of the next line that has any. False at the end of the text.
    pub fn next_line(&mut self) -> Result<bool, SyntaxError> {
        while matches!(self.token, Token::End) {
            if self.at == self.source.len() {
                return Ok(false);
            }
            self.advance()?;
        }
        Ok(true)
    }

    /// Returns the current token and reads the next.
    pub fn advance(&mut self) -> Result<Token<'a>, SyntaxError> {
        self.previous_end = self.at;
        self.skip_blanks();
        self.start = self.at;
        let next = self.read()?;
        Ok(std::mem::replace(&mut self.token, next))
    }

    pub fn is(&self, text: &str) -> bool {
        matches!(self.token, Token::Symbol(found) | Token::Name(found) if found.len() == text.len() && begins(found, text))
    }

    /// Passes over the current token if it is `text`.
    pub fn eat(&mut self, text: &str) -> Result<bool, SyntaxError> {
        if self.is(text) { self.advance().map(|_| true) } else { Ok(false) }
    }

    pub fn expect(&mut self, text: &str) -> Result<(), SyntaxError> {
        if self.eat(text)? { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Result<&'a str, SyntaxError> {
        let Token::Name(name) = self.token else { return Err(self.unexpected("a name")) };
        self.advance().map(|_| name)
    }

    /// Whether the current token is a name followed by a single `=`.
    pub fn at_assignment(&self) -> bool {
        let after = self.rest().trim_start_matches([' ', '\t']);
        matches!(self.token, Token::Name(_))
            && after.starts_with('=')
            && !after.starts_with("==")
            && !after.starts_with("=>")
    }

    pub fn unexpected(&self, wanted: &str) -> SyntaxError {
        let found = match self.token {
            Token::End => "the end of the line".to_owned(),
            _ => format!("`{}`", crate::text::clip(&self.source[self.start..self.at], 30)),
        };
        self.error(format!("expected {wanted}, found {found}"), "")
    }

    pub fn error(&self, message: impl Into<String>, help: &str) -> SyntaxError {
        SyntaxError::new(self.start, message, help)
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !keep(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn skip_blanks(&mut self) {
        let bracketed = !self.open_brackets.is_empty();
        loop {
            self.take_while(|c| c.is_whitespace() && (bracketed || c != '\n'));
            if !self.rest().starts_with('#') {
                return;
            }
            self.take_while(|c| c != '\n');
        }
    }

    fn read(&mut self) -> Result<Token<'a>, SyntaxError> {
        let rest = self.rest();
        let Some(first) = rest.chars().next() else {
            return if self.open_brackets.is_empty() { Ok(Token::End) } else { Err(self.unclosed()) };
        };
        if first == '\n' {
            self.at += 1;
            return Ok(Token::End);
        }
        if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            return self.number().map(Token::Literal);
        }
        let word = self.take_while(|c| c.is_alphanumeric() || c == '_');
        if self.rest().starts_with(['"', '\'']) && matches!(word, "" | "r" | "b" | "rb" | "br") {
            return self.string(word.contains('r'), word.contains('b')).map(Token::Literal);
        }
        if !word.is_empty() {
            return Ok(Token::Name(word));
        }
        let Some(symbol) = SYMBOLS.into_iter().find(|symbol| begins(rest, symbol)) else {
            let help = match first {
                '“' | '”' | '‘' | '’' => "an editor has curled this quote; type a straight one: \"",
                '→' | '–' | '—' | '−' => "an editor has replaced this; type `->` or `-`",
                _ => "",
            };
            return Err(self.error(format!("unexpected character {first:?}"), help));
        };
        match symbol {
            "(" | "[" | "{" => self.open_brackets.push(self.at),
            ")" | "]" | "}" => drop(self.open_brackets.pop()),
            "->" if !self.open_brackets.is_empty() => return Err(self.unclosed()),
            _ => {}
        }
        self.at += symbol.len();
        Ok(Token::Symbol(symbol))
    }

    fn unclosed(&self) -> SyntaxError {
        let offset = self.open_brackets.last().copied().unwrap_or(self.at);
        SyntaxError::new(offset, "this bracket is never closed", "add the closing bracket")
    }

    fn number(&mut self) -> Result<Value, SyntaxError> {
        let radix = match self.rest().get(..2) {
            Some("0x" | "0X") => 16,
            Some("0o" | "0O") => 8,
            Some("0b" | "0B") => 2,
            _ => 10,
        };
        let part = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.');
        if self.take_while(part).ends_with(['e', 'E']) && radix == 10 && self.rest().starts_with(['+', '-']) {
            self.at += 1;
            self.take_while(part);
        }
        let written = &self.source[self.start..self.at];
        if let Ok(small) = written.parse() {
            return Ok(Value::Int(small));
        }
        let text = written.replace('_', "");
        if text.len() > MAX_DIGITS {
            return Err(self.error(format!("this number has over {MAX_DIGITS} digits"), ""));
        }
        if let Some(Ok(imaginary)) = text.strip_suffix(['j', 'J']).map(str::parse) {
            return Ok(Value::Standard(Standard::Complex, [Value::Float(0.0), Value::Float(imaginary)].into()));
        }
        let digits = if radix == 10 { &text } else { &text[2..] };
        (i64::from_str_radix(digits, radix).ok().map(Value::Int))
            .or_else(|| BigInt::parse_bytes(digits.as_bytes(), radix).map(Value::from))
            .or_else(|| text.parse().ok().map(Value::Float))
            .ok_or_else(|| self.error(format!("`{}` is not a number", crate::text::clip(&text, 30)), ""))
    }

    fn string(&mut self, raw: bool, bytes: bool) -> Result<Value, SyntaxError> {
        let quote = ["\"\"\"", "'''", "\""].into_iter().find(|quote| begins(self.rest(), quote)).unwrap_or("'");
        self.at += quote.len();
        let mut text = String::new();
        while !begins(self.rest(), quote) {
            match self.next_char().filter(|&c| c != '\n' || quote.len() == 3) {
                None => return Err(self.error("this string is never closed", "add the closing quote")),
                Some(c) if bytes && !c.is_ascii() => {
                    return Err(self.error("bytes hold only ASCII", "write others as \\xff"));
                }
                Some('\\') if raw => text.extend(['\\'].into_iter().chain(self.next_char())),
                Some('\\') => self.escape(&mut text, bytes)?,
                Some(c) => text.push(c),
            }
        }
        self.at += quote.len();
        Ok(if bytes { Value::Bytes(text.chars().map(|c| c as u8).collect()) } else { Value::Str(text.into()) })
    }

    fn next_char(&mut self) -> Option<char> {
        self.rest().chars().next().inspect(|c| self.at += c.len_utf8())
    }

    fn escape(&mut self, text: &mut String, bytes: bool) -> Result<(), SyntaxError> {
        let octal = self.rest().bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
        let (radix, length) = match if octal > 0 { None } else { self.next_char() } {
            None => (8, octal),
            Some('x') => (16, 2),
            Some('u') if !bytes => (16, 4),
            Some('U') if !bytes => (16, 8),
            Some('N') if !bytes => {
                return Err(self.error("\\N{...} is not supported", "write the character, or \\uXXXX"));
            }
            Some('\n') => return Ok(()),
            Some(c) => {
                match "\\'\"abfnrtv".find(c) {
                    Some(at) => text.push(char::from(b"\\'\"\x07\x08\x0c\n\r\t\x0b"[at])),
                    // Python keeps an unknown escape, which regular expressions rely on.
                    None => text.extend(['\\', c]),
                }
                return Ok(());
            }
        };
        let code = self.rest().get(..length).and_then(|digits| u32::from_str_radix(digits, radix).ok());
        text.push(
            code.and_then(char::from_u32)
                .ok_or_else(|| self.error("this string has a broken escape", "a backslash is written \\\\"))?,
        );
        self.at += length;
        Ok(())
    }
}

/// `starts_with`, which for a byte or two spends most of its time in calling `memcmp`.
fn begins(text: &str, start: &str) -> bool {
    text.len() >= start.len() && text.bytes().zip(start.bytes()).all(|(a, b)| a == b)
}
