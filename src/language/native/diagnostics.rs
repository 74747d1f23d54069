//! Reads the errors of GCC and its linker: whose each is, and how to show it.

use std::sync::LazyLock;

use regex::Regex;

use super::glue;
use super::sources::tidied;
use crate::language::code::Code;
use crate::language::compiled::Refusal;
use crate::language::runnable::NotBuilt;
use crate::sandbox::SourceFile;
use crate::text;

const MAX_NOTES: usize = 2;
const MAX_LINE_CHARS: usize = 300;

/// `FILE:LINE:COLUMN: REST`. A linker gives no column, and may give an offset in place of the line.
static PLACED: LazyLock<Result<Regex, regex::Error>> =
    LazyLock::new(|| Regex::new(r"^(?:In file included from | +from )?(\S.*?):(\d+)(?::\d+)?[:,] *(.*)$"));

/// One line of the compiler's, with the excerpt below it.
#[derive(Clone, Default)]
struct Remark {
    file: String,
    line: usize,
    text: String,
    excerpt: Vec<String>,
}

pub struct Error {
    remark: Remark,
    /// What led to it, the nearest first: the templates that were being instantiated, or the files being included.
    causes: Vec<Remark>,
    notes: Vec<Remark>,
}

pub fn errors_in(stderr: &str, folder: &str) -> Vec<Error> {
    let (mut errors, mut causes) = (Vec::<Error>::new(), Vec::<Remark>::new());
    let mut follows_a_warning = false;
    for remark in remarks(stderr, folder) {
        if remark.text.starts_with("warning:") {
            causes.clear();
            follows_a_warning = true;
        } else if remark.text.starts_with("note:") {
            // It may have had a way to it of its own.
            causes.retain(|cause| !cause.text.is_empty());
            if let Some(error) = errors.last_mut().filter(|_| !follows_a_warning) {
                error.notes.push(remark);
            }
        } else if remark.text.contains("error:") || remark.is_undefined_reference() {
            // The way into a template is told only with the first of its errors.
            causes.sort_by_key(|cause| cause.text.is_empty());
            errors.push(Error { remark, causes: std::mem::take(&mut causes), notes: Vec::new() });
            follows_a_warning = false;
        } else {
            causes.push(remark);
        }
    }
    errors
}

fn remarks(stderr: &str, folder: &str) -> Vec<Remark> {
    let mut remarks = Vec::<Remark>::new();
    for line in stderr.lines() {
        let line = line.split_once("ld: ").filter(|(program, _)| program.ends_with('/')).map_or(line, |(_, rest)| rest);
        let is_excerpt =
            line.trim_start_matches([' ', '+']).trim_start_matches(char::is_numeric).trim_start().starts_with('|');
        match PLACED.as_ref().ok().and_then(|pattern| pattern.captures(line)) {
            _ if is_excerpt => remarks.last_mut().into_iter().for_each(|last| last.excerpt.push(line.to_owned())),
            Some(parts) => remarks.push(Remark {
                file: tidied(parts[1].strip_prefix(folder).unwrap_or(&parts[1])),
                line: parts[2].parse().unwrap_or_default(),
                text: parts[3].to_owned(),
                excerpt: Vec::new(),
            }),
            None => {
                if let Some(at) = line.find("undefined reference to").or_else(|| line.find("Error: ")) {
                    remarks.push(Remark { text: format!("error: {}", &line[at..]), ..Remark::default() });
                }
            }
        }
    }
    remarks
}

impl Remark {
    fn is_undefined_reference(&self) -> bool {
        self.text.contains("undefined reference to")
    }

    fn is_in(&self, code: &Code) -> bool {
        code.files.iter().any(|file| file.path == self.file)
    }

    fn rendered(&self, code: &Code) -> String {
        let words = self.text.replace("std::__cxx11::", "std::").replace("std::basic_string<char>", "std::string");
        let mut lines = vec![match self.line {
            0 => words,
            line => format!("{}:{line}: {words}", self.file),
        }];
        lines.extend(self.excerpt.iter().cloned());
        if self.excerpt.is_empty()
            && let Some(source) = code.text(&self.file)
            && let Some(line) = source.lines().nth(self.line.wrapping_sub(1))
        {
            lines.push(format!("{:>5} | {line}", self.line));
        }
        lines.iter().map(|line| text::clip(line, MAX_LINE_CHARS) + "\n").collect()
    }
}

