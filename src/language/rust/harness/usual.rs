//! A crate of its own: the harness and the standard library in one shared library, with the generics that most
//! submissions use.
//!
//! Most of the time that rustc takes over a small crate goes on the standard library's generics. An unoptimised crate
//! uses those that a crate below it has already made, so the functions here exist to be compiled and are never called.
//! Each instance costs every build and every start a little, so the lists are short.

pub use grade_harness::*;

use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

trait Usual: Clone + Debug + Default + Hash + Ord + ToValue + for<'a> FromValue<'a> {}

impl<T: Clone + Debug + Default + Hash + Ord + ToValue + for<'a> FromValue<'a>> Usual for T {}

pub fn instantiate(call: Call) {
    scalar::<i32>(call);
    scalar::<i64>(call);
    scalar::<u32>(call);
    scalar::<u64>(call);
    scalar::<usize>(call);
    scalar::<String>(call);
    passed::<bool>(call);
    passed::<char>(call);
    passed::<f64>(call);
    returned(());
    text(call.argument(0, ""));
}

fn scalar<T: Usual + Display + FromStr>(call: Call) {
    let item = T::default();
    _ = (item.to_string(), format!("{item} {item:?}"), "".parse::<T>().ok(), item.clone().min(item.clone()).max(item));
    passed::<T>(call);
    passed::<Option<T>>(call);
    passed::<Vec<T>>(call);
    _ = (call.argument::<&[T]>(0, ""), call.argument::<&Vec<T>>(0, ""));
    sequences(T::default());
    set(T::default());
    named(T::default());
    named(Vec::<T>::new());
    named(VecDeque::<T>::new());
    map(T::default(), T::default());
    map(T::default(), 0_usize);
}

/// As a stub takes and gives it.
fn passed<T: ToValue + for<'a> FromValue<'a>>(call: Call) {
    returned(call.argument::<T>(0, ""));
}

#[expect(clippy::needless_borrow, reason = "the stubs' borrows choose among traits")]
fn returned<T: ToValue>(result: T) {
    let result = (&&&&type_of(&result)).settle(result);
    (&&type_of(&result)).encode(result, "");
}

fn sequences<T: Usual>(item: T) {
    let (mut list, mut queue, mut heap) = (vec![item.clone(); 2], VecDeque::new(), BinaryHeap::new());
    list.push(item.clone());
    list.insert(0, item.clone());
    list[0] = list[1].clone();
    _ = (list.len(), list.is_empty(), list.contains(&item), list.first(), list.last(), list[1..].to_vec());
    _ = (list.iter().enumerate().next(), list.clone().into_iter().next());
    _ = (list.remove(0), list.pop().unwrap());
    queue.push_back(item.clone());
    queue.push_front(item.clone());
    _ = (queue.len(), queue.is_empty(), queue.front(), queue.back(), queue.iter().next());
    _ = (queue.pop_front(), queue.pop_back());
    heap.push(item);
    heap.pop();
}

fn set<T: Usual>(item: T) {
    let mut set = HashSet::new();
    _ = (set.insert(item.clone()), set.contains(&item), set.remove(&item), set.len());
}

fn map<K: Usual, V: Clone + Default>(key: K, value: V) -> HashMap<K, V> {
    let mut map: HashMap<K, V> = HashMap::default();
    map.entry(key.clone()).or_default();
    map.entry(key.clone()).or_insert(value.clone());
    map.insert(key.clone(), value);
    _ = (HashMap::<K, V>::new(), map.len(), map.contains_key(&key), map.get(&key), map.iter().next());
    map.get_mut(&key);
    map.remove(&key);
    map
}

/// A map with text for keys is mostly asked by `&str`.
fn named<V: Clone + Default>(value: V) {
    let mut names = map(String::new(), value);
    _ = (names.contains_key(""), names.get(""));
    names.get_mut("");
    names.remove("");
}

fn text(text: &str) {
    let mut owned = String::from(text) + text;
    owned.push(' ');
    owned.push_str(text);
    _ = (text.to_owned(), text.to_string(), text.trim(), &text[1..], format!("{text} {text:?}"), owned == text);
    _ = (text.chars().collect::<Vec<_>>(), text.chars().collect::<String>(), text.chars().next_back());
    _ = (text.split(' ').collect::<Vec<_>>(), text.split_whitespace().collect::<Vec<_>>(), text.lines().next());
    _ = (text.contains(text), text.starts_with(text), [owned].join(text));
}
