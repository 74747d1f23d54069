//! Writing Markdown: escapes, spans and blocks.

#[derive(Default)]
pub struct Markdown(String);

impl Markdown {
    pub fn finish(self) -> String {
        self.0.trim_end_matches(LINE_BREAK).trim().to_owned()
    }

    /// What is Markdown already.
    pub fn push(&mut self, markdown: &str) {
        self.0 += markdown;
    }

    pub fn push_text(&mut self, c: char) {
        let is_at_start = |text: &str| text.is_empty() || text.ends_with('\n');
        let is_special = match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '$' | '|' => true,
            '#' | '-' | '+' | '>' | '=' | '~' => is_at_start(&self.0),
            '.' | ')' => {
                let before_digits = self.0.trim_end_matches(|c: char| c.is_ascii_digit());
                before_digits.len() < self.0.len() && is_at_start(before_digits)
            }
            _ => false,
        };
        if is_special {
            self.0.push('\\');
        }
        self.0.push(c);
    }

    pub fn space(&mut self) {
        if !self.0.ends_with([' ', '\n']) {
            self.0.push(' ');
        }
    }

    pub fn line_break(&mut self) {
        self.0.truncate(self.0.trim_end_matches(' ').len());
        if !self.0.is_empty() && !self.0.ends_with('\n') {
            self.0 += LINE_BREAK;
        }
    }

    pub fn end_paragraph(&mut self) {
        self.0.truncate(self.0.trim_end().len());
        self.0 += "\n\n";
    }

    pub fn block(&mut self, markdown: &str) {
        self.end_paragraph();
        self.0 += markdown;
        self.end_paragraph();
    }

    /// `inner` between two `marks`, which Markdown takes only right beside the text, and within a paragraph.
    pub fn span(&mut self, marks: &str, inner: Markdown) {
        let (text, ends_in_space) = (inner.0.trim(), inner.0.ends_with(char::is_whitespace));
        if inner.0.starts_with(' ') {
            self.space();
        }
        if text.contains("\n\n") || inner.0.starts_with("\n\n") {
            return self.block(text);
        }
        if !text.is_empty() {
            self.0 += &format!("{marks}{text}{marks}");
        }
        if ends_in_space {
            self.space();
        }
    }
}

const LINE_BREAK: &str = "  \n";

/// More backticks than `text` has in a row, and at least `fewest`.
fn ticks_around(text: &str, fewest: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(fewest.max(longest + 1))
}

pub fn fenced(text: &str) -> String {
    let fence = ticks_around(text, 3);
    format!("{fence}\n{}\n{fence}", text.trim_start_matches('\n').trim_end())
}

pub fn code_span(text: &str) -> String {
    let (ticks, text) = (ticks_around(text, 1), text.replace('\n', " "));
    match text.as_str() {
        "" => text,
        _ if text.contains('`') => format!("{ticks} {text} {ticks}"),
        _ => format!("{ticks}{text}{ticks}"),
    }
}

pub fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// With `first` before its first line, and `rest` before each of the others.
pub fn prefixed(text: &str, first: &str, rest: &str) -> String {
    let line = |(at, line): (usize, &str)| match (at, line) {
        (0, _) => format!("{first}{line}"),
        (_, "") => rest.trim_end().to_owned(),
        _ => format!("{rest}{line}"),
    };
    text.split('\n').enumerate().map(line).collect::<Vec<_>>().join("\n")
}

/// The first row is the heading.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = Vec::new();
    for row in rows {
        let padding = if lines.is_empty() { " |".repeat(width - row.len()) } else { String::new() };
        lines.push(format!("| {} |{padding}", row.join(" | ")));
        if lines.len() == 1 {
            lines.push(format!("|{}", "---|".repeat(width)));
        }
    }
    lines.join("\n")
}
