//! Lines for a terminal, or for a web page. Everything passes through here, where it is made inert and made to fit.

use colored::Colorize;
use textwrap::core::display_width;
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use crate::outcome::Frame;
use crate::text;

#[derive(Clone, Copy)]
pub struct Style {
    pub color: bool,
    pub width: usize,
}

impl Style {
    /// For files and pipes.
    pub const PLAIN: Style = Style { color: false, width: 80 };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Quiet,
    Strong,
    Good,
    Bad,
    Warning,
    Accent,
    /// The part of a good or bad line that differs from its partner.
    GoodMarked,
    BadMarked,
}

pub struct Page {
    pub style: Style,
    lines: Vec<Line>,
}

#[derive(Default)]
pub struct Line {
    pub indent: usize,
    /// None is empty.
    pub spans: Vec<(Tone, String)>,
    /// The place in the submission that this line names.
    pub frame: Option<Frame>,
}

impl Page {
    pub fn new(style: Style) -> Page {
        Page { style, lines: Vec::new() }
    }

    /// Hands over what has been written so far.
    pub fn take(&mut self) -> String {
        let mut text = String::new();
        for line in self.take_lines() {
            text.extend(std::iter::repeat_n(' ', line.indent));
            for (tone, part) in &line.spans {
                if self.style.color { text += &painted(*tone, part) } else { text += part }
            }
            text.push('\n');
        }
        text
    }

    /// Likewise, for a caller that has its own way to show a tone.
    pub fn take_lines(&mut self) -> Vec<Line> {
        std::mem::take(&mut self.lines)
    }

    pub fn blank(&mut self) {
        self.lines.push(Line::default());
    }

    /// One line, as it is, in several tones.
    pub fn line(&mut self, indent: usize, parts: &[(Tone, &str)]) {
        let whole: String = parts.iter().map(|part| part.1).collect();
        let safe = text::inert(&whole);
        // Something unsafe may straddle two parts.
        let as_one = [(parts.first().map_or(Tone::Plain, |part| part.0), safe.as_str())];
        let parts = if safe == whole { parts } else { &as_one };
        let spans = parts.iter().filter(|(_, part)| !part.is_empty()).map(|&(tone, part)| (tone, part.to_owned()));
        let indent = if whole.is_empty() { 0 } else { indent };
        self.lines.push(Line { indent, spans: spans.collect(), frame: None });
    }

    /// Prose that names a place in the submission, which a web page makes into a way to get there.
    pub fn place(&mut self, indent: usize, tone: Tone, frame: &Frame, words: &str) {
        let first = self.lines.len();
        self.prose(indent, tone, words);
        for line in &mut self.lines[first..] {
            line.frame = Some(frame.clone());
        }
    }

    /// Text of any length, wrapped, with `label` before its first line and the rest under it.
    pub fn labelled(&mut self, indent: usize, label: (Tone, &str), tone: Tone, content: &str) {
        let padding = " ".repeat(display_width(label.1));
        for (at, line) in self.wrapped(content, indent + padding.len()).iter().enumerate() {
            self.line(
                indent,
                &[if at == 0 { label } else { (tone, if line.is_empty() { "" } else { &padding }) }, (tone, line)],
            );
        }
    }

    pub fn prose(&mut self, indent: usize, tone: Tone, content: &str) {
        self.labelled(indent, (tone, ""), tone, content);
    }

    /// Source text. A line that has to be broken goes on further in, so that it still reads as one.
    pub fn code(&mut self, indent: usize, tone: Tone, content: &str) {
        for line in content.lines() {
            let own_indent = (line.len() - line.trim_start_matches(' ').len()).min(40);
            let hanging = indent + own_indent + 4;
            let fits = indent + Page::width_of(line) <= self.style.width;
            for (at, part) in self.wrapped(&line[own_indent..], if fits { 0 } else { hanging }).iter().enumerate() {
                self.line(if at == 0 { indent + own_indent } else { hanging }, &[(tone, part)]);
            }
        }
    }

    /// Text with `margin` before every line.
    pub fn quoted(&mut self, indent: usize, margin: (Tone, &str), tone: Tone, content: &str) {
        for line in self.wrapped(content, indent + display_width(margin.1)) {
            self.line(indent, &[margin, (tone, &line)]);
        }
    }

    pub fn width_of(content: &str) -> usize {
        display_width(&text::inert(content))
    }

    /// `content` and then spaces, up to `width`.
    pub fn padded(content: &str, width: usize) -> String {
        format!("{content}{}", " ".repeat(width.saturating_sub(Page::width_of(content))))
    }

    fn wrapped(&self, content: &str, taken: usize) -> Vec<String> {
        let width = self.style.width.saturating_sub(taken).max(20);
        let options = textwrap::Options::new(width)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation)
            .wrap_algorithm(WrapAlgorithm::FirstFit);
        let wrap = |line: String| {
            if display_width(&line) <= width {
                vec![line]
            } else {
                textwrap::wrap(&line, &options).into_iter().map(String::from).collect()
            }
        };
        content.trim_end_matches('\n').split('\n').map(text::inert).flat_map(wrap).collect()
    }
}

fn painted(tone: Tone, part: &str) -> String {
    let painted = match tone {
        Tone::Plain => part.normal(),
        Tone::Quiet => part.dimmed(),
        Tone::Strong => part.bold(),
        Tone::Good => part.green(),
        Tone::Bad => part.red(),
        Tone::Warning => part.yellow(),
        Tone::Accent => part.cyan(),
        Tone::GoodMarked => part.green().bold().underline(),
        Tone::BadMarked => part.red().bold().underline(),
    };
    painted.to_string()
}
