//! The lines of a request, each in the form that its harness reads.

use super::operation::{Calls, Operation, Target};
use super::{json, words};

/// A step before it is written out.
pub struct Operations<'a> {
    pub(super) calls: Calls,
    pub(super) target: Target,
    pub(super) list: Vec<Operation<'a>>,
}

/// A step as a harness reads it.
#[derive(Clone)]
pub struct LoweredStep(Box<[u8]>);

/// One line of a request, to which a harness sends one reply.
#[derive(Clone, Copy)]
pub enum Action<'a> {
    Step(&'a LoweredStep),
    /// Empty the slots, and rewind the input and the random numbers, but keep the submission loaded.
    Again,
    /// Send the number of live bytes.
    Weigh,
    /// Empty the slots, and raise an error if anything has leaked. A program does so as it exits, and sends no other
    /// reply to this. Only for a language that `finds_leaks`.
    FindLeaks,
}

impl Operations<'_> {
    pub fn encode(&self) -> LoweredStep {
        let line = match self.calls {
            Calls::ByEntry => words::step(&self.target, &self.list).into_bytes(),
            Calls::ByName | Calls::ByPosition => json::step(&self.target, &self.list),
        };
        LoweredStep(line.into())
    }
}

impl Action<'_> {
    pub fn line(&self, calls: Calls) -> &[u8] {
        match (self, calls) {
            (Action::Step(step), _) => &step.0,
            (Action::Again, Calls::ByEntry) => b"again",
            (Action::Weigh, Calls::ByEntry) => b"weigh",
            (Action::FindLeaks, _) => b"leaks",
            (Action::Again, _) => br#"["again"]"#,
            (Action::Weigh, _) => br#"["weigh"]"#,
        }
    }
}
