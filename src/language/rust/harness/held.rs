//! What steps hold. As in Python, two names for one collection or one instance see each other's changes.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use crate::cells::written;
use crate::value::{Doubt, Instance, Value};

#[derive(Clone)]
pub enum Held {
    /// Anything but [`Value::Items`].
    Single(Value),
    Collection(Rc<Collection>),
}

pub struct Collection {
    pub kind: &'static str,
    pub items: RefCell<Vec<Held>>,
    /// Whether the operation in hand may have changed it.
    pub is_changed: Cell<bool>,
    pub doubt: Cell<Option<Doubt>>,
}

impl From<Value> for Held {
    fn from(value: Value) -> Held {
        match value {
            Value::Items(kind, items) => Held::collection(kind, items.into_iter().map(Held::from).collect()),
            single => Held::Single(single),
        }
    }
}

impl Held {
    pub const NONE: Held = Held::Single(Value::None);

    pub fn collection(kind: &'static str, items: Vec<Held>) -> Held {
        Held::Collection(Rc::new(Collection {
            kind,
            items: RefCell::new(items),
            is_changed: Cell::new(false),
            doubt: Cell::new(None),
        }))
    }

    pub fn into_value(self) -> Value {
        match self {
            Held::Single(value) => value,
            Held::Collection(shared) => {
                let kind = shared.kind;
                let items = Rc::try_unwrap(shared).map_or_else(|it| it.items.borrow().clone(), |it| it.items.take());
                Value::Items(kind, items.into_iter().map(Held::into_value).collect())
            }
        }
    }

    pub fn value(&self) -> Value {
        self.clone().into_value()
    }

    pub fn instance(&self) -> Option<&Rc<Instance>> {
        if let Held::Single(value) = self { value.instance() } else { None }
    }

    pub fn has_identity(&self) -> bool {
        matches!(self, Held::Collection(_) | Held::Single(Value::Object(_)))
    }

    pub fn is(&self, other: &Held) -> bool {
        match (self, other) {
            (Held::Collection(this), Held::Collection(other)) => Rc::ptr_eq(this, other),
            _ => other.instance().is_some_and(|other| self.is_instance(other)),
        }
    }

    pub fn is_instance(&self, wanted: &Rc<Instance>) -> bool {
        self.instance().is_some_and(|instance| Rc::ptr_eq(instance, wanted))
    }

    /// Whether this is `wanted`, or has it inside.
    pub fn contains(&self, wanted: &Held) -> bool {
        self.any(&mut |part| part.is(wanted))
    }

    pub fn contains_instance(&self, wanted: &Rc<Instance>) -> bool {
        self.any(&mut |part| part.is_instance(wanted))
    }

    pub fn is_shared(&self) -> bool {
        self.instance().is_some_and(|instance| instance.is_shared())
    }

    pub fn doubt(&self) -> Option<Doubt> {
        self.doubt_cell()?.get()
    }

    pub fn set_doubt(&self, doubt: Option<Doubt>) {
        if let Some(cell) = self.doubt_cell() {
            cell.set(doubt);
        }
    }

    /// For when the student's code could have moved or replaced anything in it, so that what it turns into is a guess.
    pub fn mark_followed(&self) {
        self.visit(&mut |part| {
            if part.doubt().is_none() && !part.is_shared() {
                part.set_doubt(Some(Doubt::Followed));
            }
        });
    }

    /// For when what was handed over has come back.
    pub fn forget_given(&self) {
        self.visit(&mut |part| part.set_doubt(part.doubt().filter(|doubt| *doubt != Doubt::Given)));
    }

    fn doubt_cell(&self) -> Option<&Cell<Option<Doubt>>> {
        match self {
            Held::Collection(collection) => Some(&collection.doubt),
            Held::Single(value) => Some(&value.instance()?.doubt),
        }
    }

    /// Whether this or anything in it passes the `test`.
    pub fn any(&self, test: &mut dyn FnMut(&Held) -> bool) -> bool {
        test(self) || matches!(self, Held::Collection(it) if it.items.borrow().iter().any(|item| item.any(test)))
    }

    pub fn instances(&self) -> Vec<Rc<Instance>> {
        let mut found = Vec::new();
        self.visit(&mut |part| found.extend(part.instance().cloned()));
        found
    }

