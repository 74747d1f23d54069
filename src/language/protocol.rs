//! What passes between the grader and a harness: JSON, one document a line.
//!
//! A request is a header, then any actions, then an empty line. A harness replies `"loaded"` once
//! the submission has loaded, and then once for each action. Before a reply, it sends
//! `{"printed": OFFSET}` if its standard output has grown.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Code;
use crate::call::Action;
use crate::value::{VALUE_TOO_LARGE, Value};

/// Only a value has reason to be longer.
const MAX_OTHER_REPLY: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Task<'a> {
    /// Check the syntax, and run nothing.
    Compile,
    /// Load the submission afresh, then act.
    Steps(&'a [Action]),
    /// Run the submission as a whole program, and exit as it does.
    Program,
    /// Load, act, and send a [`Culprit`] for each thing that has changed.
    Culprits(&'a [Action]),
    /// Something that only one language's harness does, and its arguments.
    Tool(&'a str, &'a serde_json::Value),
}

impl<'a> Task<'a> {
    pub(super) fn actions(self) -> &'a [Action] {
        if let Task::Steps(actions) | Task::Culprits(actions) = self { actions } else { &[] }
    }

    pub(super) fn is_metered(self) -> bool {
        self.actions().iter().any(|action| matches!(action, Action::Weigh(())))
    }

    pub(super) fn encode(self, code: &Code, actions: &[Action], ignore_prompts: bool) -> serde_json::Result<Vec<u8>> {
        #[derive(Serialize)]
        struct Header<'a> {
            task: &'a str,
            entry: &'a str,
            module: &'a str,
            files: Vec<&'a str>,
            ignore_prompts: bool,
            with: serde_json::Value,
        }
        let (task, with) = match self {
            Task::Compile => ("compile", json!({})),
            Task::Steps(_) => ("steps", json!({"metered": self.is_metered()})),
            Task::Program => ("program", json!({})),
            Task::Culprits(_) => ("culprits", json!({})),
            Task::Tool(name, arguments) => (name, arguments.clone()),
        };
        let files = code.sources().map(|file| file.path.as_str()).collect();
        let mut request = serde_json::to_vec(&Header {
            task,
            entry: &code.entry,
            module: &code.module,
            files,
            ignore_prompts,
            with,
        })?;
        for action in actions {
            request.push(b'\n');
            serde_json::to_writer(&mut request, action)?;
        }
        request.extend(b"\n\n");
        Ok(request)
    }
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
    Loaded,
    /// An action that has no result to send.
    Done,
    Value(Value),
    Raised(Box<Raised>),
    Printed(u64),
    /// One finding of a tool.
    Found(serde_json::Value),
}

impl Reply {
    /// `None` for anything that is not a reply. The submission can write here too.
    pub fn decode(line: &[u8]) -> Option<Reply> {
        if line.len() > MAX_OTHER_REPLY && !line.starts_with(br#"{"value":"#) {
            return None;
        }
        match serde_json::from_slice(line) {
            Ok(reply) => Some(reply),
            Err(error) => error
                .to_string()
                .starts_with(VALUE_TOO_LARGE)
                .then(|| Reply::Value(Value::Other(format!("<{VALUE_TOO_LARGE}>").into()))),
        }
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Raised {
    pub cause: Cause,
    /// What to call it: `KeyError`, `panic`.
    pub kind: String,
    /// Its class and base classes. Empty in a language whose error types go unchecked.
    pub types: Vec<String>,
    pub message: String,
    pub help: String,
    /// The submission's frames, outermost first.
    pub frames: Vec<Place>,
    /// A name that was not found, and the names that there were.
    pub unknown: String,
    pub known: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    #[default]
    Raised,
    /// An error that nobody raises on purpose, such as a misspelt variable.
    Slip,
    /// The step names something that the submission lacks, or has in a form that does not fit.
    Missing,
    /// The source does not parse, or imports what is not there.
    Unloadable,
    Exit,
    Memory,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq)]
pub struct Place {
    pub file: String,
    pub line: usize,
    #[serde(default)]
    pub function: String,
}

/// Something that outlives the objects that a case makes.
#[derive(Debug, Deserialize)]
pub struct Culprit {
    pub name: String,
    pub file: String,
    pub line: usize,
    pub advice: String,
}
