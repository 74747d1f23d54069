//! Puts what the harness and the sanitisers report into a plain sentence.

use crate::language::code::Code;
use crate::language::compiled::{Accident, NOT_WRITTEN, UNWRITTEN};
use crate::language::definition::CrashReport;
use crate::language::protocol::{Cause, Place, Raised};
use crate::text;

const MEMORY: &str = "Memory error";
const LEAK: &str = "Memory leak";
const SEGFAULT: &str = "Segmentation fault";
const UNDEFINED: &str = "Undefined behaviour";

pub fn read_crash(stderr: &str) -> CrashReport {
    let (before, last_line) = stderr.rsplit_once('\n').unwrap_or_default();
    let (marker, trace) = last_line.split_once(' ').unwrap_or_default();
    match marker {
        "grade-interrupted" | "grade-overflowed" => CrashReport {
            trace: trace.to_owned(),
            is_memory_safe: marker == "grade-overflowed",
            printed: before.to_owned(),
            ..CrashReport::default()
        },
        _ => CrashReport { printed: stderr.to_owned(), ..CrashReport::default() },
    }
}

pub fn read_error(raised: &mut Raised, code: &Code) {
    match raised.cause {
        Cause::Slip if is_too_much_memory(&raised.kind) => raised.cause = Cause::Memory,
        Cause::Slip => {
            let (kind, sentence) = fault(&raised.kind, &raised.message);
            (raised.kind, raised.message) = (kind.to_owned(), format!("{sentence}."));
            if let Some(question) = likely_cause(kind, &raised.frames, code) {
                raised.help = question.to_owned();
            }
        }
        Cause::Raised => read_exception(raised, code),
        _ => {}
    }
}

/// `frames` end with the innermost.
fn likely_cause(kind: &str, frames: &[Place], code: &Code) -> Option<&'static str> {
    let Some((at, source)) = frames.iter().enumerate().rev().find_map(|(at, it)| Some((at, code.text(&it.file)?)))
    else {
        return match kind {
            LEAK => Some("Was it given something, such as a node, that it dropped without freeing?"),
            MEMORY => Some("Did it return a pointer to a local variable, or to what it had freed?"),
            _ => None,
        };
    };
    let line = source.lines().nth(frames[at].line.checked_sub(1)?)?;
    // In a library, it is what the line passed that was wrong.
    let is_in_a_library = frames.get(at + 1).is_some() && matches!(kind, MEMORY | SEGFAULT);
    let calls = |function: &str| is_in_a_library && line.contains(function);
    match () {
        () if calls("scanf") => Some("Does each number that `scanf` reads have an `&`, and each `%` fit its variable?"),
        () if calls("printf") => Some("Does each `%` fit its value, and each string end in `'\\0'` and have room?"),
        () if calls("sort(") => Some("Is the range right, and does the comparison give false for equal items?"),
        () => None,
    }
}

fn is_too_much_memory(kind: &str) -> bool {
    ["allocation-size-too-big", "out-of-memory", "calloc-overflow", "rss-limit-exceeded"].contains(&kind)
}

