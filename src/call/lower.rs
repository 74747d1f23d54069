//! Turns the steps of one case into flat operations, for one way of making calls.

use std::borrow::Cow;
use std::collections::HashMap;

use super::action::Operations;
use super::arguments;
use super::expr::{Conversion, Expr};
use super::operation::{Arguments, Calls, Fate, Operand, Operation, Target};
use super::resolve::{Inexpressible, Meaning};
use crate::interface::{Entry, Interface, Item, Parameter, Type};
use crate::value::Value;

#[derive(Clone)]
pub struct Lowering<'i> {
    interface: &'i Interface,
    calls: Calls,
    /// For each name bound so far, its slot and what it holds.
    names: HashMap<String, (usize, Meaning<'i>)>,
}

impl<'i> Lowering<'i> {
    pub fn new(interface: &'i Interface, calls: Calls) -> Lowering<'i> {
        Lowering { interface, calls, names: HashMap::new() }
    }

    pub fn step<'a>(&mut self, expr: &'a Expr, fate: Fate) -> Result<Operations<'a>, Inexpressible> {
        let mut step = StepLowering { case: self, list: Vec::new() };
        let (last, meaning) = step.operand(expr)?;
        let mut list = step.list;
        if !matches!(last, Operand::Result(_)) {
            list.push(Operation::Value(last));
        }
        let target = match fate {
            Fate::Drop => Target::Drop,
            Fate::Show => Target::Show,
            Fate::Bind(name) => {
                let slot = self.names.get(name).map_or(self.names.len(), |(slot, _)| *slot);
                self.names.insert(name.to_owned(), (slot, meaning));
                if self.calls == Calls::ByName { Target::Name(name.to_owned()) } else { Target::Slot(slot) }
            }
        };
        Ok(Operations { calls: self.calls, target, list })
    }

    /// The type that the interface gives `expr`, after the steps so far.
    pub fn type_of(&self, expr: &Expr) -> Type {
        match (StepLowering { case: self, list: Vec::new() }).operand(expr) {
            Ok((_, Meaning::Of(kind))) => kind,
            _ => Type::Any,
        }
    }
}

struct StepLowering<'c, 'i, 'a> {
    case: &'c Lowering<'i>,
    list: Vec<Operation<'a>>,
}

type Lowered<'a, 'i> = Result<(Operand<'a>, Meaning<'i>), Inexpressible>;

