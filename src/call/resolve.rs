//! What the interface tells of an expression's value, and so of the members that can be asked of it.

use crate::interface::{Entry, Interface, Item, Type};

/// Why a step cannot be put to some language.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Inexpressible(pub String);

#[derive(Clone)]
pub enum Meaning<'i> {
    Unknown,
    /// A number, a text or a collection that a step wrote out.
    Plain,
    /// A function or a class itself, not yet called.
    Declared(&'i Item),
    Of(Type),
}

impl<'i> Meaning<'i> {
    /// What `item` means where it is named, and not called.
    pub fn of_item(item: &'i Item) -> Meaning<'i> {
        if item.is_read() { Meaning::Of(item.result()) } else { Meaning::Declared(item) }
    }

    /// The class that this is, or is an instance of.
    pub fn class(&self, interface: &'i Interface) -> Option<&'i Item> {
        match self {
            Meaning::Declared(item) if item.is_class() => Some(item),
            Meaning::Of(Type::Optional(kind)) => interface.class(kind),
            Meaning::Of(kind) => interface.class(kind),
            _ => None,
        }
    }

    /// What `.name` could be. There is more than one only if the interface does not say which class this is of.
    pub fn members(&self, name: &str, interface: &'i Interface) -> Vec<Entry<'i>> {
        let entry = |class: &'i Item| Some(Entry { class: Some(class), item: class.member(name)? });
        if let Some(class) = self.class(interface) {
            return entry(class).into_iter().collect();
        }
        match self {
            Meaning::Unknown | Meaning::Of(Type::Any | Type::Union(_) | Type::Named(_) | Type::Optional(_)) => {
                interface.items.iter().filter_map(entry).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What `[index]` gives, for anything but a class.
    pub fn item(&self) -> Meaning<'i> {
        match self {
            Meaning::Of(Type::List(item) | Type::Dict(_, item)) => Meaning::Of(Type::clone(item)),
            Meaning::Plain => Meaning::Plain,
            _ => Meaning::Unknown,
        }
    }
}
