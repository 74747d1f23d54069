//! The second pass: LaTeX's text, commands and environments into Markdown.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::captions::{self, Captions, Number};
use super::cursor::{Cursor, VERBATIM};
use super::expand::{Surroundings, expanded};
use super::markdown::{self, Markdown, code_span, fenced, on_one_line, prefixed};
use super::symbols::{accent, arguments_to_drop, symbol};

/// What lies deeper is given as it is written.
const MAX_DEPTH: usize = 40;
const LIGATURES: [(&str, char); 7] =
    [("---", '—'), ("--", '–'), ("``", '“'), ("''", '”'), ("`", '‘'), ("<<", '«'), (">>", '»')];

#[derive(Default)]
pub struct Document {
    pub title: Option<String>,
    pub markdown: String,
    /// The commands that were dropped for not being understood. The text in their arguments was kept.
    pub unknown: BTreeSet<String>,
}

struct Converter<'a> {
    surroundings: &'a mut dyn Surroundings,
    document: Document,
    labelled: HashMap<String, Number>,
    depth: usize,
    /// Whether this is for a code span or a title, where Markdown's marks mean nothing.
    is_literal: bool,
}

pub fn to_markdown(source: &str, surroundings: &mut dyn Surroundings) -> Document {
    let Captions { latex, labelled } = captions::numbered(&expanded(source, surroundings));
    let mut converter =
        Converter { surroundings, document: Document::default(), labelled, depth: 0, is_literal: false };
    let markdown = converter.converted(&latex).finish();
    let plain_title = source.split_once("plainproblemname:").and_then(|(_, rest)| rest.lines().next());
    let title = plain_title.map(on_one_line).or(converter.document.title.take()).filter(|title| !title.is_empty());
    Document { title, markdown, ..converter.document }
}

