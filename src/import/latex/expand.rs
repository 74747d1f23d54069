//! The first pass: drops comments, and writes out included files, constants and the author's own commands.

use std::collections::HashMap;

use super::cursor::Cursor;

const MAX_DEPTH: usize = 20;
const MAX_NAME: usize = 40;
/// How much text may be written out, since commands can call each other without end.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// The rest of the package, as a statement refers to it.
pub trait Surroundings {
    /// The address to show the image of this name by.
    fn image(&mut self, name: &str) -> Option<String>;

    fn text_of(&mut self, name: &str) -> Option<String>;

    fn constant(&self, name: &str) -> Option<String>;

    /// In seconds.
    fn time_limit(&self) -> Option<f64>;
}

#[derive(Clone)]
struct Definition {
    arguments: usize,
    /// With one, the first argument is optional.
    default: Option<String>,
    body: String,
}

struct Expander<'a> {
    surroundings: &'a mut dyn Surroundings,
    definitions: HashMap<String, Definition>,
    room: usize,
    out: String,
}

pub fn expanded(source: &str, surroundings: &mut dyn Surroundings) -> String {
    let mut expander =
        Expander { surroundings, definitions: HashMap::new(), room: MAX_EXPANDED_BYTES, out: String::new() };
    expander.expand(Cursor(&without_comments(source)), 0);
    expander.out
}

fn without_comments(source: &str) -> String {
    let (mut cursor, mut out) = (Cursor(source), String::new());
    loop {
        let start = cursor;
        match cursor.next() {
            None => return out,
            Some('%') => {
                cursor.raw_until("\n");
                cursor.take_while(|c| c == ' ' || c == '\t');
                // A blank line after it still ends the paragraph.
                if cursor.0.starts_with('\n') {
                    out.push('\n');
                }
                continue;
            }
            Some('\\') => {
                let name = cursor.name();
                if name == "begin" && cursor.eat("{comment}") {
                    cursor.raw_until("\\end{comment}");
                    continue;
                }
                pass_literal(name, &mut cursor);
            }
            Some(_) => {}
        }
        out += cursor.since(start);
    }
}

/// Passes over what follows the command `name`, where that is not LaTeX.
fn pass_literal(name: &str, cursor: &mut Cursor) {
    match name {
        "begin" => _ = cursor.pass_verbatim(),
        "verb" | "lstinline" | "url" | "href" => _ = cursor.delimited(),
        _ => {}
    }
}

/// Up to the `\else` or `\fi` of a condition that does not hold. Authors keep notes on the solution there.
fn pass_untaken_branch(cursor: &mut Cursor) {
    let mut depth = 0_usize;
    while !cursor.0.is_empty() {
        cursor.raw_until("\\");
        match cursor.name() {
            "fi" | "else" if depth == 0 => return,
            "fi" => depth -= 1,
            "iff" | "ifthenelse" => {}
            name if name.starts_with("if") => depth += 1,
            _ => {}
        }
    }
}

fn ends_with_command(latex: &str) -> bool {
    let mut before_letters = latex.chars().rev().take(MAX_NAME).skip_while(char::is_ascii_alphabetic);
    latex.ends_with(char::is_alphabetic) && before_letters.next() == Some('\\')
}

impl Expander<'_> {
    fn expand(&mut self, mut cursor: Cursor, depth: usize) {
        loop {
            self.out += cursor.take_while(|c| c != '\\');
            let start = cursor;
            if cursor.next().is_none() {
                return;
            }
            let name = cursor.name();
            let replacement = match name {
                "newcommand" | "renewcommand" | "providecommand" | "def" => {
                    self.define(&mut cursor);
                    continue;
                }
                // A guard around definitions, as Polygon writes them.
                "ifdefined" => {
                    cursor.until("\\fi");
                    continue;
                }
                "iffalse" => {
                    pass_untaken_branch(&mut cursor);
                    continue;
                }
                _ if self.room == 0 || depth == MAX_DEPTH => None,
                "input" | "include" => {
                    let text = self.surroundings.text_of(cursor.argument().trim());
                    Some(without_comments(&text.unwrap_or_default()))
                }
                "verbatiminput" | "lstinputlisting" | "VerbatimInput" => {
                    cursor.option();
                    let text = self.surroundings.text_of(cursor.argument().trim()).unwrap_or_default();
                    Some(format!("\\begin{{verbatim}}\n{text}\\end{{verbatim}}"))
                }
                "constant" => self.surroundings.constant(cursor.argument().trim()),
                "timelimit" if !self.definitions.contains_key(name) => {
                    self.surroundings.time_limit().map(|seconds| seconds.to_string())
                }
                _ => self.definitions.get(name).map(|definition| definition.applied(&mut cursor, self.room)),
            };
            match replacement {
                Some(text) => {
                    self.room = self.room.saturating_sub(text.len() + 16);
                    // `\le\most` must not become `\len`.
                    if text.starts_with(char::is_alphabetic) && ends_with_command(&self.out) {
                        self.out.push(' ');
                    }
                    self.expand(Cursor(&text), depth + 1);
                }
                None => {
                    pass_literal(name, &mut cursor);
                    self.out += cursor.since(start);
                }
            }
        }
    }

    fn define(&mut self, cursor: &mut Cursor) {
        cursor.eat("*");
        let name = cursor.argument().trim().trim_start_matches('\\').to_owned();
        let parameters = cursor.take_while(|c| c == '#' || c == ' ' || c.is_ascii_digit()).matches('#').count();
        let arguments = cursor.option().and_then(|count| count.trim().parse().ok()).unwrap_or(parameters).min(9);
        let default = cursor.option().map(str::to_owned);
        self.definitions.insert(name, Definition { arguments, default, body: cursor.argument().to_owned() });
    }
}

impl Definition {
    /// It is cut short soon after `room` bytes.
    fn applied(&self, cursor: &mut Cursor, room: usize) -> String {
        let mut arguments = Vec::new();
        if let Some(default) = &self.default {
            arguments.push(cursor.option().unwrap_or(default));
        }
        while arguments.len() < self.arguments {
            arguments.push(cursor.argument());
        }
        let (mut body, mut text) = (Cursor(&self.body), String::new());
        while let Some(c) = body.next().filter(|_| text.len() < room) {
            let number = body.0.chars().next().and_then(|digit| digit.to_digit(10)).filter(|_| c == '#');
            match number.and_then(|number| arguments.get((number as usize).checked_sub(1)?)) {
                Some(argument) => {
                    text += argument;
                    body.next();
                }
                None => text.push(c),
            }
        }
        text
    }
}
