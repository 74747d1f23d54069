//! Finds what the interface names among a submission's declarations, in whatever case they are written.

use super::outline::{Declaration, Kind};
use super::sources::{Sources, is_header};
use super::tokens::{contains, extent_of_statement, text_at};
use crate::interface::Interface;
use crate::text;

pub type Found<'s> = &'s Declaration<'s>;

impl<'s> Sources<'s> {
    /// The likeliest first: in sight of the entry file, in a header, and then spelt just so.
    fn named(&'s self, name: &str, is_wanted: impl Fn(Found) -> bool) -> Vec<Found<'s>> {
        let mut found: Vec<Found> =
            self.declarations.iter().filter(|it| is_wanted(it) && text::are_alike(it.name, name)).collect();
        let is_out_of_sight = |it: Found| !self.seen.contains(&it.file);
        found.sort_by_key(|it| (is_out_of_sight(it), is_out_of_sight(it) && !is_header(it.file), it.name != name));
        found
    }

    /// It may have a `typedef` of that name, or of that and `_t`.
    pub fn class(&'s self, name: &str) -> Option<Found<'s>> {
        let is_type = |it: Found| matches!(it.kind, Kind::Class | Kind::Alias);
        let mut found = self.named(name, is_type);
        found.extend(self.named(&format!("{name}_t"), is_type));
        let first = *found.first()?;
        // An alias of a pointer will not do for the struct itself.
        let tag = first.before.windows(2).find(|pair| pair[0].text == "struct" && first.kind == Kind::Alias);
        let tagged = tag.and_then(|pair| self.named(pair[1].text, |it| it.kind == Kind::Class).first().copied());
        tagged.or(Some(first))
    }

    /// A function or a variable that stands alone. One in a class of the student's own will do, as in LeetCode's
    /// `Solution`, and so will a static method.
    pub fn global(&'s self, name: &str, interface: &Interface) -> Vec<Found<'s>> {
        let is_value = |it: Found| matches!(it.kind, Kind::Function | Kind::Variable | Kind::Macro);
        let mut found = self.named(name, |it| is_value(it) && it.owner.is_none());
        if found.is_empty() {
            let is_of_their_own =
                |owner: &str| !interface.items.iter().any(|item| item.is_class() && text::are_alike(&item.name, owner));
            let is_method = |it: Found| it.kind == Kind::Function && it.owner != Some(it.name);
            let stands_alone = |it: Found| contains(it.before, "static") || it.owner.is_some_and(is_of_their_own);
            found = self.named(name, |it| is_method(it) && stands_alone(it));
        }
        found
    }

    /// Those of `class` itself, or else of any other, which may be its base or what it is an alias of.
    pub fn members(&'s self, class: Found, name: &str, kind: Kind) -> Vec<Found<'s>> {
        let own = self.named(name, |it| it.kind == kind && it.owner == Some(class.name));
        let may_inherit = class.kind == Kind::Alias || contains(class.before, ":");
        if own.is_empty() && may_inherit { self.named(name, |it| it.kind == kind && it.owner.is_some()) } else { own }
    }

    /// The words in the angle brackets of each `template class Stack<int>;` for `class`.
    pub fn instantiations(&self, class: Found) -> Vec<&'s str> {
        let mut words = Vec::new();
        for tokens in self.files.iter().map(|file| &file.tokens) {
            for at in (0..tokens.len()).filter(|at| tokens[*at].text == "template") {
                let rest = &tokens[at + 1..extent_of_statement(tokens, at).end];
                if matches!(text_at(rest, 0), "class" | "struct") && contains(rest, class.name) {
                    words.extend(rest.iter().map(|token| token.text).skip_while(|word| *word != "<"));
                }
            }
        }
        words
    }

    pub fn fields(&'s self, class: Found<'s>) -> impl Iterator<Item = Found<'s>> {
        let is_its = move |it: &Found| it.owner == Some(class.name) && it.file == class.file;
        self.declarations.iter().filter(is_its).filter(|it| it.kind == Kind::Variable)
    }

    /// Files that have some of the interface, and that the entry file does not include.
    pub fn out_of_sight(&'s self, interface: &Interface) -> Vec<&'s str> {
        let mut files = Vec::new();
        for item in &interface.items {
            let found = if item.is_class() {
                self.class(&item.name)
            } else {
                self.global(&item.name, interface).first().copied()
            };
            let in_sight = self.seen_from(&[&[self.entry], &files[..]].concat());
            if let Some(found) = found.filter(|found| !in_sight.contains(&found.file)) {
                files.push(found.file);
            }
        }
        files
    }
}
