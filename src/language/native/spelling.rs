//! How each language would write the interface: in a starter, and to tell a student what is wanted.

use super::dialect::Dialect;
use crate::interface::{Entry, Interface, Item, Type};

const KEYWORDS: &str = "alignas alignof asm auto bool case catch char concept const constexpr default delete do double \
    enum explicit export extern false float friend goto inline int long mutable namespace new operator private protected \
    public register requires restrict short signed sizeof static struct switch template this throw true typedef typeid \
    typename union unsigned using virtual void volatile xor";
/// Each with a name that it declares.
const HEADERS: [(&str, &str); 10] = [
    ("assert.h", "assert("),
    ("map", "std::map<"),
    ("optional", "std::optional<"),
    ("set", "std::set<"),
    ("sstream", "std::ostringstream"),
    ("stdexcept", "std::logic_error"),
    ("string", "std::string"),
    ("tuple", "std::tuple<"),
    ("utility", "std::pair<"),
    ("vector", "std::vector<"),
];

pub fn identifier(name: &str) -> String {
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { format!("{name}_") } else { name.to_owned() }
}

/// The names that a member may have, the usual one first.
pub fn names_for(item: &Item) -> Vec<String> {
    let names: &[&str] = match item.name.as_str() {
        "__len__" => &["size", "length", "len", "count"],
        "__str__" => &["to_string", "str"],
        "__getitem__" => &["get", "at"],
        "__setitem__" => &["set", "put"],
        name => &[name.strip_prefix("__").and_then(|name| name.strip_suffix("__")).unwrap_or(name)],
    };
    names.iter().map(|name| identifier(name)).collect()
}

/// The lines that include what `source` needs.
pub fn includes_for(source: &str) -> String {
    let needed = HEADERS.iter().filter(|(_, name)| source.contains(name));
    needed.map(|(header, _)| format!("#include <{header}>\n")).collect()
}

/// `integer` is the type to use for an `int`, and `class` spells a class.
pub fn cpp_type(kind: &Type, integer: &str, class: &dyn Fn(&str) -> Option<String>) -> Option<String> {
    let inner = |kind: &Type| cpp_type(kind, integer, class);
    Some(match kind {
        Type::None => "void".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Int => integer.to_owned(),
        Type::Float => "double".to_owned(),
        Type::Str => "std::string".to_owned(),
        Type::List(item) => format!("std::vector<{}>", inner(item)?),
        Type::Set(item) => format!("std::set<{}>", inner(item)?),
        Type::Dict(key, item) => format!("std::map<{}, {}>", inner(key)?, inner(item)?),
        Type::Tuple(parts) => {
            let parts: Vec<String> = parts.iter().map(inner).collect::<Option<_>>()?;
            format!("std::{}<{}>", if parts.len() == 2 { "pair" } else { "tuple" }, parts.join(", "))
        }
        Type::Optional(kind) if matches!(**kind, Type::Named(_)) => format!("{}*", inner(kind)?),
        Type::Optional(kind) => format!("std::optional<{}>", inner(kind)?),
        Type::Named(name) => class(name)?,
        Type::Any | Type::Bytes | Type::Union(_) => return None,
    })
}

/// For a list it is that of the pointer alone.
fn c_type(kind: &Type, interface: &Interface) -> Option<String> {
    Some(match kind {
        Type::None => "void".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Int => "long long".to_owned(),
        Type::Float => "double".to_owned(),
        Type::Str => "char*".to_owned(),
        Type::List(item) if list_depth(kind) <= 2 => format!("{}*", c_type(item, interface)?),
        Type::Optional(kind) => match &**kind {
            Type::Named(name) => format!("{}*", identifier(&interface.item(name)?.name)),
            Type::Str | Type::List(_) => c_type(kind, interface)?,
            Type::Bool | Type::Int | Type::Float => format!("{}*", c_type(kind, interface)?),
            _ => return None,
        },
        Type::Named(name) if interface.class(kind)?.fields().next().is_none() => format!("{}*", identifier(name)),
        Type::Named(name) => identifier(name),
        _ => return None,
    })
}

pub fn unwrapped(kind: &Type) -> &Type {
    if let Type::Optional(inner) = kind { inner } else { kind }
}

/// How many lengths go with it, where a list is a pointer.
pub fn list_depth(kind: &Type) -> usize {
    if let Type::List(item) = unwrapped(kind) { 1 + list_depth(item) } else { 0 }
}

#[derive(Clone, Copy)]
pub struct Spelling<'i> {
    pub dialect: Dialect,
    pub interface: &'i Interface,
}

