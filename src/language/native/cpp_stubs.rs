//! The ways to call C++. `harness/calls.hpp` does the converting, by the types that the compiler sees.

use super::arguments::{self, Given};
use super::dialect::Dialect;
use super::lookup::Found;
use super::outline::Kind;
use super::sources::Sources;
use super::spelling::{self, Spelling};
use super::stubs::{self, Plan, Purpose, quoted};
use super::tokens::contains;
use crate::interface::{Entry, Interface, Item, Parameter, Type};

/// What to call a template with, and then an overloaded function.
const INTEGERS: [&str; 2] = ["long long", "int"];

pub struct CppStubs<'s> {
    pub sources: &'s Sources<'s>,
    pub interface: &'s Interface,
}

impl<'s> CppStubs<'s> {
    pub fn plan(&self, purpose: Purpose) -> Plan<'s> {
        let (mut plan, Entry { class, item }) = (Plan::default(), purpose.entry());
        if class.is_none() && !item.is_class() {
            self.global(&mut plan, item);
            return plan;
        }
        let class = class.unwrap_or(item);
        let Some(theirs) = self.sources.class(&class.name) else { return plan };
        match purpose {
            Purpose::Entry(Entry { class: None, .. }) => self.constructor(&mut plan, class, theirs),
            Purpose::Entry(_) => self.member(&mut plan, class, theirs, item),
            Purpose::Setter(_) => self.setter(&mut plan, class, theirs, item),
            Purpose::NodeMaker(_) => {
                let content = class.fields().next().map(|field| self.kind(&field.kind)).unwrap_or_default();
                let types = [self.kind(&class.result()), self.class_type(&class.name), content].join(", ");
                let complaint = quoted(&format!("`{}` needs a public constructor that takes its value", class.name));
                plan.add(theirs, format!("return _grade::made_node<{types}>(_grade_given[1], {complaint});"));
            }
        }
        plan
    }

    /// Its counterpart in `calls.hpp`.
    fn kind(&self, kind: &Type) -> String {
        let template = |name: &str, parts: &[&Type]| {
            format!("_grade::{name}<{}>", parts.iter().map(|part| self.kind(part)).collect::<Vec<_>>().join(", "))
        };
        match kind {
            Type::Bool => "_grade::Bool".to_owned(),
            Type::Float => "_grade::Float".to_owned(),
            Type::Str => "_grade::Str".to_owned(),
            Type::List(item) => template("List", &[item]),
            Type::Set(item) => template("Set", &[item]),
            Type::Dict(key, item) => template("Dict", &[key, item]),
            Type::Tuple(parts) => template("Tuple", &parts.iter().collect::<Vec<_>>()),
            Type::Optional(inner) => template("Maybe", &[inner]),
            Type::Named(name) => {
                format!("_grade::Object<{}, {}>", stubs::class_number(self.interface, name), self.class_type(name))
            }
            _ => "_grade::Int".to_owned(),
        }
    }

    fn usual_type(&self, kind: &Type, integer: &str) -> String {
        spelling::cpp_type(kind, integer, &|name| Some(self.class_type(name))).unwrap_or_default()
    }

    /// The student's type for one of the interface's classes.
    fn class_type(&self, name: &str) -> String {
        let (Some(theirs), Some(class)) = (self.sources.class(name), self.interface.item(name)) else {
            return format!("::{name}");
        };
        let path = qualified(theirs);
        if theirs.template_parameters == 0 {
            // A function of the same name would hide it.
            let keyword = theirs.before.first().filter(|_| theirs.kind == Kind::Class);
            return format!("{} {path}", keyword.map_or("", |keyword| keyword.text));
        }
        let contents = contents_of(class);
        let argument = |at: usize| contents.get(at).or(contents.last()).unwrap_or(&Type::Int);
        // With its methods in a source of their own, it exists only for the types that are named there.
        let made_for = self.sources.instantiations(theirs);
        let integer = if made_for.contains(&"int") && !made_for.contains(&"long") { "int" } else { INTEGERS[0] };
        let plain = |at| spelling::cpp_type(argument(at), integer, &|name| self.sources.class(name).map(qualified));
        let arguments: Vec<String> = (0..theirs.template_parameters).filter_map(plain).collect();
        format!("{path}<{}>", arguments.join(", "))
    }

    fn receiver(&self, class: &Item) -> String {
        format!("{}::self(_grade_given[0])", self.kind(&class.result()))
    }

    fn returning(&self, item: &Item, expression: &str) -> String {
        match item.result() {
            Type::None => format!("(void)({expression});\nreturn _grade_new(_GRADE_NONE);"),
            kind => format!("return {}::to({expression});", self.kind(&kind)),
        }
    }

    /// Lists of arguments for what has `overloads`, and whose address is that of `path`.
    fn argument_lists(&self, wanted: &[Parameter], overloads: &[Found], path: Option<&str>) -> Vec<String> {
        let declared = arguments::required(&overloads[0].parameters);
        let has_pointers = declared.iter().any(|parameter| arguments::is_pointer(parameter));
        let with_lengths = arguments::arrange(wanted, declared).filter(|_| has_pointers);
        let order = with_lengths.unwrap_or_else(|| (0..wanted.len()).map(Given::Value).collect());
        let list = |write: &dyn Fn(usize, &Type, &str, &str) -> String| {
            let argument = |(position, given): (usize, &Given)| {
                let (at, kind, tag) = match *given {
                    Given::Value(at) => (at, &wanted[at].kind, self.kind(&wanted[at].kind)),
                    Given::Length(at) => (at, &Type::Int, "_grade::Length".to_owned()),
                    Given::Width(at) => (at, &Type::Int, "_grade::Width".to_owned()),
                };
                write(position, kind, &tag, &format!("_grade_given[{}]", at + 1))
            };
            order.iter().enumerate().map(argument).collect::<Vec<_>>().join(", ")
        };
        let as_declared = |path: &str| {
            list(&|position, _, tag, value| {
                let rest = "::rest".repeat(position);
                format!("_grade::pass<{tag}, decltype(_grade::parameters(&{path})){rest}::first>({value})")
            })
        };
        let as_usual = |integer: &str, reference: &str| {
            list(&|_, kind, tag, value| {
                let reference = if matches!(kind, Type::Int | Type::Float | Type::Bool) { "" } else { reference };
                let spelled = self.usual_type(kind, integer);
                // A template cannot deduce a pointer from a vector.
                let pointer = spelled.strip_prefix("std::vector<").and_then(|inner| inner.strip_suffix('>'));
                match pointer.filter(|_| order.len() > wanted.len()) {
                    Some(item) => format!("_grade::pass<{tag}, {item}*>({value})"),
                    None => format!("_grade::pass<{tag}, {spelled}{reference}>({value})"),
                }
            })
        };
        let is_generic = |it: &Found| it.template_parameters > 0 || it.parameters.iter().any(|it| contains(it, "auto"));
        let unsettled = list(&|_, _, tag, value| format!("_grade::Unsettled<{tag}>{{{value}}}"));
        let mut lists = vec![unsettled, as_usual(INTEGERS[1], "&"), as_usual(INTEGERS[0], "")];
        if overloads.iter().any(is_generic) {
            lists.insert(0, as_usual(INTEGERS[0], "&"));
        } else if let Some(path) = path.filter(|_| overloads[0].kind == Kind::Function) {
            let is_alike = |other: &Found| {
                other.parameters.len() == overloads[0].parameters.len() && other.has_body != overloads[0].has_body
            };
            if overloads[1..].iter().all(is_alike) {
                // A prototype and its definition are likelier than overloads, and then no other list could do better.
                lists.insert(0, as_declared(path));
                lists.truncate(if overloads.len() == 1 && overloads[0].owner.is_none() { 1 } else { lists.len() });
            }
        }
        lists
    }

    fn global(&self, plan: &mut Plan<'s>, item: &Item) {
        let mut found = self.sources.global(&item.name, self.interface);
        let Some(&first) = found.first() else { return };
        found.retain(|other| other.name == first.name && other.owner == first.owner);
        // A friend that is defined in its class is found only by its bare name, from the types of its arguments.
        let is_friend = contains(first.before, "friend");
        let path = match first.kind {
            Kind::Macro => format!("{}{}", first.namespace, first.name),
            _ if is_friend => first.name.to_owned(),
            _ => qualified(first),
        };
        if item.is_read() {
            return plan
                .add(first, self.returning(item, &if first.kind == Kind::Function { path + "()" } else { path }));
        }
        let callee = match path.rsplit_once("::") {
            Some((class, name)) if first.owner.is_some() && !contains(first.before, "static") => {
                format!("_grade::kept(new {class}()).{name}")
            }
            _ => path.clone(),
        };
        // A recursive helper often has the same name, and more parameters.
        found.sort_by_key(|it| arguments::required(&it.parameters).len() != item.parameters().len());
        let release = if stubs::frees_its_argument(&item.name) && !item.parameters().is_empty() {
            "_grade_release(_grade_given[1]);\n"
        } else {
            ""
        };
        for list in self.argument_lists(&item.parameters(), &found, (!is_friend).then_some(&path)) {
            plan.add(found[0], format!("{release}{}", self.returning(item, &format!("{callee}({list})"))));
        }
    }

    fn constructor(&self, plan: &mut Plan<'s>, class: &Item, theirs: Found<'s>) {
        let (kind, spelled, wanted) = (self.kind(&class.result()), self.class_type(&class.name), class.parameters());
        let complaint = Spelling { dialect: Dialect::Cpp, interface: self.interface }
            .declaration(Entry { class: None, item: class });
        let complaint = quoted(&format!("`{}` needs a public constructor like `{complaint}`", theirs.name));
        let empty = format!("_grade::made_empty<{kind}, {spelled}>({complaint})");
        let mut constructors = self.sources.members(theirs, theirs.name, Kind::Function);
        constructors.retain(|constructor| !constructor.parameters.is_empty());
        constructors.sort_by_key(|constructor| constructor.parameters.len() != wanted.len());
        if wanted.is_empty() {
            return plan.add(theirs, format!("return {empty};"));
        }
        let by_fields = stubs::filling_in(class).map(|rest| format!("_grade_value *_grade_made = {empty};\n{rest}"));
        let takes_enough = constructors.iter().any(|constructor| constructor.parameters.len() >= wanted.len());
        if let Some(source) =
            by_fields.filter(|_| !takes_enough && !contains(theirs.before, ":") && theirs.kind == Kind::Class)
        {
            return plan.add(theirs, source);
        }
        // It may be inherited.
        constructors.push(theirs);
        for list in self.argument_lists(&wanted, &constructors, None) {
            plan.add(
                constructors[0],
                format!("using _grade_made = {spelled};\nreturn {kind}::made(new _grade_made({list}));"),
            );
        }
    }

    fn member(&self, plan: &mut Plan<'s>, class: &Item, theirs: Found<'s>, item: &Item) {
        let (receiver, wanted) = (self.receiver(class), item.parameters());
        let alias = format!("using _grade_owner = {};\n", self.class_type(&class.name));
        let access = |member: Found| {
            let is_static = contains(member.before, "static") || member.kind == Kind::Macro;
            if is_static { format!("_grade_owner::{}", member.name) } else { format!("{receiver}.{}", member.name) }
        };
        let mut names = spelling::names_for(item);
        if wanted.is_empty() && (item.is_read() || item.name == "__len__") {
            names.extend(names.clone().iter().flat_map(|name| [format!("get_{name}"), format!("is_{name}")]));
        }
        for name in &names {
            let mut overloads = self.sources.members(theirs, name, Kind::Function);
            overloads.retain(|overload| {
                overload.name != theirs.name
                    && (!item.is_read() || arguments::required(&overload.parameters).is_empty())
            });
            overloads.sort_by_key(|overload| arguments::required(&overload.parameters).len() != wanted.len());
            let Some(&first) = overloads.first() else { continue };
            for list in self.argument_lists(&wanted, &overloads, Some(&format!("_grade_owner::{}", first.name))) {
                plan.add(first, format!("{alias}{}", self.returning(item, &format!("{}({list})", access(first)))));
            }
        }
        if item.is_read() || item.name == "__len__" {
            let kinds = names.iter().flat_map(|name| [(name, Kind::Variable), (name, Kind::Macro)]);
            for variable in kinds.flat_map(|(name, kind)| self.sources.members(theirs, name, kind)).take(2) {
                // A `static const` may have a value and yet no address.
                let is_number = matches!(item.result(), Type::Int | Type::Float | Type::Bool);
                let value = if is_number {
                    format!("std::decay_t<decltype({0})>({0})", access(variable))
                } else {
                    access(variable)
                };
                let source = format!("{alias}{}", self.returning(item, &value));
                plan.add(variable, source);
                // A public field is read where it is, so that a change to it reaches the original.
                if variable.is_public {
                    plan.ways.rotate_right(1);
                }
            }
        }
        self.operator(plan, &receiver, theirs, item);
    }

    fn operator(&self, plan: &mut Plan<'s>, receiver: &str, theirs: Found<'s>, item: &Item) {
        let wanted = item.parameters();
        for integer in INTEGERS.into_iter().rev() {
            let pass = |(at, it): (usize, &Parameter)| {
                format!(
                    "_grade::pass<{}, const {}&>(_grade_given[{}])",
                    self.kind(&it.kind),
                    self.usual_type(&it.kind, integer),
                    at + 1
                )
            };
            let given: Vec<String> = wanted.iter().enumerate().map(pass).collect();
            let expression = match (item.name.as_str(), &given[..]) {
                ("__str__", []) => format!(
                    "[&] {{ std::ostringstream _grade_text; _grade_text << {receiver}; return _grade_text.str(); }}()"
                ),
                ("__getitem__", [index]) => format!("{receiver}[{index}]"),
                ("__setitem__", [index, value]) => format!("{receiver}[{index}] = {value}"),
                ("__call__", _) => format!("{receiver}({})", given.join(", ")),
                (name, [other]) => match OPERATORS.iter().find(|(method, _)| *method == name) {
                    Some((_, symbol)) => format!("{receiver} {symbol} {other}"),
                    None => return,
                },
                _ => return,
            };
            plan.add(theirs, self.returning(item, &expression));
            if item.name == "__str__" {
                plan.add(theirs, self.returning(item, &format!("{receiver}.operator std::string()")));
            }
        }
    }

    fn setter(&self, plan: &mut Plan<'s>, class: &Item, theirs: Found<'s>, field: &Item) {
        let (receiver, kind) = (self.receiver(class), self.kind(&field.result()));
        let variable = self.sources.members(theirs, &field.name, Kind::Variable).first().copied();
        let method = self.sources.members(theirs, &format!("set_{}", field.name), Kind::Function).first().copied();
        if let Some(method) = method.filter(|_| !variable.is_some_and(|variable| variable.is_public)) {
            let call = format!("{receiver}.{}(_grade::Unsettled<{kind}>{{_grade_given[1]}});", method.name);
            plan.add(method, format!("{call}\nreturn _grade_new(_GRADE_NONE);"));
        }
        // Most fields are never assigned to, so that is no reason to compile again.
        let name = variable.map_or_else(|| spelling::identifier(&field.name), |variable| variable.name.to_owned());
        let place = format!("[](auto &_grade_it) -> decltype((_grade_it.{name})) {{ return _grade_it.{name}; }}");
        let complaint =
            format!("`{}::{name}` cannot be assigned to. Make it public, or add `set_{}`", theirs.name, field.name);
        plan.add(
            theirs,
            format!("return _grade::assign<{kind}>({receiver}, {place}, _grade_given[1], {});", quoted(&complaint)),
        );
    }
}

