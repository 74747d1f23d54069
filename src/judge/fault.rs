//! One plain sentence for each way that code can misbehave, with the student's own lines and none of ours.

use std::ops::Range;

use crate::language::{Cause, Code, Place, Raised, Session};
use crate::outcome::{Failure, Frame, Verdict};
use crate::sandbox::{Ending, Limit, Limits, MAX_SCRATCH_MB};
use crate::text;

const MAX_FRAMES: usize = 6;

pub fn raised(session: &Session, raised: &Raised, limits: Limits) -> (Verdict, Failure) {
    let said = text::clip(&session.without_folder(&raised.message).lines().take(8).collect::<Vec<_>>().join("\n"), 500);
    let (verdict, message) = match raised.cause {
        Cause::Memory => (Verdict::MemoryLimit, out_of_memory(limits)),
        Cause::Exit if said.is_empty() => (Verdict::Error, "It exited.".to_owned()),
        Cause::Exit if said.parse::<i64>().is_ok() => (Verdict::Error, format!("It exited, with status {said}.")),
        Cause::Exit => (Verdict::Error, format!("It exited, saying {said}.")),
        Cause::Missing => (Verdict::Error, format!("{said}.")),
        _ if said.is_empty() => (Verdict::Error, text::clip(&raised.kind, 100)),
        _ => (Verdict::Error, format!("{}: {said}", text::clip(&raised.kind, 100))),
    };
    // A name that the interface asks for is not a misspelling of another that it asks for.
    let required = if raised.cause == Cause::Missing { session.job.interface.paths() } else { Vec::new() };
    let is_required = |name: &str| required.iter().any(|path| path.rsplit('.').next() == Some(name));
    let near = text::near_match(
        &raised.unknown,
        raised.known.iter().take(2000).map(String::as_str).filter(|name| !is_required(name)),
    )
    .filter(|_| !raised.unknown.is_empty());
    let near = near.map(|near| match raised.cause {
        Cause::Missing => format!("You wrote `{near}`. Did you mean `{}`?", text::clip(&raised.unknown, 100)),
        _ => format!("Did you mean `{near}`?"),
    });
    let notes = Some(text::clip(&raised.help, 300)).filter(|help| !help.is_empty()).into_iter().chain(near).collect();
    (verdict, Failure { message, notes, trace: trace(session.code, &raised.frames), ..Failure::default() })
}

/// Explains an end that came without a word from the harness.
pub fn ended(session: &Session, ending: Ending, limits: Limits) -> (Verdict, Failure) {
    let autopsy = session.autopsy();
    let mut notes = Vec::new();
    let (verdict, message) = match ending {
        Ending::Exceeded(Limit::Time) => {
            notes.push("Look for a loop that never ends, or a way to do less work.".to_owned());
            (
                Verdict::TimeLimit,
                format!("It was still running after {} ms, so it was stopped.", limits.time.as_millis()),
            )
        }
        Ending::Exceeded(Limit::Output) => {
            (Verdict::OutputLimit, format!("It printed more than {} KB, so it was stopped.", limits.output_kb))
        }
        Ending::Exceeded(Limit::Scratch) => {
            (Verdict::OutputLimit, format!("It wrote too many files, or over {MAX_SCRATCH_MB} MB, so it was stopped."))
        }
        Ending::Exited(_) | Ending::Signalled(_) if autopsy.out_of_memory => {
            (Verdict::MemoryLimit, out_of_memory(limits))
        }
        Ending::Signalled(libc::SIGSEGV) if autopsy.is_memory_safe => {
            (Verdict::Error, "It crashed, most likely because a function keeps calling itself.".to_owned())
        }
        Ending::Signalled(signal) => {
            let name = signal_hook::low_level::signal_name(signal).unwrap_or("a signal");
            (
                Verdict::Error,
                format!("It crashed with {name}{}.", if name == "SIGSEGV" { ", a segmentation fault" } else { "" }),
            )
        }
        Ending::Exited(status) => (Verdict::Error, format!("It exited, with status {status}.")),
        Ending::Answered { .. } | Ending::Garbled | Ending::Dismissed => {
            (Verdict::Error, "It wrote to a file descriptor that belongs to the grader.".to_owned())
        }
    };
    (verdict, Failure { message, notes, trace: trace(session.code, &autopsy.frames), ..Failure::default() })
}

