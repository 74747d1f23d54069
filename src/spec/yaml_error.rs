//! The YAML parser's complaints in an author's terms, with the likely fix. It gives them only as text.

use std::path::Path;

use super::error::{SpecError, USE_A_BLOCK};
use crate::text;

/// How a message starts, after the route that the parser puts first and that the line says better.
const STARTS: [&str; 6] = ["unknown ", "invalid ", "missing ", "repeated key", "with its aliases", "recursion limit"];

pub fn explained(path: &Path, source: &str, error: &serde_yaml::Error) -> SpecError {
    let full = error.to_string();
    let message = full.split(" at line ").next().unwrap_or_default();
    let message = &message[STARTS.iter().filter_map(|start| message.find(start)).min().unwrap_or(0)..];
    let mut explained = SpecError::new(path, message, "");
    if let Some(place) = error.location() {
        explained = explained.at(source, place.index());
    }
    if let Some((message, help)) = reworded(message) {
        return SpecError { message, help, ..explained };
    }
    let line = explained.place.as_ref().map_or("", |place| place.source.as_str());
    SpecError { help: likely_fix(message, line, source), ..explained }
}

/// A message of our own, and help.
fn reworded(message: &str) -> Option<(String, String)> {
    if message.contains("more than one document") {
        return Some((
            "this file must hold one YAML document".to_owned(),
            "remove the `---` between the two".to_owned(),
        ));
    }
    let mut quoted = message.split('`').skip(1).step_by(2);
    let word = quoted.next()?;
    let is_unknown_key = message.starts_with("unknown field");
    if word == "<<" {
        Some(("merge keys are not supported".to_owned(), "write the keys out".to_owned()))
    } else if is_unknown_key && word.contains(['(', ' ']) {
        Some(("YAML read this as a key".to_owned(), USE_A_BLOCK.to_owned()))
    } else if message.starts_with("unknown ") {
        Some((
            format!("unknown {} `{word}`", if is_unknown_key { "key" } else { "choice" }),
            text::suggest(word, quoted),
        ))
    } else if message.starts_with("missing field") {
        Some((format!("`{word}` is missing"), format!("add `{word}:`")))
    } else {
        None
    }
}

fn likely_fix(message: &str, line: &str, source: &str) -> String {
    let is_invalid = message.starts_with("invalid");
    let fix = if message.starts_with("repeated key") {
        "rename or remove one of the two"
    } else if line.trim_start_matches(' ').starts_with('\t') {
        "YAML is indented with spaces, not tabs"
    } else if source.contains(":\u{a0}") || line.contains('\u{a0}') {
        "a no-break space stands where YAML needs a plain one; search for it"
    } else if line.starts_with("```") {
        "remove this Markdown fence"
    } else if message.contains("cannot start any token") {
        "put this text in quotes"
    } else if message.ends_with("expected a sequence") && line.contains("args") {
        return list_of_arguments(message);
    } else if message.ends_with("expected a sequence") {
        "write a list: start each item on a line of its own, with `- `"
    } else if message.ends_with("u64") || message.ends_with("usize") {
        "write a whole number, with no unit"
    } else if message.contains("boolean") {
        "write true or false"
    } else if message.starts_with("invalid type: map") || (!is_invalid && line.contains(": ")) {
        return format!("check the indentation. {USE_A_BLOCK}");
    } else if is_invalid || message.starts_with("with") {
        ""
    } else {
        "check the indentation, brackets and quotes here and on the line before"
    };
    fix.to_owned()
}

/// The value that `message` quotes, split as a shell would split it.
fn list_of_arguments(message: &str) -> String {
    let found = message.trim_end_matches(", expected a sequence");
    let written = match found.strip_prefix("invalid type: string ") {
        Some(quoted) => serde_json::from_str::<String>(quoted).ok(),
        None => found.split('`').nth(1).map(str::to_owned),
    };
    let Some(words) = written.and_then(|written| shlex::split(&written)) else {
        return "write a list with one item for each argument, as in `[a, b]`".to_owned();
    };
    let items: Vec<String> = words.iter().map(|word| as_item(word)).collect();
    format!("write a list, with one item for each argument: `[{}]`", items.join(", "))
}

/// In quotes, if YAML might make something else of it between brackets.
fn as_item(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=".contains(c));
    if is_plain && !matches!(word, "" | "-") { word.to_owned() } else { serde_json::Value::from(word).to_string() }
}
