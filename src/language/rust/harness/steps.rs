//! Runs the lines of one case. The grader's `call/words.rs` describes them.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::panic::resume_unwind;
use std::str::{FromStr, Split};

use crate::call::{Call, Stub};
use crate::memory;
use crate::thrown::{throw, throw_unfit};
use crate::value::Value;

const MAX_REPLY_BYTES: usize = 24_000_000;

type Words<'a> = Peekable<Split<'a, char>>;

pub struct Steps {
    stubs: &'static [Stub],
    slots: BTreeMap<usize, Value>,
}

impl Steps {
    pub fn new(stubs: &'static [Stub]) -> Steps {
        Steps { stubs, slots: BTreeMap::new() }
    }

    /// Gives the reply.
    pub fn act(&mut self, line: &str) -> String {
        let words = &mut line.split(' ').peekable();
        let fate = words.next().unwrap_or_default();
        let slot = (fate == "keep").then(|| parsed(words));
        let mut results = Vec::new();
        while words.peek().is_some() {
            let result = self.evaluate(words, &results);
            results.push(result);
        }
        let value = results.pop().unwrap_or(Value::None);
        match (fate, slot) {
            ("show", _) => return reply(&value),
            ("weigh", _) => return reply(&Value::Int(memory::weight() as i128)),
            ("again", _) => self.slots.clear(),
            (_, Some(slot)) => _ = self.slots.insert(slot, value),
            _ => {}
        }
        r#""done""#.to_owned()
    }

    fn evaluate(&mut self, words: &mut Words, results: &[Value]) -> Value {
        match words.next().unwrap_or_default() {
            "none" => Value::None,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "int" => Value::Int(parsed(words)),
            "float" => Value::Float(parsed(words)),
            "text" => Value::Str(from_hex(words.next().unwrap_or_default())),
            "slot" => self.slots.get(&parsed(words)).cloned().unwrap_or(Value::None),
            "result" => results[parsed::<usize>(words)].clone(),
            "entry" => self.enter(words, results),
            "item" => item(self.evaluate(words, results), &self.evaluate(words, results)),
            "len" => Value::Int(parts(self.evaluate(words, results)).len() as i128),
            "to-list" => Value::Items("list", parts(self.evaluate(words, results))),
            "str" => match self.evaluate(words, results) {
                Value::Int(n) => Value::Str(n.to_string()),
                other => other,
            },
            word => {
                let kind = ["tuple", "set", "dict"].into_iter().find(|kind| *kind == word).unwrap_or("list");
                Value::Items(kind, (0..parsed::<usize>(words)).map(|_| self.evaluate(words, results)).collect())
            }
        }
    }

    fn enter(&mut self, words: &mut Words, results: &[Value]) -> Value {
        let stub = self.stubs[parsed::<usize>(words)];
        let (mut values, mut homes) = (Vec::new(), Vec::new());
        for _ in 0..parsed::<usize>(words) {
            let mut ahead = words.clone();
            homes.push(ahead.next_if_eq(&"slot").map(|_| parsed(&mut ahead)));
            values.push(self.evaluate(words, results));
        }
        let result = Call::make(stub, &mut values);
        for (home, value) in homes.into_iter().zip(values) {
            if let Some(slot) = home {
                self.slots.insert(slot, value);
            }
        }
        result.unwrap_or_else(|payload| resume_unwind(payload))
    }
}

fn parsed<T: FromStr + Default>(words: &mut Words) -> T {
    words.next().and_then(|word| word.parse().ok()).unwrap_or_default()
}

fn from_hex(word: &str) -> String {
    let bytes = (1..word.len()).step_by(2).filter_map(|at| u8::from_str_radix(word.get(at..at + 2)?, 16).ok());
    String::from_utf8(bytes.collect()).unwrap_or_default()
}

fn reply(value: &Value) -> String {
    let line = format!(r#"{{"value":{value}}}"#);
    if line.len() > MAX_REPLY_BYTES { reply(&Value::Other("value too large to compare")) } else { line }
}

/// What Python would go through in it.
fn parts(whole: Value) -> Vec<Value> {
    match whole {
        Value::Str(text) => text.chars().map(|c| Value::Str(c.into())).collect(),
        Value::Items("dict", pairs) => pairs.iter().filter_map(|pair| pair.items()?.first().cloned()).collect(),
        Value::Items(_, items) => items,
        other => throw_unfit(&format!("{:.60} has no items", other.to_string())),
    }
}

fn item(whole: Value, index: &Value) -> Value {
    let (found, error) = match (whole, index) {
        (Value::Items("dict", pairs), _) => {
            let key = index.to_string();
            let pair = pairs.iter().filter_map(Value::items).find(|pair| pair[0].to_string() == key);
            (pair.and_then(|pair| pair.last().cloned()), "KeyError")
        }
        (whole, Value::Int(at)) => {
            let items = parts(whole);
            let from_start = if *at < 0 { at + items.len() as i128 } else { *at };
            (usize::try_from(from_start).ok().and_then(|at| items.into_iter().nth(at)), "IndexError")
        }
        _ => (None, "TypeError"),
    };
    found.unwrap_or_else(|| {
        let fields = format!(r#""cause":"accident","kind":"error","types":["{error}","LookupError"]"#);
        throw(&fields, &format!("there is nothing at [{index}]"))
    })
}
