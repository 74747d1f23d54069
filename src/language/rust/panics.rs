//! Reads a panic or a crash: where it was, and whether the student meant it.
//!
//! A panic has the line and column of whatever raised it, so the source there tells a `panic!` from an index or an
//! `unwrap`. The message is the student's to choose, and is only read for the kind of an accident.

use unicode_width::UnicodeWidthChar;

use super::glue;
use super::package::{Manifest, Package};
use super::tokens::{Lexed, with_sources};
use crate::language::code::{Code, Job};
use crate::language::compiled::Accident;
use crate::language::definition::CrashReport;
use crate::language::protocol::{Cause, Place, Raised};
use crate::text;

const RAISING_MACROS: &str =
    "panic assert assert_eq assert_ne unreachable debug_assert debug_assert_eq debug_assert_ne";
const UNWRAPPED_ERR: &str = "called `Result::unwrap()` on an `Err` value: ";
/// What the standard library says.
const ACCIDENTS: [(Accident, &[&str]); 5] = [
    (
        Accident::BadIndex,
        &[
            "of bounds",
            "out of range",
            "slice index",
            "byte index",
            " index (is ",
            "begin <= end",
            "begin > end",
            "mid > len",
        ],
    ),
    (Accident::MissingKey, &["no entry found for key", "key not found"]),
    (Accident::DivisionByZero, &["divide by zero", "divisor of zero"]),
    (Accident::Overflow, &["with overflow"]),
    (Accident::Other, &["called `Option::unwrap()`", "already borrowed", "already mutably borrowed"]),
];

pub fn read_crash(stderr: &str) -> CrashReport {
    let (printed, trace) = stderr.rsplit_once("\n-- stopped at --\n").unwrap_or((stderr, ""));
    let memory = printed.rfind("memory allocation of ");
    let last_words = memory.map(|at| printed[..at].rfind('\n').unwrap_or(0));
    CrashReport {
        trace: String::new(),
        frames: frames(trace),
        out_of_memory: memory.is_some(),
        is_memory_safe: true,
        printed: printed[..last_words.unwrap_or(printed.len())].to_owned(),
    }
}

pub fn read_panic(raised: &mut Raised, code: &Code, job: Job) {
    raised.frames = frames(&raised.trace);
    let column = raised.trace.rsplit(':').next().and_then(|column| column.parse().ok());
    let place = raised.frames.first().zip(column);
    let source = place.and_then(|(place, column)| source_at(place, column, code, job));
    let is_at_stub = place.is_some_and(|(place, _)| place.file.ends_with(glue::FILE));
    let (name, after) = split_path(source.as_deref().unwrap_or_default());
    let is_macro = after.starts_with('!') && !after.starts_with("!=");
    let accident = accident(&raised.message);
    match name {
        "todo" | "unimplemented" if is_macro => raised.cause = Cause::Slip,
        _ if is_macro && RAISING_MACROS.split(' ').any(|raising| raising == name) => {}
        "expect" | "expect_err" | "panic_any" if after.starts_with('(') => {}
        // A panic in one of these has the place of the call, whatever raised it.
        _ if accident.is_none() && (is_at_stub || is_own_index(after, code) || is_own_helper(name, code)) => {
            if ["not yet implemented", "not implemented"].iter().any(|slip| raised.message.starts_with(slip)) {
                raised.cause = Cause::Slip;
            }
        }
        _ => accident.unwrap_or(Accident::Other).mark(raised),
    }
}

/// A trace has `FILE:LINE:` and any column on each line, innermost first.
fn frames(trace: &str) -> Vec<Place> {
    let place = |line: &str| {
        let (file, line) = line.rsplit_once(':')?.0.rsplit_once(':')?;
        Some(Place { file: without_detours(file), line: line.parse().ok()?, function: String::new() })
    };
    trace.lines().rev().filter_map(place).collect()
}

/// `a.rs` for `bin/../a.rs`, as `#[path]` makes.
fn without_detours(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The source from `column` on, which rustc counts as a terminal would show it.
fn source_at(place: &Place, column: usize, code: &Code, job: Job) -> Option<String> {
    let is_root = |sources: &[Lexed]| {
        Package::of(code, job, &Manifest::of(code), sources).is_some_and(|package| package.root.path == place.file)
    };
    let mut reached = if place.line == 1 && with_sources(code, is_root) { 1 + glue::PREFIX.len() } else { 1 };
    let source = code.text(&place.file)?;
    let line = source.lines().nth(place.line.checked_sub(1)?)?;
    for (at, c) in line.char_indices() {
        let width = if c == '\t' { 4 } else { c.width().unwrap_or(1) };
        if reached >= column && width > 0 {
            return Some(line[at..].to_owned());
        }
        reached += width;
    }
    None
}

/// The last name of the path that `source` starts with, and what follows it.
fn split_path(source: &str) -> (&str, &str) {
    let after = source.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == ':');
    let path = &source[..source.len() - after.len()];
    (text::words(path).last().unwrap_or_default(), after.trim_start())
}

/// Whether the student has a macro or a `#[track_caller]` function of that name.
fn is_own_helper(name: &str, code: &Code) -> bool {
    code.sources().any(|file| {
        let source = text::decode(&file.bytes);
        let is_macro = source.split("macro_rules").skip(1).any(|rest| text::words(rest).next() == Some(name));
        let is_next_function = |rest| text::words(rest).skip_while(|word| *word != "fn").nth(1) == Some(name);
        is_macro || source.split("track_caller").skip(1).any(is_next_function)
    })
}

/// Whether what comes `after` a name is an index, such as `.rows[i]`, and the student implements `Index`.
fn is_own_index(after: &str, code: &Code) -> bool {
    let is_index = after.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.').starts_with('[');
    is_index && code.sources().any(|file| text::has_word(&text::decode(&file.bytes), "Index"))
}

fn accident(message: &str) -> Option<Accident> {
    let Some(error) = message.strip_prefix(UNWRAPPED_ERR) else {
        let known = ACCIDENTS.iter().find(|(_, phrases)| phrases.iter().any(|phrase| message.contains(phrase)));
        return known.map(|(accident, _)| *accident);
    };
    let kind = |name| match name {
        "ParseIntError" | "ParseFloatError" => Some(Accident::BadNumber),
        "TryFromIntError" => Some(Accident::Overflow),
        _ => None,
    };
    Some(text::words(error).find_map(kind).unwrap_or(Accident::Other))
}
