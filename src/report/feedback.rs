//! What one student of a class is told. Every way of sending it starts from this text.

use super::{Style, text as report};
use crate::outcome::{Reader, Record, Row};
use crate::text;

pub fn plain(row: &Row) -> String {
    // With no timing, so that the same work always gets the same file.
    let report = |outcome: &Record| {
        report::whole(&Record { time_ms: 0, ..outcome.clone() }.redacted(Reader::Student), Style::PLAIN)
    };
    format!(
        "Feedback for {}\n\n{}",
        text::inert(&row.student.name),
        row.results.iter().map(report).collect::<Vec<_>>().join("\n")
    )
}

/// On one line and in ASCII, so that it can go in a cell of any CSV file.
pub fn html(row: &Row) -> String {
    let mut html = String::from("<pre>");
    for c in plain(row).trim_end().chars() {
        match c {
            '\n' => html.push_str("<br>"),
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            ' '..='~' => html.push(c),
            _ => html.push_str(&format!("&#{};", u32::from(c))),
        }
    }
    html + "</pre>"
}
