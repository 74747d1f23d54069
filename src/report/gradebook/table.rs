//! A CSV file as it was saved. Cells stay bytes, so that every one but ours goes back as it came.

use std::collections::HashMap;

use csv::ByteRecord;

use crate::text;

/// A title may stand above the header, but not many lines of it.
pub const ROWS_TO_LOOK_AT: usize = 10;

pub struct Table {
    has_bom: bool,
    delimiter: u8,
    rows: Vec<ByteRecord>,
    /// Where each row starts.
    lines: Vec<u64>,
    numbers: Vec<usize>,
}

impl Table {
    pub fn read(bytes: Vec<u8>) -> Result<Table, csv::Error> {
        let has_bom = encoding_rs::Encoding::for_bom(&bytes).is_some();
        let bytes = text::without_bom(bytes);
        let reader = |delimiter| {
            csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(&bytes[..])
        };
        // Only cells with a letter count, as a row of numbers may be full of decimal commas.
        let most_titles = |delimiter: &u8| {
            let has_letter = |cell: &&[u8]| String::from_utf8_lossy(cell).contains(char::is_alphabetic);
            let titles = |row: ByteRecord| row.iter().filter(has_letter).count();
            reader(*delimiter).byte_records().take(ROWS_TO_LOOK_AT).flatten().map(titles).max()
        };
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(most_titles).unwrap_or(b',');
        // The reader's iterator would give each row the room of the widest before it.
        let (mut reader, mut rows, mut row) = (reader(delimiter), Vec::new(), ByteRecord::new());
        while reader.read_byte_record(&mut row)? {
            rows.push(std::mem::take(&mut row));
        }
        let lines = first_lines(&rows, &bytes);
        Ok(Table { has_bom, delimiter, numbers: row_numbers(&rows, &lines), lines, rows })
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    /// Trimmed, and empty if there is none.
    pub fn cell(&self, row: usize, column: usize) -> String {
        let bytes = self.rows.get(row).and_then(|row| row.get(column)).unwrap_or_default();
        String::from_utf8_lossy(bytes).trim().to_owned()
    }

    pub fn row(&self, row: usize) -> Vec<String> {
        (0..self.rows.get(row).map_or(0, ByteRecord::len)).map(|column| self.cell(row, column)).collect()
    }

    /// Where a row starts in the file.
    pub fn line_of(&self, row: usize) -> u64 {
        self.lines.get(row).copied().unwrap_or(1)
    }

    /// A row's number in a spreadsheet, which counts empty lines, but not the line breaks within a cell.
    pub fn spreadsheet_row(&self, row: usize) -> usize {
        self.numbers.get(row).copied().unwrap_or(1)
    }

    pub fn is_utf8(&self) -> bool {
        self.first_row_not_in_utf8().is_none()
    }

    pub fn first_row_not_in_utf8(&self) -> Option<usize> {
        self.rows.iter().position(|row| row.iter().any(|cell| str::from_utf8(cell).is_err()))
    }

    /// The file again, with some cells changed. Each of `columns` has its place, and its new cells by row.
    pub fn written_with(&self, columns: &[(usize, HashMap<usize, String>)]) -> Result<Vec<u8>, csv::Error> {
        let start = if self.has_bom { "\u{feff}".into() } else { Vec::new() };
        let mut csv = csv::WriterBuilder::new().flexible(true).delimiter(self.delimiter).from_writer(start);
        for (at, row) in self.rows.iter().enumerate() {
            let mut row: Vec<&[u8]> = row.iter().collect();
            for (column, cells) in columns {
                let Some(cell) = cells.get(&at) else { continue };
                row.resize(row.len().max(column + 1), b"");
                row[*column] = cell.as_bytes();
            }
            csv.write_record(row)?;
        }
        csv.into_inner().map_err(|error| error.into_error().into())
    }
}

/// The reader's own count stops short of any empty lines before a row, and of the `\n` in `\r\n`.
fn first_lines(rows: &[ByteRecord], bytes: &[u8]) -> Vec<u64> {
    let (mut lines, mut line, mut at) = (Vec::new(), 1, 0);
    for row in rows {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        while let Some(byte) = bytes.get(at).filter(|byte| at < start || matches!(byte, b'\r' | b'\n')) {
            at += 1;
            if *byte == b'\n' || (*byte == b'\r' && bytes.get(at) != Some(&b'\n')) {
                line += 1;
            }
        }
        lines.push(line);
    }
    lines
}

fn row_numbers(rows: &[ByteRecord], lines: &[u64]) -> Vec<usize> {
    let (mut numbers, mut breaks_in_cells) = (Vec::new(), 0);
    for (row, line) in rows.iter().zip(lines) {
        numbers.push((*line as usize).saturating_sub(breaks_in_cells));
        breaks_in_cells += row.as_slice().iter().filter(|byte| **byte == b'\n').count();
    }
    numbers
}
