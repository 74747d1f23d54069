//! Flat operations, which are what a harness runs.
//!
//! It runs each of a step's operations in turn, keeps the results until the step ends, and does with the last what the
//! step's fate says: shows it, drops it, or keeps it in a slot. An operand may be what a slot holds, or the result of
//! this step's operation at some position.

use std::borrow::Cow;

use super::expr::{Conversion, Source};
use crate::value::{Kind, Value};

/// How a language's harness finds and calls what a submission defines.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::enum_variant_names, reason = "it reads as a phrase: calls by name")]
pub enum Calls {
    /// As written, with keywords and the submission's own defaults.
    ByName,
    /// By name, but with every argument given, in order.
    ByPosition,
    /// Only what the interface declares, by its number, and with arguments of the declared types.
    ByEntry,
}

/// What becomes of a step's result.
#[derive(Clone, Copy)]
pub enum Fate<'a> {
    Drop,
    Show,
    Bind(&'a str),
}

#[derive(Clone)]
pub enum Operand<'a> {
    Value(Cow<'a, Value>),
    Slot(usize),
    /// In place of a slot, where calls go by name: Python's own statements see these as their globals.
    Name(&'a str),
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
    SetAttribute(Operand<'a>, &'a str, Operand<'a>),
    /// The owner, the index and the value.
    SetItem(Operand<'a>, Operand<'a>, Operand<'a>),
    /// A field's number, its owner and the value.
    SetEntry(usize, Operand<'a>, Operand<'a>),
    Python(&'a Source),
}

/// A [`Fate`], with a slot for the name.
pub enum Target {
    Drop,
    Show,
    Slot(usize),
    Name(String),
}
