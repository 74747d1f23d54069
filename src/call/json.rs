//! Steps as JSON, for a harness that calls by name or by position.
//!
//! A step is one line, `[FATE, OPERATION, ...]`. It means what `operation.rs` says, and `FATE` is `"show"`, `"drop"`, the
//! number of a slot or, by name, `["name", name]`. The other two lines are `["again"]` and `["weigh"]`.
//!
//! An operand, in capitals below, is a value as `value/wire.rs` writes it, in which `["slot", N]`, `["name", name]`
//! and `["result", N]` may stand anywhere.
//!
//! | Operation | Gives | Sent when calls go |
//! |---|---|---|
//! | `["value", X]` | `X` | either way |
//! | `["item", X, INDEX]`, `["len", X]`, `["str", X]`, `["list", X]` | what Python would | either way |
//! | `["global", name]`, `["attribute", X, name]` | the submission's own | either way |
//! | `["set-attribute", X, name, VALUE]`, `["set-item", X, INDEX, VALUE]` | nothing | either way |
//! | `["call", F, [A, ...], [[name, A], ...]]` | `F(A, name=A)` | by name; by position, with no keywords |
//! | `["method", X, name, [A, ...], [[name, A], ...]]` | `X.name(A, name=A)` | likewise |
//! | `["repr", X]`, `["builtin", name]` | Python's own | by name |
//! | `["python", source]` | what a `Source` gives | by name |

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};

use super::operation::{Operand, Operation, Target};
use crate::value::Tagged;

pub fn step(target: &Target, operations: &[Operation]) -> Vec<u8> {
    // Writing lists, numbers and text into memory cannot fail.
    serde_json::to_vec(&Step(target, operations)).unwrap_or_default()
}

struct Step<'a>(&'a Target, &'a [Operation<'a>]);

impl Serialize for Step<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut array = out.serialize_seq(None)?;
        let Step(target, operations) = *self;
        match target {
            Target::Drop => array.serialize_element("drop")?,
            Target::Show => array.serialize_element("show")?,
            Target::Slot(slot) => array.serialize_element(slot)?,
            Target::Name(name) => array.serialize_element(&("name", name))?,
        }
        for operation in operations {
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
            Operation::SetAttribute(owner, name, value) => ("set-attribute", owner, name, value).serialize(out),
            Operation::SetItem(owner, index, value) => ("set-item", owner, index, value).serialize(out),
            Operation::Python(source) => ("python", source).serialize(out),
            // Only lowering by entry makes these.
            Operation::Entry(..) | Operation::SetEntry(..) => ("value", ()).serialize(out),
        }
    }
}

impl Serialize for Operand<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Operand::Value(value) => value.serialize(out),
            Operand::Slot(slot) => ("slot", slot).serialize(out),
            Operand::Name(name) => ("name", name).serialize(out),
            Operand::Result(position) => ("result", position).serialize(out),
            Operand::Items(kind, items) => Tagged(kind.name(), items.iter()).serialize(out),
            Operand::Dict(items) => Tagged("dict", items.iter()).serialize(out),
        }
    }
}
