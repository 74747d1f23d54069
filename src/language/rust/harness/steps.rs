//! Runs the lines of one case. The grader's `call/words.rs` describes them.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::rc::Rc;
use std::str::{FromStr, Split};
use std::thread;

use crate::call::{Call, Stub};
use crate::cells::spelt_out;
use crate::held::Held;
use crate::parts::Parts;
use crate::returned::Returned;
use crate::thrown::{or_throw, throw_unfit};
use crate::value::{Instance, State, Value};
use crate::{classes, instances, items, memory, notes};

const MAX_REPLY_BYTES: usize = 24_000_000;

type Words<'a> = Peekable<Split<'a, char>>;

pub struct Steps {
    stubs: &'static [Stub],
    slots: BTreeMap<usize, Held>,
    /// Those of the step in hand. Each is used once.
    results: Vec<Held>,
    /// The slot that the step in hand will fill.
    target: Option<usize>,
    parts: Parts,
}

impl Steps {
    pub fn new(stubs: &'static [Stub]) -> Steps {
        Steps { stubs, slots: BTreeMap::new(), results: Vec::new(), target: None, parts: Parts::default() }
    }

    /// Gives the reply.
    pub fn act(&mut self, line: &str) -> String {
        let words = &mut line.split(' ').peekable();
        let fate = words.next().unwrap_or_default();
        self.target = (fate == "keep").then(|| parsed(words));
        self.results.clear();
        self.parts.drop_unused(&[]);
        while words.peek().is_some() {
            let result = self.evaluate(words);
            self.results.push(result);
        }
        let last = std::mem::take(&mut self.results).pop().unwrap_or(Held::NONE);
        match (fate, self.target) {
            ("show", _) => return reply(&spelt_out(last.into_value())),
            ("weigh", _) => return reply(&Value::Int(memory::weight() as i128)),
            ("again", _) => *self = Steps::new(self.stubs),
            (_, Some(slot)) => _ = self.slots.insert(slot, last),
            _ => {}
        }
        r#""done""#.to_owned()
    }

    fn evaluate(&mut self, words: &mut Words) -> Held {
        match words.next().unwrap_or_default() {
            "none" => Held::NONE,
            "true" => Value::Bool(true).into(),
            "false" => Value::Bool(false).into(),
            "int" => Value::Int(parsed(words)).into(),
            "float" => Value::Float(parsed(words)).into(),
            "text" => Value::Str(from_hex(words.next().unwrap_or_default())).into(),
            "nodes" => {
                let class = words.next().unwrap_or_default();
                let cells = self.counted(words).into_iter().map(Held::into_value).collect();
                instances::new(class, State::Cells(cells)).into()
            }
            "slot" => {
                let held = self.slots.get(&parsed(words)).cloned().unwrap_or(Held::NONE);
                notes::on_use(&held);
                held
            }
            "result" => std::mem::replace(&mut self.results[parsed::<usize>(words)], Held::NONE),
            "entry" => self.enter(parsed(words), parsed(words), words),
            "set-entry" => {
                let Some(field) = classes::field_read_by(parsed(words)) else {
                    throw_unfit("only a field can be assigned to")
                };
                let (owner, new) = (self.evaluate(words), self.evaluate(words));
                or_throw(self.parts.assign_field(owner, field, new));
                Held::NONE
            }
            "item" => items::get(&self.evaluate(words), &self.evaluate(words).into_value()),
            "set-item" => {
                let (whole, index, new) = (self.evaluate(words), self.evaluate(words), self.evaluate(words));
                or_throw(self.parts.assign_item(whole, index.into_value(), new));
                Held::NONE
            }
            "len" => Value::Int(items::all(&self.evaluate(words)).len() as i128).into(),
            "to-list" => Held::collection("list", items::all(&self.evaluate(words))),
            "str" => match self.evaluate(words) {
                Held::Single(Value::Int(n)) => Value::Str(n.to_string()).into(),
                other => other,
            },
            word => {
                let kind = ["tuple", "set", "dict"].into_iter().find(|kind| *kind == word).unwrap_or("list");
                Held::collection(kind, self.counted(words))
            }
        }
    }

    fn counted(&mut self, words: &mut Words) -> Vec<Held> {
        (0..parsed::<usize>(words)).map(|_| self.evaluate(words)).collect()
    }

    fn enter(&mut self, stub: usize, count: usize, words: &mut Words) -> Held {
        let (slots, operands): (Vec<_>, Vec<_>) = (0..count).map(|_| (slot(words), self.evaluate(words))).unzip();
        if let (Some(field), Some(owner)) = (classes::field_read_by(stub), operands[0].instance()) {
            return or_throw(self.parts.read(owner, field));
        }
        // In `root = insert(root, 3)`, nothing need be left of the old tree.
        let rebound = self.target.filter(|_| words.peek().is_none());
        let mut named = Vec::new();
        for (at, slot) in slots.iter().enumerate() {
            let Some(slot) = slot else { continue };
            // An object that has no other holder can then be moved.
            self.slots.remove(slot);
            if rebound != Some(*slot) {
                named.push(at);
            }
        }
        let (result, operands) = self.call(stub, operands, &named, rebound.is_some());
        for (slot, operand) in slots.into_iter().zip(operands) {
            if let Some(slot) = slot {
                self.slots.insert(slot, operand);
            }
        }
        or_throw(result)
    }

    /// Also gives the operands as they are afterwards.
    fn call(
        &mut self,
        stub: usize,
        operands: Vec<Held>,
        named: &[usize],
        is_bound: bool,
    ) -> (thread::Result<Held>, Vec<Held>) {
        self.parts.prepare_call(&operands);
        // Only what others hold stays behind, since a second holder stops an object from being moved.
        let (mut watched, mut values) = (Vec::new(), Vec::new());
        for operand in operands {
            watched.push((operand.instance().is_none() && operand.is_watched()).then(|| operand.clone()));
            values.push(operand.into_value());
        }
        let (result, repaid) = Call::make(self.stubs[stub], &values, named);
        let mut operands: Vec<Held> =
            watched.into_iter().zip(values).map(|(held, it)| held.unwrap_or_else(|| it.into())).collect();
        let lender = only_object(&operands).filter(|_| !repaid.may_dangle);
        let lender_at = lender.as_ref().map(|it| it.address());
        for change in repaid.changes {
            let at = change.at;
            operands[at] = self.parts.read_back(&operands[at], change);
        }
        let result = result.map(Held::from);
        notes::mark_kept(&operands, result.as_ref().unwrap_or(&Held::NONE));
        // The callee may have changed nothing, so a copy that cannot be put back is only noted.
        _ = self.parts.settle(&operands);
        let lender = lender.filter(|it| Some(it.address()) == lender_at);
        let returned = Returned { stub, operands: &operands, lender, is_bound };
        (result.map(|result| returned.tie(result, &mut self.parts)), operands)
    }
}

fn only_object(operands: &[Held]) -> Option<Rc<Instance>> {
    let [only] = <[_; 1]>::try_from(operands.iter().flat_map(Held::instances).collect::<Vec<_>>()).ok()?;
    Some(only)
}

/// The slot that the next operand is, if it is one.
fn slot(words: &Words) -> Option<usize> {
    let ahead = &mut words.clone();
    (ahead.next() == Some("slot")).then(|| parsed(ahead))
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
