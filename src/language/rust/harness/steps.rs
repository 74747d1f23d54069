//! Runs the lines of one case. The grader's `call/words.rs` describes them.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::panic::resume_unwind;
use std::str::{FromStr, Split};

use crate::call::{Call, Stub};
use crate::cells::spelt_out;
use crate::thrown::{throw, throw_unfit};
use crate::value::{State, Value};
use crate::{classes, instances, memory};

const MAX_REPLY_BYTES: usize = 24_000_000;

type Words<'a> = Peekable<Split<'a, char>>;

pub struct Steps {
    stubs: &'static [Stub],
    slots: BTreeMap<usize, Value>,
    /// Those of the step in hand. Each is used once, unless it is changed and so put back.
    results: Vec<Value>,
    /// The slot that the step in hand will fill.
    target: Option<usize>,
}

/// Where an operand came from, and goes back to once it may have changed.
#[derive(Clone, Copy)]
enum Home {
    Slot(usize),
    Result(usize),
    Nowhere,
}

impl Steps {
    pub fn new(stubs: &'static [Stub]) -> Steps {
        Steps { stubs, slots: BTreeMap::new(), results: Vec::new(), target: None }
    }

    /// Gives the reply.
    pub fn act(&mut self, line: &str) -> String {
        let words = &mut line.split(' ').peekable();
        let fate = words.next().unwrap_or_default();
        self.target = (fate == "keep").then(|| parsed(words));
        self.results.clear();
        while words.peek().is_some() {
            let result = self.evaluate(words);
            self.results.push(result);
        }
        let value = std::mem::take(&mut self.results).pop().unwrap_or(Value::None);
        match (fate, self.target) {
            ("show", _) => return reply(&spelt_out(value)),
            ("weigh", _) => return reply(&Value::Int(memory::weight() as i128)),
            ("again", _) => self.slots.clear(),
            (_, Some(slot)) => _ = self.slots.insert(slot, value),
            _ => {}
        }
        r#""done""#.to_owned()
    }

    fn evaluate(&mut self, words: &mut Words) -> Value {
        match words.next().unwrap_or_default() {
            "none" => Value::None,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            "int" => Value::Int(parsed(words)),
            "float" => Value::Float(parsed(words)),
            "text" => Value::Str(from_hex(words.next().unwrap_or_default())),
            "nodes" => instances::new(words.next().unwrap_or_default(), State::Cells(self.counted(words).into())),
            "slot" => self.slots.get(&parsed(words)).cloned().unwrap_or(Value::None),
            "result" => self.results[parsed::<usize>(words)].take(),
            "entry" => self.enter(parsed(words), parsed(words), words),
            "set-entry" => match classes::field_read_by(parsed(words)) {
                Some(field) => self.enter(field.set, 2, words),
                None => throw_unfit("only a field can be assigned to"),
            },
            "item" => item(self.evaluate(words), &self.evaluate(words)),
            "set-item" => {
                let (home, mut whole) = (home(words), self.evaluate(words));
                set_item(&mut whole, self.evaluate(words), self.evaluate(words));
                self.put(home, whole);
                Value::None
            }
            "len" => Value::Int(parts(self.evaluate(words)).len() as i128),
            "to-list" => Value::Items("list", parts(self.evaluate(words))),
            "str" => match self.evaluate(words) {
                Value::Int(n) => Value::Str(n.to_string()),
                other => other,
            },
            word => {
                let kind = ["tuple", "set", "dict"].into_iter().find(|kind| *kind == word).unwrap_or("list");
                Value::Items(kind, self.counted(words))
            }
        }
    }

    fn counted(&mut self, words: &mut Words) -> Vec<Value> {
        (0..parsed::<usize>(words)).map(|_| self.evaluate(words)).collect()
    }

    fn enter(&mut self, stub: usize, count: usize, words: &mut Words) -> Value {
        let (homes, mut values): (Vec<_>, Vec<_>) = (0..count).map(|_| (home(words), self.evaluate(words))).unzip();
        if let Some(cell) = described_field(&values[0], stub) {
            return cell;
        }
        // In `root = insert(root, 3)`, nothing need be left of the old tree.
        let rebound = self.target.filter(|_| words.peek().is_none());
        let mut named = Vec::new();
        for (at, home) in homes.iter().enumerate() {
            let Home::Slot(slot) = *home else { continue };
            // An object that has no other holder can then be moved.
            self.put(*home, Value::None);
            if rebound != Some(slot) {
                named.push(at);
            }
        }
        let result = Call::make(self.stubs[stub], &mut values, &named);
        for (home, value) in homes.into_iter().zip(values) {
            self.put(home, value);
        }
        result.unwrap_or_else(|payload| resume_unwind(payload))
    }

    fn put(&mut self, home: Home, value: Value) {
        match home {
            Home::Slot(slot) => _ = self.slots.insert(slot, value),
            Home::Result(position) => self.results[position] = value,
            Home::Nowhere => {}
        }
    }
}

/// That of the next operand.
fn home(words: &Words) -> Home {
    let ahead = &mut words.clone();
    match ahead.next() {
        Some("slot") => Home::Slot(parsed(ahead)),
        Some("result") => Home::Result(parsed(ahead)),
        _ => Home::Nowhere,
    }
}

/// The field that `stub` reads, if `owner` is known only by its fields. We may well be unable to build it.
fn described_field(owner: &Value, stub: usize) -> Option<Value> {
    let instance = owner.instance().filter(|it| !it.class.is_linked)?;
    let at = instance.class.fields.iter().position(|field| field.get == stub)?;
    Some(instance.cells()?[at].clone())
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
    if let Value::Items("dict", mut pairs) = whole {
        let Some(at) = position_of_key(&pairs, index) else { throw_nothing_at(index, "KeyError") };
        return parts(pairs.swap_remove(at)).swap_remove(1);
    }
    let mut items = parts(whole);
    items.swap_remove(position(&items, index))
}

fn set_item(whole: &mut Value, index: Value, new: Value) {
    match whole {
        Value::Items("dict", pairs) => {
            let at = position_of_key(pairs, &index);
            let pair = Value::Items("tuple", vec![index, new]);
            if let Some(at) = at { pairs[at] = pair } else { pairs.push(pair) }
        }
        Value::Items("list", items) => {
            let at = position(items, &index);
            items[at] = new;
        }
        other => throw_unfit(&format!("the items of {:.60} cannot be assigned to", other.to_string())),
    }
}

fn position_of_key(pairs: &[Value], key: &Value) -> Option<usize> {
    let written = |key: &Value| spelt_out(key.clone()).to_string();
    let wanted = written(key);
    pairs.iter().position(|pair| pair.items().is_some_and(|pair| written(&pair[0]) == wanted))
}

fn position(items: &[Value], index: &Value) -> usize {
    let Value::Int(at) = *index else { throw_nothing_at(index, "TypeError") };
    let from_start = usize::try_from(if at < 0 { at + items.len() as i128 } else { at });
    from_start.ok().filter(|at| *at < items.len()).unwrap_or_else(|| throw_nothing_at(index, "IndexError"))
}

fn throw_nothing_at(index: &Value, error: &str) -> ! {
    let fields = format!(r#""cause":"accident","kind":"error","types":["{error}","LookupError"]"#);
    throw(&fields, &format!("there is nothing at [{index}]"))
}
