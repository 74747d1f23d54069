//! The parts of a function or a field as the student declared it.

use super::outline::Declaration;
use super::tokens::{Tokens, around, bracketed, name_and_arguments, separated};

/// A longer one is not looked into, which bounds all recursion over it.
const MAX_TOKENS: usize = 400;

#[derive(Default)]
pub struct Signature<'s> {
    /// Such as `& mut self`. Empty if it takes none.
    pub receiver: Tokens<'s>,
    /// The type of each of the others.
    pub parameters: Vec<Tokens<'s>>,
    /// Without any `Result` around it.
    pub result: Tokens<'s>,
    /// Its own generics, each with any bounds.
    pub generics: Vec<Tokens<'s>>,
    /// Those of its `impl`, and what that gives the type as arguments.
    pub outer_generics: Vec<Tokens<'s>>,
    pub self_arguments: Vec<Tokens<'s>>,
    /// The parts of both `where` clauses.
    pub clauses: Vec<Tokens<'s>>,
}

impl<'s> Signature<'s> {
    pub fn of_function(function: &Declaration<'s>) -> Option<Signature<'s>> {
        let (header, owner) = function.scope.block.map_or((&[][..], &[][..]), |block| (block.header, block.owner));
        if function.keyword != "fn" || function.head.len() + header.len() > MAX_TOKENS {
            return None;
        }
        let (head, clauses) = around(function.head, &["where"]);
        let (call, mut result) = around(head, &["->"]);
        let (wrapper, wrapped) = name_and_arguments(result);
        if wrapper.ends_with("Result") && !wrapped.is_empty() {
            result = wrapped[0];
        }
        let mut parameters =
            separated(bracketed(if call.first() == Some(&"<") { bracketed(call).1 } else { call }).0, ",");
        let takes_self = parameters.first().is_some_and(|first| around(first, &[":"]).0.contains(&"self"));
        let receiver = if takes_self { parameters.remove(0) } else { &[] };
        Some(Signature {
            receiver,
            parameters: parameters.into_iter().map(|parameter| around(parameter, &[":"]).1).collect(),
            result,
            generics: generics(head),
            outer_generics: generics(header),
            self_arguments: name_and_arguments(owner).1,
            clauses: [separated(clauses, ","), separated(around(header, &["where"]).1, ",")].concat(),
        })
    }

    /// A field of `structure`, as a function that gives it.
    pub fn of_field(structure: &Declaration<'s>, name: &str) -> Option<Signature<'s>> {
        let result = fields(structure).into_iter().find(|field| field.name == name)?.written;
        let outer_generics = generics(structure.head);
        let self_arguments = outer_generics.iter().map(|generic| &generic[..1]).collect();
        let is_short = structure.head.len() + result.len() <= MAX_TOKENS;
        is_short.then(|| Signature { result, outer_generics, self_arguments, ..Signature::default() })
    }
}

pub struct Field<'s> {
    pub name: &'s str,
    pub is_public: bool,
    /// Its type.
    pub written: Tokens<'s>,
}

pub fn fields<'s>(structure: &Declaration<'s>) -> Vec<Field<'s>> {
    let field = |tokens| {
        let (head, written) = around(tokens, &[":"]);
        Some(Field { name: head.last()?, is_public: head.contains(&"pub"), written })
    };
    separated(structure.body, ",").into_iter().filter_map(field).collect()
}

/// The type and `const` parameters that `head` starts with.
pub fn generics(head: Tokens<'_>) -> Vec<Tokens<'_>> {
    let mut listed = if head.first() == Some(&"<") { separated(bracketed(head).0, ",") } else { Vec::new() };
    // What is left of `'a: 'b`.
    listed.retain(|generic| generic[0] != ":");
    listed
}
