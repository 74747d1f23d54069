//! Which of the student's lines each line of the JavaScript comes from.

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// A line break after one of these, or before one of the next, would change what the code means.
const BINDS_TO_NEXT: [&str; 9] =
    ["return", "throw", "break", "continue", "yield", "async", "await", "using", "accessor"];
const BINDS_TO_LAST: [&str; 4] = ["++", "--", "=>", "}"];

/// JavaScript, no line of which spans two of the student's.
pub struct Traced {
    pub code: String,
    /// The student's line for each line of `code`, counted from 1.
    pub origins: Vec<usize>,
}

/// Where, in a line of esbuild's output, the code from one of the student's lines starts.
struct Segment {
    /// In UTF-16 units.
    column: usize,
    origin: usize,
}

/// esbuild joins the lines of an expression, and a place in a report has no column. So this parts them again.
/// `mappings` is that field of the source map.
pub fn trace(output: &str, mappings: &str) -> Traced {
    let mut traced = Traced { code: String::new(), origins: Vec::new() };
    let (mut origin, mut rows) = (1, segments(mappings).into_iter());
    for line in output.lines() {
        let mut row = rows.next().unwrap_or_default().into_iter().peekable();
        let (mut start, mut column, mut is_blank) = (0, 0, true);
        for (at, character) in line.char_indices() {
            let mut here = None;
            while let Some(segment) = row.next_if(|segment| segment.column <= column) {
                here = Some(segment.origin);
            }
            if let Some(next) = here.filter(|next| *next != origin) {
                if is_blank {
                    origin = next;
                } else if can_break(&line[start..at], &line[at..]) {
                    traced.push(&line[start..at], origin);
                    // The harness takes what is not indented to be at the top level.
                    traced.code.push(' ');
                    (start, origin) = (at, next);
                }
            }
            is_blank &= character == ' ';
            column += character.len_utf16();
        }
        traced.push(&line[start..], origin);
    }
    traced
}

impl Traced {
    pub fn push(&mut self, line: &str, origin: usize) {
        self.code += line;
        self.code.push('\n');
        self.origins.push(origin);
    }
}

fn can_break(before: &str, after: &str) -> bool {
    let is_bound = |word: &&str| before.trim_end().ends_with(word);
    !BINDS_TO_NEXT.iter().any(is_bound)
        && !before.trim_end().ends_with("*/")
        && !BINDS_TO_LAST.iter().any(|token| after.trim_start().starts_with(token))
}

/// Those of each line. Each number in a source map is the change from the one before.
fn segments(mappings: &str) -> Vec<Vec<Segment>> {
    let (mut rows, mut origin) = (Vec::new(), 1_usize);
    for line in mappings.split(';') {
        let (mut row, mut column) = (Vec::new(), 0_usize);
        for segment in line.split(',') {
            if let [columns, _file, lines, ..] = numbers(segment)[..] {
                column = column.saturating_add_signed(columns);
                origin = origin.saturating_add_signed(lines);
                row.push(Segment { column, origin });
            }
        }
        rows.push(row);
    }
    rows
}

/// A digit has five bits of a number, lowest first, and a sixth that says more follow. The very lowest is the sign.
fn numbers(segment: &str) -> Vec<isize> {
    let (mut numbers, mut bits, mut shift) = (Vec::new(), 0_isize, 0);
    for digit in segment.bytes().filter_map(|byte| BASE64.iter().position(|known| *known == byte)) {
        bits |= (digit as isize & 31).unbounded_shl(shift);
        shift += 5;
        if digit < 32 {
            numbers.push(if bits & 1 == 0 { bits >> 1 } else { -(bits >> 1) });
            (bits, shift) = (0, 0);
        }
    }
    numbers
}
