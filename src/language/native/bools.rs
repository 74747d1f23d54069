//! Has the reading of a `bool` that was never set fail, and a copy of one be as unset as the original.
//!
//! Unset memory holds junk, which the sanitiser refuses to load as a `bool`. But GCC starts a lone local one as false,
//! and checks a load that only copies a member or an item like any other. `harness/bools.h` defines what is inserted.

use std::collections::BTreeSet;
use std::ops::Range;

use super::dialect::Dialect;
use super::insertions::Insertion;
use super::sources::Sources;
use super::tokens::{
    Lexed, Token, contains, extent_of_statement, outermost, past_group, split_at_commas, statement_around, text_at,
};
use crate::interface::Interface;

pub const HEADER: &str = "bools.h";

#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Code,
    Class,
    Other,
}

/// A statement that declares `bool`s.
struct Variables<'t, 's> {
    scope: Scope,
    /// From its type to its semicolon.
    tokens: &'t [Token<'s>],
}

impl<'s> Variables<'_, 's> {
    /// Those that are given no value.
    fn unset(&self) -> impl Iterator<Item = &'s str> {
        let declarators = split_at_commas(&self.tokens[1..self.tokens.len() - 1]);
        declarators.into_iter().filter(|declarator| declarator.len() == 1).map(|declarator| declarator[0].text)
    }
}

/// Statements that fill each local `bool` with junk, if it is declared with no value.
pub fn junk_for_locals(sources: &Sources) -> Vec<Insertion> {
    let mut types = vec!["bool", "_Bool"];
    for words in sources.files.iter().flat_map(|file| file.tokens.windows(4)) {
        match [words[0].text, words[1].text, words[2].text, words[3].text] {
            ["typedef", "bool" | "_Bool", alias, ";"] | [alias, "=", "bool", ";"] => types.push(alias),
            _ => {}
        }
    }
    let mut insertions = Vec::new();
    for file in sources.files {
        for locals in variables_in(&file.tokens, &types).iter().filter(|it| it.scope == Scope::Code) {
            let junk: String = locals.unset().map(|name| format!(" _GRADE_UNSET({name});")).collect();
            insertions.extend(locals.tokens.last().map(|semicolon| Insertion::after(file.path, semicolon, junk)));
        }
    }
    insertions
}

/// What has the junk carried along where a `bool` is only copied with its object or its array.
pub fn carriers(sources: &Sources, dialect: Dialect, interface: &Interface) -> Vec<Insertion> {
    let has_bools = |file: &Lexed| contains(&file.tokens, "bool") || contains(&file.tokens, "_Bool");
    if !sources.files.iter().any(has_bools) && !interface.text.contains("bool") {
        return Vec::new();
    }
    let (mut insertions, mut members) = (Vec::new(), BTreeSet::new());
    // C copies a struct as a whole.
    for file in sources.files.iter().filter(|_| dialect == Dialect::Cpp) {
        for variables in variables_in(&file.tokens, &["bool"]).iter().filter(|it| it.scope == Scope::Class) {
            members.extend(variables.unset());
            insertions.extend(in_unions(file.path, variables.tokens));
        }
    }
    for file in sources.files {
        for (at, token) in file.tokens.iter().enumerate() {
            if token.text == "=" {
                insertions.extend(for_assignment(file, at).into_iter().flatten());
            } else if members.contains(token.text) {
                insertions.extend(for_initialiser(file, at).into_iter().flatten());
            }
        }
    }
    insertions
}

/// Those with one of these `types` that leave some variable unset.
fn variables_in<'t, 's>(tokens: &'t [Token<'s>], types: &[&str]) -> Vec<Variables<'t, 's>> {
    let (mut found, mut scopes) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let scope = scopes.last().copied().unwrap_or(Scope::Other);
        let starts_a_statement = matches!(text_at(tokens, at.wrapping_sub(1)), ";" | "{" | "}" | ":");
        match token.text {
            "{" => scopes.push(scope_after(statement_around(tokens, at), scope)),
            "}" => _ = scopes.pop(),
            name if starts_a_statement && types.contains(&name) => {
                let end = extent_of_statement(tokens, at + 1).end;
                let statement = tokens.get(at..=end).filter(|_| text_at(tokens, end) == ";");
                let variables = statement.map(|tokens| Variables { scope, tokens });
                found.extend(variables.filter(|it| it.unset().next().is_some()));
            }
            _ => {}
        }
    }
    found
}

/// `head` is what comes before a brace.
fn scope_after(head: &[Token], outer: Scope) -> Scope {
    let is_an_attribute = |at: usize| ["alignas", "__attribute__", "decltype"].contains(&text_at(head, at));
    let has_parameters = outermost(head).any(|at| head[at].text == "(" && !is_an_attribute(at.wrapping_sub(1)));
    if !has_parameters && contains(head, "union") {
        Scope::Other
    } else if !has_parameters && (contains(head, "struct") || contains(head, "class")) {
        Scope::Class
    // A constructor's body may follow the brace that ends its last initialiser, and then has no head.
    } else if outer == Scope::Code || head.is_empty() || contains(head, ")") || contains(head, "]") {
        Scope::Code
    } else {
        Scope::Other
    }
}

