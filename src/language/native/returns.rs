//! C lets a function end with no `return`, so long as its caller does not look at the result. This has the program
//! stop where one does look. `harness/calls.h` declares what is inserted.

use std::collections::BTreeSet;

use super::insertions::Insertion;
use super::outline::{Declaration, Kind};
use super::sources::Sources;
use super::tokens::{Lexed, Token, contains, extent_of_statement, past_group, statement_around, text_at};
use crate::interface::{Interface, Type};
use crate::text;

/// What becomes of a function's result where its name is mentioned.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Used,
    /// Or it may be, for all that we can tell.
    Dropped,
    /// It is declared there, or given to `qsort` or `bsearch`, which use every result.
    NeverDropped,
    /// Its address is taken.
    Unknown,
}

/// A function that returns what a call of `callee` gives, and so uses that only if its own result is used.
struct Wrapper<'s> {
    name: &'s str,
    callee: &'s str,
}

/// For the functions that GCC says may end with no `return`.
pub fn checks(unfinished: &[&Declaration], sources: &Sources, interface: &Interface) -> Vec<Insertion> {
    let functions = sources.declarations.iter().filter(|it| it.has_body && it.kind == Kind::Function && !it.is_main());
    let bodies: Vec<(&Declaration, &[Token])> =
        functions.filter_map(|it| Some((it, body_of(it, sources.file(it.file)?)?))).collect();
    let wrappers: Vec<Wrapper> = bodies.iter().flat_map(|(function, body)| wrappers_in(function, body)).collect();
    let names = unfinished.iter().map(|function| function.name).collect();
    let may_give_nothing = spread(names, wrappers.iter().map(|it| (it.callee, it.name)));
    let dropped = may_give_nothing.iter().copied().filter(|name| !is_never_dropped(name, sources, interface));
    let mut watched = spread(dropped.collect(), wrappers.iter().map(|it| (it.name, it.callee)));
    watched.retain(|name| may_give_nothing.contains(name));

    let mut insertions = Vec::new();
    for (function, body) in &bodies {
        let [open, .., close] = body else { continue };
        if watched.contains(function.name) {
            insertions.push(Insertion::after(function.file, open, format!(" _GRADE_WATCH({});", function.name)));
            insertions.push(Insertion::before(
                function.file,
                close,
                format!("_GRADE_FALL_OFF({});", result_of(function)),
            ));
        } else if unfinished.iter().any(|it| std::ptr::eq(*it, *function)) {
            insertions.push(Insertion::before(function.file, close, "_grade_missing_return();".to_owned()));
        }
    }
    let watched: Vec<_> = bodies.into_iter().filter(|(function, _)| watched.contains(function.name)).collect();
    if !watched.is_empty() {
        for file in sources.files {
            insertions.extend(checks_of_calls(file, &watched, sources));
        }
    }
    insertions
}

/// Its type, as they spelled it.
fn result_of(function: &Declaration) -> String {
    let words = function.before.iter().map(|token| token.text);
    let words: Vec<&str> = words.filter(|word| !matches!(*word, "static" | "extern" | "inline")).collect();
    if words.is_empty() { "int".to_owned() } else { words.join(" ") }
}

fn wrappers_in<'s>(function: &Declaration<'s>, body: &[Token<'s>]) -> Vec<Wrapper<'s>> {
    let calls = (0..body.len()).filter(|at| body[*at].is_name() && text_at(body, at + 1) == "(");
    let returned = calls.filter(|at| is_returned(body, *at, past_group(body, at + 1)));
    returned.map(|at| Wrapper { name: function.name, callee: body[at].text }).collect()
}

/// The `names`, and all that `links` lead to from them.
fn spread<'s>(mut names: BTreeSet<&'s str>, links: impl Iterator<Item = (&'s str, &'s str)>) -> BTreeSet<&'s str> {
    let links: BTreeSet<(&str, &str)> = links.collect();
    let mut pending: Vec<&str> = names.iter().copied().collect();
    while let Some(name) = pending.pop() {
        for (_, next) in links.range((name, "")..).take_while(|(from, _)| *from == name) {
            if names.insert(next) {
                pending.push(next);
            }
        }
    }
    names
}

/// With its braces.
fn body_of<'t, 's>(function: &Declaration, file: &'t Lexed<'s>) -> Option<&'t [Token<'s>]> {
    let tokens = &file.tokens;
    let name = tokens.iter().position(|token| token.line == function.line && token.text == function.name)?;
    let open = (name..tokens.len()).find(|at| tokens[*at].text == "{")?;
    Some(&tokens[open..past_group(tokens, open)])
}

fn is_never_dropped(function: &str, sources: &Sources, interface: &Interface) -> bool {
    let steps_drop_it =
        interface.items.iter().any(|item| text::are_alike(&item.name, function) && item.result() == Type::None);
    let macros = statement_macros(sources);
    let may_drop_it = |file: &Lexed| {
        let mut mentions = (0..file.tokens.len()).filter(|at| file.tokens[*at].text == function);
        file.directives.iter().any(|directive| directive.name == "define" && directive.rest.contains(function))
            || mentions.any(|at| matches!(fate(&file.tokens, at, &macros), Fate::Dropped | Fate::Unknown))
    };
    !steps_drop_it && !sources.files.iter().any(may_drop_it)
}

