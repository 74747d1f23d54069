//! The module that we add to a student's crate: one line for each thing in the interface.
//!
//! Most things can be written in several ways, such as a field or a getter. When rustc refuses a
//! line we try its next way, and last of all a line that tells the student what is missing. So a
//! method that does not fit costs only the rules that call it.

use std::collections::BTreeMap;

use super::types;
use crate::language::{Code, Job};
use crate::sandbox::SourceFile;
use crate::syntax::interface::{Interface, Item, Parameter, Shape, Type};
use crate::text;

pub const FILE: &str = "__grade.rs";
/// The student's `main`, renamed to make way for ours. It keeps its length, and so every column.
const THEIR_MAIN: &str = "m4in";
/// rustc's codes for a name that does not exist, as opposed to one that does not fit.
const NOT_FOUND: [&str; 7] = ["E0412", "E0422", "E0425", "E0433", "E0599", "E0609", "E0615"];
const PREAMBLE: &str = "use super::*; use ::grade_harness as h; use h::{AnyErr, ErrWithDebug, ErrWithDisplay, NoErr};";
const RESULT: &str = "::core::result::Result";

pub struct Glue<'a> {
    code: &'a Code,
    /// The first is for `main`.
    entries: Vec<Entry>,
}

struct Entry {
    /// As the harness asks for it: `name` or `Class.name`.
    path: String,
    /// The function bodies that are still to be tried, the current one first.
    ways: Vec<String>,
    /// How the student could declare it.
    signature: String,
    /// Whether rustc has found something of this name.
    exists: bool,
}