/// `kind` is the harness's word or a sanitiser's.
fn fault(kind: &str, detail: &str) -> (&'static str, String) {
    let did = if detail == "write" { "wrote to" } else { "read" };
    let outside = |what: &str| (MEMORY, format!("it {did} memory outside {what}"));
    let (heading, sentence) = match kind {
        "heap-buffer-overflow" | "container-overflow" => return outside("the bounds of an allocated array or block"),
        "stack-buffer-overflow" | "stack-buffer-underflow" | "dynamic-stack-buffer-overflow" => {
            return outside("the bounds of a local array or variable");
        }
        "global-buffer-overflow" => return outside("the bounds of a global array or a string literal"),
        "heap-use-after-free" => return (MEMORY, format!("it {did} memory after that had been freed")),
        "stack-use-after-scope" | "stack-use-after-return" => {
            return (MEMORY, format!("it {did} a local variable that no longer exists"));
        }
        "returned-local" => (MEMORY, "it returned a pointer or a reference to a local, which ends with the function"),
        "double-free" => (MEMORY, "it freed the same memory twice"),
        "bad-free" => (MEMORY, "it freed a pointer that did not come from `malloc` or `new`"),
        "alloc-dealloc-mismatch" => (
            MEMORY,
            "it freed memory the wrong way. `new` takes `delete`, `new[]` takes `delete[]`, and `malloc` takes `free`",
        ),
        "negative-size-param" => (MEMORY, "it copied or filled a negative number of bytes"),
        _ if kind.ends_with("param-overlap") => (MEMORY, "it copied between areas that overlap, which takes `memmove`"),
        "null-pointer" => (SEGFAULT, "it used a null pointer"),
        "wild-pointer" => (SEGFAULT, "it used a pointer or an index that leads nowhere, or was never set"),
        "read-only" => (SEGFAULT, "it touched memory that it may not, by a stray pointer or in a string literal"),
        "division" | "integer-divide-by-zero" => ("Arithmetic error", "it divided an integer by zero"),
        "signed-integer-overflow" => return ("Integer overflow", overflow(detail)),
        "missing-return" => (UNDEFINED, "this function reached its end without returning a value"),
        "invalid-bool-load" => (UNDEFINED, "it read a `bool` that was never given a value"),
        "garbled-bool" => (UNDEFINED, "it read a `bool` whose byte was neither 0 nor 1"),
        "out-of-bounds-index" => return (MEMORY, uncapitalised(detail)),
        "misuse" => return (UNDEFINED, misuse(detail)),
        "leak" => return (LEAK, leak(detail)),
        "abort" => ("Aborted", "it called `abort`, or the library did on finding its memory damaged"),
        "terminate" => ("Aborted", "`std::terminate` was called, as when a thread is never joined"),
        "trap" => (UNDEFINED, "it reached code that should never run, such as the end of a function with no `return`"),
        "no-main" => ("It cannot run as a program", "there is no `main` function"),
        "unloadable" => return ("It cannot be loaded", detail.to_owned()),
        _ if matches!(detail, "read" | "write") => (MEMORY, "it used memory that is not its own"),
        _ => return (UNDEFINED, uncapitalised(detail)),
    };
    (heading, sentence.to_owned())
}

fn uncapitalised(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(characters).collect()
}

fn overflow(detail: &str) -> String {
    let sum = detail.split_once("overflow: ").map_or(detail, |(_, sum)| sum);
    uncapitalised(sum.split(';').next().unwrap_or(sum)).replace("cannot be represented in type", "does not fit in")
}

/// `condition` is the library's own check.
fn misuse(condition: &str) -> String {
    let says = |words: &[&str]| words.iter().any(|word| condition.contains(word));
    match () {
        () if says(&["empty()"]) => "it took an item from a container that is empty".to_owned(),
        () if says(&["size()", "_M_len", "_Nm"]) => "it used an index that is out of range".to_owned(),
        () if says(&["_M_is_engaged"]) => "it took the value of an `optional` that has none".to_owned(),
        () if says(&["nullptr", "pointer()"]) => "it used a smart pointer that is null".to_owned(),
        () => format!("it misused the standard library, which needs `{condition}`"),
    }
}

fn leak(detail: &str) -> String {
    let mut numbers = detail.split(' ').map(|number| number.parse().unwrap_or_default());
    let (blocks, bytes) = (numbers.next().unwrap_or_default(), numbers.next().unwrap_or_default());
    format!("it never freed {}, in {}", text::count(bytes, "byte"), text::count(blocks, "block"))
}

fn read_exception(raised: &mut Raised, code: &Code) {
    let is_theirs = raised.frames.last().is_some_and(|thrower| code.text(&thrower.file).is_some());
    if is_theirs {
        if raised.message.to_lowercase().contains(NOT_WRITTEN) {
            (raised.cause, raised.help) = (Cause::Slip, UNWRITTEN.to_owned());
        }
        return;
    }
    let says = |words: &str| raised.message.contains(words);
    let (accident, plainly) = match raised.kind.as_str() {
        "std::out_of_range" if says("map::at") || says("_Map_base::at") => {
            (Accident::MissingKey, "that key is not in the map")
        }
        "std::out_of_range" if says("sto") => (Accident::Overflow, "that number is too large for its type"),
        "std::out_of_range" => (Accident::BadIndex, "an index is out of range"),
        "std::invalid_argument" if says("sto") => (Accident::BadNumber, "that text is not a number"),
        "std::logic_error" if says("null") => (Accident::Other, "a string was made from a null pointer"),
        "std::length_error" => (Accident::Other, "a size is negative or far too large"),
        "std::bad_optional_access" => (Accident::Other, "that `optional` has no value"),
        _ => (Accident::Other, ""),
    };
    accident.mark(raised);
    if !plainly.is_empty() {
        raised.message = format!("{plainly}.");
    }
}
