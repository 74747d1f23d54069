//! Keeps the student's own objects between steps, and hands them to their code: lent, shared, copied or moved.

use std::any::Any;
use std::cell::RefMut;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use crate::loans::Loans;
use crate::results::ToValue;
use crate::thrown::{throw_unfit, throw_unusable};
use crate::value::{Doubt, Instance, Original, State, Value};
use crate::{cells, classes};

/// Clones it, if its type allows.
type Copier<T> = fn(&T) -> Option<T>;

/// Lets the struct for the class of that name be an argument or a result, at any depth.
#[macro_export]
macro_rules! class {
    ($name:literal, $type:ty, may_clone: $may_clone:literal) => {
        const _: () = {
            use ::std::{any::Any, boxed::Box, option::Option, primitive::str};
            use $crate::{Loans, Value, WithClone as _, WithoutClone as _, instances};

            fn copy(original: &$type) -> Option<$type> {
                if $may_clone { (&&$crate::type_of(original)).copy(original) } else { Option::None }
            }

            impl $crate::ToValue for $type {
                fn to_value(&self) -> Value {
                    instances::copy_of($name, self, copy)
                }
                fn into_value(self: Box<Self>) -> Value {
                    instances::boxed($name, self)
                }
                unsafe fn instance_at(this: *const Self) -> Option<(&'static str, *mut dyn Any)> {
                    Option::Some(($name, this.cast_mut()))
                }
            }

            impl<'a> $crate::FromValue<'a> for $type {
                fn from_value(value: &'a Value, loans: &'a Loans) -> Option<Self> {
                    instances::owned(value.instance()?, loans, copy)
                }
                fn in_place(value: &'a Value, loans: &'a Loans) -> Option<&'a Self> {
                    value.instance()?.lend(loans).downcast_ref()
                }
                fn mutably_in_place(value: &'a Value, loans: &'a Loans) -> Option<&'a mut Self> {
                    value.instance()?.lend_mutably(loans).downcast_mut()
                }
            }
        };
    };
}

pub fn new(class: &str, state: State) -> Value {
    Value::Object(Instance::new(classes::named(class), state))
}

pub fn boxed(class: &str, object: Box<dyn Any>) -> Value {
    new(class, State::Owned(object))
}

pub fn object<T: Any>(class: &str, object: T) -> Value {
    boxed(class, Box::new(object))
}

/// What we keep of an object that is only borrowed.
pub fn copy_of<T: Any + ToValue>(name: &str, original: &T, copy: Copier<T>) -> Value {
    let lent = Instance::new(classes::named(name), State::Lent(original as &dyn Any));
    if cells::IS_FOLLOWING_LINK.get() {
        return Value::Object(lent);
    }
    let state = copy(original).map_or_else(|| State::Cells(cells::read(&lent)), |clone| State::Owned(Box::new(clone)));
    let instance = Instance::new(lent.class, state);
    let copy = |object: &dyn Any| object.downcast_ref().map_or(Value::None, T::to_value);
    instance.original.set(Some(Original { object: std::ptr::from_ref::<dyn Any>(original).cast_mut(), copy }));
    Value::Object(instance)
}

/// For a callee that takes it by value.
pub fn owned<T: Any>(instance: &Rc<Instance>, loans: &Loans, copy: Copier<T>) -> Option<T> {
    loans.has_own_object.set(true);
    let is_needed_later = instance.is_needed_later(loans);
    if is_needed_later {
        instance.doubt.set(Some(Doubt::Given));
        let brief = Loans::default();
        let clone = instance.lend(&brief).downcast_ref().and_then(copy);
        brief.end(&[]);
        if clone.is_some() {
            return clone;
        }
    }
    Some(*instance.take(is_needed_later).downcast().ok()?)
}

