//! A parsed step into one that can be sent: names resolved, arithmetic done and values drawn.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use regex::Regex;

use super::dice::Dice;
use super::names::{self, Names};
use super::step::Step;
use crate::call::{Conversion, Expr};
use crate::interface::Interface;
use crate::syntax::{Line, Node, SyntaxError};
use crate::text;
use crate::value::{self, Kind, MAX_DEPTH, MAX_SIZE, Value, arithmetic};

/// The total [`Value::size`] that one problem may work out.
pub const MAX_TOTAL_SIZE: usize = 15 * MAX_SIZE;

/// What is wrong with a step, and a likely fix.
pub(super) struct StepError {
    pub message: String,
    pub help: String,
    /// Its byte in the script, if it is not the step's first.
    pub offset: Option<usize>,
    /// Whether it is only that the grader cannot work this out, as Python could.
    pub needs_python: bool,
}

impl StepError {
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> StepError {
        StepError { message: message.into(), help: help.into(), offset: None, needs_python: false }
    }

    pub fn beyond_us(message: impl Into<String>, help: impl Into<String>) -> StepError {
        StepError { needs_python: true, ..StepError::new(message, help) }
    }

    pub fn broken_regex(error: regex::Error) -> StepError {
        let reason = error.to_string().lines().last().unwrap_or_default().replace("error: ", "");
        StepError::new("this regular expression is broken", reason)
    }

    pub fn in_line(self, line: &Line) -> SyntaxError {
        SyntaxError::new(self.offset.unwrap_or(line.offset), self.message, self.help)
    }
}

/// What the grader knows of a bound name's value.
#[derive(Clone)]
pub(super) enum Binding {
    /// Only the submission's process has it.
    Live,
    /// A value that cannot change, so it is written in wherever the name is.
    Frozen(Arc<Value>),
    /// A collection that the submission has not yet had a chance to change.
    Untouched(Arc<Value>),
    /// A collection as it was bound, before it was handed to the submission.
    Lent(Arc<Value>),
}

#[derive(Clone)]
pub(super) struct Expander<'a> {
    pub interface: &'a Interface,
    pub known: &'a Names,
    /// What is left of [`MAX_TOTAL_SIZE`].
    pub room: &'a Cell<usize>,
    /// Those that steps have bound.
    pub names: HashMap<String, Binding>,
    /// Present in a `generate` rule.
    pub dice: Option<Dice>,
    /// After an arrow, `Point(1, 2)` describes an object. Before one, it makes one.
    pub is_expecting: bool,
    /// Whether the submission has no names yet.
    pub is_before_loading: bool,
    /// Names in `raises` that have been found to be no misspelling.
    pub other_errors: HashSet<String>,
    /// Those of `matches` that have been compiled, by their source.
    pub regexes: HashMap<String, Regex>,
}

