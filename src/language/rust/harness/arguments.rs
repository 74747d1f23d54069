//! From values to whatever types the student chose. The compiler picks each conversion from their signature.

use std::any::Any;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use crate::loans::{Loans, Reader};
use crate::results::ToValue;
use crate::value::Value;

pub trait FromValue<'a>: Sized {
    fn from_value(value: &'a Value, loans: &'a Loans) -> Option<Self>;

    /// The student's own object that `value` is, if it is one of these.
    fn in_place(_: &'a Value, _: &'a Loans) -> Option<&'a Self> {
        None
    }

    fn mutably_in_place(_: &'a Value, _: &'a Loans) -> Option<&'a mut Self> {
        None
    }
}

/// Each line is the generics, the types, and how to make any of them.
macro_rules! from_value {
    (<$a:lifetime> |$value:ident, $loans:ident| $($generics:tt $($type:ty),+ => $body:expr;)*) => {
        $($(from_value! { @one $a $value $loans $generics $type, $body })+)*
    };
    (@one $a:lifetime $value:ident $loans:ident [$($generics:tt)*] $type:ty, $body:expr) => {
        impl<$a, $($generics)*> FromValue<$a> for $type {
            #[allow(unused_variables, clippy::useless_conversion, clippy::unnecessary_fallible_conversions)]
            fn from_value($value: &$a Value, $loans: &$a Loans) -> Option<Self> {
                $body
            }
        }
    };
}

from_value! { <'a> |value, loans|
    [] i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => integer(value)?.try_into().ok();
    [] f32, f64 => if let Value::Float(x) = value { Some(*x as Self) } else { Some(integer(value)? as Self) };
    [] bool => if let Value::Bool(b) = value { Some(*b) } else { None };
    [] char => text(value)?.parse().ok();
    [] &'a str => text(value);
    [] std::str::Chars<'a> => text(value).map(str::chars);
    [] String, Cow<'a, str>, Box<str>, Rc<str>, Arc<str> => text(value).map(Self::from);
    [T: FromValue<'a>] Option<T> =>
        if let Value::None = value { Some(None) } else { T::from_value(value, loans).map(Some) };
    [T: FromValue<'a>] Box<T>, RefCell<T>, Arc<T> => T::from_value(value, loans).map(Self::new);
    [T: for<'b> FromValue<'b> + ToValue + Any] Rc<T> => counted(value, loans);
    [T: for<'b> FromValue<'b> + ToValue + Any] Weak<T> =>
        if let Value::None = value { Some(Weak::new()) } else { Some(Rc::downgrade(&counted(value, loans)?)) };
    [T: FromValue<'a>] Vec<T> => vector(value, loans);
    [T: FromValue<'a>] VecDeque<T>, LinkedList<T>, Box<[T]>, Rc<[T]>, Arc<[T]> => collect::<T, _>(value, loans);
    [T: FromValue<'a>] std::vec::IntoIter<T> => vector(value, loans).map(Vec::into_iter);
    [T: FromValue<'a>, const N: usize] [T; N] => vector(value, loans)?.try_into().ok();
    [T: FromValue<'a> + Ord] BTreeSet<T>, BinaryHeap<T> => collect::<T, _>(value, loans);
    [T: FromValue<'a> + Eq + Hash, S: BuildHasher + Default] HashSet<T, S> => collect::<T, _>(value, loans);
    [K: FromValue<'a> + Ord, V: FromValue<'a>] BTreeMap<K, V> => collect::<(K, V), _>(value, loans);
    [K: FromValue<'a> + Eq + Hash, V: FromValue<'a>, S: BuildHasher + Default] HashMap<K, V, S> =>
        collect::<(K, V), _>(value, loans);
    [T: FromValue<'a>] &'a T => match T::in_place(value, loans) {
        None => Some(loans.hold(T::from_value(value, loans)?, None)),
        object => object,
    };
    [T: FromValue<'a>] &'a [T] => Some(loans.hold(vector(value, loans)?, None));
    [T: FromValue<'a> + ToValue] &'a mut T => match T::mutably_in_place(value, loans) {
        None => read_back(value, loans),
        object => object,
    };
    [T: FromValue<'a> + ToValue] &'a mut [T] => Some(read_back::<Vec<T>>(value, loans)?);
}

macro_rules! tuples {
    ($(($($type:ident $at:tt)*))*) => {
        from_value! { <'a> |value, loans| $([$($type: FromValue<'a>),*] ($($type,)*) => {
            let items = value.items().filter(|items| items.len() == [$($at),*].len())?;
            Some(($($type::from_value(&items[$at], loans)?,)*))
        };)* }
    };
}

tuples!((A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5));

fn integer(value: &Value) -> Option<i128> {
    if let Value::Int(n) = value { Some(*n) } else { None }
}

fn text(value: &Value) -> Option<&str> {
    if let Value::Str(text) = value { Some(text) } else { None }
}

/// Lends it, and has its name stand for whatever it then is.
fn read_back<'a, T: FromValue<'a> + ToValue>(value: &'a Value, loans: &'a Loans) -> Option<&'a mut T> {
    let is_named = loans.is_named.replace(false);
    let item = T::from_value(value, loans)?;
    loans.is_named.set(is_named);
    let reader = Reader::of(&item, value);
    Some(loans.hold(item, Some(reader)))
}

/// An instance stays in its `Rc`, so that later steps see what is done through that.
fn counted<T: for<'b> FromValue<'b> + ToValue + Any>(value: &Value, loans: &Loans) -> Option<Rc<T>> {
    let wrap = |alone: Value| Some(Rc::new(T::from_value(&alone, &Loans::default())?).to_value());
    match value {
        Value::Object(instance) => instance.share(loans, wrap),
        _ => T::from_value(value, loans).map(Rc::new),
    }
}

/// A plain loop, which compiles much faster than `collect` into an `Option`.
fn vector<'a, T: FromValue<'a>>(value: &'a Value, loans: &'a Loans) -> Option<Vec<T>> {
    let items = value.items()?;
    let mut vector = Vec::with_capacity(items.len());
    for item in items {
        vector.push(T::from_value(item, loans)?);
    }
    Some(vector)
}

fn collect<'a, T: FromValue<'a>, C: FromIterator<T>>(value: &'a Value, loans: &'a Loans) -> Option<C> {
    Some(C::from_iter(vector(value, loans)?))
}
