//! The names that a declaration uses, and when Python looks each of them up.

use std::collections::BTreeSet;

use crate::interface::{Item, Shape};
use crate::text;

/// A name as it is written, with any attributes: `math.inf`.
pub type Dotted<'a> = &'a str;

#[derive(Default)]
pub struct Uses<'a> {
    /// Those in annotations, which Python can be told not to look up.
    pub annotations: BTreeSet<Dotted<'a>>,
    /// Those in decorators, bases, defaults and values, which must be there as the file loads.
    pub needed: BTreeSet<Dotted<'a>>,
}

/// Which part of a declaration is being read.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Declaring,
    Annotation,
    Value,
}

impl<'a> Uses<'a> {
    /// With those of a class's members. A name that one member takes from another is left out of `needed`.
    pub fn of(item: &'a Item) -> Uses<'a> {
        let mut uses = Uses::default();
        for (at, member) in item.members().iter().enumerate() {
            let of_member = Uses::of(member);
            let is_sibling = |name: Dotted| item.members()[..at].iter().any(|other| other.name == first_name(name));
            uses.annotations.extend(of_member.annotations);
            uses.needed.extend(of_member.needed.into_iter().filter(|name| !is_sibling(name)));
        }
        for decorator in &item.decorators {
            uses.read(decorator, Part::Value, None);
        }
        match item.shape {
            Shape::Class(_) => uses.read(item.header.split_once('(').unwrap_or_default().1, Part::Value, None),
            Shape::Function(_) => uses.read(&item.header, Part::Declaring, Some(1)),
            Shape::Variable(_) => uses.read(&item.header, Part::Declaring, Some(0)),
        }
        uses
    }

    /// `declaring_depth` is how many brackets enclose the names that `source` declares.
    fn read(&mut self, source: &'a str, mut part: Part, declaring_depth: Option<usize>) {
        let mut depth = 0;
        let mut tokens = tokens(source).peekable();
        while let Some(token) = tokens.next() {
            let is_outermost = Some(depth) == declaring_depth;
            match token {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth = depth.saturating_sub(1),
                "," if is_outermost => part = Part::Declaring,
                ":" if is_outermost && part == Part::Declaring => part = Part::Annotation,
                "=" if is_outermost => part = Part::Value,
                ">" if depth == 0 && declaring_depth == Some(1) => part = Part::Annotation,
                _ if part == Part::Annotation && token.starts_with(['"', '\'']) => {
                    self.annotations.extend(text::words(token));
                }
                _ if !token.starts_with(|c: char| c.is_alphabetic() || c == '_') => {}
                _ if part == Part::Annotation => _ = self.annotations.insert(token),
                // A name before `=` is a keyword, and one before a quote is a prefix such as `b`.
                _ if tokens.peek().is_some_and(|next| next.starts_with(['=', '"', '\''])) => {}
                _ if part == Part::Value => _ = self.needed.insert(token),
                _ => {}
            }
        }
    }
}

/// `math` for `math.inf`.
pub fn first_name(name: Dotted<'_>) -> &str {
    name.split('.').next().unwrap_or_default()
}

/// Dotted names, numbers, quoted texts and single marks.
fn tokens(mut source: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    std::iter::from_fn(move || {
        source = source.trim_start();
        let first = source.chars().next()?;
        let end = match first {
            '"' | '\'' => source[1..].find(first).map(|at| at + 2),
            '#' => source.find('\n'),
            _ if is_in_name(first) => source.find(|c| !is_in_name(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, rest) = source.split_at(end.unwrap_or(source.len()));
        source = rest;
        Some(token)
    })
}