impl<'a> Glue<'a> {
    pub fn new(code: &'a Code, job: Job) -> Glue<'a> {
        let run =
            job.program.then(|| format!("{RESULT}::Ok(::std::process::Termination::report(super::{THEIR_MAIN}()))"));
        let mut entries = vec![Entry {
            path: "main".into(),
            ways: run.into_iter().collect(),
            signature: "fn main()".into(),
            exists: false,
        }];
        for item in &job.interface.items {
            entries.push(entry(item, None, job.interface));
            let members = item.members().iter().filter(|member| member.name != "__init__");
            entries.extend(members.map(|member| entry(member, Some(item), job.interface)));
        }
        Glue { code, entries }
    }

    /// The crate to compile: the student's files, with the glue joined on after their last line.
    pub fn files(&self) -> Vec<SourceFile> {
        let mut files = self.code.files.clone();
        for file in files.iter_mut().filter(|file| file.path == self.code.entry) {
            let mut source: String = text::decode(&file.bytes).split_inclusive('\n').map(rename_main).collect();
            source += &format!(
                "\n#[path = \"{FILE}\"] mod __grade; fn main() -> ::std::process::ExitCode {{ __grade::run() }}\n"
            );
            file.bytes = source.as_bytes().into();
        }
        files.push(SourceFile::new(FILE, self.source()));
        files
    }

    /// Takes the lines that rustc refused, with their error codes. False if there is nothing else to try.
    pub fn try_other_ways(&mut self, refused: &[(usize, &str)]) -> bool {
        let mut changed = false;
        // The first error on a line causes the others.
        for (line, code) in refused.iter().rev().copied().collect::<BTreeMap<_, _>>() {
            if let Some(entry) = self.entries.get_mut(line.wrapping_sub(2)).filter(|entry| !entry.ways.is_empty()) {
                entry.exists |= !NOT_FOUND.contains(&code);
                entry.ways.remove(0);
                changed = true;
            }
        }
        changed
    }

    fn source(&self) -> String {
        let mut lines = vec![PREAMBLE.to_owned()];
        for (at, entry) in self.entries.iter().enumerate() {
            let body = entry.ways.first().cloned().unwrap_or_else(|| self.apology(entry));
            lines.push(match at {
                0 => format!("fn e0() -> {RESULT}<::std::process::ExitCode, h::Fault> {{ {body} }}"),
                _ => format!(
                    "fn e{at}(__this: &h::Value, __args: &[h::Value], __changed: &mut ::std::vec::Vec<::core::option::Option<h::Value>>) \
                     -> {RESULT}<h::Value, h::Fault> {{ {body} }}"
                ),
            });
        }
        let table: String =
            self.entries.iter().enumerate().skip(1).map(|(at, entry)| format!("({:?}, e{at}), ", entry.path)).collect();
        lines.push(format!("pub fn run() -> ::std::process::ExitCode {{ h::serve(&[{table}], e0) }}"));
        lines.join("\n")
    }

    fn apology(&self, entry: &Entry) -> String {
        let (name, signature) = (entry.path.replace('.', "::"), &entry.signature);
        let mut names = Vec::new();
        let message = if entry.exists {
            format!("`{name}` does not fit the interface, which calls for something like `{signature}`")
        } else {
            names.push(entry.path.rsplit('.').next().unwrap_or_default().to_owned());
            for file in self.code.sources() {
                let source = text::decode(&file.bytes);
                let declared = text::words(&source)
                    .zip(text::words(&source).skip(1))
                    .filter(|(word, _)| matches!(*word, "fn" | "struct" | "const"));
                names.extend(declared.take(200).map(|(_, name)| name.to_owned()));
            }
            format!("{} does not define `{signature}`", self.code.entry)
        };
        format!("{RESULT}::Err(h::Fault::missing({message:?}, &{names:?}))")
    }
}

fn rename_main(line: &str) -> String {
    let is_main = |at: &usize| {
        let before = line[..*at].trim_end().trim_end_matches("pub").trim_end();
        (before.is_empty() || before.ends_with(['}', ';', ']'])) && line[at + 7..].trim_start().starts_with('(')
    };
    match line.match_indices("fn main").map(|(at, _)| at).find(is_main) {
        Some(at) => format!("{}fn {THEIR_MAIN}{}", &line[..at], &line[at + 7..]),
        None => line.to_owned(),
    }
}

fn entry(item: &Item, class: Option<&Item>, interface: &Interface) -> Entry {
    let name = types::identifier(&item.name);
    let owner = class.map_or_else(|| "super".to_owned(), |class| format!("super::{}", class.name));
    let on_instance = class.is_some() && !item.is_static();
    let target = if on_instance { format!("__this.{name}") } else { format!("{owner}::{name}") };
    let parameters = item.parameters();
    let (result, templates) = match &item.shape {
        Shape::Class(_) => (Type { name: item.name.clone(), arguments: Vec::new() }, vec![format!("{target}::new(@)")]),
        Shape::Function(_, result) if item.name == "__str__" => (result.clone(), vec!["__this.to_string()".to_owned()]),
        Shape::Function(_, result) if !item.has_decorator("property") => (result.clone(), vec![format!("{target}(@)")]),
        Shape::Function(_, result) | Shape::Variable(result) => {
            (result.clone(), vec![format!("&{target}"), format!("{target}()")])
        }
    };
    let mut ways = Vec::new();
    for template in templates {
        ways.push(call(&template, &parameters, &result, false, interface));
        if !parameters.is_empty() {
            // A generic parameter leaves the type open, so then the interface's is used.
            ways.push(call(&template, &parameters, &result, true, interface));
        }
    }
    if item.is_class() {
        let fields: String = parameters
            .iter()
            .enumerate()
            .map(|(at, field)| format!("{}: @{at}, ", types::identifier(&field.name)))
            .collect();
        let literal =
            if parameters.is_empty() { format!("{target}::default()") } else { format!("{target} {{ {fields} }}") };
        ways.push(call(&literal, &parameters, &result, false, interface));
    }
    if on_instance {
        let receiver = format!("let mut __guard = h::instance::<{owner}>(__this)?; let __this = &mut *__guard; ");
        ways.iter_mut().for_each(|way| way.insert_str(0, &receiver));
    }
    let path = class.map_or_else(|| item.name.clone(), |class| format!("{}.{}", class.name, item.name));
    Entry { path, ways, signature: types::described(item, class), exists: false }
}

/// A body that evaluates `template`, in which `@` stands for all the arguments and `@0` for the first.
fn call(template: &str, parameters: &[Parameter], result: &Type, typed: bool, interface: &Interface) -> String {
    let (mut slots, mut changed, mut arguments) = (String::new(), String::new(), Vec::new());
    for (at, Parameter { name, kind, .. }) in parameters.iter().enumerate() {
        if types::is_class(kind, interface) {
            slots += &format!(
                "let mut __s{at} = h::instance::<super::{}>(__args.get({at}).unwrap_or(&h::Value::None))?; ",
                kind.name
            );
            changed += "__changed.push(::core::option::Option::None); ";
            arguments.push(format!("&mut *__s{at}"));
        } else {
            let explicit = if typed { format!("::<{}>", types::parameter(kind, true)) } else { String::new() };
            slots += &format!("let mut __s{at} = ::core::default::Default::default(); ");
            changed += &format!("__changed.push(h::Slot::changed(&__s{at})); ");
            arguments.push(format!("h::argument{explicit}(&mut __s{at}, __args, {at}, {name:?})?"));
        }
    }
    let numbered = arguments
        .iter()
        .enumerate()
        .rev()
        .fold(template.to_owned(), |text, (at, argument)| text.replace(&format!("@{at}"), argument));
    let expression = numbered.replace('@', &arguments.join(", "));
    let encode = if types::is_class(result, interface) {
        format!("h::object::<super::{0}>({0:?}, __result)", result.name)
    } else {
        "h::ToValue::to_value(&__result)".to_owned()
    };
    format!(
        "{slots}let __out = (&&&&h::Returned::new({expression})).unwrap_result().map(|__result| {encode}); {changed}__out"
    )
}
