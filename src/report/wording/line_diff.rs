//! A short diff of two lists of lines.

use similar::{Algorithm, DiffTag};

use crate::outcome::DiffLine;
use crate::outcome::difference::BEFORE;

const SHOWN: usize = 10;
/// So that a long run of changes on one side cannot push the other out of view.
const SHOWN_OF_A_RUN: usize = SHOWN / 3;
const ELLIPSIS: &str = "…";

#[derive(Clone, Copy, PartialEq)]
pub enum Pairing {
    /// Lines are compared by position, and never shifted.
    InStep,
    Free,
}

pub fn of(old: &[String], new: &[String], pairing: Pairing, has_more_before: bool) -> Vec<DiffLine> {
    let mut lines = match pairing {
        Pairing::InStep => in_step(old, new),
        Pairing::Free => aligned(old, new),
    };
    let last_change = lines.iter().take(SHOWN).rposition(|line| !matches!(line, DiffLine::Same(_))).unwrap_or(0);
    let after = lines.iter().skip(last_change + 1).take(BEFORE);
    let end = last_change + 1 + after.take_while(|line| !matches!(line, DiffLine::Expected(_))).count();
    if lines.len() > end {
        lines.truncate(end);
        lines.push(DiffLine::Same(ELLIPSIS.to_owned()));
    }
    if has_more_before {
        lines.insert(0, DiffLine::Same(ELLIPSIS.to_owned()));
    }
    lines
}

fn in_step(old: &[String], new: &[String]) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    for (old, new) in old.iter().zip(new) {
        if old == new {
            lines.push(DiffLine::Same(old.clone()));
        } else {
            lines.extend([DiffLine::Expected(old.clone()), DiffLine::Actual(new.clone())]);
        }
    }
    lines
}

fn aligned(old: &[String], new: &[String]) -> Vec<DiffLine> {
    let mut lines = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Patience, old, new) {
        let (tag, in_old, in_new) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            lines.extend(old[in_old].iter().cloned().map(DiffLine::Same));
        } else {
            lines.extend(shortened(&old[in_old]).into_iter().map(DiffLine::Expected));
            lines.extend(shortened(&new[in_new]).into_iter().map(DiffLine::Actual));
        }
    }
    lines
}

fn shortened(run: &[String]) -> Vec<String> {
    let mut kept: Vec<String> = run.iter().take(SHOWN_OF_A_RUN).cloned().collect();
    if run.len() > SHOWN_OF_A_RUN {
        kept.push(ELLIPSIS.to_owned());
    }
    kept
}
