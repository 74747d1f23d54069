//! Reads the cells from a notebook's JSON (nbformat 4). Stored outputs stream past, and are never held.

use std::fmt;
use std::io::{BufReader, Read};

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::language::notebook::NotebookError;
use crate::text;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// How many bytes of text to keep.
#[derive(Clone, Copy, Default)]
pub struct Room {
    /// More is an error.
    pub code: usize,
    /// Markdown and raw cells past this are passed over.
    pub prose: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Code,
    Markdown,
    Raw,
}

pub struct KeptCell {
    /// From 1, among all the cells.
    pub number: usize,
    pub kind: Kind,
    pub text: String,
}

/// Those that are not blank.
pub fn cells(file: &mut dyn Read, room: Room) -> Result<Vec<KeptCell>, NotebookError> {
    let damaged = |why: &str| NotebookError::Damaged(text::clip(why, 200));
    let mut start = Vec::new();
    file.take(BYTE_ORDER_MARK.len() as u64).read_to_end(&mut start)?;
    if start.is_empty() {
        return Err(damaged("it is empty"));
    }
    let bytes = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&start).chain(file);
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(bytes));
    let notebook = json.deserialize_map(Notebook { room }).and_then(|notebook| json.end().map(|()| notebook));
    let (cells, metadata) = notebook.map_err(|error| match error {
        _ if error.is_io() => NotebookError::Io(error.into()),
        _ if error.is_eof() => damaged("it is cut short"),
        _ if error.is_syntax() => damaged(&format!("its JSON is broken ({error})")),
        _ => damaged(&error.to_string()),
    })?;
    if let Some(language) = metadata.language().filter(|language| !language.to_lowercase().contains("python")) {
        return Err(NotebookError::OtherLanguage { found: text::clip(&language, 40), wanted: "Python" });
    }
    let cells = cells.ok_or_else(|| damaged("it has no `cells`, as version 4 of the format does"))?;
    if cells.code_bytes > room.code { Err(NotebookError::TooMuchCode) } else { Ok(cells.kept) }
}

#[derive(Default, Deserialize)]
struct Metadata {
    kernelspec: Option<Kernel>,
    language_info: Option<LanguageInfo>,
}

#[derive(Deserialize)]
struct Kernel {
    language: Option<String>,
}

#[derive(Deserialize)]
struct LanguageInfo {
    name: Option<String>,
}

impl Metadata {
    fn language(self) -> Option<String> {
        let names = [self.kernelspec.and_then(|kernel| kernel.language), self.language_info.and_then(|info| info.name)];
        names.into_iter().flatten().find(|name| !name.is_empty())
    }
}

/// Reads the outermost object.
struct Notebook {
    room: Room,
}

impl<'de> Visitor<'de> for Notebook {
    type Value = (Option<Cells>, Metadata);

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object with `cells`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let (mut cells, mut metadata) = (None, None);
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "cells" => cells = Some(map.next_value_seed(Cells { room: self.room, ..Cells::default() })?),
                "metadata" => metadata = map.next_value()?,
                _ => _ = map.next_value::<IgnoredAny>()?,
            }
        }
        Ok((cells, metadata.unwrap_or_default()))
    }
}

#[derive(Default)]
struct Cells {
    kept: Vec<KeptCell>,
    /// Of all the code cells, kept or not.
    code_bytes: usize,
    room: Room,
}

impl<'de> DeserializeSeed<'de> for Cells {
    type Value = Cells;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Cells, D::Error> {
        input.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Cells {
    type Value = Cells;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of cells")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut cells: A) -> Result<Cells, A::Error> {
        let mut number = 0;
        while let Some(StoredCell { cell_type, source: Lines(text) }) = cells.next_element()? {
            number += 1;
            if text.trim().is_empty() {
                continue;
            }
            if cell_type == "code" {
                self.code_bytes += text.len() + 1;
                if self.code_bytes <= self.room.code {
                    self.kept.push(KeptCell { number, kind: Kind::Code, text });
                }
            } else if text.len() <= self.room.prose {
                self.room.prose -= text.len();
                let kind = if cell_type == "markdown" { Kind::Markdown } else { Kind::Raw };
                self.kept.push(KeptCell { number, kind, text });
            }
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a cell")]
struct StoredCell {
    cell_type: String,
    #[serde(default)]
    source: Lines,
}

/// Stored as one string, or as a list of strings to be joined with nothing between them.
#[derive(Default)]
struct Lines(String);

impl<'de> Deserialize<'de> for Lines {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Lines, D::Error> {
        input.deserialize_any(Lines::default())
    }
}

impl<'de> Visitor<'de> for Lines {
    type Value = Lines;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a cell's text")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Lines, E> {
        Ok(Lines(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut lines: A) -> Result<Lines, A::Error> {
        while let Some(line) = lines.next_element::<String>()? {
            self.0 += &line;
        }
        Ok(self)
    }
}
