//! Has two mistakes that no sanitiser sees stop the program at their line. GCC warns of both.
//!
//! A C function that ends with no `return` often gives the right value by luck, and GCC turns the address of a local
//! into a null pointer as it is returned.

use regex::Regex;

use super::insertions::Insertion;
use super::outline::Declaration;
use super::returns;
use super::sources::{Sources, tidied};
use crate::interface::Interface;
use crate::sandbox::SourceFile;

const WARNING: &str = concat!(
    r"(?m) In [a-z ]+ '(?<function>.+)':$|",
    r"^(?<file>\S.*?):(?<line>\d+):(?<column>\d+): warning: (?<words>.* \[-Wreturn-(?:type|local-addr)\])$"
);
/// `harness/calls.h` declares it.
const RETURNED_LOCAL: &str = " _grade_returned_local(), ";

struct Warning<'w> {
    function: &'w str,
    file: String,
    line: usize,
    column: usize,
    words: &'w str,
    /// The whole of its file.
    source: &'w [u8],
}

pub fn may_be_called_for(stderr: &str) -> bool {
    stderr.contains("[-Wreturn-")
}

pub fn called_for(stderr: &str, files: &[SourceFile], sources: &Sources, interface: &Interface) -> Vec<Insertion> {
    let (mut traps, mut unfinished) = (Vec::new(), Vec::new());
    for warning in warnings(stderr, files) {
        if warning.words.ends_with("[-Wreturn-type]") {
            unfinished.extend(definition_in(&warning, sources));
        } else {
            traps.extend(for_returned_local(warning));
        }
    }
    traps.sort();
    traps.dedup();
    if !unfinished.is_empty() {
        traps.extend(returns::checks(&unfinished, sources, interface));
    }
    traps
}

fn warnings<'w>(stderr: &'w str, files: &'w [SourceFile]) -> Vec<Warning<'w>> {
    let (mut warnings, mut function) = (Vec::new(), "");
    // The pattern takes a while to make, and most builds have no such warning.
    if may_be_called_for(stderr)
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

/// The function that may end with no `return`, if that is what the warning says.
fn definition_in<'d, 's>(warning: &Warning, sources: &'d Sources<'s>) -> Option<&'d Declaration<'s>> {
    let says_so = ["no return statement", "control reaches end"].iter().any(|words| warning.words.starts_with(words));
    let is_it = |it: &&Declaration| it.name == warning.function && it.has_body && it.file == warning.file;
    sources.declarations.iter().find(is_it).filter(|_| says_so)
}

fn for_returned_local(warning: Warning) -> Option<Insertion> {
    const RETURN: &[u8] = b"return";
    let Warning { function, file, line, column, words, source } = warning;
    let text = line_of(source, line)?;
    let column = text.get(..column)?.windows(RETURN.len()).rposition(|word| word == RETURN)? + RETURN.len();
    // The result of an operator such as `++` is seldom looked at, and a `?` may choose another.
    if function.contains("operator") || words.contains("may return") || text[column..].contains(&b'?') {
        return None;
    }
    Some(Insertion { file, line, column, length: 0, text: RETURNED_LOCAL.to_owned() })
}

fn line_of(source: &[u8], number: usize) -> Option<&[u8]> {
    source.split(|byte| *byte == b'\n').nth(number.checked_sub(1)?)
}
