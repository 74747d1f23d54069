//! Has two mistakes that no sanitiser sees stop the program at their line. GCC warns of both.
//!
//! A C function that ends with no `return` often gives the right value by luck, and GCC turns the address of a local
//! into a null pointer as it is returned.

use regex::Regex;

use super::lookup::are_alike;
use super::outline::Declaration;
use super::sources::{Sources, tidied};
use super::tokens::{Lexed, Token, past_group};
use crate::interface::{Interface, Type};
use crate::sandbox::SourceFile;

const WARNING: &str = concat!(
    r"(?m) In [a-z ]+ '(?<function>.+)':$|",
    r"^(?<file>\S.*?):(?<line>\d+):(?<column>\d+): warning: (?<words>.* \[-Wreturn-(?:type|local-addr)\])$"
);
/// `harness/calls.h` declares these.
const MISSING_RETURN: &str = "_grade_missing_return();";
const RETURNED_LOCAL: &str = " _grade_returned_local(), ";

/// Text to put into one of the student's lines.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Trap {
    file: String,
    line: usize,
    /// In bytes, from 0.
    column: usize,
    text: &'static str,
}

struct Warning<'w> {
    function: &'w str,
    file: String,
    line: usize,
    column: usize,
    words: &'w str,
    /// The whole of its file.
    source: &'w [u8],
}

/// In the order of their places.
pub fn called_for(stderr: &str, files: &[SourceFile], sources: &Sources, interface: &Interface) -> Vec<Trap> {
    let trap = |warning: Warning| match warning.words.ends_with("[-Wreturn-type]") {
        true => for_missing_return(warning, sources, interface),
        false => for_returned_local(warning),
    };
    let mut traps: Vec<Trap> = warnings(stderr, files).into_iter().filter_map(trap).collect();
    traps.sort();
    traps.dedup();
    traps
}

fn warnings<'w>(stderr: &'w str, files: &'w [SourceFile]) -> Vec<Warning<'w>> {
    let (mut warnings, mut function) = (Vec::new(), "");
    // The pattern takes a while to make, and most builds have no such warning.
    if stderr.contains("[-Wreturn-")
        && let Ok(pattern) = Regex::new(WARNING)
    {
        for parts in pattern.captures_iter(stderr) {
            let part = |name: &str| parts.name(name).map_or("", |part| part.as_str());
            let number = |name: &str| part(name).parse::<usize>().unwrap_or_default();
            let file = tidied(part("file"));
            if parts.name("function").is_some() {
                function = part("function");
            } else if let Some(source) = files.iter().find(|source| source.path == file) {
                let (line, column) = (number("line"), number("column").saturating_sub(1));
                warnings.push(Warning { function, file, line, column, words: part("words"), source: &source.bytes });
            }
        }
    }
    warnings
}

fn for_missing_return(warning: Warning, sources: &Sources, interface: &Interface) -> Option<Trap> {
    let Warning { function, file, mut line, mut column, words, source } = warning;
    let definition = sources.declarations.iter().find(|it| it.name == function && it.has_body && it.file == file)?;
    // This one points at the last statement, and the other at the last brace.
    if words.starts_with("no return statement") {
        line = line_ended_by(definition, &sources.file(&file)?.tokens)?;
        column = line_of(source, line)?.iter().rposition(|byte| *byte == b'}')?;
    }
    let is_at_a_brace = line_of(source, line)?.get(column) == Some(&b'}');
    let is_called_for = is_at_a_brace && is_always_used(definition, line, sources, interface);
    is_called_for.then_some(Trap { file, line, column, text: MISSING_RETURN })
}

/// The line of its last brace, unless more follows that on the line.
fn line_ended_by(function: &Declaration, tokens: &[Token]) -> Option<usize> {
    let name = tokens.iter().position(|token| token.line == function.line && token.text == function.name)?;
    let open = (name..tokens.len()).find(|at| tokens[*at].text == "{")?;
    let after = past_group(tokens, open);
    let line = tokens[after - 1].line;
    tokens.get(after).is_none_or(|next| next.line > line).then_some(line)
}

fn for_returned_local(warning: Warning) -> Option<Trap> {
    const RETURN: &[u8] = b"return";
    let Warning { function, file, line, column, words, source } = warning;
    let text = line_of(source, line)?;
    let column = text.get(..column)?.windows(RETURN.len()).rposition(|word| word == RETURN)? + RETURN.len();
    // The result of an operator such as `++` is seldom looked at, and a `?` may choose another.
    if function.contains("operator") || words.contains("may return") || text[column..].contains(&b'?') {
        return None;
    }
    Some(Trap { file, line, column, text: RETURNED_LOCAL })
}

pub fn lay(traps: &[Trap], file: &mut SourceFile) {
    for trap in traps.iter().rev().filter(|trap| trap.file == file.path) {
        let lines_before = file.bytes.split_inclusive(|byte| *byte == b'\n').take(trap.line - 1);
        let (before, after) = file.bytes.split_at(lines_before.map(<[u8]>::len).sum::<usize>() + trap.column);
        file.bytes = [before, trap.text.as_bytes(), after].concat().into();
    }
}

fn line_of(source: &[u8], number: usize) -> Option<&[u8]> {
    source.split(|byte| *byte == b'\n').nth(number.checked_sub(1)?)
}

/// C lets a function return nothing to a caller that does not look.
fn is_always_used(definition: &Declaration, last_line: usize, sources: &Sources, interface: &Interface) -> bool {
    let function = definition.name;
    let steps_drop_it =
        interface.items.iter().any(|item| are_alike(&item.name, function) && item.result() == Type::None);
    let may_drop_it = |file: &Lexed| {
        // What it drops of its own result, it was most likely meant to return.
        let is_its_own =
            |token: &Token| file.path == definition.file && (definition.line..=last_line).contains(&token.line);
        let mut mentions = file.tokens.iter().enumerate().filter(|(_, it)| it.text == function && !is_its_own(it));
        file.directives.iter().any(|directive| directive.name == "define" && directive.rest.contains(function))
            || mentions.any(|(at, _)| may_be_dropped(&file.tokens, at))
    };
    !definition.is_main() && !steps_drop_it && !sources.files.iter().any(may_drop_it)
}

/// Whether the function that is named `at` this position may be called there for its effects alone.
fn may_be_dropped(tokens: &[Token], at: usize) -> bool {
    let text = |at: usize| tokens.get(at).map_or(";", |token| token.text);
    if text(at + 1) != "(" {
        return true;
    }
    match text(at.wrapping_sub(1)) {
        ";" | "{" | "}" | "else" | "do" | "?" => true,
        ")" | "," | ":" | "&" | "|" => matches!(text(past_group(tokens, at + 1)), ";" | ","),
        _ => false,
    }
}