impl Spelling<'_> {
    fn usual_type(self, kind: &Type) -> Option<String> {
        let class = |name: &str| self.interface.item(name).filter(|item| item.is_class()).map(|_| identifier(name));
        match self.dialect {
            Dialect::C => c_type(kind, self.interface),
            Dialect::Cpp => cpp_type(kind, "long long", &class),
        }
    }

    /// A field or a parameter, with any lengths that go with it.
    pub fn variables(self, name: &str, kind: &Type, is_parameter: bool) -> Vec<String> {
        let mut spelled = self.usual_type(kind).unwrap_or_default();
        let is_shared = matches!(kind, Type::List(_) | Type::Set(_) | Type::Dict(..) | Type::Named(_));
        match (self.dialect, kind) {
            _ if !is_parameter => {}
            (Dialect::C, Type::Str) => spelled.insert_str(0, "const "),
            (Dialect::C, Type::Named(_)) if !spelled.ends_with('*') => spelled.push('*'),
            (Dialect::Cpp, Type::Str) => spelled = format!("const {spelled}&"),
            (Dialect::Cpp, _) if is_shared => spelled.push('&'),
            _ => {}
        }
        let mut variables = vec![format!("{spelled} {}", identifier(name))];
        if self.dialect == Dialect::C {
            let lengths = ["length", "width"].iter().take(list_depth(kind));
            variables.extend(lengths.map(|length| format!("size_t {name}_{length}")));
        }
        variables
    }

    /// As it would stand in its class, with no body.
    pub fn declaration(self, Entry { class, item }: Entry) -> String {
        let (name, result) = (&names_for(item)[0], self.usual_type(&item.result()).unwrap_or_default());
        let qualifier = if class.is_some() && item.is_static() { "static " } else { "" };
        if item.is_field() || (item.is_read() && (class.is_none() || item.is_static())) {
            return format!("{qualifier}{result} {name}");
        }
        let parameters = item.parameters();
        let mut list: Vec<String> = parameters.iter().flat_map(|it| self.variables(&it.name, &it.kind, true)).collect();
        if self.dialect == Dialect::C {
            let lengths = ["size_t* result_length", "size_t** result_widths"];
            list.extend(lengths.into_iter().take(list_depth(&item.result())).map(str::to_owned));
        }
        let list = if list.is_empty() && self.dialect == Dialect::C { "void".to_owned() } else { list.join(", ") };
        if item.is_class() { format!("{name}({list})") } else { format!("{qualifier}{result} {name}({list})") }
    }

    /// In backticks.
    pub fn wanted(self, entry: Entry) -> String {
        let name = identifier(&entry.item.name);
        match (entry.class, self.dialect) {
            (Some(class), _) => format!("`{}` in `{}`", self.declaration(entry), class.name),
            (None, _) if !entry.item.is_class() => format!("`{}`", self.declaration(entry)),
            (None, Dialect::Cpp) if entry.item.member("__init__").is_some() => {
                format!("`class {name}`, with a public `{}`", self.declaration(entry))
            }
            (None, _) => {
                let fields = entry.item.fields().flat_map(|field| self.variables(&field.name, &field.kind, false));
                format!("`struct {name} {{{} }}`", fields.map(|field| format!(" {field};")).collect::<String>())
            }
        }
    }

    pub fn cannot_implement(self) -> Option<String> {
        self.interface.entries().find_map(|entry| {
            let (item, parameters) = (entry.item, entry.item.parameters());
            let mut kinds = parameters.iter().map(|parameter| parameter.kind.clone()).chain([item.result()]);
            let is_typed = kinds.all(|kind| self.usual_type(&kind).is_some());
            let is_made_of_fields = parameters.iter().all(|it| item.member(&it.name).is_some_and(Item::is_field));
            let deepest_list = match entry.class {
                Some(_) => 1,
                None if item.is_read() => 0,
                None => 2,
            };
            let reason = match self.dialect {
                _ if parameters.iter().any(|parameter| parameter.is_variadic) => "takes any number of arguments",
                Dialect::C if entry.class.is_some() && !item.is_field() => "is no field, and a struct has only fields",
                Dialect::C if item.is_class() && !is_made_of_fields => "is made from more than its fields",
                Dialect::C if list_depth(&item.result()) > deepest_list => {
                    "gives a list whose length it has no way to tell"
                }
                _ if is_typed => return None,
                Dialect::C => {
                    "needs a full set of types, from int, float, bool, str, None, list, a list of lists, \
                     `T | None` and classes"
                }
                Dialect::Cpp => {
                    "needs a full set of types, from int, float, bool, str, None, list, tuple, set, dict, `T | None` \
                     and classes"
                }
            };
            Some(format!("`{}` {reason}", entry.path()))
        })
    }
}