impl Instance {
    pub fn lend<'a>(&'a self, loans: &'a Loans) -> &'a dyn Any {
        if let Some(original) = self.original.get() {
            // SAFETY: `parts.rs` forgets it before it can move, and for a call that is also given its owner.
            return unsafe { &*original.object };
        }
        self.make_real();
        match &**loans.hold(self.state.try_borrow().unwrap_or_else(|_| throw_unusable()), None) {
            State::Owned(object) => &**object,
            // SAFETY: the handle keeps it alive.
            State::Shared { object, .. } => unsafe { &**object },
            // SAFETY: it is lent only while its cells are read, and is borrowed all that time.
            State::Lent(object) => unsafe { &**object },
            State::Cells(_) | State::Moved => throw_unusable(),
        }
    }

    #[expect(clippy::mut_from_ref, reason = "the loan holds the borrow of its state")]
    pub fn lend_mutably<'a>(&'a self, loans: &'a Loans) -> &'a mut dyn Any {
        self.is_changed.set(true);
        if let Some(original) = self.original.get() {
            loans.hold(self.state_mut(), None);
            // SAFETY: as in `lend`. The getter's borrow has ended, and we own what it lies in.
            return unsafe { &mut *original.object };
        }
        self.make_real();
        match &mut **loans.hold(self.state_mut(), None) {
            State::Owned(object) => &mut **object,
            // SAFETY: the handle keeps it alive, and between calls none of the student's code has it borrowed.
            State::Shared { object, .. } => unsafe { &mut **object },
            State::Lent(_) => throw_unfit(&format!("the getters of `{}` must take `&self`", self.class.name)),
            State::Cells(_) | State::Moved => throw_unusable(),
        }
    }

    /// Moves the object out. If it `is_needed_later` its cells stay behind, to make another from.
    pub(crate) fn take(self: &Rc<Self>, is_needed_later: bool) -> Box<dyn Any> {
        let is_owned = matches!(*self.state_mut(), State::Owned(_)) && self.is_detached();
        let cells = || catch_unwind(AssertUnwindSafe(|| cells::read(self))).map_or(State::Moved, State::Cells);
        let taken = if is_owned {
            self.state.replace(if is_needed_later { cells() } else { State::Moved })
        } else {
            cells::build(self.class, &cells::read(self))
        };
        if let State::Owned(object) = taken { object } else { throw_unusable() }
    }

    /// The `Rc` that it is in, of type `H`. If there is none yet, `wrap` is given it and makes the shared instance.
    pub(crate) fn share<H: Any + Clone>(self: &Rc<Self>, loans: &Loans, wrap: fn(Value) -> Option<Value>) -> Option<H> {
        self.original.set(None);
        self.make_real();
        if self.handle::<H>().is_none() {
            let alone = Instance::new(self.class, self.state.replace(State::Moved));
            self.state.swap(&wrap(Value::Object(alone))?.instance()?.state);
        }
        let handle = self.handle();
        // Theirs is then the only one, as `Rc::try_unwrap` needs.
        if !self.is_needed_later(loans) {
            loans.has_own_object.set(true);
            self.state.replace(State::Moved);
        }
        handle
    }

    /// Undoes `take`.
    pub(crate) fn put_back<T: Any>(&self, object: T) {
        self.is_changed.set(true);
        // SAFETY: as in `lend_mutably`.
        match self.original.get().and_then(|original| unsafe { &mut *original.object }.downcast_mut()) {
            Some(original) => *original = object,
            None => *self.state_mut() = State::Owned(Box::new(object)),
        }
    }

    fn handle<H: Any + Clone>(&self) -> Option<H> {
        if let State::Shared { handle, .. } = &*self.state_mut() { handle.downcast_ref().cloned() } else { None }
    }

    pub(crate) fn state_mut(&self) -> RefMut<'_, State> {
        self.state.try_borrow_mut().unwrap_or_else(|_| throw_unusable())
    }

    pub(crate) fn is_needed_later(self: &Rc<Self>, loans: &Loans) -> bool {
        loans.is_named.get() || Rc::strong_count(self) > 1
    }

    fn make_real(&self) {
        if let Some(cells) = self.cells() {
            self.state.replace(cells::build(self.class, &cells));
        }
    }
}
