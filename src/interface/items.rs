//! The classes, functions and variables of an interface.

use super::types::Type;
use crate::value::Value;

#[derive(Clone, Debug, Default)]
pub struct Interface {
    /// The stub as written.
    pub text: String,
    pub imports: Vec<String>,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    /// Each as written, with its `@`.
    pub decorators: Vec<String>,
    /// The declaration as written, without a closing colon.
    pub header: String,
    pub doc: Option<String>,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    Class(Class),
    Function(Function),
    /// An attribute or a constant.
    Variable(Variable),
}

#[derive(Clone, Debug)]
pub struct Class {
    pub bases: Vec<String>,
    /// Whether it is made from its fields, as a dataclass is.
    pub is_record: bool,
    pub members: Vec<Item>,
    /// The members of its bases that it does not declare again.
    pub inherited: Vec<Item>,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Without `self`.
    pub parameters: Vec<Parameter>,
    pub result: Type,
    pub is_static: bool,
    pub is_property: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub kind: Type,
    pub is_static: bool,
    pub default: DefaultValue,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
    pub default: DefaultValue,
    /// `*args` or `**options`.
    pub is_variadic: bool,
}

#[derive(Clone, Debug)]
pub enum DefaultValue {
    Required,
    Literal(Value),
    /// By an expression that only Python can work out.
    Computed,
}

/// One thing that a step can call or read. A compiled harness knows it by its position in [`Interface::entries`].
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// The class that `item` is a member of.
    pub class: Option<&'a Item>,
    pub item: &'a Item,
}

impl Item {
    /// A class's own members, as it declares them.
    pub fn members(&self) -> &[Item] {
        if let Shape::Class(class) = &self.shape { &class.members } else { &[] }
    }

    /// A class's inherited members, and then its own.
    pub fn all_members(&self) -> impl Iterator<Item = &Item> {
        let inherited: &[Item] = if let Shape::Class(class) = &self.shape { &class.inherited } else { &[] };
        inherited.iter().chain(self.members())
    }

    pub fn member(&self, name: &str) -> Option<&Item> {
        self.all_members().find(|member| member.name == name)
    }

    pub fn is_class(&self) -> bool {
        matches!(self.shape, Shape::Class(_))
    }

    pub fn is_constructor(&self) -> bool {
        self.name == "__init__"
    }

    /// Whether this member belongs to the class and not to an instance.
    pub fn is_static(&self) -> bool {
        matches!(
            self.shape,
            Shape::Function(Function { is_static: true, .. }) | Shape::Variable(Variable { is_static: true, .. })
        )
    }

    /// Whether each instance has one of its own.
    pub fn is_field(&self) -> bool {
        matches!(self.shape, Shape::Variable(Variable { is_static: false, .. }))
    }

    /// Whether a step reads this without calling it.
    pub fn is_read(&self) -> bool {
        matches!(self.shape, Shape::Variable(_) | Shape::Function(Function { is_property: true, .. }))
    }

    /// What calling or reading this gives.
    pub fn result(&self) -> Type {
        match &self.shape {
            Shape::Class(_) => Type::Named(self.name.clone()),
            Shape::Function(Function { result: kind, .. }) | Shape::Variable(Variable { kind, .. }) => kind.clone(),
        }
    }

    /// What calling this takes. For a class, that is its `__init__`'s parameters or a record's fields.
    pub fn parameters(&self) -> std::borrow::Cow<'_, [Parameter]> {
        match (&self.shape, self.member("__init__")) {
            (Shape::Function(function), _) => (&function.parameters).into(),
            (_, Some(constructor)) => constructor.parameters(),
            (Shape::Class(class), None) if class.is_record => self.fields().collect(),
            _ => Vec::new().into(),
        }
    }

    pub fn is_enum(&self) -> bool {
        matches!(&self.shape, Shape::Class(class) if class.bases.iter().any(|base| base.ends_with("Enum") || base.ends_with("Flag")))
    }

    /// Whether this is a class of nodes: its first field is a value, and the rest hold others of its kind.
    pub fn is_linked(&self) -> bool {
        let is_own = |kind: &Type| matches!(kind, Type::Named(name) if *name == self.name || name == "Self");
        let is_link =
            |field: Parameter| matches!(&field.kind, Type::Optional(inner) if is_own(inner)) || is_own(&field.kind);
        self.fields().nth(1).is_some() && self.fields().skip(1).all(is_link)
    }

    /// The attributes that each instance of a class has.
    pub fn fields(&self) -> impl Iterator<Item = Parameter> {
        self.all_members().filter_map(|member| match &member.shape {
            Shape::Variable(Variable { kind, is_static: false, default }) => {
                let (name, kind, default) = (member.name.clone(), kind.clone(), default.clone());
                Some(Parameter { name, kind, default, is_variadic: false })
            }
            _ => None,
        })
    }
}

