//! Writes a notebook again, with the text of its cells and nothing that running them left behind.

use std::io::Read;

use serde_json::{Value, json};

use super::file::{self, Kind, Room};
use crate::language::notebook::NotebookError;

/// Markdown can hold whole pictures, which must not crowd out the code.
const PROSE_BYTES: usize = 1 << 20;
const MOST_CELLS: usize = 20_000;

pub fn write(file: &mut dyn Read, most: usize) -> Result<String, NotebookError> {
    let mut cells = Vec::new();
    for kept in file::cells(file, Room { code: most, prose: PROSE_BYTES })? {
        if kept.number > MOST_CELLS {
            return Err(NotebookError::Damaged(format!("it has over {MOST_CELLS} cells")));
        }
        // Blank cells keep the later ones at their numbers.
        cells.resize_with(kept.number - 1, || cell(Kind::Code, ""));
        cells.push(cell(kept.kind, &kept.text));
    }
    let kernel = json!({"display_name": "Python 3", "language": "python", "name": "python3"});
    // From minor version 5, each cell would need an id.
    let notebook = json!({"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 4});
    Ok(format!("{notebook:#}\n"))
}

fn cell(kind: Kind, text: &str) -> Value {
    match kind {
        Kind::Code => {
            json!({"cell_type": "code", "execution_count": null, "metadata": {}, "outputs": [], "source": text})
        }
        Kind::Markdown => json!({"cell_type": "markdown", "metadata": {}, "source": text}),
        Kind::Raw => json!({"cell_type": "raw", "metadata": {}, "source": text}),
    }
}
