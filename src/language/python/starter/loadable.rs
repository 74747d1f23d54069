//! An interface is a stub, which may say things that Python would not run. This puts them as Python needs them.

use std::collections::BTreeSet;

use super::imports::is_implied;
use super::names::{Dotted, Uses, first_name};
use crate::interface::{Class, DefaultValue, Interface, Item, Shape, Type, Variable};
use crate::value::{Kind, Value};

/// Those that a decorator, a base or a default may well name, besides the errors.
#[rustfmt::skip]
const BUILTINS: &[&str] = &[
    "Ellipsis", "False", "None", "NotImplemented", "True", "abs", "bool", "bytearray", "bytes", "classmethod", "complex",
    "dict", "float", "frozenset", "int", "len", "list", "max", "min", "object", "print", "property", "range", "repr",
    "set", "sorted", "staticmethod", "str", "sum", "tuple", "type",
];

pub fn loadable(interface: &Interface) -> Interface {
    let needed: BTreeSet<Dotted> = interface.items.iter().flat_map(|item| Uses::of(item).needed).collect();
    let mut items = stand_ins(interface, &needed);
    for item in in_order_of_need(interface) {
        let mut item = item.clone();
        mend(&mut item, "", interface, &needed);
        if item.decorators.iter().any(|decorator| decorator.contains("dataclass")) {
            mend_fields(&mut item);
        }
        items.push(item);
    }
    Interface { items, ..interface.clone() }
}

/// As they were written, but each after those that it needs.
fn in_order_of_need(interface: &Interface) -> Vec<&Item> {
    let mut waiting: Vec<(&Item, Uses)> = interface.items.iter().map(|item| (item, Uses::of(item))).collect();
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_waiting = |name: &Dotted| waiting.iter().any(|(other, _)| other.name == first_name(name));
        let ready = waiting.iter().position(|(_, uses)| !uses.needed.iter().any(is_waiting));
        ordered.push(waiting.remove(ready.unwrap_or(0)).0);
    }
    ordered
}

/// For the bases and type variables that are used but never declared.
fn stand_ins(interface: &Interface, needed: &BTreeSet<Dotted>) -> Vec<Item> {
    let item =
        |name: &str, header, shape| Item { name: name.to_owned(), decorators: Vec::new(), header, doc: None, shape };
    let mut items = Vec::new();
    for &name in needed.iter().filter(|name| !is_known(name, interface)) {
        let heirs = || interface.items.iter().filter(|item| item.is_class());
        if heirs().any(|heir| matches!(&heir.shape, Shape::Class(class) if class.bases.iter().any(|base| base == name)))
        {
            let class = Class { bases: Vec::new(), is_record: false, members: Vec::new(), inherited: Vec::new() };
            items.push(item(name, format!("class {name}"), Shape::Class(class)));
        } else if name.starts_with(char::is_uppercase) && !name.contains('.') {
            let is_type_variable = name.len() <= 2 || heirs().any(|heir| heir.header.contains(name));
            let value = if is_type_variable { format!("TypeVar(\"{name}\")") } else { "...".to_owned() };
            let variable = Variable { kind: Type::Any, is_static: true, default: DefaultValue::Computed };
            items.push(item(name, format!("{name} = {value}"), Shape::Variable(variable)));
        }
    }
    items
}

fn is_known(name: Dotted, interface: &Interface) -> bool {
    let first = first_name(name);
    let is_error = ["Error", "Exception", "Warning", "StopIteration"].iter().any(|ending| first.ends_with(ending));
    interface.declares(first) || is_implied(name) || BUILTINS.contains(&first) || is_error
}

/// `owner` is empty, or the name of its class and a dot.
fn mend(item: &mut Item, owner: &str, interface: &Interface, needed: &BTreeSet<Dotted>) {
    for decorator in &mut item.decorators {
        let name = decorator.trim_start_matches('@').split('(').next().unwrap_or_default().trim();
        let is_accessor = first_name(name) == item.name;
        // One that the student is to write would raise an error as the file loads.
        if !is_accessor && (interface.item(name).is_some() || !is_known(name, interface)) {
            *decorator = format!("# {}", decorator.replace('\n', " "));
        }
    }
    match &mut item.shape {
        Shape::Variable(Variable { kind, default: DefaultValue::Required, .. }) => {
            let path = format!("{owner}{}", item.name);
            if needed.iter().any(|name| *name == path || name.starts_with(&format!("{path}."))) {
                item.header += &format!(" = {}", placeholder(kind));
            }
        }
        Shape::Class(class) => {
            // Within the class, they are named without it.
            let by_siblings: Vec<String> = class
                .members
                .iter()
                .flat_map(|member| Uses::of(member).needed)
                .map(|name| format!("{}.{name}", item.name))
                .collect();
            let needed = needed.iter().copied().chain(by_siblings.iter().map(String::as_str)).collect();
            for member in &mut class.members {
                mend(member, &format!("{}.", item.name), interface, &needed);
            }
        }
        _ => {}
    }
}

fn placeholder(kind: &Type) -> &'static str {
    match kind {
        Type::Int | Type::Float => "-1",
        Type::Str => "\"?\"",
        _ => "...",
    }
}

/// A dataclass refuses a list as a default, and a field with no default after one that has.
fn mend_fields(item: &mut Item) {
    let Shape::Class(class) = &mut item.shape else { return };
    let has_default = |member: &Item| matches!(&member.shape, Shape::Variable(variable) if !matches!(variable.default, DefaultValue::Required));
    let is_field = |member: &Item| {
        let declaration = member.header.split('=').next().unwrap_or_default();
        let is_annotated = declaration.contains(':') && !declaration.contains("ClassVar");
        matches!(member.shape, Shape::Variable(_)) && is_annotated && !declaration.contains("KW_ONLY")
    };
    let mut follows_a_default = class.inherited.iter().any(|member| is_field(member) && has_default(member));
    for field in class.members.iter_mut().filter(|member| is_field(member)) {
        match field.header.split_once('=') {
            Some((declaration, value)) if is_mutable(field, value.trim()) => {
                field.header = format!("{declaration}= field(default_factory={})", factory(value.trim()));
            }
            None if follows_a_default => field.header += " = field(kw_only=True)",
            _ => {}
        }
        follows_a_default |= has_default(field);
    }
}

fn is_mutable(field: &Item, value: &str) -> bool {
    match &field.shape {
        Shape::Variable(Variable { default: DefaultValue::Literal(literal), .. }) => {
            matches!(literal, Value::Dict(_) | Value::Items(Kind::List | Kind::Set, _))
        }
        _ => value.ends_with([')', ']', '}']) && !value.contains("field("),
    }
}

fn factory(value: &str) -> String {
    match value {
        "[]" => "list".to_owned(),
        "{}" => "dict".to_owned(),
        _ => value.strip_suffix("()").map_or_else(|| format!("lambda: {value}"), str::to_owned),
    }
}
