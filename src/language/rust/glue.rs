//! The module that we add to a student's crate: one line for each thing in the interface.
//!
//! Most things can be written in several ways, such as a field or a getter. When rustc refuses a
//! line we try its next way, and last of all a line that tells the student what is missing. So a
//! method that does not fit costs only the rules that call it.

use std::collections::BTreeMap;

use super::{calls, types};
use crate::interface::{Interface, Item};
use crate::language::definition::{Code, Job};
use crate::sandbox::SourceFile;
use crate::text;

pub const FILE: &str = "__grade.rs";
/// The student's `main`, renamed to make way for ours. It keeps its length, and so every column.
const THEIR_MAIN: &str = "m4in";
/// rustc's codes for a name that does not exist, as opposed to one that does not fit.
const NOT_FOUND: [&str; 7] = ["E0412", "E0422", "E0425", "E0433", "E0599", "E0609", "E0615"];
/// Its codes for something private to one of the student's modules.
const PRIVATE: [&str; 3] = ["E0603", "E0616", "E0624"];
const PREAMBLE: &str = "use super::*; use ::grade_harness as h; use h::{AnyErr, ErrWithDebug, ErrWithDisplay, NoErr};";
const RESULT: &str = "::core::result::Result";

pub struct Glue<'a> {
    code: &'a Code,
    /// The first is for `main`.
    entries: Vec<Entry>,
}

struct Entry {
    /// As the harness asks for it: `name` or `Class.name`.
    path: String,
    /// The function bodies that are still to be tried, the current one first.
    ways: Vec<String>,
    /// How the student could declare it.
    signature: String,
    /// What rustc has said of the ways tried so far.
    refusals: Vec<String>,
}

impl<'a> Glue<'a> {
    pub fn new(code: &'a Code, job: Job) -> Glue<'a> {
        let run =
            job.program.then(|| format!("{RESULT}::Ok(::std::process::Termination::report(super::{THEIR_MAIN}()))"));
        let mut entries = vec![Entry {
            path: "main".into(),
            ways: run.into_iter().collect(),
            signature: "fn main()".into(),
            refusals: Vec::new(),
        }];
        entries.extend(job.interface.entries().map(|each| entry(each.item, each.class, job.interface)));
        // What is in a module, and not brought into the entry file, is looked for there last.
        if code.sources().count() > 1 {
            for entry in &mut entries[1..] {
                let inside: Vec<String> =
                    entry.ways.iter().map(|way| way.replace("super::", "self::inside::")).collect();
                entry.ways.extend(inside);
            }
        }
        Glue { code, entries }
    }

    /// The crate to compile: the student's files, with the glue joined on after their last line.
    pub fn files(&self) -> Vec<SourceFile> {
        let mut files = self.code.files.clone();
        for file in files.iter_mut().filter(|file| file.path == self.code.entry) {
            let mut source = rename_main(&text::decode(&file.bytes));
            source += &format!(
                "\n#[path = \"{FILE}\"] mod __grade; fn main() -> ::std::process::ExitCode {{ __grade::run() }}\n"
            );
            file.bytes = source.as_bytes().into();
        }
        files.push(SourceFile::new(FILE, self.source()));
        files
    }

    /// Takes the lines that rustc refused, with their error codes. False if there is nothing else to try.
    pub fn try_other_ways(&mut self, refused: &[(usize, &str)]) -> bool {
        let mut changed = false;
        // The first error on a line causes the others.
        for (line, code) in refused.iter().rev().copied().collect::<BTreeMap<_, _>>() {
            if let Some(entry) = self.entries.get_mut(line.wrapping_sub(2)).filter(|entry| !entry.ways.is_empty()) {
                entry.refusals.push(code.to_owned());
                entry.ways.remove(0);
                changed = true;
            }
        }
        changed
    }

    fn source(&self) -> String {
        let mut lines = vec![PREAMBLE.to_owned()];
        for (at, entry) in self.entries.iter().enumerate() {
            let body = entry.ways.first().cloned().unwrap_or_else(|| self.apology(entry));
            lines.push(match at {
                0 => format!("fn e0() -> {RESULT}<::std::process::ExitCode, h::Fault> {{ {body} }}"),
                _ => format!(
                    "fn e{at}(__this: &h::Value, __args: &[h::Value], __changed: &mut ::std::vec::Vec<::core::option::Option<h::Value>>) \
                     -> {RESULT}<h::Value, h::Fault> {{ {body} }}"
                ),
            });
        }
        let table: String = (1..self.entries.len()).map(|at| format!("e{at}, ")).collect();
        lines.push(format!("pub fn run() -> ::std::process::ExitCode {{ h::serve(&[{table}], e0) }}"));
        let root = self.code.text(&self.code.entry).unwrap_or_default();
        let modules = root
            .lines()
            .filter_map(|line| line.trim().trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';'));
        lines.push(format!(
            "mod inside {{ {} }}",
            modules.map(|name| format!("pub(crate) use crate::{name}::*; ")).collect::<String>()
        ));
        lines.join("\n")
    }

    fn apology(&self, entry: &Entry) -> String {
        let (name, signature) = (entry.path.replace('.', "::"), &entry.signature);
        let mut names = Vec::new();
        let refused = |test: fn(&str) -> bool| entry.refusals.iter().any(|code| test(code));
        let message = if refused(|code| PRIVATE.contains(&code)) {
            format!("`{name}` is private to its module, so it needs `pub`")
        } else if refused(|code| !NOT_FOUND.contains(&code)) {
            format!("`{name}` does not fit the interface, which calls for something like `{signature}`")
        } else {
            names.push(entry.path.rsplit('.').next().unwrap_or_default().to_owned());
            for file in self.code.sources() {
                let source = text::decode(&file.bytes);
                let declared = text::words(&source)
                    .zip(text::words(&source).skip(1))
                    .filter(|(word, _)| matches!(*word, "fn" | "struct" | "const"));
                names.extend(declared.take(200).map(|(_, name)| name.to_owned()));
            }
            format!("{} does not define `{signature}`", self.code.entry)
        };
        format!("{RESULT}::Err(h::Fault::missing({message:?}, &{names:?}))")
    }
}

pub fn is_mentioned_in(errors: &str) -> bool {
    errors.contains(FILE) || errors.contains(THEIR_MAIN)
}

/// Of several functions named `main`, the crate's own is the one within the fewest braces.
fn rename_main(source: &str) -> String {
    let is_declaration = |at: &usize| {
        let before = source[..*at].rsplit('\n').next().unwrap_or_default();
        !before.contains("//")
            && before.matches('"').count().is_multiple_of(2)
            && source[at + "fn main".len()..].trim_start().starts_with('(')
    };
    let depth = |at: &usize| source[..*at].matches('{').count() as isize - source[..*at].matches('}').count() as isize;
    let mut renamed = source.to_owned();
    if let Some(at) =
        source.rmatch_indices("fn main").take(100).map(|(at, _)| at).filter(is_declaration).min_by_key(depth)
    {
        renamed.replace_range(at + "fn ".len()..at + "fn main".len(), THEIR_MAIN);
    }
    renamed
}

fn entry(item: &Item, class: Option<&Item>, interface: &Interface) -> Entry {
    let path = class.map_or_else(|| item.name.clone(), |class| format!("{}.{}", class.name, item.name));
    Entry {
        path,
        ways: calls::ways(item, class, interface),
        signature: types::described(item, class),
        refusals: Vec::new(),
    }
}
