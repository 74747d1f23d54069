//! What is said of a notebook's cells that failed.

use crate::outcome::failure::FailedCell;
use crate::text;

const MAX_TOLD: usize = 5;

pub fn notes(cells: &[FailedCell]) -> Vec<String> {
    let is_one_notebook = cells.iter().all(|cell| cell.frame.file == cells[0].frame.file);
    let placed = |cell: &FailedCell| {
        if is_one_notebook { note(cell) } else { format!("{}: {}", text::clip(&cell.frame.file, 100), note(cell)) }
    };
    let mut notes: Vec<String> = cells.iter().take(MAX_TOLD).map(placed).collect();
    if cells.len() > MAX_TOLD {
        notes.push(format!("Later cells failed too, from cell {}.", cells[MAX_TOLD].frame.cell.unwrap_or_default()));
    }
    notes
}

fn note(FailedCell { frame, error, would_define }: &FailedCell) -> String {
    let (cell, line, source) = (frame.cell.unwrap_or_default(), frame.line, text::clip(&frame.source, 60));
    let error = match error.message.lines().next() {
        Some(message) => format!("{}: {}", error.kind, text::clip(message, 200)),
        None => error.kind.clone(),
    };
    let failed = format!("failed at line {line}, `{source}`, with {error}");
    match would_define {
        Some(name) => format!("`{}` should come from cell {cell}, which {failed}", text::clip(name, 100)),
        None => format!("Cell {cell} {failed}"),
    }
}
