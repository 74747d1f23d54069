//! One of the problem's checks as it talks to a program, a turn at a time. Between turns, it waits in `receive`.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::error::LanguageError;
use super::exchange::Request;
use super::protocol::{AnyTask, Raised, Reply};
use super::session::Session;
use crate::sandbox::{Ending, Limits};
use crate::value::Value;

/// What starts a turn.
#[derive(Serialize)]
#[serde(tag = "task", rename_all = "lowercase")]
pub enum Cue<'a> {
    /// Call the check.
    Interact { name: &'a str, input: &'a str },
    /// Let it receive these and then, if the program has ended, nothing.
    Resume { lines: &'a [String], has_ended: bool },
}

impl AnyTask for Cue<'_> {
    fn resumes_the_last(&self) -> bool {
        matches!(self, Cue::Resume { .. })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    /// It took the next of the lines.
    Received,
    /// A piece of what it sends, line ends included.
    Sent(String),
}

/// How a turn came to its end.
pub enum Pause {
    /// It has received every line, and wants another.
    Listening,
    Returned(Value),
    Raised(Box<Raised>),
    Stopped(Ending),
}

pub fn take_turn(
    session: &mut Session,
    cue: Cue,
    limits: Limits,
    witness: &mut dyn FnMut(Deed),
) -> Result<Pause, LanguageError> {
    let mut pause = Pause::Listening;
    let run = session.run(&Request::new(cue, limits), &mut |reply, _| {
        match reply {
            Reply::Found(found) => serde_json::from_value(found).into_iter().for_each(&mut *witness),
            Reply::Value(value) => pause = Pause::Returned(value),
            Reply::Raised(raised) => pause = Pause::Raised(raised),
            Reply::Loaded | Reply::Done => {}
        }
        ControlFlow::Continue(())
    })?;
    Ok(if matches!(run.ending, Ending::Answered { .. }) { pause } else { Pause::Stopped(run.ending) })
}