/// Puts each member in a union with no name. It is used as before, but the copying that GCC writes takes its bytes.
fn in_unions(file: &str, statement: &[Token]) -> Vec<Insertion> {
    let [first, .., semicolon] = statement else { return Vec::new() };
    let commas = outermost(statement).map(|at| &statement[at]).filter(|token| token.text == ",");
    let mut insertions: Vec<Insertion> =
        commas.map(|comma| Insertion::in_place_of(file, comma, "; }; union { bool ".to_owned())).collect();
    insertions.push(Insertion::in_place_of(file, first, "union { bool".to_owned()));
    insertions.push(Insertion::before(file, semicolon, "; }".to_owned()));
    insertions
}

/// For `done = other.done;`, `next[i][j] = old->items[i][j];` and `*to++ = *from++;`.
fn for_assignment(file: &Lexed, equals: usize) -> Option<[Insertion; 3]> {
    let tokens = &file.tokens[..];
    let Range { start, end } = extent_of_statement(tokens, equals);
    // It may follow the head of a loop or an `if`.
    let heads = outermost(&tokens[start..equals]).filter(|at| matches!(tokens[start + at].text, ")" | "else" | ":"));
    let mut start = start + heads.last().map_or(0, |at| at + 1);
    while matches!(text_at(tokens, start), "if" | "while" | "for") {
        start = past_group(tokens, start + 1);
    }
    let (to, from) = (tokens.get(start..equals)?, &tokens[equals + 1..end]);
    let is_a_copy = match (ending_of(to)?, ending_of(from)?) {
        (Ending::Name(name) | Ending::Member(name), Ending::Member(member)) => name == member,
        (to, from) => to == from && !matches!(to, Ending::Name(_)),
    };
    let semicolon = tokens.get(end).filter(|token| token.text == ";" && is_a_copy)?;
    Some([
        Insertion::in_place_of(file.path, &to[0], format!("_GRADE_COPY({}", to[0].text)),
        Insertion::in_place_of(file.path, &tokens[equals], ",".to_owned()),
        Insertion::before(file.path, semicolon, ")".to_owned()),
    ])
}

/// For `done(other.done)` among a constructor's initialisers.
fn for_initialiser(file: &Lexed, member: usize) -> Option<[Insertion; 3]> {
    let tokens = &file.tokens[..];
    let [name, open, other, dot, same, close] = tokens.get(member..member + 6)? else { return None };
    let is_a_copy = matches!(open.text, "(" | "{") && dot.text == "." && same.text == name.text;
    if !is_a_copy || !matches!(close.text, ")" | "}") || !matches!(text_at(tokens, member.wrapping_sub(1)), ":" | ",") {
        return None;
    }
    let mut body = member + 6;
    while text_at(tokens, body) == "," && matches!(text_at(tokens, body + 2), "(" | "{") {
        body = past_group(tokens, body + 2);
    }
    let body = tokens.get(body).filter(|token| token.text == "{")?;
    let finish = format!(" _GRADE_FINISH_COPY({0}, {1}.{0});", name.text, other.text);
    Some([
        Insertion::in_place_of(file.path, other, format!("_GRADE_START_COPY({}", other.text)),
        Insertion::before(file.path, close, ")".to_owned()),
        Insertion::after(file.path, body, finish),
    ])
}

/// How the way to a variable ends.
#[derive(PartialEq)]
enum Ending<'s> {
    Name(&'s str),
    Member(&'s str),
    Subscripts(Vec<&'s str>),
    /// `*pointer++`.
    Advance,
}

/// `None` if `path` is anything more than names, members and subscripts.
fn ending_of<'s>(path: &[Token<'s>]) -> Option<Ending<'s>> {
    if let [star, pointer, plus, again] = path
        && [star.text, plus.text, again.text] == ["*", "+", "+"]
    {
        return pointer.is_name().then_some(Ending::Advance);
    }
    let (mut ending, mut at) = (Ending::Name(path.first().filter(|first| first.is_name())?.text), 1);
    while let Some(token) = path.get(at) {
        let next = if token.text == "[" { past_group(path, at) } else { at + 2 };
        let words = path.get(at..next)?.iter().map(|token| token.text);
        ending = match (token.text, ending) {
            ("." | "->", _) => Ending::Member(path[at + 1].text),
            ("[", Ending::Subscripts(earlier)) => Ending::Subscripts(earlier.into_iter().chain(words).collect()),
            ("[", _) => Ending::Subscripts(words.collect()),
            _ => return None,
        };
        at = next;
    }
    Some(ending)
}
