//! Between values and whatever types the student chose. The compiler picks each conversion from
//! their signature, so we never have to read it.

use std::any::{Any, type_name};
use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::rc::Rc;

use crate::{Fault, Value};

pub trait FromValue<'v>: Sized {
    fn from_value(value: &'v Value) -> Option<Self>;
}

pub trait ToValue {
    fn to_value(&self) -> Value;
}

/// A parameter's type. One that borrows does so from a slot, which the glue reads again after the call.
pub trait Argument<'s, 'v>: Sized {
    type Slot: Default + Slot;
    fn lend(slot: &'s mut Self::Slot, value: &'v Value) -> Option<Self>;
}

pub trait Slot {
    fn changed(&self) -> Option<Value> {
        None
    }
}

pub struct Shared<T>(Option<T>);
pub struct Mutable<T>(Option<T>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Shared(None)
    }
}

impl<T> Default for Mutable<T> {
    fn default() -> Self {
        Mutable(None)
    }
}

impl Slot for () {}
impl<T> Slot for Shared<T> {}
impl<T: ToValue> Slot for Mutable<T> {
    fn changed(&self) -> Option<Value> {
        self.0.as_ref().map(T::to_value)
    }
}

pub fn argument<'s, 'v, T: Argument<'s, 'v>>(
    slot: &'s mut T::Slot,
    values: &'v [Value],
    at: usize,
    name: &str,
) -> Result<T, Fault> {
    let value = values.get(at).unwrap_or(&Value::None);
    T::lend(slot, value).ok_or_else(|| unfit(name, type_name::<T>(), value))
}

fn unfit(name: &str, type_name: &str, value: &Value) -> Fault {
    let plain_type: String =
        type_name.split_inclusive(['<', ' ', '&', '[', '(']).filter_map(|part| part.rsplit("::").next()).collect();
    Fault::missing(&format!("`{name}` has the type `{plain_type}`, which cannot hold {:.60}", value.json()), &[])
}

pub fn instance<T: Any>(value: &Value) -> Result<RefMut<'_, T>, Fault> {
    let borrowed = if let Value::Object(_, object) = value { object.try_borrow_mut().ok() } else { None };
    let cast = borrowed.and_then(|object| RefMut::filter_map(object, |object| object.downcast_mut()).ok());
    cast.ok_or_else(|| Fault::missing("this step needs an instance of its own", &[]))
}

pub fn shared<T: Any>(value: &Value) -> Result<Ref<'_, T>, Fault> {
    let borrowed = if let Value::Object(_, object) = value { object.try_borrow().ok() } else { None };
    let cast = borrowed.and_then(|object| Ref::filter_map(object, |object| object.downcast_ref()).ok());
    cast.ok_or_else(|| Fault::missing("this step needs an instance", &[]))
}

pub fn object<T: Any>(class: &'static str, object: T) -> Value {
    Value::Object(class, Rc::new(RefCell::new(object)))
}

macro_rules! borrowed {
    ($([$($bound:tt)*] $type:ty, $slot:ident<$owned:ty>;)*) => {$(
        impl<'s, 'v, T: FromValue<'v> $($bound)*> Argument<'s, 'v> for $type {
            type Slot = $slot<$owned>;
            fn lend(slot: &'s mut Self::Slot, value: &'v Value) -> Option<Self> {
                Some(slot.0.insert(FromValue::from_value(value)?))
            }
        }
    )*};
}

borrowed! {
    [] &'s T, Shared<T>;
    [] &'s [T], Shared<Vec<T>>;
    [+ ToValue] &'s mut T, Mutable<T>;
    [+ ToValue] &'s mut [T], Mutable<Vec<T>>;
}

/// A blanket `Argument` for every `FromValue` would overlap with those for references.
macro_rules! from_value {
    (<$v:lifetime> $([$($generics:tt)*] $type:ty, |$value:ident| $body:expr;)*) => {$(
        impl<$v, $($generics)*> FromValue<$v> for $type {
            fn from_value($value: &$v Value) -> Option<Self> {
                $body
            }
        }
        impl<'s, $v, $($generics)*> Argument<'s, $v> for $type {
            type Slot = ();
            fn lend(_: &'s mut (), value: &$v Value) -> Option<Self> {
                Self::from_value(value)
            }
        }
    )*};
}