impl<'i, 'a> StepLowering<'_, 'i, 'a> {
    /// Adds the operations that `expr` needs, and gives what stands for its value.
    fn operand(&mut self, expr: &'a Expr) -> Lowered<'a, 'i> {
        match expr {
            Expr::Value(value @ Value::Nodes(nodes)) => {
                Ok((Operand::Value(Cow::Borrowed(value)), Meaning::Of(Type::Named(nodes.class.clone()))))
            }
            Expr::Value(value) => Ok((Operand::Value(Cow::Borrowed(value)), Meaning::Plain)),
            // A Python statement may have bound it, which tells nothing of what it holds.
            Expr::Local(name) if self.case.calls == Calls::ByName => Ok((
                Operand::Name(name),
                self.case.names.get(name).map_or(Meaning::Unknown, |(_, meaning)| meaning.clone()),
            )),
            Expr::Local(name) => match self.case.names.get(name) {
                Some((slot, meaning)) => Ok((Operand::Slot(*slot), meaning.clone())),
                None => Err(Inexpressible(format!("no step has bound `{name}`"))),
            },
            Expr::Global(name) => self.global(name),
            Expr::Builtin(name) if self.case.calls == Calls::ByName => {
                self.add(Operation::Builtin(name), Meaning::Unknown)
            }
            Expr::Builtin(name) => Err(Inexpressible(format!("it has no `{name}`"))),
            Expr::Attr(owner, name) => self.attribute(owner, name),
            Expr::Index(owner, index) => self.item(owner, index),
            Expr::Call(callee, plain, keywords) => self.call(callee, plain, keywords),
            Expr::Assign(place, value) => {
                let (value, _) = self.operand(value)?;
                self.assign(place, value)
            }
            Expr::Source(source) if self.case.calls == Calls::ByName => {
                self.add(Operation::Python(source), Meaning::Unknown)
            }
            Expr::Source(_) => Err(Inexpressible("only Python can run it".to_owned())),
            Expr::Convert(conversion, value) => self.convert(*conversion, value),
            Expr::Items(kind, items) => {
                Ok((Operand::Items(*kind, self.operands(items)?), Meaning::Of(list_of_anything())))
            }
            Expr::Dict(pairs) => {
                let items = self.operands(pairs.iter().flat_map(|(key, value)| [key, value]))?;
                Ok((Operand::Dict(items), Meaning::Of(Type::Dict(Type::Any.into(), Type::Any.into()))))
            }
        }
    }

    fn operands(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<Vec<Operand<'a>>, Inexpressible> {
        exprs.into_iter().map(|expr| Ok(self.operand(expr)?.0)).collect()
    }

    fn add(&mut self, operation: Operation<'a>, meaning: Meaning<'i>) -> Lowered<'a, 'i> {
        self.list.push(operation);
        Ok((Operand::Result(self.list.len() - 1), meaning))
    }

    fn global(&mut self, name: &'a str) -> Lowered<'a, 'i> {
        let item = self.case.interface.item(name);
        if self.case.calls != Calls::ByEntry {
            return self.add(Operation::Global(name), item.map_or(Meaning::Unknown, Meaning::of_item));
        }
        match item {
            Some(item) if item.is_read() => self.enter(Entry { class: None, item }, None, Vec::new()),
            Some(_) => Err(Inexpressible(format!("`{name}` can only be called"))),
            None => Err(undeclared(name)),
        }
    }

    /// What comes before a `.`. A class is no value in a compiled language, so there it needs no operand.
    fn owner(&mut self, expr: &'a Expr) -> Result<(Option<Operand<'a>>, Meaning<'i>), Inexpressible> {
        if let (Calls::ByEntry, Expr::Global(name)) = (self.case.calls, expr)
            && let Some(class) = self.case.interface.item(name).filter(|item| item.is_class())
        {
            return Ok((None, Meaning::Declared(class)));
        }
        let (operand, meaning) = self.operand(expr)?;
        Ok((Some(operand), meaning))
    }

    fn attribute(&mut self, owner: &'a Expr, name: &'a str) -> Lowered<'a, 'i> {
        let (owner, meaning) = self.owner(owner)?;
        let members = meaning.members(name, self.case.interface);
        match (self.case.calls, owner, &members[..]) {
            (Calls::ByEntry, owner, [entry]) => self.enter(*entry, owner, Vec::new()),
            (Calls::ByEntry, ..) | (_, None, _) => Err(undeclared(name)),
            (_, Some(owner), [entry]) => self.add(Operation::Attribute(owner, name), Meaning::of_item(entry.item)),
            (_, Some(owner), _) => self.add(Operation::Attribute(owner, name), Meaning::Unknown),
        }
    }

    fn item(&mut self, owner: &'a Expr, index: &'a Expr) -> Lowered<'a, 'i> {
        let ((owner, meaning), (index, _)) = (self.operand(owner)?, self.operand(index)?);
        let Some(class) = meaning.class(self.case.interface) else {
            return self.add(Operation::Item(owner, index), meaning.item());
        };
        match (self.case.calls, class.member("__getitem__")) {
            (Calls::ByEntry, Some(item)) => self.enter(Entry { class: Some(class), item }, Some(owner), vec![index]),
            (Calls::ByEntry, None) => Err(undeclared("__getitem__")),
            (_, item) => self.add(Operation::Item(owner, index), result_of(item)),
        }
    }

    fn assign(&mut self, place: &'a Expr, value: Operand<'a>) -> Lowered<'a, 'i> {
        let (Expr::Attr(whole, _) | Expr::Index(whole, _)) = place else {
            return Err(Inexpressible(format!("`{place}` cannot be assigned to")));
        };
        let (owner, meaning) = self.operand(whole)?;
        let is_by_entry = self.case.calls == Calls::ByEntry;
        match (place, meaning.class(self.case.interface)) {
            (Expr::Attr(_, name), _) if is_by_entry => {
                let field = meaning.members(name, self.case.interface).into_iter().find(|entry| entry.item.is_field());
                let field = field.ok_or_else(|| Inexpressible(format!("it needs a field `{name}` in `interface`")))?;
                if matches!(&value, Operand::Value(value) if !field.item.result().holds(value)) {
                    return Err(Inexpressible(format!(
                        "this value does not have the type that `interface` gives `{name}`"
                    )));
                }
                self.add(Operation::SetEntry(self.number(field)?, owner, value), Meaning::Plain)
            }
            (Expr::Index(_, index), Some(class)) if is_by_entry => {
                let item = class.member("__setitem__").ok_or_else(|| undeclared("__setitem__"))?;
                let (index, _) = self.operand(index)?;
                self.enter(Entry { class: Some(class), item }, Some(owner), vec![index, value])
            }
            (Expr::Index(_, index), _) => {
                let (index, _) = self.operand(index)?;
                self.add(Operation::SetItem(owner, index, value), Meaning::Plain)
            }
            (Expr::Attr(_, name), _) => self.add(Operation::SetAttribute(owner, name, value), Meaning::Plain),
            _ => Err(undeclared(&place.to_string())),
        }
    }

    fn convert(&mut self, conversion: Conversion, value: &'a Expr) -> Lowered<'a, 'i> {
        let (value, meaning) = self.operand(value)?;
        let name = conversion.name();
        match (self.case.calls, meaning.class(self.case.interface)) {
            (Calls::ByPosition | Calls::ByEntry, _) if conversion == Conversion::Repr => {
                Err(Inexpressible("it has no `repr`".to_owned()))
            }
            (Calls::ByEntry, Some(class)) => match class.member(&format!("__{name}__")) {
                Some(item) => self.enter(Entry { class: Some(class), item }, Some(value), Vec::new()),
                None => Err(Inexpressible(format!("`{name}` needs a `__{name}__` in `interface`"))),
            },
            (Calls::ByEntry, None)
                if conversion == Conversion::Str && !matches!(meaning, Meaning::Of(Type::Int | Type::Str)) =>
            {
                Err(Inexpressible("`str` takes an integer, or a class with a `__str__` in `interface`".to_owned()))
            }
            _ if conversion == Conversion::List => {
                self.add(Operation::Convert(conversion, value), Meaning::Of(list_of_anything()))
            }
            _ => self.add(Operation::Convert(conversion, value), Meaning::Plain),
        }
    }

    fn call(&mut self, callee: &'a Expr, plain: &'a [Expr], keywords: &'a [(String, Expr)]) -> Lowered<'a, 'i> {
        let interface = self.case.interface;
        let (subject, entries) = match callee {
            Expr::Attr(owner, name) => {
                let (owner, meaning) = self.owner(owner)?;
                (owner, meaning.members(name, interface))
            }
            Expr::Global(name) if self.case.calls == Calls::ByEntry => {
                (None, vec![Entry { class: None, item: interface.item(name).ok_or_else(|| undeclared(name))? }])
            }
            _ => match self.operand(callee)? {
                (function, Meaning::Declared(item)) => (Some(function), vec![Entry { class: None, item }]),
                (function, _) => (Some(function), Vec::new()),
            },
        };
        let mut given = Arguments { plain: self.operands(plain)?, keywords: Vec::new() };
        for (name, value) in keywords {
            given.keywords.push((name, self.operand(value)?.0));
        }
        if self.case.calls != Calls::ByName {
            let items: Vec<&Item> = entries.iter().map(|entry| entry.item).collect();
            given = Arguments { plain: arguments::in_order(callee, &items, given)?, keywords: Vec::new() };
        }
        let entry = if let [only] = entries[..] { Some(only) } else { None };
        let result = result_of(entry.map(|entry| entry.item).filter(|item| !item.is_read()));
        if let (Calls::ByEntry, Some(entry)) = (self.case.calls, entry) {
            if !fit(&given.plain, &entry.item.parameters()) {
                let lacks_constructor = entry.item.is_class() && entry.item.parameters().is_empty();
                return Err(Inexpressible(match lacks_constructor {
                    true => format!("`{callee}` needs `@dataclass` or an `__init__` in `interface` to take arguments"),
                    false => format!("the arguments of `{callee}` do not have the types in `interface`"),
                }));
            }
            return self.enter(entry, subject, given.plain);
        }
        match (self.case.calls, subject, callee) {
            (Calls::ByEntry, _, Expr::Attr(_, name)) => Err(undeclared(name)),
            (Calls::ByEntry, ..) | (_, None, _) => Err(undeclared(&callee.to_string())),
            (_, Some(owner), Expr::Attr(_, name)) => self.add(Operation::Method(owner, name, given), result),
            (_, Some(function), _) => self.add(Operation::Call(function, given), result),
        }
    }

    fn enter(&mut self, entry: Entry, receiver: Option<Operand<'a>>, arguments: Vec<Operand<'a>>) -> Lowered<'a, 'i> {
        self.add(Operation::Entry(self.number(entry)?, receiver, arguments), Meaning::Of(entry.item.result()))
    }

    fn number(&self, entry: Entry) -> Result<usize, Inexpressible> {
        let is_same = |other: Entry| std::ptr::eq(other.item, entry.item);
        self.case.interface.entries().position(is_same).ok_or_else(|| undeclared(&entry.path()))
    }
}

fn result_of<'i>(item: Option<&Item>) -> Meaning<'i> {
    item.map_or(Meaning::Unknown, |item| Meaning::Of(item.result()))
}

fn list_of_anything() -> Type {
    Type::List(Type::Any.into())
}

/// What is live is not known until it runs, so only the values that are written out are looked at.
fn fit(arguments: &[Operand], parameters: &[Parameter]) -> bool {
    let fits = |(argument, parameter): (&Operand, &Parameter)| match argument {
        Operand::Value(value) => parameter.kind.holds(value),
        _ => true,
    };
    arguments.len() == parameters.len() && arguments.iter().zip(parameters).all(fits)
}

fn undeclared(name: &str) -> Inexpressible {
    Inexpressible(format!("it needs `{name}` in `interface`"))
}
