//! Source that compiles, and does nothing yet.

use std::collections::HashSet;

use super::dialect::Dialect;
use super::spelling::{self, Spelling, identifier};
use crate::interface::{Entry, Item};
use crate::language::code::Job;
use crate::text;

pub fn starter(dialect: Dialect, job: Job) -> String {
    let (spelling, items) = (Spelling { dialect, interface: job.interface }, &job.interface.items);
    let mut seen = HashSet::new();
    let (mut classes, others): (Vec<&Item>, Vec<&Item>) =
        items.iter().filter(|item| seen.insert(&item.name)).partition(|item| item.is_class());
    // One that is held in a field must be complete by then.
    let holds_a_class = |class: &Item| class.fields().any(|field| job.interface.class(&field.kind).is_some());
    classes.sort_by_key(|class| holds_a_class(class));

    let mut parts = Vec::new();
    if dialect == Dialect::C || classes.len() > 1 {
        let announce = |class: &&Item| match (dialect, identifier(&class.name)) {
            (Dialect::C, name) => format!("typedef struct {name} {name};\n"),
            (Dialect::Cpp, name) => format!("class {name};\n"),
        };
        parts.push(classes.iter().map(announce).collect());
    }
    parts.extend(classes.iter().map(|class| class_of(spelling, class)));
    parts.extend(others.iter().map(|item| unwritten(spelling, Entry { class: None, item })));
    if job.program && job.interface.item("main").is_none() {
        parts.push(match dialect {
            Dialect::C => {
                format!("int main(void) {{\n    // Read with scanf, and answer with printf.\n{}", end(dialect))
            }
            Dialect::Cpp => {
                format!("int main() {{\n    // Read from std::cin, and answer on std::cout.\n{}", end(dialect))
            }
        });
    }
    let mut includes = spelling::includes_for(&parts.concat());
    match dialect {
        Dialect::C => includes.push_str("#include <stdbool.h>\n#include <stdio.h>\n#include <stdlib.h>\n"),
        Dialect::Cpp if job.program => includes.insert_str(0, "#include <iostream>\n"),
        Dialect::Cpp => {}
    }
    parts.insert(0, includes);
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

fn class_of(spelling: Spelling, class: &Item) -> String {
    let fields = class.fields().flat_map(|field| spelling.variables(&field.name, &field.kind, false));
    let mut parts: Vec<String> = vec![fields.map(|field| format!("{field};\n")).collect()];
    if spelling.dialect == Dialect::Cpp {
        // With no constructor of ours to fail, fields that start as zero could earn something.
        if class.member("__init__").is_some() || !class.is_linked() {
            let constructor = spelling.declaration(Entry { class: None, item: class });
            parts.push(format!("{constructor} {{\n{}", end(Dialect::Cpp)));
        }
        let is_held = spelling.interface.items.iter().flat_map(Item::fields).any(|field| field.kind == class.result());
        if is_held && !class.parameters().is_empty() {
            parts.push(format!("{}() = default;\n", identifier(&class.name)));
        }
        // A field called `size` serves for `__len__` too.
        let mut seen: HashSet<String> = class.fields().map(|field| identifier(&field.name)).collect();
        let methods = class.all_members().filter(|member| !member.is_constructor() && !member.is_field());
        let methods = methods.filter(|method| seen.insert(spelling::names_for(method).swap_remove(0)));
        parts.extend(methods.map(|item| unwritten(spelling, Entry { class: Some(class), item })));
    }
    parts.retain(|part| !part.is_empty());
    let (name, body) = (identifier(&class.name), textwrap::indent(&parts.join("\n"), "    "));
    match spelling.dialect {
        Dialect::C => format!("{}struct {name} {{\n{body}}};\n", comment(class)),
        Dialect::Cpp => format!("{}class {name} {{\npublic:\n{body}}};\n", comment(class)),
    }
}

fn unwritten(spelling: Spelling, entry: Entry) -> String {
    let (comment, declaration) = (comment(entry.item), spelling.declaration(entry));
    if declaration.ends_with(')') {
        format!("{comment}{declaration} {{\n{}", end(spelling.dialect))
    } else {
        format!("{comment}// {declaration} = ...;\n")
    }
}

fn end(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::C => "    assert(!\"not written yet\");\n}\n",
        Dialect::Cpp => "    throw std::logic_error(\"not written yet\");\n}\n",
    }
}

/// A backslash at the end of a line would make the next a comment too.
fn comment(item: &Item) -> String {
    let lines = item.doc.iter().flat_map(|doc| doc.lines());
    lines.map(|line| format!("// {}\n", text::inert(line.trim()).trim_end_matches('\\'))).collect()
}