    fn visit(&self, look: &mut dyn FnMut(&Held)) {
        look(self);
        if let Held::Collection(collection) = self {
            collection.items.borrow().iter().for_each(|item| item.visit(look));
        }
    }

    /// As [`Value::detach`].
    pub fn detach(&self) {
        self.instances().iter().for_each(|instance| instance.original.set(None));
    }

    /// Leaves it a copy for good.
    pub fn part_with(&self) {
        self.detach();
        self.visit(&mut |part| {
            if !part.is_shared() {
                part.set_doubt(Some(Doubt::Parted));
            }
        });
    }

    /// Whether anything in it has another holder, who would have to see a change. An `Rc` sees to that itself.
    pub fn is_watched(&self) -> bool {
        self.any(&mut |part| match part {
            Held::Collection(collection) => Rc::strong_count(collection) > 1,
            Held::Single(value) => value.instance().is_some_and(|it| Rc::strong_count(it) > 1 && !it.is_shared()),
        })
    }

    /// Whether the operation in hand changed our copy of it, and not an original.
    pub fn is_changed_copy(&self) -> bool {
        match self {
            Held::Collection(collection) => collection.is_changed.get(),
            Held::Single(value) => value.instance().is_some_and(|it| it.is_changed.get() && it.is_detached()),
        }
    }

    pub fn has_changed_copy(&self) -> bool {
        self.any(&mut Held::is_changed_copy)
    }

    pub fn mark_changed(&self, is_changed: bool) {
        self.visit(&mut |part| match part {
            Held::Collection(collection) => collection.is_changed.set(is_changed),
            Held::Single(Value::Object(instance)) => instance.is_changed.set(is_changed),
            Held::Single(_) => {}
        });
    }

    /// Gives `new`, which is what this has turned into, such that all who hold this or a part of it see the change.
    pub fn turn_into(&self, new: Value) -> Held {
        match (self, new) {
            (Held::Collection(collection), Value::Items(_, items)) => {
                let old = collection.items.take();
                collection.items.replace(carried_over(collection.kind, &old, items));
                self.clone()
            }
            (Held::Single(Value::Object(old)), Value::Object(new)) if Rc::ptr_eq(old, &new) || old.take_over(&new) => {
                self.clone()
            }
            (_, new) => {
                self.detach();
                new.into()
            }
        }
    }
}

/// As [`written`], but a getter that fails costs nothing, since no step has asked for it.
pub fn look_of(value: Value) -> String {
    catch_unwind(AssertUnwindSafe(|| written(value))).unwrap_or_default()
}

fn carried_over(kind: &str, old: &[Held], new: Vec<Value>) -> Vec<Held> {
    if !old.iter().any(Held::is_watched) {
        return new.into_iter().map(Held::from).collect();
    }
    let origins = origins(kind, old, &new);
    let mut is_lost = vec![true; old.len()];
    for at in origins.iter().flatten() {
        is_lost[*at] = false;
    }
    for (item, _) in old.iter().zip(is_lost).filter(|(_, is_lost)| *is_lost) {
        item.part_with();
    }
    let carry = |(item, origin): (Value, Option<usize>)| match origin {
        Some(at) => old[at].turn_into(item),
        None => item.into(),
    };
    new.into_iter().zip(origins).map(carry).collect()
}

/// The position in `old` of each of `new`. A Rust value has no identity, so we go by what it holds.
fn origins(kind: &str, old: &[Held], new: &[Value]) -> Vec<Option<usize>> {
    // Only objects that were lent, and have come back themselves, have a holder already.
    let are_known = new.iter().all(|item| item.instance().is_some_and(|it| Rc::strong_count(it) > 1));
    let mark = |item: Value| match item {
        Value::Object(instance) if are_known => format!("{instance:p}"),
        Value::Items(_, mut pair) if kind == "dict" => look_of(pair.swap_remove(0)),
        item => look_of(item),
    };
    let mut alike: BTreeMap<String, VecDeque<usize>> = BTreeMap::new();
    for (at, item) in old.iter().enumerate() {
        alike.entry(mark(item.value())).or_default().push_back(at);
    }
    let mut origins = Vec::new();
    for item in new {
        origins.push(alike.get_mut(&mark(item.clone())).and_then(VecDeque::pop_front));
    }
    let is_changed_in_place = kind != "dict" && old.len() == new.len() && origins.contains(&None);
    if is_changed_in_place { (0..new.len()).map(Some).collect() } else { origins }
}
