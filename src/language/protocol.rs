//! What passes between the grader and a harness: JSON, one document a line.
//!
//! A request is a [`Header`], then any actions (`call/action.rs`), then an empty line. A harness replies `"loaded"`
//! once the submission has loaded, and then once for each action. Between replies it sends any [`Mark`]s.
//!
//! A harness that calls by entry writes JSON but reads none. Its header is three words: `steps` or `program`, the
//! seed, and whether to mark prompts, as in `steps 7 false`.

use serde::{Deserialize, Serialize};

use crate::call::{Action, Calls};
use crate::interface::{Interface, Item};
use crate::value::nodes::forward_links;
use crate::value::{VALUE_TOO_LARGE, Value};

/// Only a value has reason to be longer.
const MAX_OTHER_REPLY: usize = 1 << 20;

/// What every harness can do.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub enum Task<'a> {
    /// Check the syntax, and run nothing.
    Compile,
    /// Load the submission afresh, then act.
    Steps(#[serde(skip)] &'a [Action<'a>]),
    /// Act, with nothing loaded and so with no `"loaded"`. Then run the submission as a whole program, and exit as it does.
    Program(#[serde(skip)] &'a [Action<'a>]),
    /// Load, act, and send a `Culprit` for each thing that has changed.
    Culprits(#[serde(skip)] &'a [Action<'a>]),
}

/// A [`Task`], or something that only one language's harness does. It is written as `task` and its own keys.
pub trait AnyTask: Serialize {
    fn actions(&self) -> &[Action<'_>] {
        &[]
    }

    fn is_program(&self) -> bool {
        false
    }

    /// Whether it goes on with the last task, and so can run in no other process.
    fn resumes_the_last(&self) -> bool {
        false
    }

    /// Whether the next task needs what this one leaves in the process.
    fn keeps_its_process(&self) -> bool {
        false
    }
}

impl AnyTask for Task<'_> {
    fn actions(&self) -> &[Action<'_>] {
        if let Task::Steps(actions) | Task::Program(actions) | Task::Culprits(actions) = self { actions } else { &[] }
    }

    fn is_program(&self) -> bool {
        matches!(self, Task::Program(_))
    }
}

#[derive(Serialize)]
pub struct Header<'a, T> {
    #[serde(flatten)]
    pub task: &'a T,
    pub entry: &'a str,
    pub module: &'a str,
    /// The entry file's folder, within the process's own.
    pub folder: &'a str,
    /// The source files, by their paths from there.
    pub files: Vec<&'a str>,
    /// Those whose instances are sent by their fields, and not as `other`.
    pub classes: Vec<Class<'a>>,
    /// A program's command line, after its own name.
    pub args: &'a [String],
    /// What random numbers start from, on each load.
    pub seed: u32,
    /// Whether it will be asked to weigh its live memory.
    pub metered: bool,
    /// Whether to send [`Mark::Prompt`] and [`Mark::Read`].
    pub marks_prompts: bool,
    /// Whether a program that ends with status 0, and leaves nothing to be done as it exits, may answer in place of that.
    pub may_stay: bool,
}

/// A class to which the interface gives fields.
#[derive(Serialize)]
pub struct Class<'a> {
    name: &'a str,
    fields: Vec<String>,
    /// Empty, unless its first field is a value and the rest are links to others like it. Then it tells of each link
    /// whether it leads on, and not back.
    is_forward: Vec<bool>,
}

impl<'a> Class<'a> {
    pub fn all_of(interface: &'a Interface) -> Vec<Class<'a>> {
        let describe = |class: &'a Item| {
            let fields: Vec<String> = class.fields().map(|field| field.name).collect();
            let links = if class.is_linked() { 1..fields.len() } else { 0..0 };
            let is_forward = links.map(|link| forward_links(&fields).contains(&link)).collect();
            Class { name: &class.name, fields, is_forward }
        };
        interface.comparable().map(describe).collect()
    }
}

impl<T: AnyTask> Header<'_, T> {
    pub fn request(&self, calls: Calls) -> std::io::Result<Vec<u8>> {
        let mut request = if calls == Calls::ByEntry {
            let task = if self.task.is_program() { "program" } else { "steps" };
            format!("{task} {} {}", self.seed, self.marks_prompts).into_bytes()
        } else {
            serde_json::to_vec(self)?
        };
        for action in self.task.actions() {
            request.push(b'\n');
            request.extend(action.line(calls));
        }
        request.extend(b"\n\n");
        Ok(request)
    }
}