fn checks_of_calls(file: &Lexed, watched: &[(&Declaration, &[Token])], sources: &Sources) -> Vec<Insertion> {
    let tokens = &file.tokens[..];
    let mut callees: Vec<&str> = watched.iter().map(|(function, _)| function.name).collect();
    callees.extend(function_pointers(tokens));
    // These may print the text of their arguments.
    let with_a_hash = sources.files.iter().flat_map(|file| &file.directives).filter(|it| it.rest.contains('#'));
    let quoting: Vec<&str> = with_a_hash.filter_map(|directive| directive.defined()).chain(["assert"]).collect();
    let macros = statement_macros(sources);

    let mut insertions = Vec::new();
    for (at, callee) in tokens.iter().enumerate().filter(|(_, token)| callees.contains(&token.text)) {
        let previous = text_at(tokens, at.wrapping_sub(1));
        let is_quoted = quoting.iter().any(|name| contains(statement_around(tokens, at), name));
        if fate(tokens, at, &macros) != Fate::Used || is_quoted || matches!(previous, "." | "->") {
            continue;
        }
        let end = past_group(tokens, at + 1);
        let is_in_watched = watched.iter().any(|(_, body)| body.as_ptr_range().contains(&std::ptr::from_ref(callee)));
        let check = if is_in_watched && is_returned(tokens, at, end) { "_GRADE_PASSED_ON" } else { "_GRADE_USED" };
        insertions.push(Insertion::before(file.path, callee, format!(" {check}({}, ", callee.text)));
        insertions.push(Insertion::before(file.path, &tokens[end - 1], ")".to_owned()));
    }
    insertions
}

/// Whether the call from `start` to `end` is all that a `return` gives, or one arm of a `?:` there.
fn is_returned(tokens: &[Token], start: usize, end: usize) -> bool {
    let previous = tokens[..start].iter().rfind(|token| token.text != "(").map(|token| token.text);
    let next = tokens[end..].iter().find(|token| token.text != ")").map(|token| token.text);
    contains(statement_around(tokens, start), "return")
        && matches!(previous, Some("return" | "?" | ":"))
        && matches!(next, Some(";" | ":"))
}

/// The names of the macros that stand for a statement or the head of one, such as a loop's.
fn statement_macros<'s>(sources: &Sources<'s>) -> Vec<&'s str> {
    let is_a_statement = |text: &str| {
        let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        text.contains(';') || words.any(|word| matches!(word, "while" | "if" | "else"))
    };
    let directives = sources.files.iter().flat_map(|file| &file.directives);
    directives.filter(|it| is_a_statement(it.rest)).filter_map(|it| it.defined()).collect()
}

/// The names of the variables and parameters that point at a function, directly or by a `typedef`.
fn function_pointers<'s>(tokens: &[Token<'s>]) -> Vec<&'s str> {
    let mut names = Vec::new();
    for words in tokens.windows(5) {
        if let ["(", "*", name, ")", "("] = [0, 1, 2, 3, 4].map(|at| words[at].text) {
            names.push(name);
        }
    }
    let of_such_a_type = tokens.windows(2).filter(|pair| names.contains(&pair[0].text) && pair[1].is_name());
    let variables: Vec<&str> = of_such_a_type.map(|pair| pair[1].text).collect();
    [names, variables].concat()
}

/// `macros` are the `statement_macros`.
fn fate(tokens: &[Token], at: usize, macros: &[&str]) -> Fate {
    let before = &tokens[extent_of_statement(tokens, at).start..at];
    if text_at(tokens, at + 1) != "(" {
        let is_a_comparator = contains(before, "qsort") || contains(before, "bsearch");
        return if is_a_comparator { Fate::NeverDropped } else { Fate::Unknown };
    }
    let starts_a_statement = |word: &str| matches!(word, "return" | "else" | "do") || macros.contains(&word);
    let is_a_type = |word: &Token| word.text == "*" || (word.is_name() && !starts_a_statement(word.text));
    let next = text_at(tokens, past_group(tokens, at + 1));
    match before {
        [_, ..] if before.iter().all(is_a_type) && before[0].is_name() => Fate::NeverDropped,
        [.., void, close] if void.text == "void" && close.text == ")" => Fate::Dropped,
        _ if is_awaited(before, macros) || !matches!(next, ";" | "," | ")" | ":") => Fate::Used,
        _ => Fate::Dropped,
    }
}

/// Whether the start of a statement, which comes `before` a call, waits for a value.
fn is_awaited(before: &[Token], macros: &[&str]) -> bool {
    let (mut depth, mut is_past_a_comma) = (0_usize, false);
    for (at, token) in before.iter().enumerate().rev() {
        let previous = at.checked_sub(1).map(|previous| &before[previous]);
        match token.text {
            ")" | "]" => depth += 1,
            "(" | "[" if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            "[" | "return" => return true,
            "(" if previous.is_some_and(|word| takes_values(word) && !macros.contains(&word.text)) => return true,
            "," => is_past_a_comma = true,
            "=" if !is_past_a_comma => {
                let compares = previous.is_some_and(|it| "=!<>".contains(it.text)) || text_at(before, at + 1) == "=";
                if !compares {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

/// Whether the brackets after this word hold values. A macro, whose name is in capitals, may take a statement.
fn takes_values(word: &Token) -> bool {
    word.is_name() && !matches!(word.text, "for" | "else") && word.text.contains(char::is_lowercase)
}
