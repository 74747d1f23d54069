//! A mistake in a problem file, shown as a compiler would show it.

use std::fmt;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::yaml::{self, Route};
use crate::syntax::SyntaxError;
use crate::text;

pub(super) const USE_A_BLOCK: &str = "YAML gives `: ` and ` #` a meaning of their own, and joins lines. Write `|` after the key, and the text indented below it";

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
    pub source: String,
    /// The byte of `source` to point at.
    column: usize,
}

/// A mistake whose place is known by its route, until it is needed as a line.
pub(super) struct RoutedError {
    route: Route,
    /// For one inside a script, its place there.
    within: Option<SourcePlace>,
    message: String,
    help: String,
}

impl RoutedError {
    pub fn new(route: &[String], message: impl Into<String>, help: impl Into<String>) -> RoutedError {
        RoutedError { route: route.to_vec(), within: None, message: message.into(), help: help.into() }
    }

    pub fn in_script(route: &[String], script: &str, error: SyntaxError) -> RoutedError {
        let within = Some(SourcePlace::new(script, error.offset));
        RoutedError { within, ..RoutedError::new(route, error.message, error.help) }
    }

    pub fn located(mut self, path: &Path, source: &str) -> SpecError {
        let mut start = yaml::locate(source, &self.route);
        if let (Some(start), Some(SourcePlace { line: number, source: text, column })) = (&mut start, &self.within) {
            let scalar = source.get(*start..).unwrap_or_default();
            let is_block = scalar.starts_with('|');
            let skipped: usize =
                scalar.split_inclusive('\n').take(if is_block { *number } else { 0 }).map(str::len).sum();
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
        if !help.is_empty() {
            report = report.element(Level::HELP.message(&help));
        }
        f.write_str(&text::inert_lines(&Renderer::plain().term_width(80).render(&[report])))
    }
}
