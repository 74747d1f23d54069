//! One call, as a stub sees it: the receiver at position 0, and then the arguments.

use std::any::{Any, type_name};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use crate::arguments::FromValue;
use crate::loans::{Loans, Repaid};
use crate::memory;
use crate::thrown::throw_unfit;
use crate::value::{Doubt, Instance, Value};

pub type Stub = fn(Call) -> Value;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    values: &'a [Value],
    /// The positions of those that a name will still stand for afterwards.
    named: &'a [usize],
    loans: &'a Loans,
}

impl<'a> Call<'a> {
    /// The loans are repaid even if the call fails.
    pub(crate) fn make(stub: Stub, values: &[Value], named: &[usize]) -> (std::thread::Result<Value>, Repaid) {
        let loans = Loans::default();
        let result = catch_unwind(AssertUnwindSafe(|| stub(Call { values, named, loans: &loans })));
        (result, loans.end(values))
    }

    /// For a callee that keeps what it borrows.
    pub fn forever(self) -> Call<'static> {
        self.values.iter().for_each(Value::detach);
        memory::excused(|| Call { values: self.values.to_vec().leak(), named: &[], loans: Box::leak(Box::default()) })
    }

    pub fn argument<T: FromValue<'a>>(self, at: usize, name: &str) -> T {
        match T::from_value(self.begin(at), self.loans) {
            Some(argument) => argument,
            None => self.cannot_hold(at, name, type_name::<T>()),
        }
    }

    /// By `&`, for something with objects in it. They are moved in for the call, and come back as if lent mutably.
    pub fn viewed<T: ?Sized>(self, at: usize, name: &str) -> &'a T
    where
        &'a mut T: FromValue<'a>,
    {
        self.loans.viewed.borrow_mut().push(at);
        self.argument::<&mut T>(at, name)
    }

    pub fn shared<T: Any>(self, at: usize) -> &'a T {
        let Some(object) = self.lend(at).downcast_ref() else { self.another_class(at) };
        object
    }

    /// To be cloned, for a callee that takes it by value.
    pub fn given<T: Any>(self, at: usize) -> &'a T {
        self.instance(at).doubt.set(Some(Doubt::Given));
        self.shared(at)
    }

    pub fn exclusive<T: Any>(self, at: usize) -> &'a mut T {
        let Some(object) = self.lend_mutably(at).downcast_mut() else { self.another_class(at) };
        object
    }

    /// Moves the object out. No later step can use a receiver unless it is put back.
    pub fn take<T: Any>(self, at: usize) -> T {
        let Ok(object) = self.take_any(at).downcast() else { self.another_class(at) };
        *object
    }

    /// Makes `object` the receiver, which it gives.
    pub fn put_back<T: Any>(self, object: T) -> Value {
        self.instance(0).put_back(object);
        self.values[0].clone()
    }

    /// The receiver or the argument that `object` is.
    pub fn same<T: Any>(self, object: &T) -> Value {
        let is_it = |value: &&Value| value.instance().is_some_and(|it| std::ptr::addr_eq(it.address(), object));
        let Some(value) = self.values.iter().find(is_it) else { throw_unfit("this must return `Self`, not a part") };
        value.clone()
    }

    fn begin(self, at: usize) -> &'a Value {
        self.loans.is_named.set(self.named.contains(&at));
        &self.values[at]
    }

    fn instance(self, at: usize) -> &'a Rc<Instance> {
        let value = self.begin(at);
        value.instance().unwrap_or_else(|| throw_unfit(&format!("this step needs an object, but got {}", brief(value))))
    }

    fn lend(self, at: usize) -> &'a dyn Any {
        self.instance(at).lend(self.loans)
    }

    fn lend_mutably(self, at: usize) -> &'a mut dyn Any {
        self.instance(at).lend_mutably(self.loans)
    }

    fn take_any(self, at: usize) -> Box<dyn Any> {
        let instance = self.instance(at);
        instance.take(at > 0 && instance.is_needed_later(self.loans))
    }

    fn another_class(self, at: usize) -> ! {
        throw_unfit(&format!("this step needs an object of another type than {}", brief(&self.values[at])))
    }

    fn cannot_hold(self, at: usize, name: &str, full_type: &str) -> ! {
        let parts = full_type.split_inclusive(['<', ' ', '&', '[', '(']);
        let plain_type: String = parts.filter_map(|part| part.rsplit("::").next()).collect();
        throw_unfit(&format!("`{name}` has the type `{plain_type}`, which cannot hold {}", brief(&self.values[at])))
    }
}

fn brief(value: &Value) -> String {
    match value {
        Value::None => "None".to_owned(),
        Value::Object(instance) => format!("this `{}`", instance.class.name),
        _ => format!("{:.60}", value.to_string()),
    }
}
