//! Sorts a harness's lines into marks, which it keeps, and replies, which it passes on.

use std::ops::{ControlFlow, Range};

use super::protocol::{CellError, Mark, Message, Reply};
use crate::sandbox::{Ending, Limit, Limits, Process, Stream};
use crate::value::{Prompt, Transcript};

const MAX_PROMPTS: usize = 1_000_000;

/// What has been printed since the last reply.
pub struct StepOutput<'a> {
    pub(super) stream: &'a Stream,
    pub range: Range<u64>,
    pub(super) prompts: &'a [Prompt],
}

impl StepOutput<'_> {
    pub fn read(&self) -> std::io::Result<Transcript> {
        let bytes = self.stream.read(self.range.start, self.range.end - self.range.start)?;
        Ok(Transcript { bytes, prompts: self.prompts.to_vec() })
    }
}

pub struct LineSorter {
    limits: Limits,
    folders: Folders,
    /// What has been printed since the last reply.
    printed: Option<Range<u64>>,
    pub prompts: Vec<Prompt>,
    pub failed_cells: Vec<CellError>,
    pub has_guessed: bool,
    /// Why we stopped listening, if the listener did not ask us to.
    pub cut: Option<Ending>,
}

impl LineSorter {
    /// `failed_cells` are those of a notebook that the process has loaded already.
    pub fn new(process: &Process, limits: Limits, failed_cells: Vec<CellError>) -> LineSorter {
        LineSorter {
            limits,
            folders: Folders::of(process),
            printed: None,
            prompts: Vec::new(),
            failed_cells,
            has_guessed: false,
            cut: None,
        }
    }

    pub fn read(
        &mut self,
        line: &[u8],
        stdout: &Stream,
        listener: &mut dyn FnMut(Reply, &StepOutput) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let printed = self.printed.get_or_insert(stdout.start()..stdout.start());
        let offset = |at: u64| at.saturating_sub(printed.start) as usize;
        match Message::decode(line) {
            None => self.cut = Some(Ending::Garbled),
            Some(Message::Mark(Mark::Printed(end))) => {
                printed.end = end.max(printed.start);
                if printed.end - stdout.start() > self.limits.output_kb << 10 {
                    self.cut = Some(Ending::Exceeded(Limit::Output));
                }
            }
            Some(Message::FailedCells(errors)) => {
                let tidied =
                    |error: CellError| CellError { message: self.folders.removed_from(&error.message), ..error };
                self.failed_cells = errors.into_iter().map(tidied).collect();
            }
            Some(Message::Guessed) => self.has_guessed = true,
            Some(Message::Mark(_)) if self.prompts.len() == MAX_PROMPTS => {}
            Some(Message::Mark(Mark::Prompt(start, end))) => {
                self.prompts.push(Prompt::Asked(offset(start)..offset(end)))
            }
            Some(Message::Mark(Mark::Read(end))) => self.prompts.push(Prompt::Read(offset(end))),
            Some(Message::Reply(mut reply)) => {
                if let Reply::Raised(raised) = &mut reply {
                    raised.message = self.folders.removed_from(&raised.message);
                }
                let flow =
                    listener(reply, &StepOutput { stream: stdout, range: printed.clone(), prompts: &self.prompts });
                printed.start = printed.end;
                self.prompts.clear();
                return flow;
            }
        }
        if self.cut.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// A process's folders, whose names are new every time and mean nothing to the student.
pub struct Folders {
    working: String,
    root: String,
}

impl Folders {
    pub fn of(process: &Process) -> Folders {
        Folders { working: format!("{}/", process.folder().display()), root: format!("{}/", process.root().display()) }
    }

    pub fn removed_from(&self, text: &str) -> String {
        text.replace(&self.working, "").replace(&self.root, "")
    }
}
