//! One call, as a stub sees it: the receiver at position 0, and then the arguments.

use std::any::{Any, type_name};
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::arguments::FromValue;
use crate::loans::Loans;
use crate::memory;
use crate::thrown::throw_unfit;
use crate::value::Value;

pub type Stub = fn(Call) -> Value;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    values: &'a [Value],
    loans: &'a Loans,
}

impl<'a> Call<'a> {
    /// Leaves in `values` the new value of each that was lent mutably, even if the call then failed.
    pub(crate) fn make(stub: Stub, values: &mut [Value]) -> std::thread::Result<Value> {
        let loans = Loans::default();
        let result = catch_unwind(AssertUnwindSafe(|| stub(Call { values, loans: &loans })));
        for (at, value) in loans.end() {
            values[at] = value;
        }
        result
    }

    /// For a callee that keeps what it borrows.
    pub fn forever(self) -> Call<'static> {
        memory::excused(|| Call { values: self.values.to_vec().leak(), loans: Box::leak(Box::default()) })
    }

    pub fn argument<T: FromValue<'a>>(self, at: usize, name: &str) -> T {
        match T::from_value(self.begin(at), self.loans) {
            Some(argument) => argument,
            None => self.cannot_hold(at, name, type_name::<T>()),
        }
    }

    pub fn shared<T: Any>(self, at: usize) -> &'a T {
        let Some(object) = self.lend(at).downcast_ref() else { unusable() };
        object
    }

    pub fn exclusive<T: Any>(self, at: usize) -> &'a mut T {
        let Some(object) = self.lend_mutably(at).downcast_mut() else { unusable() };
        object
    }

    /// Moves the object out, so that no later step can use it unless it is put back.
    pub fn take<T: Any>(self, at: usize) -> T {
        let Ok(object) = self.replace(at, Box::new(())).downcast() else { unusable() };
        *object
    }

    /// Makes `object` the receiver, which it gives.
    pub fn put_back<T: Any>(self, object: T) -> Value {
        self.replace(0, Box::new(object));
        self.values[0].clone()
    }

    /// The receiver or the argument that `object` is.
    pub fn same<T: Any>(self, object: &T) -> Value {
        let is_it = |value: &&Value| match value {
            // SAFETY: only the box's address is read, and nothing is changing that.
            Value::Object(_, cell) => std::ptr::addr_eq(unsafe { &raw const **cell.as_ptr() }, object),
            _ => false,
        };
        let Some(value) = self.values.iter().find(is_it) else { throw_unfit("this must return `Self`, not a part") };
        value.clone()
    }

    fn begin(self, at: usize) -> &'a Value {
        self.loans.argument.set(at);
        &self.values[at]
    }

    fn cell(self, at: usize) -> &'a RefCell<Box<dyn Any>> {
        if let Value::Object(_, cell) = self.begin(at) { cell } else { throw_unfit("this step needs an instance") }
    }

    fn lend(self, at: usize) -> &'a dyn Any {
        &***self.loans.hold(self.cell(at).try_borrow().unwrap_or_else(|_| unusable()), None)
    }

    fn lend_mutably(self, at: usize) -> &'a mut dyn Any {
        &mut ***self.loans.hold(self.cell(at).try_borrow_mut().unwrap_or_else(|_| unusable()), None)
    }

    fn replace(self, at: usize, object: Box<dyn Any>) -> Box<dyn Any> {
        std::mem::replace(&mut self.cell(at).try_borrow_mut().unwrap_or_else(|_| unusable()), object)
    }

    fn cannot_hold(self, at: usize, name: &str, full_type: &str) -> ! {
        let parts = full_type.split_inclusive(['<', ' ', '&', '[', '(']);
        let plain_type: String = parts.filter_map(|part| part.rsplit("::").next()).collect();
        let value = self.values[at].to_string();
        throw_unfit(&format!("`{name}` has the type `{plain_type}`, which cannot hold {value:.60}"))
    }
}

fn unusable() -> ! {
    throw_unfit(
        "this step needs an object that has been moved, or is still borrowed. Take it by `&`, or derive `Clone`",
    )
}