impl<'a> Expander<'a> {
    pub fn new(interface: &'a Interface, known: &'a Names, room: &'a Cell<usize>, dice: Option<Dice>) -> Expander<'a> {
        Expander {
            interface,
            known,
            room,
            names: HashMap::new(),
            dice,
            is_expecting: false,
            is_before_loading: false,
            other_errors: HashSet::new(),
            regexes: HashMap::new(),
        }
    }

    pub fn step(&mut self, line: &Line) -> Result<Step, StepError> {
        let expr = self.expr(&line.node)?;
        self.lend(&expr);
        let as_written = self.dice.is_none();
        let mut step = Step {
            written: as_written.then(|| line.text.clone()),
            binds: line.binds.clone(),
            expr: expr.into(),
            expect: None,
            prints: None,
            expect_written: None,
            lowered: Default::default(),
        };
        if let Some(expected) = &line.expected {
            self.is_expecting = true;
            let result = self.expect(&expected.checks, &mut step);
            self.is_expecting = false;
            // What follows the arrow is never Python's to work out.
            result.map_err(|error| StepError { needs_python: false, ..error })?;
            step.expect_written = (as_written && !step.asks_reference()).then(|| expected.text.clone());
        }
        if let Some(name) = &line.binds {
            let binding = match &*step.expr {
                Expr::Value(value) if value.is_frozen() => Binding::Frozen(value.clone().into()),
                Expr::Value(value) => Binding::Untouched(value.clone().into()),
                _ => Binding::Live,
            };
            self.names.insert(name.clone(), binding);
        }
        Ok(step)
    }

    /// Notes that the submission may change the collections that `expr` names.
    fn lend(&mut self, expr: &Expr) {
        expr.visit(&mut |part| {
            if let Expr::Local(name) = part {
                self.lend_name(name);
            }
        });
    }

    pub fn lend_name(&mut self, name: &str) {
        if let Some(binding) = self.names.get_mut(name)
            && let Binding::Untouched(value) = binding
        {
            *binding = Binding::Lent(value.clone());
        }
    }

    pub fn expr(&mut self, node: &Node) -> Result<Expr, StepError> {
        Ok(match node {
            Node::Literal(value) => Expr::Value(self.charged(value.clone())?),
            Node::Arithmetic(..) => Expr::Value(self.constant(node)?),
            Node::Name(name) => self.name(name)?,
            Node::Attr(owner, name) => match self.member(owner, name)? {
                Some(member) => Expr::Value(member),
                None => Expr::Attr(self.expr(owner)?.into(), name.clone()),
            },
            Node::Assign(place, value) => Expr::Assign(self.expr(place)?.into(), self.expr(value)?.into()),
            Node::Source(statement) => Expr::Source(self.source(statement)?.into()),
            Node::Index(owner, index) => Expr::Index(self.expr(owner)?.into(), self.expr(index)?.into()),
            Node::Call(callee, arguments, keywords) => match self.special(node)? {
                Some(expr) => expr,
                None => {
                    let (callee, arguments) = (self.expr(callee)?, self.exprs(arguments)?);
                    let keywords = keywords
                        .iter()
                        .map(|(name, node)| Ok((name.clone(), self.expr(node)?)))
                        .collect::<Result<_, StepError>>()?;
                    Expr::Call(callee.into(), arguments, keywords)
                }
            },
            Node::Items(kind, nodes) => match values_of(self.exprs(nodes)?) {
                Ok(values) => Expr::Value(items(*kind, values)?),
                Err(exprs) => Expr::Items(*kind, exprs),
            },
            Node::Dict(pairs) => match values_of(self.exprs(pairs.iter().flat_map(|(key, value)| [key, value]))?) {
                Ok(values) => Expr::Value(dict(paired(values))?),
                Err(exprs) => Expr::Dict(paired(exprs)),
            },
        })
    }

    fn exprs<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Result<Vec<Expr>, StepError> {
        nodes.into_iter().map(|node| self.expr(node)).collect()
    }

    /// A value that the grader can work out for itself.
    pub fn constant(&mut self, node: &Node) -> Result<Value, StepError> {
        match node {
            Node::Arithmetic(operator, left, right) => {
                let result = arithmetic::apply(operator, &self.constant(left)?, &self.constant(right)?);
                self.charged(result.map_err(|error| {
                    let needs_python = matches!(error, arithmetic::ArithmeticError::Types(..));
                    StepError { needs_python, ..StepError::new(error.to_string(), "") }
                })?)
            }
            Node::Call(_, arguments, _) if matches!(node.as_call(), Some(("len", [_]))) => {
                match self.constant(&arguments[0])? {
                    Value::Str(text) => Ok(Value::Int(text.chars().count() as i64)),
                    Value::Items(_, items) => Ok(Value::Int(items.len() as i64)),
                    other => Err(StepError::beyond_us(
                        format!("the length of this {} is not known here", other.type_name()),
                        "",
                    )),
                }
            }
            Node::Items(kind, nodes) => {
                items(*kind, nodes.iter().map(|node| self.constant(node)).collect::<Result<_, _>>()?)
            }
            Node::Name(name) => match self.names.get(name) {
                Some(Binding::Frozen(value) | Binding::Untouched(value)) => self.charged(Value::clone(value)),
                Some(_) => Err(StepError::beyond_us(
                    format!("`{name}` is in the submission's hands, so its value is not known here"),
                    "write the value out",
                )),
                None => Err(StepError { needs_python: true, ..unknown_value(name) }),
            },
            _ => match self.expr(node)? {
                Expr::Value(value) => Ok(value),
                live => Err(StepError::beyond_us(
                    format!("`{}` is not a plain value", text::clip(&live.to_string(), 60)),
                    "arithmetic and expected values take only literals and drawn values",
                )),
            },
        }
    }

    pub fn charged(&self, value: Value) -> Result<Value, StepError> {
        let too_much = || {
            StepError::new(
                format!("this problem's values come to over {MAX_TOTAL_SIZE} items"),
                "use `data` for large inputs",
            )
        };
        self.room.set(self.room.get().checked_sub(value.size()).ok_or_else(too_much)?);
        Ok(value)
    }

    pub fn name(&mut self, name: &str) -> Result<Expr, StepError> {
        match self.names.get(name) {
            Some(Binding::Frozen(value)) => return self.charged(Value::clone(value)).map(Expr::Value),
            Some(_) => {}
            None if self.is_before_loading && (names::is_builtin(name) || names::is_ours(name)) => {
                return Ok(Expr::Builtin(name.to_owned()));
            }
            None if self.is_before_loading => {
                let help = "these steps run before the program is loaded; import or bind it first";
                return Err(StepError::new(format!("`{name}` is not known here"), help));
            }
            None if self.known.is_free(name) && names::is_ours(name) => {
                return Err(StepError::beyond_us(format!("`{name}` can only be called here"), ""));
            }
            None if self.interface.declares(name) => return Ok(Expr::Global(name.to_owned())),
            None if self.known.is_free(name) => return Ok(Expr::Builtin(name.to_owned())),
            None if matches!(name, "true" | "false" | "null" | "none") => return Err(unknown_value(name)),
            None if self.interface.items.is_empty() => return Ok(Expr::Global(name.to_owned())),
            None => {
                let known = self
                    .interface
                    .items
                    .iter()
                    .map(|item| item.name.as_str())
                    .chain(self.names.keys().map(String::as_str));
                let help = text::near_match(name, known).map_or_else(
                    || format!("declare it, or bind it first with `{name} = ...`"),
                    |near| format!("did you mean `{near}`?"),
                );
                return Err(StepError::new(format!("`{name}` is not in the interface"), help));
            }
        }
        Ok(Expr::Local(name.to_owned()))
    }

    /// A call that is ours and not the submission's: a generator, a builtin, or a way to write a value.
    fn special(&mut self, node: &Node) -> Result<Option<Expr>, StepError> {
        if let Node::Call(callee, arguments, _) = node
            && let Node::Attr(owner, generator) = &**callee
            && matches!(&**owner, Node::Name(name) if name == "any")
        {
            return self.draw(generator, arguments).map(Some);
        }
        if let Some(value) = self.described(node)? {
            return self.charged(value).map(|value| Some(Expr::Value(value)));
        }
        let Some((name, arguments)) =
            node.as_call().filter(|(name, _)| !self.names.contains_key(*name) && !self.interface.declares(name))
        else {
            return Ok(None);
        };
        let value = match (name, arguments) {
            ("set", []) => Value::Items(Kind::Set, [].into()),
            ("float", [Node::Literal(Value::Str(digits))]) => {
                Value::Float(digits.parse().map_err(|_| StepError::new("this is not a float", ""))?)
            }
            ("list", [inner]) if matches!(inner.as_call(), Some(("range", _))) => {
                self.range(inner.as_call().map_or(&[], |call| call.1))?
            }
            (_, [argument]) => {
                let Some(conversion) = Conversion::named(name) else { return Ok(None) };
                return Ok(Some(Expr::Convert(conversion, self.expr(argument)?.into())));
            }
            _ => return Ok(None),
        };
        self.charged(value).map(|value| Some(Expr::Value(value)))
    }

    fn range(&mut self, arguments: &[Node]) -> Result<Value, StepError> {
        let bounds: Vec<Value> = arguments.iter().map(|node| self.constant(node)).collect::<Result<_, _>>()?;
        let (start, stop, step) = match bounds[..] {
            [Value::Int(stop)] => (0, stop, 1),
            [Value::Int(start), Value::Int(stop)] => (start, stop, 1),
            [Value::Int(start), Value::Int(stop), Value::Int(step)] if step != 0 => (start, stop, step),
            _ => return Err(StepError::new("`range` takes one to three integers", "")),
        };
        let numbers = std::iter::successors(Some(start), |n| n.checked_add(step))
            .take_while(|n| if step > 0 { *n < stop } else { *n > stop });
        items(Kind::List, numbers.take(MAX_SIZE).map(Value::Int).collect())
    }
}

fn unknown_value(name: &str) -> StepError {
    let help = match name {
        "true" | "false" | "null" | "none" => "write True, False or None".to_owned(),
        _ if name.ends_with("Error") => format!("write raises({name})"),
        _ => format!("text needs quotes: \"{name}\""),
    };
    StepError::new(format!("`{name}` is not a value"), help)
}

/// The plain values, or else the expressions back again.
fn values_of(exprs: Vec<Expr>) -> Result<Vec<Value>, Vec<Expr>> {
    if !exprs.iter().all(|expr| matches!(expr, Expr::Value(_))) {
        return Err(exprs);
    }
    Ok(exprs.into_iter().filter_map(|expr| if let Expr::Value(value) = expr { Some(value) } else { None }).collect())
}

fn paired<T>(flat: Vec<T>) -> Vec<(T, T)> {
    let mut flat = flat.into_iter();
    std::iter::from_fn(|| flat.next().zip(flat.next())).collect()
}

pub(super) fn items(kind: Kind, mut values: Vec<Value>) -> Result<Value, StepError> {
    if kind == Kind::Set {
        require_frozen(values.iter())?;
        values.sort_by(value::order);
        values.dedup_by(|a, b| value::order(a, b).is_eq());
    }
    within_limits(Value::Items(kind, values.into()))
}

fn dict(pairs: Vec<(Value, Value)>) -> Result<Value, StepError> {
    require_frozen(pairs.iter().map(|pair| &pair.0))?;
    if let Some(pair) = value::sorted_pairs(&pairs).windows(2).find(|pair| value::order(&pair[0].0, &pair[1].0).is_eq())
    {
        return Err(StepError::new(format!("this dict has the key {} twice", pair[0].0.brief(40)), ""));
    }
    within_limits(Value::Dict(pairs.into()))
}

fn require_frozen<'a>(mut values: impl Iterator<Item = &'a Value>) -> Result<(), StepError> {
    let changeable = values.find(|value| !value.is_frozen());
    changeable.map_or(Ok(()), |value| {
        Err(StepError::new(format!("a {} cannot be a key, or in a set", value.type_name()), "use a tuple"))
    })
}

pub(super) fn within_limits(value: Value) -> Result<Value, StepError> {
    match (value.size() > MAX_SIZE, value.depth() > MAX_DEPTH) {
        (true, _) => Err(StepError::new(arithmetic::ArithmeticError::TooLarge.to_string(), "")),
        (_, true) => Err(StepError::new(format!("this value nests more than {MAX_DEPTH} deep"), "")),
        _ => Ok(value),
    }
}
