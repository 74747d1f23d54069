//! What a source declares, going by its tokens. It tells which ways to call it are worth trying; the compiler decides.

use super::old_style::{self, OldStyle};
use super::tokens::{Lexed, Token, contains, outermost, past_group, split_at_commas};
use crate::language::protocol::Place;

const MAX_DEPTH: usize = 16;
/// Of one declaration. All that comes before a name is read again for each.
const MAX_NAMES: usize = 1000;
const CLASS_WORDS: [&str; 4] = ["class", "struct", "union", "enum"];
/// Words that take brackets, and yet name no function.
const NOT_FUNCTIONS: [&str; 6] =
    ["__attribute__", "decltype", "alignas", "static_assert", "_Static_assert", "requires"];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Class,
    /// A `typedef` or a `using`.
    Alias,
    Function,
    Variable,
    /// A `static` within a function.
    Local,
    Macro,
}

#[derive(Clone)]
pub struct Declaration<'s> {
    pub kind: Kind,
    pub name: &'s str,
    /// Empty, or ending in `::`.
    pub namespace: String,
    /// The class that it is a member of.
    pub owner: Option<&'s str>,
    pub file: &'s str,
    pub line: usize,
    /// What comes before its name: its type, its `struct`, its `static`.
    pub before: &'s [Token<'s>],
    pub parameters: Vec<Vec<Token<'s>>>,
    pub has_body: bool,
    pub is_public: bool,
    /// How many to give it: the first, and any more that have no default.
    pub template_parameters: usize,
}

impl Declaration<'_> {
    pub fn place(&self) -> Place {
        Place { file: self.file.to_owned(), line: self.line, function: String::new() }
    }

    pub fn is_main(&self) -> bool {
        self.name == "main" && self.has_body && self.owner.is_none() && self.namespace.is_empty()
    }
}

pub fn declarations<'s>(source: &'s Lexed<'s>) -> Vec<Declaration<'s>> {
    let blank = Declaration {
        kind: Kind::Macro,
        name: "",
        namespace: String::new(),
        owner: None,
        file: source.path,
        line: 0,
        before: &[],
        parameters: Vec::new(),
        has_body: false,
        is_public: true,
        template_parameters: 0,
    };
    let mut reader = Reader { found: Vec::new(), depth: 0 };
    reader.block(&source.tokens, &blank);
    for directive in &source.directives {
        if let Some(name) = directive.defined() {
            reader.found.push(Declaration { name, line: directive.line, ..blank.clone() });
        }
    }
    reader.found
}

struct Reader<'s> {
    found: Vec<Declaration<'s>>,
    depth: usize,
}

