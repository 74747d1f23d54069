//! Owns what a call's arguments borrow, until the call has ended.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::results::ToValue;
use crate::value::{Instance, Value};

#[derive(Default)]
pub struct Loans {
    held: RefCell<Vec<*mut dyn AnyLoan>>,
    /// Whether a name will still stand for the argument that is being made, so that it must not simply be given away.
    pub(crate) is_named: Cell<bool>,
    /// The positions of the arguments that are read back although the callee could only look at them.
    pub(crate) viewed: RefCell<Vec<usize>>,
    /// Whether an object was moved or copied into an argument.
    pub(crate) has_own_object: Cell<bool>,
}

/// What a call has left of its arguments.
pub struct Repaid {
    /// One for each argument, or item in one, that was lent mutably. An item comes before what it is in.
    pub changes: Vec<ReadBack>,
    /// Whether a reference in the result could point at an object that has gone or moved with the loans.
    pub may_dangle: bool,
}

/// What an argument, or an item in it, is after the call.
pub struct ReadBack {
    pub at: usize,
    /// The positions that lead from the argument to the item.
    pub path: Vec<usize>,
    pub value: Value,
    pub may_differ: bool,
}

/// How to read a loan again.
pub(crate) struct Reader<T> {
    origin: *const Value,
    read: fn(Box<T>) -> Value,
    targets: fn(&T) -> Option<Vec<usize>>,
    first_targets: Option<Vec<usize>>,
}

impl<T: ToValue> Reader<T> {
    pub(crate) fn of(item: &T, origin: &Value) -> Reader<T> {
        Reader { origin, read: T::into_value, targets: T::targets, first_targets: item.targets() }
    }
}

struct Loan<T> {
    item: T,
    /// If it was lent mutably.
    read: Option<Reader<T>>,
}

trait AnyLoan {
    fn changed(self: Box<Self>) -> Option<(*const Value, Value)>;
}

impl<T> AnyLoan for Loan<T> {
    fn changed(self: Box<Self>) -> Option<(*const Value, Value)> {
        let Reader { origin, read, targets, first_targets } = self.read?;
        // What references lead to is read back by itself. Through them, it could only be copied.
        if first_targets.is_some() && targets(&self.item) == first_targets {
            return None;
        }
        Some((origin, read(Box::new(self.item))))
    }
}

impl Loans {
    #[expect(clippy::mut_from_ref, reason = "each item is new, and is lent once")]
    pub(crate) fn hold<'a, T: 'a>(&'a self, item: T, read: Option<Reader<T>>) -> &'a mut T {
        let loan = Box::into_raw(Box::new(Loan { item, read }));
        self.note(loan);
        // SAFETY: nothing else touches it until `end`, which takes `self`.
        unsafe { &mut (*loan).item }
    }

    fn note(&self, loan: *mut (dyn AnyLoan + '_)) {
        // SAFETY: only the lifetime changes, and `end` is called while what a loan borrows is still there.
        let loan = unsafe { std::mem::transmute::<*mut (dyn AnyLoan + '_), *mut dyn AnyLoan>(loan) };
        self.held.borrow_mut().push(loan);
    }

    pub(crate) fn end(self, arguments: &[Value]) -> Repaid {
        let mut by_origin = BTreeMap::new();
        // A later loan may borrow from an earlier one.
        for loan in self.held.into_inner().into_iter().rev() {
            // SAFETY: it came from `hold`, and every borrow of it has ended.
            if let Some((origin, value)) = unsafe { Box::from_raw(loan) }.changed() {
                by_origin.entry(origin).or_insert(value);
            }
        }
        let (mut changes, viewed) = (Vec::new(), self.viewed.take());
        for (at, argument) in arguments.iter().enumerate() {
            if by_origin.is_empty() {
                break;
            }
            let (may_differ, mut lent) = (!viewed.contains(&at), BTreeMap::new());
            walk(argument, &mut Vec::new(), &mut |item, path| {
                lent.extend(item.instance().filter(|_| may_differ).map(|it| (it.address(), it.clone())));
                if let Some(mut value) = by_origin.remove(&std::ptr::from_ref(item)) {
                    restore(&mut value, &lent);
                    changes.push(ReadBack { at, path: path.to_vec(), value, may_differ });
                }
            });
        }
        Repaid { may_dangle: self.has_own_object.get() || !changes.is_empty(), changes }
    }
}

/// Visits all that is in `value`, and then that itself.
fn walk(value: &Value, path: &mut Vec<usize>, visit: &mut dyn FnMut(&Value, &[usize])) {
    for (at, item) in value.items().unwrap_or_default().iter().enumerate() {
        path.push(at);
        walk(item, path, visit);
        path.pop();
    }
    visit(value, path);
}

/// A reference is read as a copy. Where it was to an object that was `lent`, this puts that object in the copy's place.
fn restore(value: &mut Value, lent: &BTreeMap<*const (), Rc<Instance>>) {
    match value {
        Value::Items(_, items) => items.iter_mut().for_each(|item| restore(item, lent)),
        Value::Object(copy) => {
            let original = copy.original.take().and_then(|it| lent.get(&it.object.cast_const().cast()));
            if let Some(original) = original.filter(|it| std::ptr::eq(it.class, copy.class)) {
                *copy = original.clone();
            }
        }
        _ => {}
    }
}
