//! A problem's Markdown statement, laid out for a terminal.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{Page, Tone};

/// Leaves out an opening heading that only repeats the `title`.
pub fn write(page: &mut Page, markdown: &str, title: &str) {
    let mut writer =
        Writer { page, text: String::new(), lists: Vec::new(), bullet: None, rows: Vec::new(), links: Vec::new() };
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH) {
        match event {
            Event::Text(text) | Event::InlineHtml(text) if !text.starts_with("<!--") => writer.text += &text,
            Event::Code(code) => writer.text += &format!("`{code}`"),
            Event::InlineMath(math) => writer.text += &format!("${math}$"),
            Event::DisplayMath(math) => writer.text += &format!("$${math}$$"),
            Event::SoftBreak => writer.text.push(' '),
            Event::HardBreak => writer.text.push('\n'),
            Event::Start(tag) => writer.open(tag),
            Event::End(TagEnd::Heading(_)) if writer.text == title => writer.text.clear(),
            Event::End(tag) => writer.close(tag),
            _ => {}
        }
    }
}

struct Writer<'a> {
    page: &'a mut Page,
    /// The block in hand.
    text: String,
    /// For each open list, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    bullet: Option<String>,
    rows: Vec<Vec<String>>,
    links: Vec<String>,
}

impl Writer<'_> {
    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::List(first) => {
                self.flush(0, Tone::Plain);
                self.lists.push(first);
            }
            Tag::Item => {
                self.bullet = Some("• ".to_owned());
                if let Some(Some(next)) = self.lists.last_mut() {
                    self.bullet = Some(format!("{next}. "));
                    *next += 1;
                }
            }
            Tag::CodeBlock(_) => self.flush(0, Tone::Plain),
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => self.links.push(dest_url.into_string()),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Link | TagEnd::Image => {
                if let Some(address) = self.links.pop().filter(|address| !self.text.ends_with(address)) {
                    self.text += &format!(" ({address})");
                }
                return;
            }
            TagEnd::TableCell => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(std::mem::take(&mut self.text));
                }
                return;
            }
            TagEnd::Heading(_) => self.flush(0, Tone::Strong),
            TagEnd::CodeBlock => self.flush(4, Tone::Accent),
            TagEnd::Paragraph | TagEnd::Item => self.flush(0, Tone::Plain),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::Table => self.table(),
            _ => return,
        }
        if self.lists.is_empty() {
            self.page.blank();
        }
    }

    fn flush(&mut self, indent: usize, tone: Tone) {
        if !self.text.is_empty() {
            let bullet = self
                .bullet
                .take()
                .unwrap_or_else(|| if self.lists.is_empty() { String::new() } else { "  ".to_owned() });
            self.page.labelled(
                indent + 2 * self.lists.len(),
                (Tone::Quiet, &bullet),
                tone,
                &std::mem::take(&mut self.text).replace('\t', "    "),
            );
        }
    }

    fn table(&mut self) {
        let rows = std::mem::take(&mut self.rows);
        let width = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| Page::width_of(cell)).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
        for (at, row) in rows.iter().enumerate() {
            let line: String = row.iter().zip(&widths).map(|(cell, width)| Page::padded(cell, width + 3)).collect();
            self.page.prose(2, if at == 0 { Tone::Strong } else { Tone::Plain }, line.trim_end());
        }
    }
}
