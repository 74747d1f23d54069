//! A Python starter, made from the interface.

mod imports;
mod loadable;
mod names;

use crate::interface::{Interface, Item, Shape};
use crate::language::code::Job;

const PROGRAM: &str = "

def main() -> None:
    # Read with input(), and answer with print().
    raise NotImplementedError


if __name__ == \"__main__\":
    main()
";
/// Methods that run as an object or a class is made, so that raising an error there could stop the file from loading.
const MAKERS: [&str; 4] = ["__init__", "__init_subclass__", "__post_init__", "__set_name__"];

pub fn write(job: Job) -> String {
    let mut source = stub(&loadable::loadable(job.interface));
    if job.program {
        source += PROGRAM;
    }
    format!("{}\n", if source.is_empty() { "# Write your solution here." } else { source.trim() })
}

/// The interface as Python that parses, with the imports that it implies.
pub fn stub(interface: &Interface) -> String {
    let mut source = imports::write(interface);
    for item in &interface.items {
        source += "\n\n";
        source += &declaration(item, "");
    }
    source
}

fn declaration(item: &Item, indent: &str) -> String {
    let body = match &item.shape {
        Shape::Variable(_) => return format!("{indent}{}\n", item.header),
        Shape::Function(_) if MAKERS.contains(&item.name.as_str()) => format!("{indent}    pass\n"),
        Shape::Function(_) => format!("{indent}    raise NotImplementedError\n"),
        Shape::Class(class) => class_body(&class.members),
    };
    let mut source = String::new();
    for decorator in &item.decorators {
        source += &format!("{indent}{decorator}\n");
    }
    source += &format!("{indent}{}:\n", item.header);
    if let Some(doc) = &item.doc {
        source += &format!("{indent}    \"\"\"{}\"\"\"\n", doc.replace('\\', "\\\\").replace('"', "\\\""));
    }
    source + &body
}

fn class_body(members: &[Item]) -> String {
    let mut body = String::new();
    for member in members {
        if !body.is_empty() && matches!(member.shape, Shape::Function(_)) {
            body.push('\n');
        }
        body += &declaration(member, "    ");
    }
    if body.is_empty() { "    pass\n".to_owned() } else { body }
}
