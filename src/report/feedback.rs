//! What one student of a class is told. Every way of sending it starts from this text.

use super::{Style, text as report};
use crate::outcome::{Reader, Record, Row};
use crate::text;

const HEADING: &str = "Feedback for ";

pub fn plain(row: &Row) -> String {
    // With no timing, so that the same work always gets the same file.
    let report = |outcome: &Record| {
        report::whole(&Record { time_ms: 0, ..outcome.clone() }.redacted(Reader::Student), Style::PLAIN)
    };
    format!(
        "{HEADING}{}\n\n{}",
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

/// `comment` with this feedback in place of an earlier run's, or else at its end. What staff wrote around that stays.
pub fn within(comment: &str, row: &Row) -> String {
    // Moodle may give a comment back without its tags.
    let (tagged, bare) = (format!("<pre>{HEADING}"), format!("{HEADING}{}", row.student.name));
    let (before, earlier) = comment.split_once(&tagged).or_else(|| comment.split_once(&bare)).unwrap_or((comment, ""));
    let after = earlier.split_once("</pre>").map_or("", |(_, after)| after);
    format!("{before}{}{after}", html(row))
}
