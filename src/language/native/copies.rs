//! Finds where a member or an item is only copied. The sanitiser checks such a load of a `bool` like any other, but code
//! that copies one that is unset, and sets it later, is right.

use std::fmt::Write;

use super::bools::opens_a_class;
use super::stubs::quoted;
use super::tokens::{Lexed, Token, extent_of_statement, is_word_part, outermost, statement_around, text_at};
use crate::language::code::Code;
use crate::sandbox::SourceFile;
use crate::text;

/// The table of those places, which `harness/bools.c` reads. `files` are those of `code`, as they are compiled.
pub fn table(code: &Code, files: &[SourceFile]) -> String {
    let mut rows = String::new();
    for file in files.iter().filter(|file| code.language.has_extension_of(&file.path)) {
        let source = text::decode(&file.bytes);
        let file = Lexed::new(&file.path, &source);
        let name = quoted(file.path.rsplit('/').next().unwrap_or_default());
        for at in 0..file.tokens.len() {
            if let Some([first, .., last]) = copy_at(&file.tokens, at) {
                let (start, end) = (first.column + 1, last.column + last.text.len());
                let _ = write!(rows, "{{{name}, {}, {start}, {}, {end}}}, ", first.line, last.line);
            }
        }
    }
    let row = "struct _grade_copy { const char *_grade_file; unsigned _grade_a, _grade_b, _grade_c, _grade_d; }";
    format!("{row} _grade_copies[] = {{{rows}{{0}}}};\n")
}

fn copy_at<'t, 's>(tokens: &'t [Token<'s>], at: usize) -> Option<&'t [Token<'s>]> {
    let text = |at: usize| text_at(tokens, at);
    match text(at) {
        // GCC places what it writes itself at the head of the class, or at the `= default`.
        "{" => {
            let head = statement_around(tokens, at);
            opens_a_class(head).then(|| &tokens[at - head.len()..=at])
        }
        // One with no name of its own is placed at its `typedef`'s.
        "}" if text(at + 2) == ";" => tokens.get(at..=at + 2).filter(|words| words[1].is_name()),
        "default" if text(at.wrapping_sub(1)) == "=" => Some(statement_around(tokens, at)),
        "=" if copies_an_item(tokens, at) => Some(statement_around(tokens, at)),
        _ if tokens[at].is_name() && matches!(text(at + 1), "=" | "(" | "{") => copy_of_member(tokens, at),
        _ => None,
    }
}

/// As in `done = other.done;`, `done(other->done)` and `done{std::move(other.done)}`.
fn copy_of_member<'t, 's>(tokens: &'t [Token<'s>], member: usize) -> Option<&'t [Token<'s>]> {
    let start = member + 2;
    let rest = tokens.get(start..extent_of_statement(tokens, start.min(tokens.len() - 1)).end)?;
    let length = outermost(rest).find(|at| matches!(rest[*at].text, "," | ")")).unwrap_or(rest.len());
    let is_in_a_path = |it: &Token| it.is_name() || ["::", ".", "->", "*", "[", "]", "(", ")"].contains(&it.text);
    let mut backwards = rest[..length].iter().rev().map(|token| token.text).skip_while(|text| *text == ")");
    let is_the_same = backwards.next()? == tokens[member].text && matches!(backwards.next()?, "." | "->");
    tokens.get(member..=start + length).filter(|_| is_the_same && rest[..length].iter().all(is_in_a_path))
}

/// Whether the `=` is that of `new[i][j] = old->items[i][j];` or `*to++ = *from++;`, as when a whole array is copied.
fn copies_an_item(tokens: &[Token], equals: usize) -> bool {
    let statement = extent_of_statement(tokens, equals);
    let joined = |side: &[Token]| side.iter().map(|token| token.text).collect::<String>();
    let (to, from) = (joined(&tokens[statement.start..equals]), joined(&tokens[equals + 1..statement.end]));
    let is_a_word = |word: &str| word.chars().all(is_word_part);
    let is_a_path = |path: &str| path.split("->").flat_map(|it| it.split('.')).all(is_a_word);
    match from.find('[').map(|open| from.split_at(open)) {
        Some((array, subscripts)) => {
            is_a_path(array) && to.strip_suffix(subscripts).is_some_and(|array| !array.ends_with(']'))
        }
        None => {
            to.ends_with("++") && from.strip_prefix('*').and_then(|it| it.strip_suffix("++")).is_some_and(is_a_word)
        }
    }
}
