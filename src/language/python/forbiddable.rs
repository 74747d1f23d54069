//! Which names `forbids` and `requires` could never find.

use crate::interface::{Interface, Shape};
use crate::sandbox::SourceFile;
use crate::text;

#[rustfmt::skip]
const KEYWORDS: [&str; 35] = [
    "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif",
    "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or",
    "pass", "raise", "return", "try", "while", "with", "yield",
];

/// Standard modules and types whose names an interface might also give to a function or a parameter.
#[rustfmt::skip]
const STANDARD_OWNERS: &[&str] = &[
    "array", "ast", "base64", "bisect", "bytes", "calendar", "code", "collections", "complex", "copy", "csv", "datetime",
    "decimal", "deque", "dict", "email", "enum", "float", "fnmatch", "fractions", "glob", "heapq", "html", "int", "json",
    "keyword", "list", "locale", "math", "numbers", "operator", "os", "pickle", "platform", "pprint", "queue", "random",
    "re", "secrets", "select", "set", "signal", "statistics", "str", "string", "struct", "time", "token", "tokenize",
    "tuple", "types", "uuid", "xml",
];

pub fn objection(name: &str, interface: &Interface, reference: &[SourceFile]) -> Option<String> {
    if name.split('.').any(|part| part.starts_with(|c: char| c.is_ascii_digit())) {
        return Some("a name cannot start with a digit".to_owned());
    }
    let (owner, member) = name.split_once('.')?;
    if let Some(keyword) = name.split('.').find(|part| KEYWORDS.contains(part)) {
        return Some(format!("`{keyword}` is a keyword, so it stands alone"));
    }
    let is_declared = interface.item(owner).is_some() || reference.iter().any(|file| defines(file, owner));
    let is_the_students = is_declared || owner == "self" || is_parameter(owner, interface);
    if is_the_students && !STANDARD_OWNERS.contains(&owner) {
        return Some(format!(
            "`{owner}` is the student's own, and only a module or a standard class can come before a dot; write `{member}`"
        ));
    }
    None
}

fn defines(file: &SourceFile, name: &str) -> bool {
    let source = text::decode(&file.bytes);
    source.lines().any(|line| ["def", "class"].into_iter().any(|keyword| text::words(line).take(2).eq([keyword, name])))
}

fn is_parameter(name: &str, interface: &Interface) -> bool {
    interface.entries().any(|entry| match &entry.item.shape {
        Shape::Function(function) => function.parameters.iter().any(|parameter| parameter.name == name),
        _ => false,
    })
}