macro_rules! to_value {
    ($([$($generics:tt)*] $type:ty, |$this:ident| $body:expr;)*) => {$(
        impl<$($generics)*> ToValue for $type {
            fn to_value(&self) -> Value {
                let $this = self;
                $body
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ty)*) => {
        from_value! { <'v> $([] $type, |value| if let Value::Int(n) = value { <$type>::try_from(*n).ok() } else { None };)* }
        to_value! { $([] $type, |n| i128::try_from(*n).map_or(Value::Other("integer past i128"), Value::Int);)* }
    };
}

macro_rules! tuples {
    ($(($($type:ident $at:tt)*))*) => {
        from_value! { <'v> $([$($type: FromValue<'v>),*] ($($type,)*), |value| {
            let items = items(value).filter(|items| items.len() == [$($at),*].len())?;
            Some(($($type::from_value(&items[$at])?,)*))
        };)* }
        to_value! { $([$($type: ToValue),*] ($($type,)*), |tuple| Value::Items("tuple", vec![$(tuple.$at.to_value()),*]);)* }
    };
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
tuples!((A 0) (A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3) (A 0 B 1 C 2 D 3 E 4) (A 0 B 1 C 2 D 3 E 4 F 5));

from_value! { <'v>
    [] bool, |value| if let Value::Bool(b) = value { Some(*b) } else { None };
    [] f64, |value| if let Value::Float(x) = value { Some(*x) } else { i128::from_value(value).map(|n| n as f64) };
    [] f32, |value| f64::from_value(value).map(|x| x as f32);
    [] &'v str, |value| if let Value::Str(text) = value { Some(text) } else { None };
    [] String, |value| <&str>::from_value(value).map(str::to_owned);
    [] char, |value| <&str>::from_value(value)?.parse().ok();
    [T: FromValue<'v>] Option<T>, |value| if let Value::None = value { Some(None) } else { T::from_value(value).map(Some) };
    [T: FromValue<'v>] Vec<T>, |value| collect(value);
    [T: FromValue<'v>] VecDeque<T>, |value| collect(value);
    [T: FromValue<'v>, const N: usize] [T; N], |value| Vec::from_value(value)?.try_into().ok();
    [T: FromValue<'v> + Eq + Hash] HashSet<T>, |value| collect(value);
    [T: FromValue<'v> + Ord] BTreeSet<T>, |value| collect(value);
    [K: FromValue<'v> + Eq + Hash, V: FromValue<'v>] HashMap<K, V>, |value| collect_pairs(value);
    [K: FromValue<'v> + Ord, V: FromValue<'v>] BTreeMap<K, V>, |value| collect_pairs(value);
}

to_value! {
    [] (), |_unit| Value::None;
    [] bool, |b| Value::Bool(*b);
    [] f64, |x| Value::Float(*x);
    [] f32, |x| Value::Float(f64::from(*x));
    [] str, |text| Value::Str(text.to_owned());
    [] String, |text| Value::Str(text.clone());
    [] Cow<'_, str>, |text| Value::Str(text.to_string());
    [] char, |c| Value::Str(c.to_string());
    [T: ToValue + ?Sized] &T, |inner| T::to_value(inner);
    [T: ToValue + ?Sized] &mut T, |inner| T::to_value(inner);
    [T: ToValue + ?Sized] Box<T>, |inner| T::to_value(inner);
    [T: ToValue + ?Sized] Rc<T>, |inner| T::to_value(inner);
    [T: ToValue] Option<T>, |option| option.as_ref().map_or(Value::None, T::to_value);
    [T: ToValue] [T], |items| spread("list", items);
    [T: ToValue, const N: usize] [T; N], |items| spread("list", items);
    [T: ToValue] Vec<T>, |items| spread("list", items);
    [T: ToValue] VecDeque<T>, |items| spread("list", items);
    [T: ToValue, S] HashSet<T, S>, |items| spread("set", items);
    [T: ToValue] BTreeSet<T>, |items| spread("set", items);
    [K: ToValue, V: ToValue, S] HashMap<K, V, S>, |map| spread_pairs(map);
    [K: ToValue, V: ToValue] BTreeMap<K, V>, |map| spread_pairs(map);
}

fn items(value: &Value) -> Option<&[Value]> {
    if let Value::Items(_, items) = value { Some(items) } else { None }
}

fn collect<'v, T: FromValue<'v>, C: FromIterator<T>>(value: &'v Value) -> Option<C> {
    items(value)?.iter().map(T::from_value).collect()
}

fn collect_pairs<'v, K: FromValue<'v>, V: FromValue<'v>, C: FromIterator<(K, V)>>(value: &'v Value) -> Option<C> {
    items(value)?.chunks(2).map(|pair| K::from_value(&pair[0]).zip(V::from_value(pair.get(1)?))).collect()
}

fn spread(kind: &'static str, items: impl IntoIterator<Item: ToValue>) -> Value {
    Value::Items(kind, items.into_iter().map(|item| item.to_value()).collect())
}

fn spread_pairs(map: impl IntoIterator<Item = (impl ToValue, impl ToValue)>) -> Value {
    Value::Items("dict", map.into_iter().flat_map(|(key, value)| [key.to_value(), value.to_value()]).collect())
}

/// A result on its way out. In `(&&&&Returned::new(x)).unwrap_result()`, method lookup takes the first
/// of the traits below that fits: an `Err` becomes a fault, in the best words that its type offers.
pub struct Returned<T>(Cell<Option<T>>);

impl<T> Returned<T> {
    pub fn new(result: T) -> Returned<T> {
        Returned(Cell::new(Some(result)))
    }

    fn take(&self) -> Result<T, Fault> {
        self.0.take().ok_or_else(Fault::default)
    }
}

macro_rules! unwrapping {
    ($($name:ident [$($generics:tt)*] $type:ty, |$result:ident| $body:expr;)*) => {$(
        pub trait $name {
            type Output;
            fn unwrap_result(&self) -> Result<Self::Output, Fault>;
        }
        impl<T, $($generics)*> $name for $type {
            type Output = T;
            fn unwrap_result(&self) -> Result<T, Fault> {
                let $result = self.take()?;
                $body
            }
        }
    )*};
}

unwrapping! {
    ErrWithDisplay [E: Display] &&&Returned<Result<T, E>>, |result| result.map_err(|error| Fault::raised("Err", error.to_string()));
    ErrWithDebug [E: Debug] &&Returned<Result<T, E>>, |result| result.map_err(|error| Fault::raised("Err", format!("{error:?}")));
    AnyErr [E] &Returned<Result<T, E>>, |result| result.map_err(|_| Fault::raised("Err", String::new()));
    NoErr [] Returned<T>, |result| Ok(result);
}
