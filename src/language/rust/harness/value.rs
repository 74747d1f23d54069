//! Values, and how they are written in a reply.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::{self, Display, Formatter, Write};
use std::rc::Rc;

#[derive(Clone)]
pub enum Value {
    None,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(String),
    /// A `list`, `tuple` or `set`, or a `dict` as tuples of two.
    Items(&'static str, Vec<Value>),
    Object(Rc<Instance>),
    Other(&'static str),
}

/// One of the interface's. Its numbers are those of stubs.
pub struct Class {
    pub name: &'static str,
    pub fields: &'static [Field],
    /// Whether its first field is a value, and the rest are links to others like it.
    pub is_linked: bool,
    /// Makes an instance from its fields.
    pub build: usize,
    pub indexing: Option<Indexing>,
}

/// The stubs of a class that has both `__getitem__` and `__setitem__`.
pub struct Indexing {
    pub get: usize,
    pub set: usize,
}

pub struct Field {
    pub name: &'static str,
    pub get: usize,
    pub set: usize,
}

pub struct Instance {
    pub(crate) class: &'static Class,
    pub(crate) state: RefCell<State>,
    /// Where the student's object lies, if `state` is only a copy of it. `parts.rs` keeps this true.
    pub(crate) original: Cell<Option<Original>>,
    /// Whether the operation in hand has lent it mutably, or moved it.
    pub(crate) is_changed: Cell<bool>,
    pub(crate) doubt: Cell<Option<Doubt>>,
}

#[derive(Clone, Copy)]
pub struct Original {
    pub object: *mut dyn Any,
    /// Makes a new copy of it.
    pub copy: fn(&dyn Any) -> Value,
}

/// Why an instance or a collection may not be the one that its name would stand for in Python.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// A callee took it by value.
    Given,
    /// And may well have kept it.
    Kept,
    /// It is a method's copy of a collection.
    Returned,
    /// It was a part of something that has changed since, and where it went is not known.
    Parted,
    /// What lies in its place is different now, and may be another object.
    Replaced,
    /// It may have been moved or replaced, but is far more likely to be the one that we take it for.
    Followed,
}

pub enum State {
    Owned(Box<dyn Any>),
    /// In an `Rc`, which is the `handle`.
    Shared {
        handle: Box<dyn Any>,
        object: *mut dyn Any,
    },
    /// Borrowed from the student's code, for us to read.
    Lent(*const dyn Any),
    /// Only described, as `cells.rs` tells. It is built when it is needed.
    Cells(Rc<[Value]>),
    Moved,
}

impl Instance {
    pub(crate) fn new(class: &'static Class, state: State) -> Rc<Instance> {
        let (original, is_changed, doubt) = Default::default();
        Rc::new(Instance { class, state: RefCell::new(state), original, is_changed, doubt })
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.state.try_borrow().is_ok_and(|state| matches!(*state, State::Shared { .. }))
    }

    pub(crate) fn original_at(&self) -> Option<*mut ()> {
        self.original.get().map(|original| original.object.cast())
    }

    pub(crate) fn copy_again(&self) {
        // SAFETY: `parts.rs` forgets an original before it can move.
        let copy = self.original.get().map(|original| (original.copy)(unsafe { &*original.object }));
        if let Some(Value::Object(copy)) = copy {
            self.take_over(&copy);
        }
    }

    /// Whether a change to it would reach nothing else.
    pub(crate) fn is_detached(&self) -> bool {
        self.original.get().is_none() && !self.is_shared()
    }

    /// Becomes what `new` is, unless one of them has an identity of its own or is still borrowed.
    pub(crate) fn take_over(&self, new: &Rc<Instance>) -> bool {
        let is_free = |it: &Instance| !it.is_shared() && it.state.try_borrow_mut().is_ok();
        let is_possible = std::ptr::eq(self.class, new.class) && Rc::strong_count(new) == 1;
        if !(is_possible && is_free(self) && is_free(new)) {
            return false;
        }
        self.state.swap(&new.state);
        self.original.set(new.original.get());
        true
    }

    pub(crate) fn cells(&self) -> Option<Rc<[Value]>> {
        if self.original.get().is_some() {
            return None;
        }
        if let State::Cells(cells) = &*self.state.try_borrow().ok()? { Some(cells.clone()) } else { None }
    }

    /// Where the object lies, or else this does.
    pub(crate) fn address(&self) -> *const () {
        if let Some(original) = self.original.get() {
            return original.object.cast();
        }
        // SAFETY: only an address is read, and nothing is changing that.
        match unsafe { &*self.state.as_ptr() } {
            State::Owned(object) => (&raw const **object).cast(),
            State::Shared { object, .. } => object.cast(),
            State::Lent(object) => object.cast(),
            State::Cells(_) | State::Moved => (&raw const *self).cast(),
        }
    }

    pub(crate) fn is(&self, other: &Instance) -> bool {
        std::ptr::eq(self.class, other.class) && self.address() == other.address()
    }
}

impl Value {
    pub fn instance(&self) -> Option<&Rc<Instance>> {
        if let Value::Object(instance) = self { Some(instance) } else { None }
    }

    pub(crate) fn take(&mut self) -> Value {
        std::mem::replace(self, Value::None)
    }

    /// Makes each instance in it a mere copy, for when the originals may not last.
    pub(crate) fn detach(&self) {
        match self {
            Value::Object(instance) => instance.original.set(None),
            Value::Items(_, items) => items.iter().for_each(Value::detach),
            _ => {}
        }
    }

    pub(crate) fn detached(self) -> Value {
        self.detach();
        self
    }

    pub(crate) fn items(&self) -> Option<&[Value]> {
        if let Value::Items(_, items) = self { Some(items) } else { None }
    }
}

/// As JSON.
impl Display for Value {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Value::None => out.write_str("null"),
            Value::Bool(b) => write!(out, "{b}"),
            Value::Int(n) if i64::try_from(*n).is_ok() => write!(out, "{n}"),
            Value::Int(n) => write!(out, r#"["int","{}{:x}"]"#, if *n < 0 { "-" } else { "" }, n.unsigned_abs()),
            Value::Float(x) if x.is_finite() => write!(out, "{x:?}"),
            Value::Float(x) => write!(out, r#"["float","{x}"]"#),
            Value::Str(text) => Quoted(text).fmt(out),
            Value::Object(instance) => Value::Other(instance.class.name).fmt(out),
            Value::Other(name) => write!(out, r#"["other","<{name}>"]"#),
            Value::Items(kind, items) => {
                write!(out, r#"["{kind}""#)?;
                for item in items {
                    match (*kind, item.items()) {
                        ("dict", Some([key, value])) => write!(out, ",{key},{value}")?,
                        _ => write!(out, ",{item}")?,
                    }
                }
                out.write_char(']')
            }
        }
    }
}

pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_char('"')?;
        for c in self.0.chars() {
            if c < ' ' || c == '"' || c == '\\' { write!(out, "\\u{:04x}", c as u32)? } else { out.write_char(c)? }
        }
        out.write_char('"')
    }
}
