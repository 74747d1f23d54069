//! Jupyter notebooks as Python source. Each cell keeps its lines, under a comment that gives its number.
//!
//! The harness's `notebook.py` runs such a source cell by cell.

mod file;
mod hosts;
mod left_out;
mod magics;
mod statements;
#[cfg(feature = "server")]
mod stripped;

use std::io::Read;

use crate::language::code::Code;
use crate::language::notebook::{Cell, NotebookError, NotebookFormat};
use crate::text;
use file::{KeptCell, Kind, Room};
use left_out::Lack;

/// Before each cell, and followed by its number. Its blank line keeps a `coding:` comment out of the first two.
const HEADING: &str = "\n# %% notebook cell ";

pub struct Jupyter;

impl NotebookFormat for Jupyter {
    fn extension(&self) -> &'static str {
        "ipynb"
    }

    fn read(&self, file: &mut dyn Read, most: usize) -> Result<String, NotebookError> {
        let mut source = String::new();
        let cells = file::cells(file, Room { code: most, prose: 0 })?;
        for KeptCell { number, text, .. } in cells.into_iter().filter(|cell| cell.kind == Kind::Code) {
            let code = magics::plain(&text.replace("\r\n", "\n").replace('\r', "\n"));
            source += &format!("{HEADING}{number}");
            // A line of its own must not pass for a heading.
            source += &format!("\n{code}").replace(HEADING, &HEADING.to_uppercase());
        }
        Ok(source)
    }

    #[cfg(feature = "server")]
    fn without_outputs(&self, file: &mut dyn Read, most: usize) -> Result<String, NotebookError> {
        stripped::write(file, most)
    }

    fn showing(&self, text: &str) -> String {
        // Indented, Markdown takes all of it for plain text.
        let source: Vec<String> = text.lines().map(|line| format!("    {line}\n")).collect();
        let cell = serde_json::json!({"cell_type": "markdown", "metadata": {}, "source": source});
        serde_json::json!({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).to_string()
    }

    fn cells<'a>(&self, source: &'a str) -> Vec<Cell<'a>> {
        let (mut cells, mut offset) = (Vec::new(), 0);
        for part in source.split(HEADING).skip(1) {
            let (number, text) = part.split_once('\n').unwrap_or((part, ""));
            offset += HEADING.lines().count();
            cells.push(Cell { number: number.parse().unwrap_or_default(), offset, text });
            offset += text.lines().count();
        }
        cells
    }
}

/// What to do about the error with this `message`, if a magic that was left out is its cause.
pub fn advice(message: &str, code: &Code) -> Option<String> {
    advice_on(Lack::told_by(message)?, code)
}

/// Likewise for a `name` that is not defined.
pub fn advice_on_name(name: &str, code: &Code) -> Option<String> {
    advice_on(Lack::Name(name), code)
}

fn advice_on(lack: Lack, code: &Code) -> Option<String> {
    let mut notebooks = code.files.iter().filter(|file| code.language.notebook_format_of(&file.path).is_some());
    notebooks.find_map(|file| left_out::advice(lack, &Jupyter.cells(&text::decode(&file.bytes)), code))
}
