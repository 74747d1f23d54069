//! The start of a text that may be long.

use crate::outcome::failure::Excerpt;
use crate::text;

pub const LINE_WIDTH: usize = 160;

/// The first `most` lines, and a count of the rest.
pub fn first_lines(excerpt: &Excerpt, most: usize) -> String {
    let mut lines: Vec<String> = excerpt.lines.iter().take(most).map(|line| text::clip(line, LINE_WIDTH)).collect();
    if excerpt.total > lines.len() {
        lines.push(format!("… {}", text::count(excerpt.total - lines.len(), "more line")));
    }
    lines.join("\n")
}
