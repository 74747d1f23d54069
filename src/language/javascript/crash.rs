//! Reads the stack that `--trace-sigint` prints, and V8's last words.

use crate::language::definition::CrashReport;
use crate::language::protocol::Place;

const OUT_OF_MEMORY: [&str; 5] =
    ["<--- Last few GCs", "FATAL ERROR", "out of memory", "bad_alloc", "Fatal JavaScript invalid"];

pub fn read(stderr: &str) -> CrashReport {
    let (before, stack) = stderr.rsplit_once("KEYBOARD_INTERRUPT").unwrap_or((stderr, ""));
    let last_words = OUT_OF_MEMORY.iter().filter_map(|sign| before.find(sign)).min();
    let printed = match last_words {
        Some(at) => before[..at].rsplit_once('\n').map_or("", |(earlier_lines, _)| earlier_lines),
        None => before,
    };
    CrashReport {
        trace: String::new(),
        frames: stack.lines().rev().filter_map(place).collect(),
        out_of_memory: last_words.is_some(),
        is_memory_safe: false,
        printed: printed.to_owned(),
    }
}

/// From `at FUNCTION (FILE:LINE:COLUMN)` or `at FILE:LINE:COLUMN`.
fn place(frame: &str) -> Option<Place> {
    let frame = frame.trim().strip_prefix("at ")?;
    let (without_column, _) = frame.rsplit_once(':')?;
    let (start, line) = without_column.rsplit_once(':')?;
    let (function, file) = start.split_once(" (").unwrap_or(("", start));
    Some(Place { file: file.to_owned(), line: line.parse().ok()?, function: function.to_owned() })
}
