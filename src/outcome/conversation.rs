//! What passed between a program and the problem's interactor.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// How many lines are kept from the start, and how many from the end.
const KEPT_AT_EACH_END: usize = 100;

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Said {
    Program(String),
    Grader(String),
    /// Stands for this many lines.
    Skipped(usize),
}

#[derive(Clone, Debug, Default)]
pub struct Conversation {
    first: Vec<Said>,
    last: VecDeque<Said>,
    total: usize,
}

impl Conversation {
    pub fn add(&mut self, line: Said) {
        self.total += 1;
        if self.first.len() < KEPT_AT_EACH_END {
            return self.first.push(line);
        }
        if self.last.len() == KEPT_AT_EACH_END {
            self.last.pop_front();
        }
        self.last.push_back(line);
    }

    /// Its `first` and `last` lines, up to 100 of each, and a count of those between.
    pub fn abridged(&self, first: usize, last: usize) -> Vec<Said> {
        let mut lines: Vec<Said> = self.first.iter().chain(&self.last).cloned().collect();
        let skipped = self.total.saturating_sub(first + last);
        if skipped > 0 {
            lines.splice(first..lines.len() - last, [Said::Skipped(skipped)]);
        }
        lines
    }
}