/// One line from a harness.
#[derive(Debug)]
pub enum Message {
    Reply(Reply),
    Mark(Mark),
    /// `{"cells": [...]}`, each time that a notebook has been run or checked: the cells that failed.
    FailedCells(Vec<CellError>),
    /// `"guessed"`: a step has used a name that may stand for another object, in a language whose values have no identity.
    Guessed,
}

#[derive(Debug)]
pub enum Reply {
    Loaded,
    /// An action that has no result to send.
    Done,
    Value(Value),
    Raised(Box<Raised>),
    /// One finding of a tool.
    Found(serde_json::Value),
}

/// News of the standard output, by offsets into it.
#[derive(Debug)]
pub enum Mark {
    /// `{"printed": END}`, before a reply, if it has grown.
    Printed(u64),
    /// `{"prompt": [START, END]}`: this part was printed by a call that asks for input.
    Prompt(u64, u64),
    /// `{"read": END}`: it was this long when the code went to read its input.
    Read(u64),
}

impl Message {
    /// `None` for anything that is not a message. The submission can write here too.
    pub fn decode(line: &[u8]) -> Option<Message> {
        #[derive(Deserialize)]
        #[serde(rename_all = "lowercase")]
        enum Wire {
            Loaded,
            Done,
            Value(Value),
            Raised(Box<Raised>),
            Found(serde_json::Value),
            Printed(u64),
            Prompt(u64, u64),
            Read(u64),
            Cells(Vec<CellError>),
            Guessed,
        }
        if line.len() > MAX_OTHER_REPLY && !line.starts_with(br#"{"value":"#) {
            return None;
        }
        let wire = match serde_json::from_slice(line) {
            Ok(wire) => wire,
            Err(error) if error.to_string().starts_with(VALUE_TOO_LARGE) => {
                Wire::Value(Value::Other(format!("<{VALUE_TOO_LARGE}>").into()))
            }
            Err(_) => return None,
        };
        Some(match wire {
            Wire::Loaded => Message::Reply(Reply::Loaded),
            Wire::Done => Message::Reply(Reply::Done),
            Wire::Value(value) => Message::Reply(Reply::Value(value)),
            Wire::Raised(raised) => Message::Reply(Reply::Raised(raised)),
            Wire::Found(found) => Message::Reply(Reply::Found(found)),
            Wire::Printed(end) => Message::Mark(Mark::Printed(end)),
            Wire::Prompt(start, end) => Message::Mark(Mark::Prompt(start, end)),
            Wire::Read(end) => Message::Mark(Mark::Read(end)),
            Wire::Cells(errors) => Message::FailedCells(errors),
            Wire::Guessed => Message::Guessed,
        })
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Raised {
    pub cause: Cause,
    /// What to call it: `KeyError`, `panic`.
    pub kind: String,
    /// Its class and base classes. Where error types go unchecked it is empty, but for an accident.
    pub types: Vec<String>,
    pub message: String,
    pub help: String,
    /// The submission's frames, outermost first.
    pub frames: Vec<Place>,
    /// Where it arose, as a harness that leaves the reading to `Language::read_error` wrote it.
    pub trace: String,
    /// A name that was not found, and the names that there were.
    pub unknown: String,
    pub known: Vec<String>,
}

/// What stopped one cell of a notebook. The later ones still ran.
#[derive(Clone, Debug, Deserialize)]
pub struct CellError {
    pub kind: String,
    pub message: String,
    /// In that cell.
    pub place: Place,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// The code raised it on purpose or, in a language whose error types are checked, let it through.
    #[default]
    Raised,
    /// The runtime or a library raised it, in a language whose error types go unchecked. Its `types` are its
    /// counterparts in a problem file, the nearest first: `IndexError` and `LookupError` for a bad index.
    Accident,
    /// An error that nobody raises on purpose, such as a misspelt variable, or a starter's "not written yet".
    Slip,
    /// The step names something that the submission lacks, or has in a form that does not fit.
    Missing,
    /// The source does not parse, or imports what is not there.
    Unloadable,
    Exit,
    Memory,
    /// The step itself cannot be run, whatever the submission is like: it imports what this machine lacks, say.
    Problem,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
pub struct Place {
    pub file: String,
    pub line: usize,
    #[serde(default)]
    pub function: String,
}
