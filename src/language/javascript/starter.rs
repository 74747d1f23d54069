//! A JavaScript starter, made from the interface.

use crate::interface::{Item, Parameter, Shape};
use crate::language::definition::Job;

pub fn write(job: Job) -> String {
    let mut parts: Vec<String> = job.interface.items.iter().map(|item| declaration(item, false)).collect();
    let program = "const input = require(\"fs\").readFileSync(0, \"utf8\");\n\n// Answer with console.log.\nthrow new Error(\"not written yet\");\n";
    parts.extend(job.program.then(|| program.to_owned()));
    if parts.is_empty() { "// Write your solution here.\n".to_owned() } else { parts.join("\n") }
}

fn declaration(item: &Item, is_member: bool) -> String {
    let indent = if is_member { "  " } else { "" };
    let written = |each: &Parameter| format!("{}{}", if each.is_variadic { "..." } else { "" }, camel_case(&each.name));
    let parameters: Vec<String> = item.parameters().iter().map(written).collect();
    let (name, parameters) = (camel_case(&item.name), parameters.join(", "));
    let doc =
        item.doc.as_ref().map_or_else(String::new, |doc| format!("{indent}/** {} */\n", doc.replace("*/", "* /")));
    let modifier = if is_member && item.is_static() { "static " } else { "" };
    let head = match (&item.shape, item.name.as_str()) {
        (Shape::Class(_), _) => {
            let members: Vec<String> = item.all_members().map(|member| declaration(member, true)).collect();
            return format!("{doc}class {name} {{\n{}}}\n", members.join("\n"));
        }
        (Shape::Variable(_), _) => {
            return format!("{doc}{indent}{}{name};\n", if is_member { modifier } else { "let " });
        }
        (_, "__init__") => return format!("{doc}  constructor({parameters}) {{}}\n"),
        (_, "__len__") => "get length".to_owned(),
        (_, "__str__") => "toString".to_owned(),
        _ => format!("{}{name}", if is_member { modifier } else { "function " }),
    };
    format!("{doc}{indent}{head}({parameters}) {{\n{indent}  throw new Error(\"not written yet\");\n{indent}}}\n")
}

fn camel_case(name: &str) -> String {
    if !name.starts_with(char::is_lowercase) {
        return name.to_owned();
    }
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| {
        name + &word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>()
    })
}
