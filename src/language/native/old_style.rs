//! Parameters as C first had them, with their types after the brackets: `int add(a, b) int a, b; { ... }`.

use std::collections::BTreeMap;

use super::tokens::{Token, past_group, split_at_commas, text_at};

/// As many as C lets a function have.
const MAX_PARAMETERS: usize = 127;

pub struct OldStyle<'s> {
    /// Each as it would be written today.
    pub parameters: Vec<Vec<Token<'s>>>,
    /// The position of the brace that opens the function's body.
    pub body: usize,
}

/// `None` unless the bracket at `open` starts such a list.
pub fn read<'s>(tokens: &[Token<'s>], open: usize) -> Option<OldStyle<'s>> {
    let mut at = past_group(tokens, open);
    let listed = split_at_commas(tokens.get(open + 1..at - 1)?);
    let lone_name = |words: &&[Token<'s>]| words.first().copied().filter(|name| words.len() == 1 && name.is_name());
    let names: Vec<Token> = listed.iter().map(lone_name).collect::<Option<_>>()?;
    if names.len() > MAX_PARAMETERS || matches!(text_at(tokens, at), "{" | ";") {
        return None;
    }
    let mut declared = BTreeMap::new();
    while text_at(tokens, at) != "{" {
        let length = tokens.get(at..)?.iter().position(|token| matches!(token.text, ";" | "{"))?;
        let declarators = split_at_commas(&tokens[at..at + length]);
        let is_a_parameter = |token: &Token| names.iter().any(|name| name.text == token.text);
        // In `char *s, c`, only `char` is common to both.
        let first = declarators.first()?;
        let (common, _) =
            first.split_at(first.iter().position(|it| matches!(it.text, "*" | "(") || is_a_parameter(it))?);
        for (number, declarator) in declarators.iter().enumerate() {
            let name = declarator.iter().find(|token| is_a_parameter(token))?;
            let whole = if number == 0 { declarator.to_vec() } else { [common, declarator].concat() };
            if declared.insert(name.text, whole).is_some() {
                return None;
            }
        }
        at += length + 1;
        if tokens[at - 1].text != ";" {
            return None;
        }
    }
    let parameters = names.iter().map(|name| declared.remove(name.text).unwrap_or_else(|| vec![*name]));
    Some(OldStyle { parameters: parameters.collect(), body: at })
}
