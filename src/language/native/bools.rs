//! Keeps junk in each `bool` that was never set, as the sanitiser refuses to load that.
//!
//! GCC would start a lone local one as false, and make it false in copying its object.

use super::dialect::Dialect;
use super::insertions::Insertion;
use super::sources::Sources;
use super::tokens::{Token, contains, extent_of_statement, outermost, split_at_commas, statement_around, text_at};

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
pub fn junk_for_locals(sources: &Sources, dialect: Dialect) -> Vec<Insertion> {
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
            let junk: String = locals.unset().map(|name| filling(name, dialect)).collect();
            insertions.extend(locals.tokens.last().map(|semicolon| Insertion::after(file.path, semicolon, junk)));
        }
    }
    insertions
}

fn filling(variable: &str, dialect: Dialect) -> String {
    match dialect {
        Dialect::C => format!(" __builtin_memset((void *)&{variable}, 0xfe, sizeof {variable});"),
        // An alias's name may stand for a class here, and its constructor has run.
        Dialect::Cpp => {
            format!(" if (__is_same(decltype({variable}), bool)) __builtin_memset((void *)&{variable}, 0xfe, 1);")
        }
    }
}

/// Puts each `bool` member in a union with no name. It is used as before, but the copying that GCC writes takes its bytes.
pub fn unions_for_members(sources: &Sources, dialect: Dialect) -> Vec<Insertion> {
    // C copies a struct as a whole, and C++ writes no comparison for a class that has a union.
    if dialect == Dialect::C || sources.files.iter().any(|file| defaults_a_comparison(&file.tokens)) {
        return Vec::new();
    }
    let mut insertions = Vec::new();
    for file in sources.files {
        for members in variables_in(&file.tokens, &["bool"]).iter().filter(|it| it.scope == Scope::Class) {
            insertions.extend(in_unions(file.path, members.tokens));
        }
    }
    insertions
}

fn defaults_a_comparison(tokens: &[Token]) -> bool {
    let is_one = |at: usize| tokens[at].text == "operator" && text_at(tokens, at + 2) == "=";
    (0..tokens.len()).any(|at| is_one(at) && contains(statement_around(tokens, at), "default"))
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
    // A constructor's body may follow the brace that ends its last initialiser, and then has no head.
    let may_be_code = outer == Scope::Code || head.is_empty() || contains(head, ")") || contains(head, "]");
    match opens_a_class(head) {
        true if !contains(head, "union") => Scope::Class,
        false if may_be_code => Scope::Code,
        _ => Scope::Other,
    }
}

pub fn opens_a_class(head: &[Token]) -> bool {
    let is_an_attribute = |at: usize| ["alignas", "__attribute__", "decltype"].contains(&text_at(head, at));
    let has_parameters = outermost(head).any(|at| head[at].text == "(" && !is_an_attribute(at.wrapping_sub(1)));
    !has_parameters && ["struct", "class", "union"].iter().any(|word| contains(head, word))
}

fn in_unions(file: &str, statement: &[Token]) -> Vec<Insertion> {
    let [first, .., semicolon] = statement else { return Vec::new() };
    let commas = outermost(statement).map(|at| &statement[at]).filter(|token| token.text == ",");
    let mut insertions: Vec<Insertion> =
        commas.map(|comma| Insertion::in_place_of(file, comma, "; }; union { bool ".to_owned())).collect();
    insertions.push(Insertion::in_place_of(file, first, "union { bool".to_owned()));
    insertions.push(Insertion::before(file, semicolon, "; }".to_owned()));
    insertions
}