impl Error {
    pub fn is_undefined_reference(&self) -> bool {
        self.remark.is_undefined_reference()
    }

    /// The stub that brought it about, and how.
    pub fn refusal(&self) -> Option<(usize, Refusal)> {
        let stub = [&self.remark].into_iter().chain(&self.causes).find_map(|remark| glue::stub_in(&remark.file))?;
        let says = |words: &str| self.remark.text.contains(words);
        let refusal = match () {
            () if says("at end of input") => return None,
            () if says("private within this context") || says("protected within this context") => {
                Refusal::Private("public:")
            }
            () if says("has no member named") || says("is not a member of") || self.is_undefined_reference() => {
                Refusal::Absent
            }
            () => Refusal::Unfit,
        };
        Some((stub, refusal))
    }

    /// The file of the student's that it is in, or that led to it.
    pub fn file_in(&self, code: &Code) -> Option<&str> {
        self.place_in(code).map(|remark| remark.file.as_str())
    }

    /// Whether it lies in what we wrote around their code, and in no stub.
    pub fn is_in_glue(&self) -> bool {
        self.remark.file == glue::FILE || self.remark.text.contains("at end of input")
    }

    /// Whether it can be put down to nothing but the code, though it has no place there.
    pub fn is_unplaced(&self) -> bool {
        self.remark.line == 0 || self.is_undefined_reference()
    }

    /// `None` unless it is in the student's own code.
    pub fn in_one_line(&self, code: &Code) -> Option<String> {
        self.place_in(code)?;
        self.rendered(code).lines().next().map(str::to_owned)
    }

    fn place_in(&self, code: &Code) -> Option<&Remark> {
        [&self.remark].into_iter().chain(&self.causes).find(|remark| remark.is_in(code))
    }

    fn rendered(&self, code: &Code) -> String {
        let mut text = self.remark.text.clone();
        if self.is_undefined_reference() {
            let name = text.split_once("reference to ").map_or("", |(_, name)| name.trim_matches(['`', '\'']));
            text = match name.strip_prefix("vtable for ") {
                Some(class) => format!("error: a virtual method of '{class}' is declared, but is not defined anywhere"),
                None => format!("error: '{name}' is used, but is not defined anywhere"),
            };
        }
        let mut words = Remark { text, ..self.place_in(code).cloned().unwrap_or_default() }.rendered(code);
        let notes = self.notes.iter().filter(|note| note.is_in(code) && !note.text.starts_with("note:  "));
        for note in notes.take(MAX_NOTES) {
            words.push_str(&note.rendered(code));
        }
        if let Some(help) = self.help(code) {
            words.push_str(&format!("help: {help}\n"));
        }
        words
    }

    /// For code that an older compiler or another system takes, and whose error does not say what to do.
    fn help(&self, code: &Code) -> Option<&'static str> {
        let says = |words: &str| self.remark.text.contains(words);
        let lacks = |headers: &[&str]| headers.iter().any(|header| says(&format!(" {header}: No such file")));
        let lacks_but_for_capitals = |file: &SourceFile| {
            let name = file.path.rsplit('/').next().unwrap_or_default();
            !lacks(&[name]) && self.remark.text.to_lowercase().contains(&format!(" {}: no such", name.to_lowercase()))
        };
        Some(match () {
            () if code.files.iter().any(lacks_but_for_capitals) => "here the capitals in a file's name must match",
            () if lacks(&["conio.h", "windows.h", "Windows.h", "stdafx.h"]) => {
                "only Windows has that header. Remove it, and calls such as `getch()` that need it"
            }
            () if lacks(&["iostream", "bits/stdc++.h", "cstdio"]) => "that header is for C++, and this file is C",
            () if says("'gets' was not declared") => "C++ no longer has `gets`. Use `fgets` or `std::getline`",
            () if says("dynamic exception specifications") => "remove the `throw(...)` after the parameters",
            () if says("reference to") && self.notes.iter().any(|note| note.text.contains(" std::")) => {
                "`using namespace std` brings in that name too, so give yours another"
            }
            () => return None,
        })
    }
}

/// Only the first is shown, since it often causes the others.
pub fn rejection(errors: &[&Error], code: &Code) -> Option<NotBuilt> {
    let (first, rest) = errors.split_first()?;
    Some(NotBuilt::Rejected(match rest.len() {
        0 => first.rendered(code).trim_end().to_owned(),
        more => format!("{}and {}", first.rendered(code), text::count(more, "more error")),
    }))
}
