//! What lets the harness treat a student's struct as data: its table of classes, and the stubs that the table names.
//!
//! A field is read by its entry's stub. The others follow those of the entries: for each class in turn, one that
//! converts its struct, one that builds it, and one that sets each field.

use super::generics::class_type;
use super::outline::{Declaration, Outline};
use super::signature::fields;
use super::spelling::{self, identifier};
use crate::interface::{Entry, Interface, Item, Type};
use crate::language::compiled::{Refusal, Stub, Way};

/// How the stub that converts a struct starts.
pub const CONVERSION: &str = "h::class!";

/// Whether instances of `class` are ever more than the whole of an argument or a result, to be passed on unread.
pub fn is_converted(class: &Item, interface: &Interface) -> bool {
    let is_nested_in = |entry: Entry| {
        // Another class's method may return a reference to one of its own parts.
        if entry.class.is_some_and(|owner| owner.name != class.name) && entry.item.result() == class.result() {
            return true;
        }
        let mut kinds = vec![entry.item.result()];
        kinds.extend(entry.item.parameters().iter().map(|parameter| parameter.kind.clone()));
        let is_part = |kind: &&Type| entry.item.is_field() || **kind != class.result();
        kinds.iter().filter(is_part).any(|kind| kind.names().contains(&class.name.as_str()))
    };
    !class.is_enum() && (class.fields().next().is_some() || interface.entries().any(is_nested_in))
}

fn classes(interface: &Interface) -> impl Iterator<Item = &Item> {
    interface.items.iter().filter(|item| item.is_class())
}

/// The items of a slice of the harness's `Class`.
pub fn table(interface: &Interface) -> String {
    let (mut table, mut next) = (String::new(), interface.entries().count());
    for class in classes(interface) {
        let (build, mut fields) = (next + 1, String::new());
        if is_converted(class, interface) {
            next += 2;
            for (get, Entry { class: owner, item }) in interface.entries().enumerate() {
                if item.is_field() && owner.is_some_and(|owner| std::ptr::eq(owner, class)) {
                    fields += &format!("h::Field {{ name: {:?}, get: {get}, set: {next} }}, ", item.name);
                    next += 1;
                }
            }
        }
        let (name, is_linked, indexing) = (&class.name, class.is_linked(), indexing(class, interface));
        table += &format!(
            "h::Class {{ name: {name:?}, fields: &[{fields}], is_linked: {is_linked}, build: {build}, \
             indexing: Option::{indexing} }}, "
        );
    }
    table
}

fn indexing(class: &Item, interface: &Interface) -> String {
    let number = |name| {
        let member = class.member(name)?;
        interface.entries().position(|entry| std::ptr::eq(entry.item, member))
    };
    match (number("__getitem__"), number("__setitem__")) {
        (Some(get), Some(set)) => format!("Some(h::Indexing {{ get: {get}, set: {set} }})"),
        _ => "None".to_owned(),
    }
}

pub fn stubs(outline: &Outline, interface: &Interface) -> Vec<Stub> {
    let mut stubs = Vec::new();
    for class in classes(interface).filter(|class| is_converted(class, interface)) {
        let (declaration, written) = (outline.item(&class.name), class_type(outline, class));
        let writer = Writer { outline, interface, class, declaration, written };
        stubs.extend([writer.conversion(), writer.builder()]);
        stubs.extend(class.fields().map(|field| writer.setter(&field.name)));
    }
    stubs
}

/// A way that the outline shows to be hopeless is left out, since each refusal costs a run of the compiler.
struct Writer<'a> {
    outline: &'a Outline<'a>,
    interface: &'a Interface,
    class: &'a Item,
    declaration: Option<&'a Declaration<'a>>,
    /// Its type.
    written: String,
}

