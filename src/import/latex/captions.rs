//! Numbers the figures and tables, as the text may refer to one before it comes.

use std::collections::HashMap;

use super::cursor::Cursor;

/// Such as Figure 2.
#[derive(Clone, Copy)]
pub struct Number {
    pub kind: &'static str,
    pub count: usize,
}

#[derive(Default)]
pub struct Captions {
    /// The same LaTeX, with its number at the start of each caption.
    pub latex: String,
    pub labelled: HashMap<String, Number>,
}

pub fn numbered(latex: &str) -> Captions {
    let (mut cursor, mut captions) = (Cursor(latex), Captions::default());
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let (mut kind, mut is_in_a_part, mut latest) = (None, false, None);
    loop {
        let start = cursor;
        cursor.take_while(|c| c != '\\');
        if cursor.next().is_none() {
            captions.latex += start.0;
            return captions;
        }
        let mut addition = String::new();
        match cursor.name() {
            "begin" if cursor.pass_verbatim() => {}
            edge @ ("begin" | "end") => {
                let opens = edge == "begin";
                match cursor.argument().trim_end_matches('*') {
                    "figure" | "wrapfigure" => (kind, latest) = (opens.then_some("Figure"), None),
                    "table" | "wraptable" => (kind, latest) = (opens.then_some("Table"), None),
                    "subfigure" => is_in_a_part = opens,
                    _ => {}
                }
            }
            "caption" if !is_in_a_part => {
                cursor.option();
                if let Some(kind) = kind
                    && cursor.eat("{")
                {
                    let count = *counts.entry(kind).and_modify(|count| *count += 1).or_insert(1);
                    latest = Some(Number { kind, count });
                    addition = format!("{kind} {count}: ");
                }
            }
            "label" => {
                let label = cursor.argument().to_owned();
                // Before the caption, it is of the one to come.
                let coming = kind.map(|kind| Number { kind, count: counts.get(kind).unwrap_or(&0) + 1 });
                if let Some(number) = latest.or(coming) {
                    captions.labelled.insert(label, number);
                }
            }
            _ => {}
        }
        captions.latex += cursor.since(start);
        captions.latex += &addition;
    }
}
