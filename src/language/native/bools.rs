//! Has the reading of a `bool` that was never set fail, and the copying of one pass.
//!
//! Unset memory holds junk, which the sanitiser refuses to load as a `bool`. But GCC starts a lone local one as false,
//! and checks a load that only copies a member or an item like any other.

use std::fmt::Write;

use super::dialect::Dialect;
use super::insertions::Insertion;
use super::sources::Sources;
use super::stubs::quoted;
use super::tokens::{
    Lexed, Token, contains, extent_of_statement, is_word_part, outermost, split_at_commas, statement_around, text_at,
};

/// Statements that fill each local `bool` with junk, if it is declared with no value. In the order of their places.
pub fn junk_for_locals(sources: &Sources, dialect: Dialect) -> Vec<Insertion> {
    let mut types = vec!["bool", "_Bool"];
    for file in sources.files {
        for words in file.tokens.windows(4) {
            match [words[0].text, words[1].text, words[2].text, words[3].text] {
                ["typedef", "bool" | "_Bool", alias, ";"] | [alias, "=", "bool", ";"] => types.push(alias),
                _ => {}
            }
        }
    }
    sources.files.iter().flat_map(|file| junk_in(file, &types, dialect)).collect()
}

fn junk_in(file: &Lexed, types: &[&str], dialect: Dialect) -> Vec<Insertion> {
    let (tokens, mut insertions) = (&file.tokens[..], Vec::new());
    // For each brace that is open, whether it holds statements.
    let mut braces = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_in_code = braces.last() == Some(&true);
        let starts_a_statement = matches!(text_at(tokens, at.wrapping_sub(1)), ";" | "{" | "}" | ":");
        match token.text {
            "{" => braces.push(opens_code(statement_around(tokens, at), is_in_code)),
            "}" => _ = braces.pop(),
            name if is_in_code && starts_a_statement && types.contains(&name) => {
                let end = extent_of_statement(tokens, at + 1).end;
                let mut junk = String::new();
                for declarator in split_at_commas(&tokens[at + 1..end]) {
                    if let [variable] = declarator {
                        junk.push_str(&filling(variable.text, dialect));
                    }
                }
                if let Some(semicolon) = tokens.get(end).filter(|it| it.text == ";" && !junk.is_empty()) {
                    insertions.push(Insertion::after(file.path, semicolon, junk));
                }
            }
            _ => {}
        }
    }
    insertions
}

fn filling(variable: &str, dialect: Dialect) -> String {
    match dialect {
        Dialect::C => format!(" __builtin_memset((void *)&{variable}, 0xfe, sizeof {variable});"),
        // An alias's name may stand for a class here, and its constructor has run.
        Dialect::Cpp => {
            format!(" if (__is_same(decltype({variable}), bool)) __builtin_memset((void *)&{variable}, 0xfe, 1);")
        }
    }
}

/// `head` is what comes before the brace.
fn opens_code(head: &[Token], is_in_code: bool) -> bool {
    // A constructor's body may follow the brace that ends its last initialiser, and then has no head.
    !opens_a_class(head) && (is_in_code || head.is_empty() || contains(head, ")") || contains(head, "]"))
}

fn opens_a_class(head: &[Token]) -> bool {
    let is_an_attribute = |at: usize| ["alignas", "__attribute__", "decltype"].contains(&text_at(head, at));
    let has_parameters = outermost(head).any(|at| head[at].text == "(" && !is_an_attribute(at.wrapping_sub(1)));
    !has_parameters && ["struct", "class", "union"].iter().any(|word| contains(head, word))
}

/// The table of the places where a member or an item is only copied, which `harness/bools.c` reads.
pub fn table_of_copies(sources: &Sources) -> String {
    let mut rows = String::new();
    for file in sources.files {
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
        // As in `done = other.done;` and `done(other.done)`.
        member if tokens[at].is_name() && matches!(text(at + 1), "=" | "(" | "{") && text(at + 2) != "=" => {
            let is_in_a_path = |it: &&Token| it.is_name() || matches!(it.text, "." | "->" | "[" | "]");
            let end = at + 2 + tokens.get(at + 2..)?.iter().take_while(is_in_a_path).count();
            let is_the_same_member = text(end - 1) == member && matches!(text(end - 2), "." | "->");
            tokens.get(at..=end).filter(|_| is_the_same_member && matches!(text(end), ";" | "," | ")" | "}"))
        }
        _ => None,
    }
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
