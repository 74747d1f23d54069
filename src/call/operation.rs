//! Flat operations, and how they are written for a harness.
//!
//! A step is one line of JSON, `[FATE, OPERATION, ...]`. The harness runs each operation in turn, keeps the results
//! until the step ends, and does with the last what `FATE` says: `"show"` it, `"drop"` it, or keep it in the slot of
//! that number. It sends one reply for each line. The other two lines are `["again"]` and `["weigh"]`.
//!
//! An operand, in capitals below, is a value as `value/wire.rs` writes it, in which `["slot", N]` and `["result", N]`
//! may stand anywhere: what a slot holds, and the result of this step's operation at that position.
//!
//! | Operation | Gives | Sent when calls go |
//! |---|---|---|
//! | `["value", X]` | `X` | any way |
//! | `["item", X, INDEX]`, `["len", X]`, `["str", X]`, `["list", X]` | what Python would | any way |
//! | `["global", name]`, `["attribute", X, name]` | the submission's own | by name or position |
//! | `["call", F, [A, ...], [[name, A], ...]]` | `F(A, name=A)` | by name; by position, with no keywords |
//! | `["method", X, name, [A, ...], [[name, A], ...]]` | `X.name(A, name=A)` | likewise |
//! | `["repr", X]`, `["builtin", name]` | Python's own | by name |
//! | `["entry", N, RECEIVER, [A, ...]]` | the interface's entry at `N`, called or read | by entry |

use std::borrow::Cow;

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::expr::Conversion;
use crate::value::{Kind, Tagged, Value};

/// What becomes of a step's result.
#[derive(Clone, Copy)]
pub enum Fate<'a> {
    Drop,
    Show,
    Bind(&'a str),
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
}

#[derive(Clone)]
pub enum Operand<'a> {
    Value(Cow<'a, Value>),
    Slot(usize),
    Result(usize),
    Items(Kind, Vec<Operand<'a>>),
    /// Keys and values in turn.
    Dict(Vec<Operand<'a>>),
}

#[derive(Default)]
pub struct Arguments<'a> {
    pub plain: Vec<Operand<'a>>,
    pub keywords: Vec<(&'a str, Operand<'a>)>,
}

pub enum Operation<'a> {
    Value(Operand<'a>),
    Item(Operand<'a>, Operand<'a>),
    Convert(Conversion, Operand<'a>),
    Global(&'a str),
    Builtin(&'a str),
    Attribute(Operand<'a>, &'a str),
    Call(Operand<'a>, Arguments<'a>),
    Method(Operand<'a>, &'a str, Arguments<'a>),
    Entry(usize, Option<Operand<'a>>, Vec<Operand<'a>>),
}

/// A step before it is written out.
pub struct Operations<'a> {
    pub(super) target: Target,
    pub(super) list: Vec<Operation<'a>>,
}

/// A [`Fate`], with a slot for the name.
pub enum Target {
    Drop,
    Show,
    Slot(usize),
}

impl Operations<'_> {
    pub fn encode(&self) -> LoweredStep {
        // Writing lists, numbers and text into memory cannot fail.
        LoweredStep(serde_json::to_vec(self).unwrap_or_default().into())
    }
}

impl Action<'_> {
    pub fn line(&self) -> &[u8] {
        match self {
            Action::Step(step) => &step.0,
            Action::Again => br#"["again"]"#,
            Action::Weigh => br#"["weigh"]"#,
        }
    }
}

impl Serialize for Operations<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut array = out.serialize_seq(None)?;
        match self.target {
            Target::Drop => array.serialize_element("drop")?,
            Target::Show => array.serialize_element("show")?,
            Target::Slot(slot) => array.serialize_element(&slot)?,
        }
        for operation in &self.list {
            array.serialize_element(operation)?;
        }
        array.end()
    }
}

impl Serialize for Operation<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Operation::Value(value) => ("value", value).serialize(out),
            Operation::Item(owner, index) => ("item", owner, index).serialize(out),
            Operation::Convert(conversion, value) => (conversion.name(), value).serialize(out),
            Operation::Global(name) => ("global", name).serialize(out),
            Operation::Builtin(name) => ("builtin", name).serialize(out),
            Operation::Attribute(owner, name) => ("attribute", owner, name).serialize(out),
            Operation::Call(callee, with) => ("call", callee, &with.plain, &with.keywords).serialize(out),
            Operation::Method(owner, name, with) => ("method", owner, name, &with.plain, &with.keywords).serialize(out),
            Operation::Entry(entry, receiver, arguments) => ("entry", entry, receiver, arguments).serialize(out),
        }
    }
}

impl Serialize for Operand<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Operand::Value(value) => value.serialize(out),
            Operand::Slot(slot) => ("slot", slot).serialize(out),
            Operand::Result(position) => ("result", position).serialize(out),
            Operand::Items(kind, items) => Tagged(kind.name(), items.iter()).serialize(out),
            Operand::Dict(items) => Tagged("dict", items.iter()).serialize(out),
        }
    }
}
