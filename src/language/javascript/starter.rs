//! A JavaScript starter, made from the interface.

use crate::interface::{Class, Interface, Item, Shape, Type, distinct};
use crate::language::code::Job;
use crate::language::spelling::camel_case;

/// What cannot be declared: keywords, those of strict mode too, and the names that CommonJS and the starter need.
#[rustfmt::skip]
const RESERVED: [&str; 55] = [
    "arguments", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do",
    "else", "enum", "eval", "export", "extends", "false", "finally", "for", "function", "if", "implements", "import",
    "in", "instanceof", "interface", "let", "new", "null", "package", "private", "protected", "public", "return",
    "static", "super", "switch", "this", "throw", "true", "try", "typeof", "var", "void", "while", "with", "yield",
    "undefined", "exports", "module", "require", "__dirname", "__filename", "Error",
];
/// The harness knows this message, and never takes it for the error that a step expects.
const NOT_WRITTEN: &str = "throw new Error(\"not written yet\");";

/// What to write after something of a type: nothing, in JavaScript itself.
type Annotation = fn(&Type, &Interface) -> String;

#[derive(Clone, Copy)]
struct Style<'a> {
    interface: &'a Interface,
    annotation: Annotation,
}

impl Style<'_> {
    fn annotate(self, kind: &Type) -> String {
        (self.annotation)(kind, self.interface)
    }
}

pub fn write(job: Job, annotation: Annotation) -> String {
    let style = Style { interface: job.interface, annotation };
    let items = with_names(job.interface.items.iter());
    let mut parts: Vec<String> = items.iter().map(|(name, item)| top_level(name, item, style)).collect();
    if job.program {
        parts.push(program(job.interface));
    }
    if parts.is_empty() { "// Write your solution here.\n".to_owned() } else { parts.join("\n") }
}

/// Where steps load the file too, the program must not run then.
fn program(interface: &Interface) -> String {
    let body = format!(
        "const input = require(\"fs\").readFileSync(0, \"utf8\");\n\n// Answer with console.log.\n{NOT_WRITTEN}\n"
    );
    if interface.items.is_empty() { body } else { format!("if (require.main === module) {{\n{}}}\n", indented(&body)) }
}

fn top_level(name: &str, item: &Item, style: Style) -> String {
    let declaration = match (&item.shape, RESERVED.contains(&name)) {
        (Shape::Class(class), false) => format!("class {name} {}\n", class_body(item, class, style)),
        (Shape::Class(class), true) => format!("exports.{name} = class {};\n", class_body(item, class, style)),
        (Shape::Function(_), false) => format!("function {name}{}\n", unwritten(item, style)),
        (Shape::Function(_), true) => format!("exports.{name} = function {};\n", unwritten(item, style)),
        (Shape::Variable(_), false) => format!("let {name};\n"),
        (Shape::Variable(_), true) => format!("// Set exports.{name}.\n"),
    };
    doc(item) + &declaration
}

/// All that follows a class's name.
fn class_body(item: &Item, class: &Class, style: Style) -> String {
    let is_error = is_error(class, style.interface);
    let mut members = Vec::new();
    let constructor = item.member("__init__");
    if constructor.is_some() || class.is_record {
        let body = if is_error { "{\n  super();\n}" } else { "{}" };
        members.push(format!(
            "{}constructor({}) {body}\n",
            constructor.map(doc).unwrap_or_default(),
            parameters(item, style)
        ));
    }
    for (name, each) in with_names(item.all_members().filter(|each| !each.is_constructor())) {
        members.push(doc(each) + &member(&name, each, style));
    }
    let base = if is_error { "extends Error " } else { "" };
    format!("{base}{{\n{}}}", indented(&members.join("\n")))
}

fn is_error(class: &Class, interface: &Interface) -> bool {
    let is_built_in = |base: &str| interface.item(base).is_none();
    let is_named_so = |base: &str| base.ends_with("Error") || base.ends_with("Exception");
    class.bases.iter().any(|base| is_named_so(base) && (is_built_in(base) || class.members.is_empty()))
}

fn member(name: &str, item: &Item, style: Style) -> String {
    let modifier = if item.is_static() { "static " } else { "" };
    let is_static = item.is_static() || item.is_class();
    let key = match name {
        "prototype" if is_static => return "// A class cannot have a static `prototype` of its own.\n".to_owned(),
        "constructor" => "[\"constructor\"]",
        "__len__" => "get length",
        "__str__" => "toString",
        "__iter__" => "[Symbol.iterator]",
        _ => name,
    };
    match &item.shape {
        Shape::Class(class) => format!("static {name} = class {};\n", class_body(item, class, style)),
        // Were it declared, its `undefined` would pass for `None`.
        Shape::Variable(_) => format!("// Field: {modifier}{name}\n"),
        Shape::Function(_) if name == "__len__" => format!("{key}() {{\n  {NOT_WRITTEN}\n}}\n"),
        Shape::Function(_) => format!("{modifier}{key}{}\n", unwritten(item, style)),
    }
}

/// A function's parameters and body.
fn unwritten(item: &Item, style: Style) -> String {
    format!("({}){} {{\n  {NOT_WRITTEN}\n}}", parameters(item, style), style.annotate(&item.result()))
}

fn parameters(item: &Item, style: Style) -> String {
    let (mut names, mut written) = (Vec::new(), Vec::new());
    for parameter in item.parameters().iter() {
        let mut name = camel_case(&parameter.name);
        while RESERVED.contains(&name.as_str()) || names.contains(&name) {
            name.push('_');
        }
        // Nothing may follow it. Any later arguments arrive in it.
        if parameter.is_variadic {
            written.push(format!("...{name}{}", style.annotate(&Type::List(parameter.kind.clone().into()))));
            break;
        }
        written.push(format!("{name}{}", style.annotate(&parameter.kind)));
        names.push(name);
    }
    written.join(", ")
}

/// One of each overloaded item, with its name in JavaScript. That stays as it was where camelCase would clash.
fn with_names<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<(String, &'a Item)> {
    let items = distinct(items, |item| item.name.clone());
    let mut named: Vec<(String, &Item)> = Vec::new();
    for item in &items {
        let name = camel_case(&item.name);
        let clashes = items.iter().any(|other| other.name == name) || named.iter().any(|(taken, _)| *taken == name);
        named.push((if clashes { item.name.clone() } else { name }, item));
    }
    named
}

fn doc(item: &Item) -> String {
    item.doc.as_ref().map_or_else(String::new, |doc| format!("/** {} */\n", doc.replace("*/", "* /")))
}

fn indented(code: &str) -> String {
    code.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect()
}