impl Writer<'_> {
    fn conversion(&self) -> Stub {
        // An `impl` cannot leave lifetimes out.
        let lifetimes = "'static, ".repeat(self.lifetimes());
        let (path, arguments) = self.written.split_once('<').unwrap_or((&self.written, ">"));
        // A derived `Clone` recurses along links, so it is used only for nodes that we could not copy in full.
        let (name, may_clone) = (&self.class.name, !self.class.is_linked() || self.has_other_fields());
        let source =
            format!("{CONVERSION}({name:?}, {path}<{lifetimes}{arguments}, may_clone: {may_clone}); h::Value::None");
        self.stub(if self.declaration.is_some() { vec![source] } else { Vec::new() }, None)
    }

    fn builder(&self) -> Stub {
        let names: Vec<String> = self.class.fields().map(|field| field.name).collect();
        let arguments: Vec<String> = (1..).zip(&names).map(|(at, name)| self.argument(at, name)).collect();
        let worst = names.iter().filter_map(|name| Some((self.refusal_of(name)?, name))).max();
        let mut expressions = Vec::new();
        if worst.is_none() && !self.has_other_fields() && !names.is_empty() {
            let given = names.iter().zip(&arguments).map(|(name, value)| format!("{}: {value}, ", identifier(name)));
            expressions.push(format!("{} {{ {} }}", self.written.replacen('<', "::<", 1), given.collect::<String>()));
        }
        // A node that has more fields than the interface's is made as its author would, and then linked.
        if self.class.is_linked() && self.outline.member(&self.class.name, "new").is_some() {
            expressions.push(format!("<{}>::new({})", self.written, arguments[0]));
            expressions.push(format!("<{}>::new({})", self.written, arguments.join(", ")));
        }
        let kept = |made| format!("let made = {made}; (&&h::type_of(&made)).keep(made, \"list\")");
        let mut stub =
            self.stub(expressions.into_iter().map(kept).collect(), worst.map(|(why, name)| (why, name.as_str())));
        if !self.class.is_linked() {
            stub.wanted += " with no other fields, or with `#[derive(Clone)]`";
        }
        stub
    }

    fn setter(&self, name: &str) -> Stub {
        let (refusal, method) = (self.refusal_of(name), format!("set_{name}"));
        let mut changes = Vec::new();
        if refusal.is_none() {
            changes.push(format!("{} = new", identifier(name)));
        }
        if self.outline.member(&self.class.name, &method).is_some() {
            changes.push(format!("{method}(new)"));
        }
        let (new, this) = (self.argument(1, name), format!("call.exclusive::<{}>(0)", self.written));
        let source = |change| format!("let new = {new}; {this}.{change}; h::Value::None");
        self.stub(changes.into_iter().map(source).collect(), refusal.map(|why| (why, name)))
    }

    /// `obstacle` is a field that a stub cannot name, and why.
    fn stub(&self, sources: Vec<String>, obstacle: Option<(Refusal, &str)>) -> Stub {
        let name = self.class.name.clone();
        let (refusal, path) = match obstacle {
            _ if self.declaration.is_none() => (Refusal::Absent, name.clone()),
            Some((private @ Refusal::Private(_), field)) => (private, format!("{name}::{field}")),
            _ => (Refusal::Unfit, name.clone()),
        };
        Stub {
            path,
            name,
            wanted: spelling::described_struct(self.class, self.interface),
            declared_at: self.declaration.map(|it| it.scope.source.place(it.name)),
            ways: sources.into_iter().map(|source| Way { target: source.clone(), source }).collect(),
            refusal,
        }
    }

    fn has_other_fields(&self) -> bool {
        self.structure().is_some_and(|it| fields(it).len() > self.class.fields().count())
    }

    fn argument(&self, at: usize, name: &str) -> String {
        let borrows = self.lifetimes() > 0 || self.written.contains('&');
        let is_borrowing = borrows || self.structure().is_some_and(|it| it.body.contains(&"&"));
        format!("{}.argument({at}, {name:?})", if is_borrowing { "call.forever()" } else { "call" })
    }

    /// Why a stub cannot name that field, as far as we can see.
    fn refusal_of(&self, name: &str) -> Option<Refusal> {
        let Some(structure) = self.structure() else { return self.declaration.is_none().then_some(Refusal::Absent) };
        match fields(structure).into_iter().find(|field| field.name == identifier(name)) {
            None => Some(Refusal::Unfit),
            Some(field) if !field.is_public && structure.scope.module != "crate" => Some(Refusal::Private("pub")),
            Some(_) => None,
        }
    }

    /// Its declaration, unless that is only an alias.
    fn structure(&self) -> Option<&Declaration<'_>> {
        self.declaration.filter(|it| it.keyword != "type")
    }

    /// How many it declares. Tokens have none, so this reads the text.
    fn lifetimes(&self) -> usize {
        let Some(Declaration { head: [opening @ "<", ..], scope, .. }) = self.declaration else { return 0 };
        let after = &scope.source.text[scope.source.offset(opening) + 1..];
        after.split([',', '>']).take_while(|generic| generic.trim_start().starts_with('\'')).count()
    }
}
