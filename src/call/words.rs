//! Steps as plain words, for a harness that calls by entry. Its language may have no JSON parser to hand.
//!
//! A step is one line, `FATE OPERATION ...`, with one space between words. It means what `operation.rs` says, and
//! the others are `again`, `weigh` and `leaks`. Each word tells how many follow, so one recursive function reads all.
//!
//! | Part | Written |
//! |---|---|
//! | `FATE` | `show`, `drop`, `keep SLOT` |
//! | An operation | an operand; `item X INDEX`, `len X`, `str X`, `to-list X`; `entry N COUNT RECEIVER ARGUMENT ...` |
//! | An assignment | `set-entry N OWNER VALUE`, for a field; `set-item X INDEX VALUE`. Each changes its owner in place |
//! | A plain operand | `none`, `true`, `false`, `int -12`, `float 1.5e300`, `text x6869` (UTF-8 in hex, after an `x`) |
//! | A collection | `list COUNT X ...`, and likewise `tuple`, `set` and `dict`, whose items are tuples of two |
//! | A linked list or a tree | `nodes CLASS COUNT X ...`: for each node its value, and for each link `int ROW` or `none` |
//! | Something live | `slot N`, `result N` |
//!
//! Objects and collections are shared as in Python: a change through a slot, a field or an item is seen through all.
//! An entry's `COUNT` includes its receiver, which is `none` where there is no instance.

use std::fmt::{Formatter, Result};

use super::expr::Conversion;
use super::operation::{Operand, Operation, Target};
use crate::value::Value;

pub fn step(target: &Target, operations: &[Operation]) -> String {
    let line = std::fmt::from_fn(|out| {
        match target {
            // Only lowering by name keeps names.
            Target::Drop | Target::Name(_) => out.write_str("drop")?,
            Target::Show => out.write_str("show")?,
            Target::Slot(slot) => write!(out, "keep {slot}")?,
        }
        operations.iter().try_for_each(|each| operation(out, each))
    });
    line.to_string()
}

fn operation(out: &mut Formatter, operation: &Operation) -> Result {
    match operation {
        Operation::Value(only) => operand(out, only),
        Operation::Item(owner, index) => {
            out.write_str(" item")?;
            operand(out, owner)?;
            operand(out, index)
        }
        Operation::Convert(conversion, only) => {
            write!(out, " {}", if *conversion == Conversion::List { "to-list" } else { conversion.name() })?;
            operand(out, only)
        }
        Operation::Entry(number, receiver, arguments) => {
            write!(out, " entry {number} {}", 1 + arguments.len())?;
            match receiver {
                Some(receiver) => operand(out, receiver)?,
                None => value(out, &Value::None)?,
            }
            arguments.iter().try_for_each(|argument| operand(out, argument))
        }
        Operation::SetEntry(number, owner, new) => {
            write!(out, " set-entry {number}")?;
            operand(out, owner)?;
            operand(out, new)
        }
        Operation::SetItem(owner, index, new) => {
            out.write_str(" set-item")?;
            [owner, index, new].into_iter().try_for_each(|each| operand(out, each))
        }
        // Lowering by entry makes no other.
        _ => value(out, &Value::None),
    }
}

fn operand(out: &mut Formatter, written: &Operand) -> Result {
    match written {
        Operand::Value(plain) => value(out, plain),
        Operand::Name(_) => value(out, &Value::None),
        Operand::Slot(slot) => write!(out, " slot {slot}"),
        Operand::Result(position) => write!(out, " result {position}"),
        Operand::Items(kind, items) => {
            write!(out, " {} {}", kind.name(), items.len())?;
            items.iter().try_for_each(|item| operand(out, item))
        }
        Operand::Dict(keys_and_values) => {
            write!(out, " dict {}", keys_and_values.len() / 2)?;
            for pair in keys_and_values.chunks(2) {
                out.write_str(" tuple 2")?;
                pair.iter().try_for_each(|half| operand(out, half))?;
            }
            Ok(())
        }
    }
}

fn value(out: &mut Formatter, written: &Value) -> Result {
    match written {
        // A language that calls by entry has said that it cannot hold the others.
        Value::None | Value::Bytes(_) | Value::Standard(..) | Value::Object(_) | Value::Other(_) => {
            out.write_str(" none")
        }
        Value::Nodes(nodes) => {
            write!(out, " nodes {} {}", nodes.class, nodes.cells.len())?;
            nodes.cells.iter().try_for_each(|cell| value(out, cell))
        }
        Value::Bool(b) => write!(out, " {b}"),
        Value::Int(n) => write!(out, " int {n}"),
        Value::Big(n) => write!(out, " int {n}"),
        Value::Float(x) => write!(out, " float {x:?}"),
        Value::Str(text) => write!(out, " text x{}", hex::encode(text.as_bytes())),
        Value::Items(kind, items) => {
            write!(out, " {} {}", kind.name(), items.len())?;
            items.iter().try_for_each(|item| value(out, item))
        }
        Value::Dict(pairs) | Value::Record(pairs) => {
            write!(out, " dict {}", pairs.len())?;
            for (key, item) in pairs {
                out.write_str(" tuple 2")?;
                value(out, key)?;
                value(out, item)?;
            }
            Ok(())
        }
    }
}
