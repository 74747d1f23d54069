//! Puts the compiler's errors as the student should see them.

use std::collections::HashSet;

use serde::Deserialize;

use crate::interface::{Interface, Item};
use crate::language::code::Code;

#[derive(Deserialize)]
pub struct Diagnostic {
    file: String,
    /// As javac prints it.
    text: String,
}

/// Each ends its last line. A class that a file lacks is reported only where it is first wanted.
pub fn worded(errors: &[Diagnostic], code: &Code, interface: &Interface) -> Vec<String> {
    let (mut worded, mut reported) = (Vec::new(), HashSet::new());
    for error in errors {
        let mut text = error.as_written(code);
        if let Some(class) = error.unknown_class() {
            if !reported.insert((&error.file, class)) {
                continue;
            }
            if interface.item(class).is_some_and(Item::is_class) {
                text += &format!("  The problem asks you for a class `{class}` too. Write it, or import it.\n");
            }
        }
        worded.push(text);
    }
    worded
}

impl Diagnostic {
    fn unknown_class(&self) -> Option<&str> {
        let symbol = self.text.lines().find_map(|line| line.strip_prefix("  symbol:"))?;
        symbol.trim_start().strip_prefix("class ")
    }

    /// It quotes the line as its author wrote it. Where we have changed that line, the caret would mislead.
    fn as_written(&self, code: &Code) -> String {
        let mut lines: Vec<&str> = self.text.lines().collect();
        let source = code.text(&self.file).unwrap_or_default();
        let number = self.text.strip_prefix(&self.file).and_then(|rest| rest.split(':').nth(1)?.parse::<usize>().ok());
        if let Some(original) = number.and_then(|number| source.lines().nth(number.checked_sub(1)?))
            && lines.get(2).is_some_and(|caret| caret.trim() == "^")
            && lines[1] != original
        {
            lines.splice(1..3, [original]);
        }
        lines.join("\n") + "\n"
    }
}
