//! Which stubs a submission needs, and the tables by which the harness finds them.

use std::fmt::Write;

use super::lookup::Found;
use super::spelling::{self, Spelling};
use crate::interface::{Entry, Interface, Item};
use crate::language::compiled::{Refusal, Stub, Way};

#[derive(Clone, Copy)]
pub enum Purpose<'i> {
    Entry(Entry<'i>),
    /// Assigns to a field.
    Setter(Entry<'i>),
    /// Makes a node of this class from its value.
    NodeMaker(&'i Item),
}

/// The ways to serve one purpose, the likeliest first.
#[derive(Default)]
pub struct Plan<'s> {
    pub declared: Option<Found<'s>>,
    pub ways: Vec<Way>,
}

impl<'s> Plan<'s> {
    /// `source` is the body of a function whose arguments are `_grade_given`.
    pub fn add(&mut self, target: Found<'s>, source: String) {
        self.declared.get_or_insert(target);
        if self.ways.iter().all(|way| way.source != source) {
            self.ways.push(Way { target: format!("{} {}", target.name, target.line), source });
        }
    }
}

impl<'i> Purpose<'i> {
    pub fn all(interface: &'i Interface) -> Vec<Purpose<'i>> {
        let entries = interface.entries().map(Purpose::Entry);
        let fields = interface.entries().filter(|entry| entry.class.is_some() && entry.item.is_field());
        let nodes = classes(interface).filter(|class| class.is_linked());
        entries.chain(fields.map(Purpose::Setter)).chain(nodes.map(Purpose::NodeMaker)).collect()
    }

    pub fn entry(self) -> Entry<'i> {
        match self {
            Purpose::Entry(entry) | Purpose::Setter(entry) => entry,
            Purpose::NodeMaker(item) => Entry { class: None, item },
        }
    }

    pub fn stub(self, spelling: Spelling, plan: Plan) -> Stub {
        let entry = self.entry();
        let name = spelling::names_for(entry.item).swap_remove(0);
        Stub {
            path: entry.class.map_or_else(|| name.clone(), |class| format!("{}::{name}", class.name)),
            name,
            wanted: spelling.wanted(entry),
            declared_at: plan.declared.map(|declaration| declaration.place()),
            refusal: if plan.declared.is_some() && plan.ways.is_empty() { Refusal::Unfit } else { Refusal::Absent },
            ways: plan.ways,
        }
    }
}

/// The harness knows each by its position here.
pub fn classes(interface: &Interface) -> impl Iterator<Item = &Item> {
    interface.items.iter().filter(|item| item.is_class())
}

pub fn class_number(interface: &Interface, name: &str) -> usize {
    classes(interface).position(|class| class.name == name).unwrap_or_default()
}

/// Sets each field that a constructor's parameter is named for, in `_grade_made`, and returns that.
pub fn filling_in(class: &Item) -> Option<String> {
    let mut source = String::new();
    for (at, parameter) in class.parameters().iter().enumerate() {
        let field = class.fields().position(|field| field.name == parameter.name)?;
        let _ = writeln!(source, "_grade_set_field(_grade_made, {field}, _grade_given[{}]);", at + 1);
    }
    Some(source + "return _grade_made;")
}

/// The stubs are `_grade_stub_0` and so on.
pub fn tables(interface: &Interface) -> String {
    let purposes = Purpose::all(interface);
    let position = |is_it: &dyn Fn(&Purpose) -> bool| purposes.iter().position(is_it).map_or(-1, |at| at as isize);
    let stubs: String = (0..purposes.len()).map(|at| format!("_grade_stub_{at}, ")).collect();
    let (mut source, mut rows) = (format!("_grade_stub *_grade_stubs[] = {{{stubs}0}};\n"), String::new());
    for (number, class) in classes(interface).enumerate() {
        let _ = write!(source, "static const struct _grade_field _grade_fields_{number}[] = {{");
        for field in class.all_members().filter(|member| member.is_field()) {
            let getter = position(&|it| matches!(it, Purpose::Entry(entry) if std::ptr::eq(entry.item, field)));
            let setter = position(&|it| matches!(it, Purpose::Setter(entry) if std::ptr::eq(entry.item, field)));
            let _ = write!(source, "{{{}, {getter}, {setter}}}, ", quoted(&field.name));
        }
        source.push_str("{0, 0, 0}};\n");
        let maker = position(&|it| matches!(it, Purpose::NodeMaker(item) if std::ptr::eq(*item, class)));
        let _ =
            write!(rows, "{{{}, _grade_fields_{number}, {}, {maker}}}, ", quoted(&class.name), class.fields().count());
    }
    source + &format!("struct _grade_class _grade_classes[] = {{{rows}{{0, 0, 0, 0}}}};\n")
}

/// As a string literal.
pub fn quoted(text: &str) -> String {
    let escaped = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escaped).collect::<String>())
}

/// Whether a function with this name is meant to free what it is given.
pub fn frees_its_argument(name: &str) -> bool {
    let name = name.to_lowercase();
    ["free", "destroy", "dispose"].iter().any(|word| name.contains(word))
}
