//! The interface's classes, and the stubs through which we reach what their instances hold.

use std::sync::OnceLock;

use crate::thrown::or_throw;
use crate::value::{Class, Field, Value};

/// Calls the stub of that number, with a receiver and then arguments.
type Caller = Box<dyn Fn(usize, &[Value]) -> std::thread::Result<Value> + Send + Sync>;

static KNOWN: OnceLock<(&[Class], Caller)> = OnceLock::new();

pub fn introduce(classes: &'static [Class], caller: Caller) {
    KNOWN.get_or_init(|| (classes, caller));
}

fn all() -> &'static [Class] {
    KNOWN.get().map_or(&[], |(classes, _)| classes)
}

pub fn named(name: &str) -> &'static Class {
    all().iter().find(|class| class.name == name).expect("the grader lists every class")
}

pub fn field_read_by(stub: usize) -> Option<&'static Field> {
    all().iter().flat_map(|class| class.fields).find(|field| field.get == stub)
}

pub fn try_call(stub: usize, values: &[Value]) -> std::thread::Result<Value> {
    KNOWN.get().map_or(Ok(Value::None), |(_, caller)| caller(stub, values))
}

pub fn call(stub: usize, values: &[Value]) -> Value {
    or_throw(try_call(stub, values))
}
