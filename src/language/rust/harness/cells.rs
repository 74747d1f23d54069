//! Between an instance and its cells: the values of its fields or, for a node, a row of them for each node that it
//! reaches. There a link is the number of a row. Nothing here recurses along links, as a list may be very long.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::classes::{call, try_call};
use crate::thrown::{or_throw, throw_unusable};
use crate::value::{Class, Field, Instance, State, Value};

// The grader's own limits are stricter. These only keep a huge value from taking all the time or stack.
const MAX_ITEMS: usize = 2_000_000;
const MAX_DEPTH: usize = 100;

thread_local! {
    /// While it is set, a borrowed node is wanted where it lies, and not as a copy.
    pub static IS_FOLLOWING_LINK: Cell<bool> = const { Cell::new(false) };
}

pub fn read(instance: &Rc<Instance>) -> Rc<[Value]> {
    if let Some(cells) = instance.cells() {
        return cells;
    }
    let class = instance.class;
    let get = |field: &Field, owner: &Rc<Instance>| call(field.get, &[Value::Object(owner.clone())]).detached();
    if !class.is_linked {
        return class.fields.iter().map(|field| get(field, instance)).collect();
    }
    let (mut nodes, mut rows) = (vec![instance.clone()], BTreeMap::from([(instance.address(), 0)]));
    let mut cells = Vec::new();
    while let Some(node) = nodes.get(cells.len() / class.fields.len()).cloned() {
        cells.push(get(&class.fields[0], &node));
        for link in &class.fields[1..] {
            cells.push(match follow(link, &node) {
                Value::None => Value::None,
                Value::Object(next) if std::ptr::eq(next.class, class) => {
                    let row = *rows.entry(next.address()).or_insert(nodes.len());
                    if row == nodes.len() {
                        nodes.push(next);
                    }
                    Value::Int(row as i128)
                }
                _ => Value::Other("something that is no node"),
            });
        }
    }
    cells.into()
}

fn follow(link: &Field, node: &Rc<Instance>) -> Value {
    IS_FOLLOWING_LINK.set(true);
    let next = try_call(link.get, &[Value::Object(node.clone())]);
    IS_FOLLOWING_LINK.set(false);
    or_throw(next)
}

pub fn build(class: &Class, cells: &[Value]) -> State {
    if class.fields.is_empty() {
        throw_unusable();
    }
    let built = if class.is_linked { build_nodes(class, cells) } else { from_fields(class, cells) };
    if let Value::Object(instance) = built { instance.state.replace(State::Moved) } else { State::Moved }
}

/// Fields past those `given` are `None`.
fn from_fields(class: &Class, given: &[Value]) -> Value {
    let mut values = vec![Value::None; 1 + class.fields.len()];
    values[1..=given.len()].clone_from_slice(given);
    call(class.build, &values)
}

fn build_nodes(class: &Class, cells: &[Value]) -> Value {
    let rows = cells.chunks(class.fields.len());
    let mut nodes: Vec<Value> = rows.clone().map(|row| from_fields(class, &row[..1])).collect();
    let row_of = |link: &Value| if let Value::Int(row) = link { Some(*row as usize) } else { None };
    let mut links_to = vec![0; nodes.len()];
    for to in rows.clone().flat_map(|row| &row[1..]).filter_map(row_of) {
        links_to[to] += 1;
    }
    // Children first, and the last link to each is given it outright, as a `Box` must be.
    for (at, row) in rows.enumerate().rev() {
        for (field, link) in class.fields.iter().zip(row).skip(1) {
            let Some(to) = row_of(link) else { continue };
            links_to[to] -= 1;
            let linked = if to > at && links_to[to] == 0 { nodes[to].take() } else { nodes[to].clone() };
            call(field.set, &[nodes[at].clone(), linked]);
        }
    }
    nodes.swap_remove(0)
}

/// `value` with each instance that has fields in the form in which it is sent.
pub fn spelt_out(mut value: Value) -> Value {
    let mut speller = Speller { within: Vec::new(), room: MAX_ITEMS };
    if speller.spell(&mut value, 0).is_some() { value } else { Value::Other("value too large to compare") }
}

/// Equal for values that a step could not tell apart.
pub fn written(value: Value) -> String {
    spelt_out(value).to_string()
}

struct Speller {
    /// The instances that enclose the value in hand.
    within: Vec<Rc<Instance>>,
    room: usize,
}

impl Speller {
    fn spell(&mut self, value: &mut Value, depth: usize) -> Option<()> {
        self.room = self.room.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        match value {
            Value::Items(_, items) => items.iter_mut().try_for_each(|item| self.spell(item, depth + 1))?,
            Value::Object(instance) if self.within.iter().any(|outer| outer.is(instance)) => {
                *value = Value::Other("a cycle");
            }
            Value::Object(instance) if !instance.class.fields.is_empty() => {
                self.within.push(instance.clone());
                *value = tagged(instance.class, &read(instance));
                self.spell(value, depth)?;
                self.within.pop();
            }
            _ => {}
        }
        Some(())
    }
}

fn tagged(class: &Class, cells: &[Value]) -> Value {
    let names = class.fields.iter().map(|field| Value::Str(field.name.to_owned()));
    let mut parts = vec![Value::Str(class.name.to_owned())];
    if class.is_linked {
        parts.push(Value::Items("list", names.collect()));
        parts.extend_from_slice(cells);
        return Value::Items("nodes", parts);
    }
    parts.extend(names.zip(cells).flat_map(|(name, cell)| [name, cell.clone()]));
    Value::Items("object", parts)
}