impl Converter<'_> {
    fn converted(&mut self, latex: &str) -> Markdown {
        let mut out = Markdown::default();
        self.write(latex, &mut out);
        out
    }

    fn line(&mut self, latex: &str) -> String {
        on_one_line(&self.converted(latex).finish())
    }

    fn literal(&mut self, latex: &str) -> String {
        let was_literal = std::mem::replace(&mut self.is_literal, true);
        let text = self.line(latex);
        self.is_literal = was_literal;
        text
    }

    fn text(&self, text: &str, out: &mut Markdown) {
        if self.is_literal { out.push(text) } else { text.chars().for_each(|c| out.push_text(c)) }
    }

    fn write(&mut self, latex: &str, out: &mut Markdown) {
        if self.depth == MAX_DEPTH {
            return out.push(&code_span(latex));
        }
        self.depth += 1;
        let mut cursor = Cursor(latex);
        while !cursor.0.is_empty() {
            self.piece(&mut cursor, out);
        }
        self.depth -= 1;
    }

    fn piece(&mut self, cursor: &mut Cursor, out: &mut Markdown) {
        match cursor.take_while(char::is_whitespace) {
            "" => {}
            space if space.matches('\n').count() > 1 => return out.end_paragraph(),
            _ => return out.space(),
        }
        if !self.is_literal
            && let Some((_, c)) = LIGATURES.into_iter().find(|(written, _)| cursor.eat(written))
        {
            return out.push_text(c);
        }
        match cursor.next() {
            Some('\\') => self.command(cursor, out),
            Some('{') => self.write(cursor.until("}"), out),
            Some('$') if cursor.eat("$") => display_math(cursor.until("$$"), out),
            Some('$') => inline_math(cursor.until("$"), out),
            Some('~') => out.space(),
            Some('}') | None => {}
            Some(c) => self.text(c.encode_utf8(&mut [0; 4]), out),
        }
    }

    fn command(&mut self, cursor: &mut Cursor, out: &mut Markdown) {
        let name = cursor.name();
        if name.starts_with(char::is_alphabetic) || name == "\\" {
            cursor.eat("*");
        }
        match name {
            "(" => inline_math(cursor.until("\\)"), out),
            "ensuremath" => inline_math(cursor.argument(), out),
            "[" => display_math(cursor.until("\\]"), out),
            "\\" | "newline" | "linebreak" => {
                cursor.option();
                out.line_break();
            }
            "par" | "item" => out.end_paragraph(),
            " " | "\n" | "\t" | "," | ";" | ":" | "quad" | "qquad" | "hfill" | "enspace" => out.space(),
            "begin" => self.environment(cursor, out),
            "problemname" if cursor.0.trim_start().starts_with('{') => {
                self.document.title = Some(self.literal(cursor.argument()).replace('$', ""));
            }
            "problemname" => {}
            "section" => self.heading("##", cursor, out),
            "subsection" => self.heading("###", cursor, out),
            "subsubsection" | "paragraph" => self.heading("####", cursor, out),
            "textbf" => self.styled("**", cursor.argument(), out),
            "emph" | "textit" | "textsl" | "underline" => self.styled("*", cursor.argument(), out),
            "sout" => self.styled("~~", cursor.argument(), out),
            "texttt" | "t" => self.code(cursor.argument(), out),
            "bf" | "bfseries" => self.styled("**", rest_of_group(cursor), out),
            "it" | "em" | "sl" | "itshape" => self.styled("*", rest_of_group(cursor), out),
            "tt" | "ttfamily" => self.code(rest_of_group(cursor), out),
            "verb" | "lstinline" => out.push(&code_span(cursor.delimited())),
            "url" => out.push(&format!("<{}>", address(cursor.delimited()))),
            "href" => {
                let (target, text) = (address(cursor.delimited()), self.line(cursor.argument()));
                out.push(&format!("[{text}](<{target}>)"));
            }
            "footnote" => {
                out.space();
                out.push(&format!("({})", self.line(cursor.argument())));
            }
            "includegraphics" => {
                cursor.option();
                self.image(cursor.argument(), out);
            }
            "illustration" => {
                cursor.argument();
                self.image(cursor.argument(), out);
                out.block(&self.line(cursor.argument()));
            }
            "caption" => {
                cursor.option();
                out.block(&self.line(cursor.argument()));
            }
            "epigraph" => {
                let (saying, source) = (self.converted(cursor.argument()).finish(), self.line(cursor.argument()));
                out.block(&prefixed(&format!("{saying}\n\n{source}"), "> ", "> "));
            }
            "ref" | "eqref" | "autoref" | "cref" | "Cref" => {
                let label = cursor.argument();
                match self.labelled.get(label) {
                    Some(number) if name == "ref" => out.push(&number.count.to_string()),
                    Some(Number { kind, count }) => out.push(&format!("{kind} {count}")),
                    // Sections and equations have no numbers here.
                    None => out.push(&format!("“{}”", self.line(label.rsplit(':').next().unwrap_or_default()))),
                }
            }
            "enquote" | "textquote" => out.push(&format!("“{}”", self.line(cursor.argument()))),
            "char" => self.coded_character(cursor, out),
            "symbol" => self.coded_character(&mut Cursor(cursor.argument()), out),
            _ => self.lesser_command(name, cursor, out),
        }
    }

    fn lesser_command(&mut self, name: &str, cursor: &mut Cursor, out: &mut Markdown) {
        if let Some(text) = symbol(name) {
            self.text(text, out);
            // A space only ends the name of a letter, as in `Bj\o rn`.
            if name.len() <= 2 && name.starts_with(char::is_alphabetic) {
                cursor.eat(" ");
            }
        } else if let Some(mark) = accent(name) {
            match self.literal(cursor.argument()).as_str() {
                "" => self.text(name, out),
                letter => self.text(&format!("{letter}{mark}").nfc().collect::<String>(), out),
            }
        } else if let Some(arguments) = arguments_to_drop(name) {
            if arguments > 0 {
                cursor.skip(arguments);
            }
        } else if cursor.eat("=") {
            // A length is set, as in `\parindent=1cm`.
            cursor.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '.' | '-'));
        } else {
            self.document.unknown.insert(name.to_owned());
        }
    }

    /// As in ``\char`\\`` and `\char94`.
    fn coded_character(&mut self, cursor: &mut Cursor, out: &mut Markdown) {
        let character = if cursor.eat("`") {
            cursor.eat("\\");
            cursor.next()
        } else {
            cursor.take_while(|c| c.is_ascii_digit()).parse().ok().and_then(char::from_u32)
        };
        match character.filter(|c| !c.is_control()) {
            Some(character) => self.text(&character.to_string(), out),
            None => _ = self.document.unknown.insert("char".to_owned()),
        }
    }

    fn heading(&mut self, marks: &str, cursor: &mut Cursor, out: &mut Markdown) {
        cursor.option();
        out.block(&format!("{marks} {}", self.line(cursor.argument())));
    }

    fn styled(&mut self, marks: &str, latex: &str, out: &mut Markdown) {
        out.span(if self.is_literal { "" } else { marks }, self.converted(latex));
    }

    fn code(&mut self, latex: &str, out: &mut Markdown) {
        // A code span can hold neither mathematics nor lines.
        if self.is_literal
            || latex.replace("\\$", "").contains('$')
            || latex.replace("`\\\\", "").contains("\\\\")
            || latex.contains("\\begin")
        {
            self.write(latex, out);
        } else {
            out.push(&code_span(&self.literal(latex)));
        }
    }

    fn image(&mut self, name: &str, out: &mut Markdown) {
        match self.surroundings.image(name.trim().trim_matches('"')) {
            // No browser shows one as an image.
            Some(address) if address.ends_with(".pdf") => out.block(&format!("[Figure]({address})")),
            Some(address) => out.block(&format!("![Figure]({address})")),
            None => {}
        }
    }

    fn environment(&mut self, cursor: &mut Cursor, out: &mut Markdown) {
        let name = cursor.argument();
        let end = format!("\\end{{{name}}}");
        if VERBATIM.contains(&name) {
            let mut body = Cursor(cursor.raw_until(&end));
            if !name.starts_with("verbatim") {
                body.skip(usize::from(name == "minted"));
            }
            return out.block(&fenced(body.0));
        }
        let mut body = Cursor(cursor.until("\\end"));
        cursor.argument();
        match name.trim_end_matches('*') {
            "math" => inline_math(body.0, out),
            "equation" | "displaymath" => display_math(body.0, out),
            "align" | "alignat" | "flalign" | "eqnarray" => {
                if name.starts_with("alignat") {
                    body.argument();
                }
                display_math(&format!("\\begin{{aligned}}{}\\end{{aligned}}", body.0), out);
            }
            "gather" | "multline" => display_math(&format!("\\begin{{gathered}}{}\\end{{gathered}}", body.0), out),
            "itemize" | "description" | "compactitem" => out.block(&self.list(body, false)),
            "enumerate" | "compactenum" => out.block(&self.list(body, true)),
            "quote" | "quotation" => out.block(&prefixed(&self.converted(body.0).finish(), "> ", "> ")),
            "tabular" | "tabularx" | "longtable" => {
                body.skip(if matches!(name, "tabular" | "longtable") { 1 } else { 2 });
                out.block(&self.table(body));
            }
            "Input" | "Output" | "Interaction" => {
                out.block(&format!("## {name}"));
                out.block(&self.converted(body.0).finish());
            }
            "tikzpicture" | "picture" => _ = self.document.unknown.insert(format!("begin{{{name}}}")),
            _ if body.0.trim_start().starts_with("\\item") => out.block(&self.list(body, false)),
            other => {
                body.skip(match other {
                    "wrapfigure" | "wraptable" => 2,
                    "minipage" | "subfigure" | "multicols" => 1,
                    _ => 0,
                });
                out.block(&self.converted(body.0).finish());
            }
        }
    }

    fn list(&mut self, body: Cursor, is_numbered: bool) -> String {
        let mut items = Vec::new();
        // What comes before the first item only sets the list's look.
        for (number, item) in body.split("\\item").into_iter().enumerate().skip(1) {
            let (mut item, mut out) = (Cursor(item.trim_start()), Markdown::default());
            if let Some(label) = item.option() {
                self.styled("**", label, &mut out);
                out.space();
            }
            self.write(item.0, &mut out);
            let bullet = if is_numbered { format!("{number}. ") } else { "- ".to_owned() };
            items.push(prefixed(&out.finish(), &bullet, &" ".repeat(bullet.len())));
        }
        items.join("\n")
    }

    fn table(&mut self, body: Cursor) -> String {
        let mut rows = Vec::new();
        for row in body.split("\\\\") {
            let (mut row, mut cells) = (Cursor(row), Vec::new());
            row.option();
            for cell in row.split("&") {
                // A bar in mathematics or code would end the cell too.
                cells.push(self.line(cell).replace("\\|", "|").replace('|', "\\|"));
                let span = cell.split_once("\\multicolumn").and_then(|(_, rest)| Cursor(rest).argument().parse().ok());
                cells.resize(cells.len() + span.unwrap_or(1_usize).clamp(1, 20) - 1, String::new());
            }
            if cells.iter().any(|cell| !cell.is_empty()) {
                rows.push(cells);
            }
        }
        markdown::table(&rows)
    }
}

/// What a declaration such as `\bf` applies to.
fn rest_of_group<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    std::mem::take(&mut cursor.0).trim_start()
}

fn address(written: &str) -> String {
    written.replace(['\\', '<', '>', '\n'], "")
}

fn inline_math(math: &str, out: &mut Markdown) {
    let math = tidy_math(math);
    if !math.is_empty() {
        out.push(&format!("${math}$"));
    }
}

fn display_math(math: &str, out: &mut Markdown) {
    out.block(&format!("$${}$$", tidy_math(math)));
}

/// Without its numbering. On one line, so that no part of it can look like the start of a list, and with no backslash to escape its end.
fn tidy_math(math: &str) -> String {
    let mut cursor = Cursor(math);
    let mut unlabelled = cursor.raw_until("\\label{").to_owned();
    while !cursor.0.is_empty() {
        cursor.raw_until("}");
        unlabelled += cursor.raw_until("\\label{");
    }
    let math = on_one_line(&unlabelled.replace("\\nonumber", ""));
    if math.ends_with('\\') { math + " {}" } else { math }
}
