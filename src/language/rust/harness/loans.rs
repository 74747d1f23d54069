//! Owns what a call's arguments borrow, until the call has ended.

use std::cell::{Cell, RefCell};

use crate::value::Value;

#[derive(Default)]
pub struct Loans {
    /// Each with the position of its argument.
    held: RefCell<Vec<(usize, *mut dyn AnyLoan)>>,
    /// The position of the argument that is being made.
    pub(crate) argument: Cell<usize>,
    /// Whether a name will still stand for it afterwards, so that it must not simply be given away.
    pub(crate) is_named: Cell<bool>,
    /// The positions of the arguments that are read back although the callee could only look at them.
    pub(crate) viewed: RefCell<Vec<usize>>,
    /// Whether an object was moved or copied into an argument.
    pub(crate) has_own_object: Cell<bool>,
}

/// What a call has left of its arguments.
pub struct Repaid {
    /// One for each that was lent mutably.
    pub changes: Vec<ReadBack>,
    /// Whether a reference in the result could point at an object that has gone or moved with the loans.
    pub may_dangle: bool,
}

/// What an argument is after the call.
pub struct ReadBack {
    pub at: usize,
    pub value: Value,
    pub may_differ: bool,
}

type Reader<T> = fn(Box<T>) -> Value;

struct Loan<T> {
    item: T,
    /// How to read it again, if it was lent mutably.
    read: Option<Reader<T>>,
}

trait AnyLoan {
    fn changed(self: Box<Self>) -> Option<Value>;
}

impl<T> AnyLoan for Loan<T> {
    fn changed(self: Box<Self>) -> Option<Value> {
        Some(self.read?(Box::new(self.item)))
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
        self.held.borrow_mut().push((self.argument.get(), loan));
    }

    pub(crate) fn end(self) -> Repaid {
        let mut changes = Vec::new();
        // A later loan may borrow from an earlier one.
        for (at, loan) in self.held.into_inner().into_iter().rev() {
            // SAFETY: it came from `hold`, and every borrow of it has ended.
            if let Some(value) = unsafe { Box::from_raw(loan) }.changed() {
                changes.push(ReadBack { at, value: value.detached(), may_differ: !self.viewed.borrow().contains(&at) });
            }
        }
        changes.dedup_by_key(|change| change.at);
        Repaid { may_dangle: self.has_own_object.get() || !changes.is_empty(), changes }
    }
}