/// Explains whichever of the two happened.
pub fn stopped(session: &Session, error: Option<&Raised>, ending: Ending, limits: Limits) -> (Verdict, Failure) {
    let (verdict, failure) = match error {
        Some(error) if !matches!(ending, Ending::Exceeded(Limit::Output)) => raised(session, error, limits),
        _ => ended(session, ending, limits),
    };
    (verdict, Failure { printed: printed(session, 0..u64::MAX), ..failure })
}

pub fn while_loading(session: &Session, error: Option<&Raised>, ending: Ending, limits: Limits) -> (Verdict, Failure) {
    let (verdict, failure) = stopped(session, error, ending, limits);
    let verdict = if verdict == Verdict::Error { Verdict::NotLoaded } else { verdict };
    (verdict, Failure { case: format!("{} did not load", session.code.entry), ..failure })
}

fn out_of_memory(limits: Limits) -> String {
    format!("It needed more than {} MB of memory.", limits.memory_mb)
}

/// The start of what was printed in `range` of the standard output, and the end of the standard error.
pub fn printed(session: &Session, range: Range<u64>) -> String {
    const MOST: u64 = 4096;
    let mut parts = Vec::new();
    if let Some(stdout) = session.stdout() {
        let from = range.start.max(stdout.start());
        let bytes = stdout.read(from, range.end.saturating_sub(from).min(MOST)).unwrap_or_default();
        parts.push(first_lines(&session.without_folder(&String::from_utf8_lossy(&bytes)), bytes.len() as u64 == MOST));
    }
    let errors = session.autopsy().printed;
    let last_lines: Vec<&str> = errors.trim_end().lines().rev().take(6).collect();
    parts.extend(last_lines.into_iter().rev().map(|line| text::clip(line, 160)));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn first_lines(text: &str, is_cut: bool) -> String {
    const LINES: usize = 8;
    let lines = text.lines().take(LINES).map(|line| text::clip(line, 140));
    let more = (is_cut || text.lines().nth(LINES).is_some()).then(|| "…".to_owned());
    text::clip(&lines.chain(more).collect::<Vec<_>>().join("\n"), 560)
}

/// The places that are really in the code, with their source, and with recursion folded.
pub fn trace(code: &Code, places: &[Place]) -> Vec<Frame> {
    let mut frames: Vec<Frame> = Vec::new();
    for place in places.iter().filter(|place| code.files.iter().any(|file| file.path == place.file)) {
        let seen = frames.iter().any(|frame| (&frame.file, frame.line) == (&place.file, place.line));
        let is_innermost = places.last().is_some_and(|last| std::ptr::eq(last, place));
        match frames.len() {
            length @ 1.. if seen || (length >= MAX_FRAMES && !is_innermost) => frames[length - 1].folded += 1,
            _ => frames.extend(frame(code, place)),
        }
    }
    // A comprehension has a frame of its own on the same line, which is not worth a word.
    frames.iter_mut().filter(|frame| frame.folded < 3).for_each(|frame| frame.folded = 0);
    frames
}

pub fn frame(code: &Code, place: &Place) -> Option<Frame> {
    let source = code.text(&place.file)?;
    let lines = || source.split_inclusive(if source.contains('\n') { '\n' } else { '\r' });
    // An unfinished file's error is just past its last line.
    let line = if place.line == lines().count() + 1 { place.line - 1 } else { place.line };
    let source = text::clip(&lines().nth(line.checked_sub(1)?)?.trim().replace('\t', " "), 160);
    let function = if place.function.contains('<') { String::new() } else { text::clip(&place.function, 60) };
    Some(Frame {
        file: place.file.trim_start_matches(crate::language::tools::TESTS_FOLDER).to_owned(),
        line,
        function,
        source,
        folded: 0,
    })
}
