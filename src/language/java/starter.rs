//! A Java starter, made from the interface. It is one file, so no class in it is public but `Main`.

use super::spelling::{self, declaration};
use crate::interface::{Interface, Item, Shape, distinct};
use crate::language::code::Job;
use crate::language::compiled::NOT_WRITTEN;

pub fn write(job: Job) -> String {
    let interface = job.interface;
    let (classes, others): (Vec<&Item>, Vec<&Item>) =
        distinct(&interface.items, |item| spelling::name(&item.name)).into_iter().partition(|item| item.is_class());
    let mut members: Vec<String> = others.iter().map(|item| member(item, true, interface)).collect();
    if job.program {
        let body =
            format!("Scanner input = new Scanner(System.in);\n// Answer with System.out.println.\n{}", unwritten());
        members.push(block("public static void main(String[] args)", &body));
    }
    let mut parts = vec!["import java.util.*;\n".to_owned()];
    parts.extend(classes.iter().map(|item| doc(item) + &class(item, interface)));
    if !members.is_empty() || classes.is_empty() {
        let name = if interface.item("Main").is_some() { "class Functions" } else { "public class Main" };
        parts.push(block(name, &members.join("\n")));
    }
    parts.join("\n")
}

fn class(item: &Item, interface: &Interface) -> String {
    if item.is_enum() {
        let names: Vec<&str> = item.members().iter().filter(|each| each.is_read()).map(|each| &*each.name).collect();
        return block(&format!("enum {}", item.name), &names.join(", "));
    }
    if is_error(item) {
        let constructor = block(&format!("{}(String message)", item.name), "super(message);");
        return block(&format!("class {} extends RuntimeException", item.name), &constructor);
    }
    let (fields, methods): (Vec<&Item>, Vec<&Item>) =
        distinct(item.all_members().filter(|each| !each.is_constructor()), |each| spelling::name(&each.name))
            .into_iter()
            .partition(|each| matches!(each.shape, Shape::Variable(_)));
    let mut members = Vec::new();
    if !fields.is_empty() {
        members.push(fields.iter().map(|field| member(field, field.is_static(), interface)).collect());
    }
    // Were it empty, a field's first value could pass for an answer.
    if !fields.is_empty() || item.member("__init__").is_some() {
        let doc = item.member("__init__").map(doc).unwrap_or_default();
        members.push(doc + &block(&format!("public {}", declaration(item, interface)), &unwritten()));
    }
    members.extend(methods.iter().map(|each| member(each, each.is_static(), interface)));
    block(&format!("class {}", item.name), &members.join("\n"))
}

fn is_error(item: &Item) -> bool {
    let is_named_so = |base: &String| base.ends_with("Error") || base.ends_with("Exception");
    matches!(&item.shape, Shape::Class(class) if class.bases.iter().any(is_named_so))
}

fn member(item: &Item, is_static: bool, interface: &Interface) -> String {
    let (modifier, declared) = (if is_static { "static " } else { "" }, declaration(item, interface));
    let code = match &item.shape {
        Shape::Class(_) => format!("static {}", class(item, interface)),
        Shape::Variable(_) if is_static => format!("// Declare and set: static {declared}\n"),
        Shape::Variable(_) => format!("{declared};\n"),
        Shape::Function(_) => block(&format!("public {modifier}{declared}"), &unwritten()),
    };
    doc(item) + &code
}

fn unwritten() -> String {
    format!("throw new UnsupportedOperationException(\"{NOT_WRITTEN}\");")
}

/// Even in a comment, `\u` starts an escape.
fn doc(item: &Item) -> String {
    let safe = |doc: &String| doc.replace("*/", "* /").replace("\\u", "\\ u");
    item.doc.as_ref().map_or_else(String::new, |doc| format!("/** {} */\n", safe(doc)))
}

fn block(heading: &str, body: &str) -> String {
    let indented = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") };
    format!("{heading} {{\n{}}}\n", body.lines().map(indented).collect::<String>())
}
