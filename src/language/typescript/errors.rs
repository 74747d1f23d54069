//! Puts an error in terms of what the student wrote, and not of the JavaScript that was made from it.

use regex::Regex;

use crate::language::code::Code;
use crate::language::protocol::{Cause, Raised};
use crate::text;

/// How the functions start that esbuild adds, for decorators and `using`.
const HELPERS: [&str; 7] =
    ["__decorat", "__runInitializers", "__private", "__publicField", "__defNormalProp", "__using", "__callDispose"];

pub fn reword(raised: &mut Raised, code: &Code) {
    raised.frames.retain(|frame| !HELPERS.iter().any(|helper| frame.function.starts_with(helper)));
    if raised.cause == Cause::Accident {
        name_import(raised);
    }
    let name = &raised.unknown;
    if name.is_empty() {
        return;
    }
    let in_a_source = |test: fn(&str, &str) -> bool| code.sources().any(|file| test(&text::decode(&file.bytes), name));
    if in_a_source(hides_in_namespace) {
        raised.help =
            format!("If `{name}` is in a namespace, write `export function {name}` for it to be seen outside.");
    } else if in_a_source(declares_type) {
        raised.help = format!(
            "Your `{name}` is only a type, and types are gone when the code runs. \
             Write `class {name} {{ ... }}` in its place, with a constructor that sets its fields."
        );
    }
}

/// An imported `f` is `(0 , import_helper.f)` by the time that V8 words its message.
fn name_import(raised: &mut Raised) {
    let Ok(imported) = Regex::new(r"^(?:\(0 ?, import_\w+\.([\w$]+)\)|import_\w+\.([\w$]+))") else { return };
    let message = imported.replace(&raised.message, "$1$2").into_owned();
    match message.strip_prefix("default ") {
        Some(rest) if message != raised.message => {
            raised.message = format!("the default import {rest}");
            raised.help = "`import f from` takes a file's `export default`. For its other exports, \
                           write `import { f } from`."
                .to_owned();
        }
        _ => raised.message = message,
    }
}

fn hides_in_namespace(source: &str, name: &str) -> bool {
    let words: Vec<&str> = text::words(source).skip_while(|word| *word != "namespace").collect();
    words.windows(3).any(|run| run[0] != "export" && run[1..] == ["function", name])
}

fn declares_type(source: &str, name: &str) -> bool {
    source.lines().filter(|line| !line.trim_start().starts_with(['/', '*'])).any(|line| {
        let mut words = text::words(line).skip_while(|word| *word == "export");
        matches!(words.next(), Some("interface" | "type")) && words.next() == Some(name)
    })
}