impl Interface {
    /// Has a class that declares only fields be made from them, if `is_given_arguments` says so of its name.
    pub fn infer_records(&mut self, is_given_arguments: impl Fn(&str) -> bool) {
        for item in &mut self.items {
            let has_only_fields = item.fields().next().is_some() && item.member("__init__").is_none();
            if let Shape::Class(class) = &mut item.shape {
                class.is_record |= has_only_fields && is_given_arguments(&item.name);
            }
        }
    }

    pub fn new(text: String, imports: Vec<String>, items: Vec<Item>) -> Interface {
        let mut interface = Interface { text, imports, items: Vec::new() };
        for mut item in items {
            if let Shape::Class(class) = &mut item.shape {
                class.inherited = interface.inherited_by(class);
            }
            interface.items.push(item);
        }
        interface
    }

    fn inherited_by(&self, class: &Class) -> Vec<Item> {
        let mut inherited = Vec::<Item>::new();
        for member in class.bases.iter().filter_map(|base| self.item(base)).flat_map(Item::all_members) {
            if !class.members.iter().chain(&inherited).any(|other| other.name == member.name) {
                inherited.push(member.clone());
            }
        }
        inherited
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.name == name)
    }

    /// The class that `kind` names, if it is one of ours.
    pub fn class(&self, kind: &Type) -> Option<&Item> {
        let Type::Named(name) = kind else { return None };
        self.item(name).filter(|item| item.is_class())
    }

    /// Whether `name` is an item, or is imported.
    pub fn declares(&self, name: &str) -> bool {
        self.item(name).is_some() || self.imports.iter().any(|line| crate::text::words(line).any(|word| word == name))
    }

    /// The classes whose instances are compared by their fields.
    pub fn comparable(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| !item.is_enum() && item.fields().next().is_some())
    }

    /// Whether an instance of `class` may hold another, however indirectly.
    pub fn holds_itself(&self, class: &Item) -> bool {
        let (mut pending, mut held) = (vec![class], Vec::<&str>::new());
        while let Some(holder) = pending.pop() {
            for field in holder.fields() {
                for item in field.kind.names().into_iter().filter_map(|name| self.item(name)) {
                    if !held.contains(&item.name.as_str()) {
                        held.push(&item.name);
                        pending.push(item);
                    }
                }
            }
        }
        held.contains(&class.name.as_str())
    }

    /// Every `NAME` and `NAME.ATTRIBUTE` that is written in the stub.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for item in &self.items {
            paths.push(item.name.clone());
            paths.extend(item.members().iter().map(|member| format!("{}.{}", item.name, member.name)));
        }
        paths
    }

    /// Each item, with a class's members after it. The class itself stands for its constructor.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.items.iter().flat_map(|item| {
            let members = item.all_members().filter(|member| !member.is_constructor());
            let members = members.map(move |member| Entry { class: Some(item), item: member });
            [Entry { class: None, item }].into_iter().chain(members)
        })
    }
}

impl Entry<'_> {
    /// `name` or `Class.name`.
    pub fn path(&self) -> String {
        match self.class {
            Some(class) => format!("{}.{}", class.name, self.item.name),
            None => self.item.name.clone(),
        }
    }
}

/// The first of the `items` that a language would give each `name`, for one that has no overloading.
pub fn distinct<'a>(items: impl IntoIterator<Item = &'a Item>, name: impl Fn(&Item) -> String) -> Vec<&'a Item> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| seen.insert(name(item))).collect()
}
