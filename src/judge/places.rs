//! Places in the code, as its author knows them: with their source, and in a notebook by their cell.

use crate::language::{CellError, Code, Place, Session, Suite};
use crate::outcome::Frame;
use crate::outcome::failure::{Error, FailedCell, KEPT};
use crate::text;

pub fn frame(code: &Code, place: &Place) -> Option<Frame> {
    let source = code.text(&place.file)?;
    let lines = || source.split_inclusive(if source.contains('\n') { '\n' } else { '\r' });
    // An unfinished file's error is just past its last line.
    let line = if place.line == lines().count() + 1 { place.line - 1 } else { place.line };
    let source = text::clip(&lines().nth(line.checked_sub(1)?)?.trim().replace('\t', " "), KEPT);
    let function = if place.function.contains('<') { String::new() } else { text::clip(&place.function, KEPT) };
    let (cell, line) = code.cell_and_line(&place.file, line);
    let file = place.file.trim_start_matches(Suite::FOLDER).to_owned();
    Some(Frame { file, cell, line, function, source, folded: 0 })
}

pub fn failed_cells(session: &Session) -> Vec<FailedCell> {
    session.failed_cells().iter().filter_map(|error| failed_cell(session.code, error)).collect()
}

pub fn failed_cell(code: &Code, error: &CellError) -> Option<FailedCell> {
    let CellError { kind, message, place } = error;
    let message = match code.language.advice_from_source(message, code) {
        Some(advice) => format!("{message}. {advice}"),
        None => message.clone(),
    };
    let error = Error { kind: text::clip(kind, KEPT), message: text::clip(&message, KEPT) };
    Some(FailedCell { frame: frame(code, place)?, error, would_define: None })
}

/// The last of the cells that failed which would have defined `name`.
pub fn failed_cell_with(name: &str, code: &Code, errors: &[CellError]) -> Option<FailedCell> {
    let source = code.text(&code.entry).filter(|_| !name.is_empty() && !errors.is_empty())?;
    let cells = code.language.cells(&code.entry, &source);
    let has_the_name = |error: &&CellError| {
        let cell = cells.iter().rfind(|cell| cell.offset < error.place.line);
        // Also inside a block, such as one that opens a file.
        cell.is_some_and(|cell| cell.text.lines().any(|line| code.language.defines(line.trim_start(), name)))
    };
    let failed = failed_cell(code, errors.iter().rfind(has_the_name)?)?;
    Some(FailedCell { would_define: Some(text::clip(name, KEPT)), ..failed })
}
