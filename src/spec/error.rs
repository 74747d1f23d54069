//! A mistake in a problem file, shown as a compiler would show it.

use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::yaml::{self, Route};
use crate::syntax::SyntaxError;
use crate::text;

const USE_A_BLOCK: &str = "YAML gives `: ` and ` #` a meaning of their own, and joins lines. Write `|` after the key, and the text indented below it";

#[derive(Clone, Debug, thiserror::Error)]
pub struct SpecError {
    pub path: PathBuf,
    pub message: String,
    pub help: String,
    pub place: Option<SourcePlace>,
}

#[derive(Clone, Debug)]
pub struct SourcePlace {
    pub line: usize,
    source: String,
    /// The byte of `source` to point at.
    column: usize,
}

/// A mistake whose place is known by its route, until it is needed as a line.
pub(super) struct RoutedError {
    route: Route,
    /// For one inside a script: the index of its line there, that line, and the byte in it.
    within: Option<(usize, String, usize)>,
    message: String,
    help: String,
}

impl RoutedError {
    pub fn new(route: &[String], message: impl Into<String>, help: impl Into<String>) -> RoutedError {
        RoutedError { route: route.to_vec(), within: None, message: message.into(), help: help.into() }
    }

    pub fn in_script(route: &[String], script: &str, error: SyntaxError) -> RoutedError {
        let SourcePlace { line, source, column } = SourcePlace::new(script, error.offset);
        RoutedError { within: Some((line - 1, source, column)), ..RoutedError::new(route, error.message, error.help) }
    }

    pub fn located(mut self, path: &Path, source: &str) -> SpecError {
        let mut start = yaml::locate(source, &self.route);
        if let (Some(start), Some((index, text, column))) = (&mut start, &self.within) {
            let scalar = source.get(*start..).unwrap_or_default();
            let is_block = scalar.starts_with('|');
            let skipped: usize =
                scalar.split_inclusive('\n').take(if is_block { index + 1 } else { 0 }).map(str::len).sum();
            let line = scalar[skipped..].lines().next().unwrap_or_default();
            let found = line.find(text.as_str());
            if !is_block && (found.is_none() || line.contains(" #")) {
                self.help = USE_A_BLOCK.to_owned();
            }
            *start += skipped + found.map_or(0, |at| at + column);
        }
        SpecError {
            path: path.to_owned(),
            message: self.message,
            help: self.help,
            place: start.map(|at| SourcePlace::new(source, at)),
        }
    }
}

impl SourcePlace {
    fn new(source: &str, offset: usize) -> SourcePlace {
        let offset = source.floor_char_boundary(offset.min(source.trim_end().len()));
        let start = source[..offset].rfind('\n').map_or(0, |at| at + 1);
        let line = source[start..].lines().next().unwrap_or_default();
        SourcePlace {
            line: source[..start].matches('\n').count() + 1,
            source: line.to_owned(),
            column: (offset - start).min(line.len()),
        }
    }
}

impl SpecError {
    pub(super) fn new(path: &Path, message: impl Into<String>, help: impl Into<String>) -> SpecError {
        SpecError { path: path.to_owned(), message: message.into(), help: help.into(), place: None }
    }

    pub(super) fn at(self, source: &str, offset: usize) -> SpecError {
        SpecError { place: Some(SourcePlace::new(source, offset)), ..self }
    }

    pub(super) fn from_yaml(path: &Path, source: &str, error: &serde_yaml::Error) -> SpecError {
        let place = error.location().map(|place| SourcePlace::new(source, place.index()));
        let full = error.to_string();
        let message = full.split(" at line ").next().unwrap_or_default();
        // Drop the route that the parser puts first, as the line says it better.
        let starts = ["unknown ", "invalid ", "missing ", "repeated key", "with its aliases", "recursion limit"];
        let message = &message[starts.iter().filter_map(|start| message.find(start)).min().unwrap_or(0)..];
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let line = place.as_ref().map_or("", |place| place.source.as_str());
        let (message, help) = match quoted.split_first() {
            Some((&"<<", _)) => ("merge keys are not supported".to_owned(), "write the keys out".to_owned()),
            Some((word, _)) if word.contains(['(', ' ']) && message.starts_with("unknown field") => {
                ("YAML read this as a key".to_owned(), USE_A_BLOCK.to_owned())
            }
            Some((word, choices)) if message.starts_with("unknown ") => {
                let noun = if message.starts_with("unknown field") { "key" } else { "choice" };
                (format!("unknown {noun} `{word}`"), text::suggest(word, choices.iter().copied()))
            }
            Some((word, _)) if message.starts_with("missing field") => {
                (format!("`{word}` is missing"), format!("add `{word}:`"))
            }
            _ if message.starts_with("repeated key") => {
                (message.to_owned(), "rename or remove one of the two".to_owned())
            }
            _ if line.trim_start_matches(' ').starts_with('\t') => {
                (message.to_owned(), "YAML is indented with spaces, not tabs".to_owned())
            }
            _ if source.contains(":\u{a0}") || line.contains('\u{a0}') => {
                (message.to_owned(), "a no-break space stands where YAML needs a plain one; search for it".to_owned())
            }
            _ if line.starts_with("```") => (message.to_owned(), "remove this Markdown fence".to_owned()),
            _ if message.contains("cannot start any token") => {
                (message.to_owned(), "put this text in quotes".to_owned())
            }
            _ if message.contains("more than one document") => {
                ("a problem file holds one YAML document".to_owned(), "remove the `---` between the two".to_owned())
            }
            _ if message.ends_with("u64") || message.ends_with("usize") => {
                (message.to_owned(), "write a whole number, with no unit".to_owned())
            }
            _ if message.contains("boolean") => (message.to_owned(), "write true or false".to_owned()),
            _ if message.starts_with("invalid type: map")
                || (!message.starts_with("invalid") && line.contains(": ")) =>
            {
                (message.to_owned(), format!("check the indentation. {USE_A_BLOCK}"))
            }
            _ if message.starts_with("invalid") || message.starts_with("with") => (message.to_owned(), String::new()),
            _ => (
                message.to_owned(),
                "check the indentation, brackets and quotes here and on the line before".to_owned(),
            ),
        };
        SpecError { path: path.to_owned(), message, help, place }
    }
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, message) = (self.path.display().to_string(), text::clip(&self.message, 300));
        let mut report = annotate_snippets::Group::with_title(Level::ERROR.primary_title(&message));
        report = match &self.place {
            Some(SourcePlace { line, source, column }) => {
                let column = source.floor_char_boundary(*column);
                let shown = &source[..source.floor_char_boundary(column + 200)];
                report.element(
                    Snippet::source(shown)
                        .line_start(*line)
                        .path(&path)
                        .annotation(AnnotationKind::Primary.span(column..column)),
                )
            }
            None => report.element(annotate_snippets::Origin::path(&path)),
        };
        let help = textwrap::fill(&self.help, 68);
        let report = report.elements((!help.is_empty()).then(|| Level::HELP.message(&help)));
        f.write_str(&text::inert_lines(&Renderer::plain().term_width(80).render(&[report])))
    }
}
