//! From whatever the student's code returned to values.

use std::any::Any;
use std::borrow::Cow;
use std::cell::{Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::fmt::{Debug, Display};
use std::marker::PhantomData;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use crate::instances;
use crate::thrown::throw;
use crate::value::{State, Value};

pub trait ToValue {
    fn to_value(&self) -> Value;

    /// Keeps the student's own objects themselves, of which `to_value` could only make copies.
    fn into_value(self: Box<Self>) -> Value {
        self.to_value().detached()
    }

    /// Its shape and where it points, if it is a mutable reference or a list of them.
    fn targets(&self) -> Option<Vec<usize>> {
        None
    }

    /// The class and the address of the student's object that this is, or is a `RefCell` of.
    ///
    /// # Safety
    /// `_this` must point to a live value.
    unsafe fn instance_at(_this: *const Self) -> Option<(&'static str, *mut dyn Any)> {
        None
    }
}

/// Each line is the generics, the types, the value of any of them, and any other for one that is `owned`.
macro_rules! to_value {
    (|$this:ident| $($generics:tt $($type:ty),+ => $body:expr $(, owned $owned:expr)?;)*) => {
        $(to_value! { @each $this $generics [$($type),+] [$body $(, $owned)?] })*
    };
    (@each $this:ident $generics:tt [$($type:ty),+] $bodies:tt) => {
        $(to_value! { @one $this $generics $type, $bodies })+
    };
    (@one $this:ident [$($generics:tt)*] $type:ty, [$body:expr $(, $owned:expr)?]) => {
        impl<$($generics)*> ToValue for $type {
            #[allow(unused_variables, clippy::useless_conversion, clippy::unnecessary_fallible_conversions)]
            fn to_value(&self) -> Value {
                let $this = self;
                $body
            }
            $(fn into_value(self: Box<Self>) -> Value {
                let $this = *self;
                $owned
            })?
        }
    };
}

to_value! { |this|
    [] () => Value::None;
    [] bool => Value::Bool(*this);
    [] i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize =>
        i128::try_from(*this).map_or(Value::Other("integer past i128"), Value::Int);
    [] f32, f64 => Value::Float(f64::from(*this));
    [] str, String, char => Value::Str(this.to_string());
    [T: ToValue + ?Sized] &T => T::to_value(this), owned T::to_value(this);
    [T: ToValue + ?Sized] Arc<T>, Ref<'_, T> => T::to_value(this);
    [T: ToValue + ?Sized] Box<T> => T::to_value(this), owned T::into_value(this);
    [T: ToValue + ?Sized + 'static] Rc<T> => shared(this);
    [T: ToValue + ?Sized + 'static] Weak<T> => this.upgrade().to_value();
    [T: ToValue + ToOwned + ?Sized] Cow<'_, T> => T::to_value(this);
    [T: ToValue] Option<T> => this.as_ref().map_or(Value::None, T::to_value), owned this.map_or(Value::None, kept);
    [T: ToValue] [T] => spread("list", this);
    [T: ToValue] VecDeque<T>, LinkedList<T> => spread("list", this), owned keep_all("list", this);
    [T: ToValue] std::vec::IntoIter<T> => this.as_slice().to_value();
    [T: ToValue, const N: usize] [T; N] => spread("list", this), owned keep_all("list", this);
    [T: ToValue] BinaryHeap<T> => spread("list", this);
    [T: ToValue, S] HashSet<T, S> => spread("set", this), owned keep_all("set", this);
    [T: ToValue] BTreeSet<T> => spread("set", this), owned keep_all("set", this);
    [K: ToValue, V: ToValue, S] HashMap<K, V, S> => spread("dict", this), owned keep_all("dict", this);
    [K: ToValue, V: ToValue] BTreeMap<K, V> => spread("dict", this), owned keep_all("dict", this);
}

impl<T: ToValue + ?Sized> ToValue for &mut T {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn into_value(self: Box<Self>) -> Value {
        T::to_value(&self)
    }

    fn targets(&self) -> Option<Vec<usize>> {
        Some(vec![(&raw const **self).addr(), size_of_val(&**self)])
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    fn to_value(&self) -> Value {
        spread("list", self)
    }

    fn into_value(self: Box<Self>) -> Value {
        keep_all("list", *self)
    }

    fn targets(&self) -> Option<Vec<usize>> {
        let mut all = vec![self.len()];
        for item in self {
            all.append(&mut item.targets()?);
        }
        Some(all)
    }
}

impl<T: ToValue> ToValue for RefCell<T> {
    fn to_value(&self) -> Value {
        self.borrow().to_value()
    }

    unsafe fn instance_at(this: *const Self) -> Option<(&'static str, *mut dyn Any)> {
        // SAFETY: the cell is live, and so is what it holds.
        unsafe { T::instance_at((*this).as_ptr()) }
    }
}

macro_rules! tuples {
    ($(($($type:ident $at:tt)*))*) => {
        to_value! { |this|
            $([$($type: ToValue),*] ($($type,)*) => Value::Items("tuple", vec![$(this.$at.to_value()),*]),
                owned Value::Items("tuple", vec![$(kept(this.$at)),*]);)*
        }
    };
}

tuples!((A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5));

fn spread(kind: &'static str, items: impl IntoIterator<Item: ToValue>) -> Value {
    let mut values = Vec::new();
    for item in items {
        values.push(item.to_value());
    }
    Value::Items(kind, values)
}

fn kept(item: impl ToValue) -> Value {
    ToValue::into_value(Box::new(item))
}

fn keep_all(kind: &'static str, items: impl IntoIterator<Item: ToValue>) -> Value {
    let mut values = Vec::new();
    for item in items {
        values.push(kept(item));
    }
    Value::Items(kind, values)
}

fn shared<T: ToValue + ?Sized + 'static>(handle: &Rc<T>) -> Value {
    // SAFETY: the handle keeps it alive.
    match unsafe { T::instance_at(Rc::as_ptr(handle)) } {
        Some((class, object)) => instances::new(class, State::Shared { handle: Box::new(handle.clone()), object }),
        None => T::to_value(handle),
    }
}

/// Chooses by type. In `(&&&&type_of(&x)).settle(x)`, method lookup takes the first of the traits below that fits.
pub struct TypeOf<T>(PhantomData<T>);

pub fn type_of<T>(_: &T) -> TypeOf<T> {
    TypeOf(PhantomData)
}

macro_rules! choices {
    ($($name:ident [$($generics:tt)*] $chosen:ty, fn $method:ident($($parameter:ident: $type:ty),*) -> $output:ty $body:block)*) => {$(
        pub trait $name<$($generics)*> {
            fn $method(&self, $($parameter: $type),*) -> $output $body
        }
        choices! { @impl $name [$($generics)*] $chosen }
    )*};
    (@impl $name:ident [$($generic:ident $(: $bound:path)?),*] $chosen:ty) => {
        impl<$($generic $(: $bound)?),*> $name<$($generic),*> for $chosen {}
    };
}

choices! {
    ErrWithDisplay [T, E: Display] &&&TypeOf<Result<T, E>>,
    fn settle(result: Result<T, E>) -> T { result.unwrap_or_else(|error| throw_err(&error.to_string())) }

    ErrWithDebug [T, E: Debug] &&TypeOf<Result<T, E>>,
    fn settle(result: Result<T, E>) -> T { result.unwrap_or_else(|error| throw_err(&format!("{error:?}"))) }

    AnyErr [T, E] &TypeOf<Result<T, E>>,
    fn settle(result: Result<T, E>) -> T { result.unwrap_or_else(|_| throw_err("")) }

    NoErr [T] TypeOf<T>,
    fn settle(result: T) -> T { result }

    Plain [T: ToValue] &TypeOf<T>,
    fn encode(result: T, _kind: &'static str) -> Value { result.to_value().detached() }

    Iterable [T: ToValue, I: IntoIterator<Item = T>] TypeOf<I>,
    fn encode(result: I, kind: &'static str) -> Value { spread(kind, result).detached() }

    Kept [T: ToValue] &TypeOf<T>,
    fn keep(result: T, _kind: &'static str) -> Value { kept(result) }

    KeptItems [T: ToValue, I: IntoIterator<Item = T>] TypeOf<I>,
    fn keep(result: I, kind: &'static str) -> Value { keep_all(kind, result) }

    WithClone [T: Clone] &TypeOf<T>,
    fn copy(original: &T) -> Option<T> { Some(original.clone()) }

    WithoutClone [T] TypeOf<T>,
    fn copy(_original: &T) -> Option<T> { None }
}

fn throw_err(message: &str) -> ! {
    throw(r#""kind":"Err""#, message)
}