impl<'s> Reader<'s> {
    /// What is found takes its file, namespace and owner from `within`.
    fn block(&mut self, mut tokens: &'s [Token<'s>], within: &Declaration<'s>) {
        self.depth += 1;
        let mut is_public = within.is_public;
        while let Some(first) = tokens.first().filter(|_| self.depth <= MAX_DEPTH) {
            if matches!(first.text, "public" | "private" | "protected") {
                is_public = first.text == "public";
            }
            tokens = self.statement(tokens, Declaration { is_public, ..within.clone() });
        }
        self.depth -= 1;
    }

    /// Gives what follows it.
    fn statement(&mut self, tokens: &'s [Token<'s>], mut within: Declaration<'s>) -> &'s [Token<'s>] {
        if matches!(tokens[0].text, "public" | "private" | "protected" | ":" | ";") {
            return &tokens[1..];
        }
        if let Some(rest) = self.old_style_function(tokens, &within) {
            return rest;
        }
        let stop = end_of_head(tokens);
        let (mut head, has_body) = (&tokens[..stop], tokens.get(stop).is_some_and(|token| token.text == "{"));
        let end = if has_body { past_group(tokens, stop) } else { tokens.len().min(stop + 1) };
        let body = tokens.get(stop + 1..end.saturating_sub(1)).unwrap_or_default();
        if head.first().is_some_and(|token| token.text == "template") {
            let after = outermost(head).nth(2).unwrap_or(head.len());
            let parameters = split_at_commas(head.get(2..after - 1).unwrap_or_default());
            within.template_parameters =
                parameters.iter().skip(1).filter(|it| !contains(it, "=")).count() + parameters.len().min(1);
            head = &head[after..];
        }
        let words: Vec<&str> = head.iter().map(|token| token.text).collect();
        match words[..] {
            ["namespace", ref name @ ..] | ["inline", "namespace", ref name @ ..] if has_body => {
                if !name.is_empty() {
                    within.namespace = format!("{}{}::", within.namespace, name.concat());
                }
                self.block(body, &within);
            }
            ["extern", _] if has_body => self.block(body, &within),
            ["using", _, "=", ..] => self.add(Kind::Alias, &head[1], &head[3..], &within),
            ["friend", ..] | [_, "friend", ..] if has_body && !words.contains(&"operator") => {
                if let Some(open) = parameters_at(head) {
                    self.function(head, open, Some(body), Declaration { owner: None, is_public: true, ..within });
                }
            }
            ["using" | "friend" | "namespace" | "static_assert", ..] => {}
            _ => match (parameters_at(head), words.iter().position(|word| CLASS_WORDS.contains(word))) {
                (Some(open), _) => self.function(head, open, has_body.then_some(body), within),
                (None, Some(keyword)) if has_body && !words.contains(&"=") => {
                    let tail = &tokens[end..end + end_of_head(&tokens[end..])];
                    self.class(head, keyword, body, tail, within);
                    // Its `;` may be missing, and then the tail is the next declaration.
                    if parameters_at(tail).is_none() {
                        return &tokens[end + tail.len()..];
                    }
                }
                (None, Some(0)) if words.len() == 2 => {}
                _ => {
                    self.variables(if words.contains(&"typedef") { Kind::Alias } else { Kind::Variable }, head, &within)
                }
            },
        }
        &tokens[end..]
    }

    fn add(&mut self, kind: Kind, name: &Token<'s>, before: &'s [Token<'s>], within: &Declaration<'s>) {
        self.found.push(Declaration { kind, name: name.text, line: name.line, before, ..within.clone() });
    }

    fn function(&mut self, head: &'s [Token<'s>], open: usize, body: Option<&'s [Token<'s>]>, within: Declaration<'s>) {
        // A member's definition outside its class adds nothing to the declaration within.
        let is_qualified = open >= 2 && head[open - 2].text == "::";
        if !is_qualified {
            let mut parameters = split_at_commas(head.get(open + 1..past_group(head, open) - 1).unwrap_or_default());
            parameters.retain(|parameter| !matches!(parameter, [only] if only.text == "void"));
            let parameters = parameters.into_iter().map(<[Token]>::to_vec).collect();
            let function = Declaration { parameters, has_body: body.is_some(), ..within.clone() };
            self.add(Kind::Function, &head[open - 1], &head[..open - 1], &function);
        }
        for after in body.unwrap_or_default().split(|token| token.text == "static").skip(1) {
            self.variables(Kind::Local, &after[..end_of_head(after)], &within);
        }
    }

    /// As in `int add(a, b) int a, b; { ... }`. Gives what follows it.
    fn old_style_function(&mut self, tokens: &'s [Token<'s>], within: &Declaration<'s>) -> Option<&'s [Token<'s>]> {
        let open = parameters_at(&tokens[..end_of_head(tokens)]).filter(|_| within.owner.is_none())?;
        let OldStyle { parameters, body } = old_style::read(tokens, open)?;
        let (first, end) = (self.found.len(), past_group(tokens, body));
        self.function(&tokens[..past_group(tokens, open)], open, tokens.get(body + 1..end - 1), within.clone());
        self.found.get_mut(first)?.parameters = parameters;
        Some(&tokens[end..])
    }

    fn class(
        &mut self,
        head: &'s [Token<'s>],
        keyword: usize,
        body: &'s [Token<'s>],
        tail: &'s [Token<'s>],
        within: Declaration<'s>,
    ) {
        let is_typedef = contains(head, "typedef");
        let named = head[keyword + 1..].split(|token| token.text == ":").next().unwrap_or_default();
        let tag = named.iter().rfind(|token| token.is_name() && !["final", "class"].contains(&token.text));
        if let Some(tag) = tag {
            self.add(Kind::Class, tag, &head[keyword..], &Declaration { has_body: true, ..within.clone() });
        }
        let names: Vec<&Token> = split_at_commas(tail).into_iter().filter_map(declared_name).collect();
        for name in &names {
            self.add(if is_typedef { Kind::Alias } else { Kind::Variable }, name, head, &within);
        }
        if head[keyword].text == "enum" {
            for name in split_at_commas(body).into_iter().filter_map(<[Token]>::first) {
                self.add(Kind::Macro, name, head, &within);
            }
        } else if let Some(owner) = tag.or(names.first().copied()) {
            let is_public = head[keyword].text != "class";
            self.block(body, &Declaration { owner: Some(owner.text), is_public, template_parameters: 0, ..within });
        }
    }

    fn variables(&mut self, kind: Kind, head: &'s [Token<'s>], within: &Declaration<'s>) {
        for name in split_at_commas(head).into_iter().filter_map(declared_name).take(MAX_NAMES) {
            let before = head.iter().position(|token| std::ptr::eq(token, name)).map_or(head, |at| &head[..at]);
            if before.last().is_some_and(|token| token.text != "::") {
                self.add(kind, name, before, within);
            }
        }
    }
}

/// The position of the `;` that ends a declaration, or of the `{` that opens its body or its value.
fn end_of_head(tokens: &[Token]) -> usize {
    let (mut at, mut has_initialisers) = (0, false);
    while let Some(token) = tokens.get(at) {
        let last = at.checked_sub(1).map(|last| &tokens[last]);
        // As in `Point() : x{0} {}`.
        let is_initialiser = has_initialisers && last.is_some_and(|last| last.is_name() || last.text == ">");
        match token.text {
            ";" => break,
            "{" if !is_initialiser => break,
            "(" | "[" | "{" => at = past_group(tokens, at),
            text => {
                has_initialisers |= text == ":" && last.is_some_and(|last| matches!(last.text, ")" | "noexcept"));
                at += 1;
            }
        }
    }
    at
}

/// The position of the bracket that opens the parameters, if `head` is a function's.
fn parameters_at(head: &[Token]) -> Option<usize> {
    let is_operator = contains(head, "operator");
    let mut positions = outermost(head).take_while(|at| is_operator || head[*at].text != "=");
    let open = positions.find(|&at| at > 0 && head[at].text == "(" && !NOT_FUNCTIONS.contains(&head[at - 1].text))?;
    // Not `vector<int> seen(10)`, nor a pointer to a function.
    let has_parameters =
        head.get(open + 1).is_some_and(|first| first.is_name() || matches!(first.text, ")" | "::" | "["));
    (is_operator || (has_parameters && head[open - 1].is_name() && !contains(head, "typedef"))).then_some(open)
}

/// The name in `const int *xs[3] = ...`.
fn declared_name<'s>(declarator: &'s [Token<'s>]) -> Option<&'s Token<'s>> {
    let before_value = outermost(declarator).take_while(|at| !matches!(declarator[*at].text, "=" | "(" | ":"));
    before_value.map(|at| &declarator[at]).filter(|token| token.is_name()).last()
}
