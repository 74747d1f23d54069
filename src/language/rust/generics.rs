//! Chooses the types that a student left open, by laying their signature beside the interface's.

use std::collections::HashMap;

use super::outline::Outline;
use super::signature::{Signature, generics};
use super::spelling::{self, identifier, usual_type};
use super::tokens::{Tokens, around, bracketed, name_and_arguments, separated};
use crate::interface::{Interface, Item, Type};

const INFERRED: &str = "_";
const PRIMITIVES: &str = "i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 bool char str String";

pub struct Choices<'a> {
    outline: &'a Outline<'a>,
    signature: &'a Signature<'a>,
    chosen: HashMap<&'a str, String>,
}

/// `crate::Stack<String>`. Its lifetimes are left for rustc to infer.
pub fn class_type(outline: &Outline, class: &Item) -> String {
    let path = outline.path(&identifier(&class.name));
    let Some(structure) = outline.item(&class.name) else { return path };
    let open = generics(structure.head);
    if open.is_empty() {
        return path;
    }
    if let Some(argument) = only_argument(outline, class).filter(|_| open.len() == 1) {
        return format!("{path}<{argument}>");
    }
    let mut arguments: Vec<Option<String>> = vec![None; open.len()];
    for item in [class].into_iter().chain(class.all_members()) {
        let name = spelling::name(item);
        let function = outline.member(&class.name, &name).and_then(Signature::of_function);
        let Some(signature) = function.or_else(|| Signature::of_field(structure, &name)) else { continue };
        let mut choices = Choices { outline, signature: &signature, chosen: HashMap::new() };
        choices.parameter_types(item);
        for (argument, written) in arguments.iter_mut().zip(&signature.self_arguments) {
            let choice = choices.chosen.get(written[0]).cloned().or_else(|| primitive(written));
            // Text is borrowed only where a bound demands it, and then it must be everywhere.
            if argument.is_none() || choice.as_deref() == Some("&str") {
                *argument = choice;
            }
        }
    }
    let has_default = |generic: Tokens| !around(generic, &["="]).1.is_empty();
    while arguments.last() == Some(&None) && has_default(open[arguments.len() - 1]) {
        arguments.pop();
    }
    // No signature names it outright, so it is most likely what the first method takes.
    let first_taken =
        class.all_members().filter(|it| !it.is_constructor()).find_map(|it| it.parameters().first().cloned());
    let guess = first_taken.and_then(|it| usual_type(&it.kind, &Interface::default())).unwrap_or("i64".to_owned());
    let arguments: Vec<&str> = arguments.iter().map(|argument| argument.as_ref().unwrap_or(&guess).as_str()).collect();
    format!("{path}<{}>", arguments.join(", "))
}

/// `i32`, if a function of the student's takes or gives a `Node<i32>`.
fn only_argument(outline: &Outline, class: &Item) -> Option<String> {
    let taken = class.all_members().filter(|it| !it.is_constructor()).filter_map(|it| it.parameters().first().cloned());
    let first = class.fields().chain(taken).next()?;
    let heads = outline.declarations.iter().filter(|it| matches!(it.keyword, "fn" | "type")).map(|it| it.head);
    let uses = heads.flat_map(|head| head.windows(4)).filter(|it| it[1] == "<" && it[3] == ">");
    // `Link<i32>` may be an alias that holds one.
    let is_alias = |name| outline.item(name).is_some_and(|it| it.keyword == "type" && it.head.contains(&&*class.name));
    let mut arguments = uses.filter(|it| it[0] == class.name || is_alias(it[0])).filter_map(|it| primitive(&it[2..3]));
    arguments.find(|argument| match first.kind {
        Type::Int => argument.starts_with(['i', 'u']),
        Type::Float => argument.starts_with('f'),
        _ => argument == "char",
    })
}