const OPERATORS: [(&str, &str); 11] = [
    ("__eq__", "=="),
    ("__ne__", "!="),
    ("__lt__", "<"),
    ("__le__", "<="),
    ("__gt__", ">"),
    ("__ge__", ">="),
    ("__add__", "+"),
    ("__sub__", "-"),
    ("__mul__", "*"),
    ("__truediv__", "/"),
    ("__mod__", "%"),
];

fn qualified(declaration: Found) -> String {
    let owner = declaration.owner.map(|owner| format!("{owner}::")).unwrap_or_default();
    format!("::{}{owner}{}", declaration.namespace, declaration.name)
}

/// The types that a class template is likely to be for, in order: what its methods take, and then what it holds.
fn contents_of(class: &Item) -> Vec<Type> {
    let methods = class.all_members().filter(|member| !member.is_constructor());
    let mut kinds: Vec<Type> = methods.flat_map(|method| method.parameters().into_owned()).map(|it| it.kind).collect();
    kinds.extend(class.fields().chain(class.parameters().into_owned()).map(|it| it.kind));
    let mut contents = Vec::new();
    for kind in kinds {
        let kind = if let Type::List(item) = kind { *item } else { kind };
        if !contents.contains(&kind) && !kind.names().contains(&class.name.as_str()) {
            contents.push(kind);
        }
    }
    contents
}
