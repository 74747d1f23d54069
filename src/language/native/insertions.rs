//! Text of ours that goes into the student's lines before they are compiled. It never moves a line.

use super::tokens::Token;
use crate::sandbox::SourceFile;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Insertion {
    pub file: String,
    pub line: usize,
    /// In bytes, from 0.
    pub column: usize,
    /// How many bytes of theirs it takes the place of.
    pub length: usize,
    pub text: String,
}

impl Insertion {
    pub fn before(file: &str, token: &Token, text: String) -> Insertion {
        Insertion { file: file.to_owned(), line: token.line, column: token.column, length: 0, text }
    }

    pub fn in_place_of(file: &str, token: &Token, text: String) -> Insertion {
        Insertion { length: token.text.len(), ..Insertion::before(file, token, text) }
    }

    pub fn after(file: &str, token: &Token, text: String) -> Insertion {
        Insertion { column: token.column + token.text.len(), ..Insertion::before(file, token, text) }
    }
}

/// `insertions` are in the order of their places.
pub fn applied(insertions: &[Insertion], file: &SourceFile) -> SourceFile {
    let mut pending = insertions.iter().filter(|insertion| insertion.file == file.path).peekable();
    if pending.peek().is_none() {
        return file.clone();
    }
    // Columns are counted without a byte order mark.
    let source = file.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file.bytes);
    let mut bytes = Vec::new();
    for (number, line) in (1..).zip(source.split_inclusive(|byte| *byte == b'\n')) {
        let mut copied = 0;
        while let Some(insertion) = pending.next_if(|insertion| insertion.line == number) {
            let column = insertion.column.clamp(copied, line.len());
            // After text in another encoding, the column is not to be trusted.
            if str::from_utf8(&line[..column]).is_err() {
                continue;
            }
            bytes.extend(&line[copied..column]);
            bytes.extend(insertion.text.as_bytes());
            copied = line.len().min(column + insertion.length);
        }
        bytes.extend(&line[copied..]);
    }
    SourceFile { path: file.path.clone(), bytes: bytes.into() }
}
