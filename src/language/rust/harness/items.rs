//! The items of texts and collections, as Python would read and assign them.

use crate::cells::written;
use crate::held::Held;
use crate::thrown::{throw, throw_unfit};
use crate::value::Value;

/// What a `for` would go through.
pub fn all(whole: &Held) -> Vec<Held> {
    match whole {
        Held::Single(Value::Str(text)) => text.chars().map(|c| Value::Str(c.into()).into()).collect(),
        Held::Single(other) => throw_unfit(&format!("{:.60} has no items", other.to_string())),
        Held::Collection(dict) if dict.kind == "dict" => dict.items.borrow().iter().map(key_of).collect(),
        Held::Collection(collection) => collection.items.borrow().clone(),
    }
}

pub fn get(whole: &Held, index: &Value) -> Held {
    match whole {
        Held::Collection(dict) if dict.kind == "dict" => {
            let pairs = dict.items.borrow();
            let Some(at) = position_of_key(&pairs, index) else { throw_nothing_at(index, "KeyError") };
            all(&pairs[at]).swap_remove(1)
        }
        _ => {
            let mut items = all(whole);
            items.swap_remove(position(&items, index))
        }
    }
}

/// What it displaces is left a copy, since its original is about to be overwritten.
pub fn set(whole: &Held, index: Value, new: Held) {
    let collection = match whole {
        Held::Collection(collection) if ["list", "dict"].contains(&collection.kind) => collection,
        _ => throw_unfit(&format!("the items of {:.60} cannot be assigned to", whole.value().to_string())),
    };
    if new.contains(whole) {
        throw_unfit("in Rust, a collection cannot hold itself");
    }
    let mut items = collection.items.borrow_mut();
    if collection.kind == "dict" {
        let at = position_of_key(&items, &index);
        let pair = Held::collection("tuple", vec![index.into(), new]);
        match at {
            Some(at) => std::mem::replace(&mut items[at], pair).detach(),
            None => items.push(pair),
        }
    } else {
        let at = position(&items, &index);
        std::mem::replace(&mut items[at], new).detach();
    }
    collection.is_changed.set(true);
}

fn key_of(pair: &Held) -> Held {
    all(pair).swap_remove(0)
}

fn position_of_key(pairs: &[Held], key: &Value) -> Option<usize> {
    let wanted = written(key.clone());
    pairs.iter().position(|pair| written(key_of(pair).into_value()) == wanted)
}

fn position(items: &[Held], index: &Value) -> usize {
    let Value::Int(at) = *index else { throw_nothing_at(index, "TypeError") };
    let from_start = usize::try_from(if at < 0 { at + items.len() as i128 } else { at });
    from_start.ok().filter(|at| *at < items.len()).unwrap_or_else(|| throw_nothing_at(index, "IndexError"))
}

fn throw_nothing_at(index: &Value, error: &str) -> ! {
    let fields = format!(r#""cause":"accident","kind":"error","types":["{error}","LookupError"]"#);
    throw(&fields, &format!("there is nothing at [{index}]"))
}
