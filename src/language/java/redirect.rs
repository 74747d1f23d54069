//! Points a few calls at the harness's `Hooks`: an exit, so that it has a line, and chance, so that it follows the seed.

use super::outline::{Token, tokens};

pub const HOOKS: &str = "_grade.Hooks";

/// Every line keeps its number. A class among the submission's `own_types` is not the JDK's, and is left alone.
pub fn redirected(source: &str, own_types: &[&str]) -> String {
    let tokens = tokens(source);
    let (mut out, mut copied) = (String::new(), 0);
    for (at, token) in tokens.iter().enumerate() {
        if !matches!(token.text, "System" | "UUID" | "Random" | "SplittableRandom") || own_types.contains(&token.text) {
            continue;
        }
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        let is_made = ends_with(before, &["new"]) || ends_with(before, &["new", "java", ".", "util", "."]);
        let is_hooked = starts_with(after, &[".", "exit", "("]) || starts_with(after, &[".", "randomUUID", "("]);
        if is_made && token.text.ends_with("Random") && starts_with(after, &["(", ")"]) {
            out += &source[copied..after[1].start];
            out += &format!("{HOOKS}.seed()");
            copied = after[1].start;
        } else if is_hooked && !ends_with(before, &["."]) {
            out += &source[copied..token.start];
            out += HOOKS;
            copied = token.start + token.text.len();
        }
    }
    out + &source[copied..]
}

fn starts_with(tokens: &[Token], words: &[&str]) -> bool {
    tokens.iter().take(words.len()).map(|token| token.text).eq(words.iter().copied())
}

fn ends_with(tokens: &[Token], words: &[&str]) -> bool {
    starts_with(&tokens[tokens.len().saturating_sub(words.len())..], words)
}
