//! Code that raised an error or came to a sudden end, as a failure with the student's own lines and none of ours.

use super::places;
use crate::interface::Interface;
use crate::language::{Aftermath, Cause, Code, Place, Raised, Stop};
use crate::outcome::failure::{Error, Excess, Exit, KEPT, Misspelling, Printed};
use crate::outcome::{Failure, FailureKind, Frame};
use crate::sandbox::{Ending, Limit, Limits, MAX_SCRATCH_MB, MAX_THREADS};
use crate::text;

const MAX_FRAMES: usize = 6;
const MAX_KNOWN_NAMES: usize = 2000;
const KEPT_STDERR_LINES: usize = 50;

pub fn failure(stop: &Stop, code: &Code, interface: &Interface) -> Failure {
    let failure = match &stop.raised {
        Some(error) if stop.ending != Ending::Exceeded(Limit::Output) => Failure {
            trace: trace(code, &error.frames),
            help: help(error, code),
            misspelling: misspelling(error, code, interface),
            failed_cells: places::failed_cell_with(&error.unknown, code, &stop.aftermath.failed_cells)
                .into_iter()
                .collect(),
            ..raised(error, stop.limits).into()
        },
        _ => Failure { trace: trace(code, &stop.aftermath.crash.frames), ..ended(stop).into() },
    };
    Failure { printed: printed(&stop.aftermath), ..failure }
}

fn help(error: &Raised, code: &Code) -> String {
    let advice = code.language.advice_from_source(&error.message, code);
    text::clip(advice.as_ref().unwrap_or(&error.help), KEPT)
}

pub fn error_of(raised: &Raised) -> Error {
    Error { kind: text::clip(&raised.kind, KEPT), message: text::clip(&raised.message, KEPT) }
}

fn raised(error: &Raised, limits: Limits) -> FailureKind {
    let message = text::clip(&error.message, KEPT);
    match error.cause {
        Cause::Memory => FailureKind::Exceeded(Excess::Memory { mb: limits.memory_mb }),
        Cause::Exit if message.is_empty() => FailureKind::Exited(Exit::Silently),
        Cause::Exit => FailureKind::Exited(message.parse().map_or(Exit::Saying(message), Exit::WithStatus)),
        Cause::Missing => FailureKind::Missing(message),
        _ => FailureKind::Raised(error_of(error)),
    }
}

/// An end that came without a word from the harness.
fn ended(stop: &Stop) -> FailureKind {
    let (crash, limits) = (&stop.aftermath.crash, stop.limits);
    match stop.ending {
        Ending::Exceeded(Limit::Time) => FailureKind::Exceeded(Excess::Time(limits.time)),
        Ending::Exceeded(Limit::Output) => FailureKind::Exceeded(Excess::Output { kb: limits.output_kb }),
        Ending::Exceeded(Limit::Scratch) => FailureKind::Exceeded(Excess::Files { mb: MAX_SCRATCH_MB }),
        Ending::Exceeded(Limit::Threads) => FailureKind::Exceeded(Excess::Threads(MAX_THREADS)),
        Ending::Exceeded(Limit::Memory) => FailureKind::Exceeded(Excess::Memory { mb: limits.memory_mb }),
        Ending::Exited(_) | Ending::Signalled(_) if crash.out_of_memory => {
            FailureKind::Exceeded(Excess::Memory { mb: limits.memory_mb })
        }
        Ending::Signalled(libc::SIGSEGV) if crash.is_memory_safe => FailureKind::StackOverflow,
        Ending::Signalled(signal) => FailureKind::Signalled(signal),
        Ending::Exited(status) => FailureKind::Exited(Exit::WithStatus(status.into())),
        Ending::Answered { .. } | Ending::Garbled | Ending::Dismissed => FailureKind::Meddled,
    }
}

fn misspelling(error: &Raised, code: &Code, interface: &Interface) -> Option<Misspelling> {
    if error.unknown.is_empty() {
        return None;
    }
    // A name that the interface asks for is not a misspelling of another that it asks for.
    let is_required =
        |name: &str| error.cause == Cause::Missing && interface.entries().any(|entry| entry.item.name == name);
    let candidates = error.known.iter().take(MAX_KNOWN_NAMES).map(String::as_str).filter(|name| !is_required(name));
    let found = text::near_match(&error.unknown, candidates)?;
    // The student is told that they wrote it, so they must have.
    let is_theirs = || code.sources().any(|file| text::words(&text::decode(&file.bytes)).any(|word| word == found));
    if error.cause == Cause::Missing && !is_theirs() {
        return None;
    }
    Some(Misspelling { sought: text::clip(&error.unknown, KEPT), found: found.to_owned() })
}

pub fn printed(aftermath: &Aftermath) -> Printed {
    let last_lines = aftermath.crash.printed.trim_end().lines().rev().take(KEPT_STDERR_LINES);
    let mut stderr: Vec<String> = last_lines.map(|line| text::clip(line, KEPT)).collect();
    stderr.reverse();
    Printed { stdout: aftermath.stdout.clone(), is_stdout_cut: aftermath.is_stdout_cut, stderr }
}

/// The places that are really in the code, with their source, and with recursion folded.
pub fn trace(code: &Code, places: &[Place]) -> Vec<Frame> {
    let mut frames: Vec<Frame> = Vec::new();
    for (at, place) in places.iter().enumerate() {
        if !code.files.iter().any(|file| file.path == place.file) {
            continue;
        }
        let cell_and_line = code.cell_and_line(&place.file, place.line);
        let is_repeated =
            frames.iter().any(|frame| frame.file == place.file && (frame.cell, frame.line) == cell_and_line);
        let is_one_too_many = frames.len() >= MAX_FRAMES && at + 1 < places.len();
        match frames.last_mut() {
            Some(last) if is_repeated || is_one_too_many => last.folded += 1,
            _ => frames.extend(places::frame(code, place)),
        }
    }
    // A comprehension has a frame of its own on the same line, which is not worth a word.
    for frame in frames.iter_mut().filter(|frame| frame.folded < 3) {
        frame.folded = 0;
    }
    frames
}
