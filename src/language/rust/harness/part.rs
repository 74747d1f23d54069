//! One thing that a step has read out of an object: a copy, in which each instance knows where its original lies.

use std::rc::Rc;
use std::thread;

use crate::classes::try_call;
use crate::held::{Held, look_of};
use crate::value::{Doubt, Field, Instance, Value};

pub struct Part {
    pub owner: Rc<Instance>,
    pub source: Source,
    pub held: Held,
    /// Where the owner lay when this was last read.
    owner_at: *const (),
    /// Where the original did, if this is one object.
    original_at: Option<*mut ()>,
}

pub enum Source {
    Field(&'static Field),
    /// A copy that `__getitem__` gave, and the stub that would put it back.
    Item {
        set: usize,
        index: Value,
    },
    /// References that a call gave. We cannot ask again, so they last only as long as Rust would let them.
    Borrowed,
}

/// How an operation was given the whole that something is a part of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    None,
    /// By `&`, through which a `Cell` can still be changed.
    Reading,
    Changing,
}

impl Part {
    pub fn new(owner: &Rc<Instance>, source: Source, held: Held) -> Part {
        let original_at = held.instance().and_then(|it| it.original_at());
        Part { owner: owner.clone(), source, held, owner_at: owner.address(), original_at }
    }

    pub fn is(&self, owner: &Rc<Instance>, field: &Field) -> bool {
        Rc::ptr_eq(&self.owner, owner) && matches!(self.source, Source::Field(own) if own.get == field.get)
    }

    pub fn write_back(&self) -> thread::Result<Value> {
        let (owner, new) = (Value::Object(self.owner.clone()), self.held.value());
        match &self.source {
            Source::Field(field) => try_call(field.set, &[owner, new]),
            Source::Item { set, index } => try_call(*set, &[owner, index.clone(), new]),
            Source::Borrowed => Ok(Value::None),
        }
    }

    /// False if it is no longer a part of its owner.
    pub fn read_again(&mut self, access: Access) -> bool {
        match self.source {
            Source::Field(field) => self.read_field_again(field, access),
            Source::Item { .. } => true,
            Source::Borrowed if self.owner.address() != self.owner_at => false,
            Source::Borrowed => {
                self.held.instances().iter().for_each(|instance| instance.copy_again());
                true
            }
        }
    }

    fn read_field_again(&mut self, field: &'static Field, access: Access) -> bool {
        self.held.detach();
        let Ok(new) = read_field(&self.owner, field) else { return false };
        let has_changed = access != Access::None && look_of(self.held.value()) != look_of(new.clone());
        let may_be_another = has_changed && self.held.instance().is_some();
        if may_be_another && !self.lies_where_it_did(&new) {
            return false;
        }
        // What looks the same may still be another, as an object need not show all that it holds.
        if has_changed || access == Access::Changing {
            self.held.mark_followed();
        }
        *self = Part::new(&self.owner, Source::Field(field), self.held.turn_into(new));
        if may_be_another && !self.held.is_shared() {
            self.held.set_doubt(Some(Doubt::Replaced));
        }
        true
    }

    /// An object in a `Box` is known by its address. Any other moves with its owner.
    fn lies_where_it_did(&self, new: &Value) -> bool {
        let Some(new) = new.instance() else { return false };
        new.original_at() == self.original_at || (self.owner.address() != self.owner_at && !new.class.is_linked)
    }
}

pub fn read_field(owner: &Rc<Instance>, field: &Field) -> thread::Result<Value> {
    // One that is known only by its fields we may well be unable to build.
    let at = owner.class.fields.iter().position(|own| own.get == field.get);
    match (owner.cells(), at) {
        (Some(cells), Some(at)) if !owner.class.is_linked => Ok(cells[at].clone()),
        _ => try_call(field.get, &[Value::Object(owner.clone())]),
    }
}