impl<'a> Choices<'a> {
    /// For a call, in which the class's own generics are settled already.
    pub fn for_call(outline: &'a Outline<'a>, signature: &'a Signature<'a>) -> Choices<'a> {
        let chosen = signature.outer_generics.iter().map(|generic| (generic[0], INFERRED.to_owned())).collect();
        Choices { outline, signature, chosen }
    }

    /// A type for each parameter of `item`. All but `impl` and `dyn` are left for rustc to infer.
    pub fn parameter_types(&mut self, item: &Item) -> Vec<String> {
        for (written, parameter) in self.signature.parameters.iter().zip(item.parameters().iter()) {
            self.leave_to_classes(written, &parameter.kind);
        }
        self.leave_to_classes(self.signature.result, &item.result());
        let mut types = Vec::new();
        for (written, parameter) in self.signature.parameters.iter().zip(item.parameters().iter()) {
            let spelt = self.spell(written, &parameter.kind);
            types.push(if written.contains(&"impl") || written.contains(&"dyn") { spelt } else { INFERRED.to_owned() });
        }
        if !item.is_class() {
            self.spell(self.signature.result, &item.result());
        }
        types
    }

    /// The function's own `T` in `Node<T>` is whatever was chosen for that class, which rustc can infer.
    fn leave_to_classes(&mut self, written: Tokens<'a>, kind: &Type) {
        for window in written.windows(4).filter(|_| !kind.names().is_empty()) {
            if let [owner, "<", name, ">"] = window
                && self.outline.item(owner).is_some_and(|it| matches!(it.keyword, "struct" | "type"))
                && self.signature.generics.iter().any(|generic| generic[0] == *name)
            {
                self.chosen.insert(name, INFERRED.to_owned());
            }
        }
    }

    /// `::<i64, _>` for the function's own generics, once its parameters have been looked at.
    pub fn turbofish(&self) -> String {
        let choice = |generic: &Tokens| self.chosen.get(generic[0]).map_or(INFERRED, String::as_str);
        let choices: Vec<&str> = self.signature.generics.iter().map(choice).collect();
        if choices.is_empty() { String::new() } else { format!("::<{}>", choices.join(", ")) }
    }

    /// The `written` type, with what is open in it filled in so that it holds a `kind`.
    fn spell(&mut self, written: Tokens<'a>, kind: &Type) -> String {
        let mut open = self.signature.generics.iter().chain(&self.signature.outer_generics);
        match written {
            ["&", "mut", rest @ ..] => format!("&mut {}", self.spell(rest, kind)),
            ["&", rest @ ..] => format!("&{}", self.spell(rest, kind)),
            ["impl" | "dyn", bounds @ ..] => self.choose(&separated(bounds, "+"), kind),
            [name] if open.any(|generic| generic[0] == *name) => self.generic(name, kind),
            ["[", ..] => format!("[{}]", self.spell(around(bracketed(written).0, &[";"]).0, &element(kind))),
            ["(", ..] => format!("({})", self.spell_each(&separated(bracketed(written).0, ","), &parts(kind))),
            _ => match (name_and_arguments(written), kind) {
                ((_, arguments), _) if arguments.is_empty() => primitive(written).unwrap_or(INFERRED.to_owned()),
                (("Option", inner), Type::Optional(kind)) => format!("Option<{}>", self.spell(inner[0], kind)),
                ((name @ ("Option" | "Box" | "Rc" | "Arc" | "Cow"), inner), _) => {
                    format!("{name}<{}>", self.spell(inner[0], kind))
                }
                ((name, arguments), _) => format!("{name}<{}>", self.spell_each(&arguments, &parts(kind))),
            },
        }
    }

    fn spell_each(&mut self, written: &[Tokens<'a>], kinds: &[Type]) -> String {
        written.iter().zip(kinds).map(|(written, kind)| self.spell(written, kind) + ",").collect()
    }

    fn generic(&mut self, name: &'a str, kind: &Type) -> String {
        if !self.chosen.contains_key(name) {
            // Its bounds may name it again.
            self.chosen.insert(name, self.usual(kind));
            let Signature { generics, outer_generics, clauses, .. } = self.signature;
            let said = generics.iter().chain(outer_generics).chain(clauses).map(|it| around(it, &[":"]));
            let bounds = said.filter(|(subject, _)| *subject == [name]).flat_map(|(_, all)| separated(all, "+"));
            let choice = self.choose(&bounds.collect::<Vec<_>>(), kind);
            self.chosen.insert(name, choice);
        }
        self.chosen[name].clone()
    }

    /// A type that holds a `kind` and is within `bounds`.
    fn choose(&mut self, bounds: &[Tokens<'a>], kind: &Type) -> String {
        for bound in bounds {
            let (name, arguments) = name_and_arguments(bound);
            let argument = arguments.first().copied().unwrap_or_default();
            let choice = match (name, argument, kind) {
                (_, _, Type::Named(_)) => continue,
                ("Copy", _, Type::Str) | ("Into", ["&", "str"], _) => "&str".to_owned(),
                ("Into", ["f64"], Type::Int) => "i32".to_owned(),
                ("AsRef" | "AsMut" | "Borrow", ["[", .., "]"], Type::List(item)) => {
                    format!("Vec<{}>", self.spell(bracketed(argument).0, item))
                }
                ("Into" | "AsRef" | "Borrow", ..) if *kind != Type::Str => self.spell(argument, kind),
                (_, ["Item", "=", "char"], Type::Str) => "std::str::Chars".to_owned(),
                (_, ["Item", "=", item @ ..], _) => format!("IntoIter<{}>", self.spell(item, &element(kind))),
                _ if name.ends_with("Iterator") && name != "FromIterator" => {
                    format!("IntoIter<{}>", self.usual(&element(kind)))
                }
                (_, _, Type::Int) => self.integer_with(name).unwrap_or(INFERRED.to_owned()),
                _ => continue,
            };
            if choice != INFERRED {
                return choice;
            }
        }
        self.usual(kind)
    }

    /// An integer type for which the student implements their trait of that name. The usual one, if they do for that.
    fn integer_with(&self, of_trait: &str) -> Option<String> {
        let blocks = self.outline.declarations.iter().filter_map(|it| it.scope.block);
        let owners = blocks.filter(|block| block.of_trait == of_trait).filter_map(|block| primitive(block.owner));
        owners.filter(|owner| owner.starts_with(['i', 'u'])).min_by_key(|owner| owner != "i64")
    }

    fn usual(&self, kind: &Type) -> String {
        match kind {
            Type::Named(class) => self.outline.path(class),
            _ => usual_type(kind, &Interface::default()).unwrap_or(INFERRED.to_owned()),
        }
    }
}

fn primitive(written: Tokens) -> Option<String> {
    PRIMITIVES.split(' ').find(|name| written == [*name]).map(str::to_owned)
}

/// What its type arguments stand for.
fn parts(kind: &Type) -> Vec<Type> {
    match kind {
        Type::List(item) | Type::Set(item) => vec![Type::clone(item)],
        Type::Dict(key, item) => vec![Type::clone(key), Type::clone(item)],
        Type::Tuple(items) => items.clone(),
        _ => Vec::new(),
    }
}

/// What going through it gives.
fn element(kind: &Type) -> Type {
    match kind {
        Type::Dict(..) => Type::Tuple(parts(kind)),
        Type::Str => Type::Str,
        _ => parts(kind).pop().unwrap_or(Type::Any),
    }
}
