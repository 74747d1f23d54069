//! The `interface` stub into an [`Interface`].

use super::error::SyntaxError;
use super::lexer::{Lexer, Token};
use super::node::Node;
use super::parser::{deeper, parse_steps, separated};
use crate::interface::{Class, DefaultValue, Function, Interface, Item, Parameter, Shape, Type, Variable};
use crate::value::Value;

pub fn parse_interface(text: &str) -> Result<Interface, SyntaxError> {
    let (mut imports, mut items, mut decorators) = (Vec::new(), Vec::<Item>::new(), Vec::new());
    let mut lexer = Lexer::new(text);
    while lexer.next_line()? {
        let start = lexer.start;
        let indented = start > 0 && !text[..start].ends_with('\n');
        if lexer.is("@") {
            decorators.push(rest_of_line(&mut lexer)?);
        } else if lexer.is("import") || lexer.is("from") {
            imports.push(rest_of_line(&mut lexer)?);
        } else if lexer.is("...") || lexer.is("pass") {
            rest_of_line(&mut lexer)?;
        } else if let Token::Literal(Value::Str(doc)) = &lexer.token {
            document_last(&mut items, doc);
            rest_of_line(&mut lexer)?;
        } else {
            let item = item(&mut lexer, std::mem::take(&mut decorators), indented)?;
            match items.last_mut() {
                _ if !indented => items.push(item),
                Some(Item { shape: Shape::Class(class), .. }) if !item.is_class() => class.members.push(item),
                _ => return Err(SyntaxError::new(start, "only a class's methods and attributes are indented", "")),
            }
        }
    }
    Ok(Interface::new(text.trim_end().to_owned(), imports, items))
}

fn document_last(items: &mut [Item], doc: &str) {
    let Some(last) = items.last_mut() else { return };
    match &mut last.shape {
        Shape::Class(class) if !class.members.is_empty() => document_last(&mut class.members, doc),
        _ => last.doc = Some(doc.trim().to_owned()),
    }
}

fn rest_of_line(lexer: &mut Lexer) -> Result<String, SyntaxError> {
    let start = lexer.start;
    while !matches!(lexer.token, Token::End) {
        lexer.advance()?;
    }
    Ok(lexer.source.get(start..lexer.previous_end).unwrap_or_default().to_owned())
}

/// Passes over an expression that only Python needs to understand, up to a `,` or `)` outside it.
fn skip_expression(lexer: &mut Lexer) -> Result<String, SyntaxError> {
    let (start, mut depth) = (lexer.start, 0);
    loop {
        match lexer.token {
            Token::Symbol("(" | "[" | "{") => depth += 1,
            Token::Symbol(")" | "]" | "}") if depth > 0 => depth -= 1,
            Token::Symbol("," | ")" | "]" | "}") | Token::End if depth == 0 => {
                let text = lexer.source.get(start..lexer.previous_end).filter(|text| !text.is_empty());
                return text.map(str::to_owned).ok_or_else(|| lexer.unexpected("a value"));
            }
            _ => {}
        }
        lexer.advance()?;
    }
}

fn item(lexer: &mut Lexer, decorators: Vec<String>, is_member: bool) -> Result<Item, SyntaxError> {
    let start = lexer.start;
    lexer.eat("async")?;
    let (name, shape) = if lexer.eat("class")? {
        (lexer.name()?, Shape::Class(class(lexer, &decorators)?))
    } else if lexer.eat("def")? {
        (lexer.name()?, Shape::Function(function(lexer, &decorators, is_member)?))
    } else {
        let name = lexer.name()?;
        if !lexer.is(":") && !lexer.is("=") {
            let help = "write `class Name:`, `def name(...) -> TYPE` or `name: TYPE`";
            return Err(SyntaxError::new(start, "this is not a declaration", help));
        }
        (name, Shape::Variable(variable(lexer, name)?))
    };
    let header = lexer.source[start..lexer.previous_end].to_owned();
    if lexer.eat(":")? && !lexer.eat("...")? {
        lexer.eat("pass")?;
    }
    match lexer.token {
        Token::End => Ok(Item { name: name.to_owned(), decorators, header, doc: None, shape }),
        _ => Err(SyntaxError {
            help: "an interface has no bodies".into(),
            ..lexer.unexpected("the end of the declaration")
        }),
    }
}

/// Whether one of `decorators` is `@name`, `@module.name` or a call of either.
fn has_decorator(decorators: &[String], name: &str) -> bool {
    decorators.iter().any(|decorator| last_name(decorator) == name)
}

/// `Generic` for `typing.Generic[T]`.
fn last_name(expression: &str) -> &str {
    let dotted = expression.split(['(', '[']).next().unwrap_or_default();
    crate::text::words(dotted).last().unwrap_or_default()
}

fn class(lexer: &mut Lexer, decorators: &[String]) -> Result<Class, SyntaxError> {
    let mut bases = Vec::new();
    if lexer.eat("(")? {
        separated(lexer, ")", |lexer| {
            bases.push(last_name(&skip_expression(lexer)?).to_owned());
            Ok(())
        })?;
    }
    let is_record = has_decorator(decorators, "dataclass") || bases.iter().any(|base| base == "NamedTuple");
    Ok(Class { bases, is_record, members: Vec::new(), inherited: Vec::new() })
}

fn function(lexer: &mut Lexer, decorators: &[String], is_member: bool) -> Result<Function, SyntaxError> {
    let mut parameters = parameters(lexer)?;
    if is_member && parameters.first().is_some_and(|first| matches!(first.name.as_str(), "self" | "cls")) {
        parameters.remove(0);
    }
    Ok(Function {
        parameters,
        result: annotation(lexer, "->")?,
        is_static: has_decorator(decorators, "staticmethod") || has_decorator(decorators, "classmethod"),
        is_property: has_decorator(decorators, "property") || has_decorator(decorators, "cached_property"),
    })
}

fn variable(lexer: &mut Lexer, name: &str) -> Result<Variable, SyntaxError> {
    let start = lexer.start;
    let kind = annotation(lexer, ":")?;
    let is_class_variable = last_name(&lexer.source[start..lexer.previous_end.max(start)]) == "ClassVar";
    let is_constant = !name.contains(char::is_lowercase);
    Ok(Variable { kind, is_static: is_class_variable || is_constant, default: default(lexer)? })
}

fn parameters(lexer: &mut Lexer) -> Result<Vec<Parameter>, SyntaxError> {
    let mut parameters = Vec::new();
    lexer.expect("(")?;
    separated(lexer, ")", |lexer| {
        let is_variadic = lexer.eat("*")? || lexer.eat("**")? || lexer.eat("/")?;
        if is_variadic && !matches!(lexer.token, Token::Name(_)) {
            return Ok(());
        }
        let name = lexer.name()?.to_owned();
        parameters.push(Parameter { name, kind: annotation(lexer, ":")?, default: default(lexer)?, is_variadic });
        Ok(())
    })?;
    Ok(parameters)
}

fn default(lexer: &mut Lexer) -> Result<DefaultValue, SyntaxError> {
    if !lexer.eat("=")? {
        return Ok(DefaultValue::Required);
    }
    let written = parse_steps(&skip_expression(lexer)?).ok().and_then(|mut lines| lines.pop());
    Ok(written.and_then(|line| literal(&line.node)).map_or(DefaultValue::Computed, DefaultValue::Literal))
}

fn literal(node: &Node) -> Option<Value> {
    match node {
        Node::Literal(value) => Some(value.clone()),
        Node::Items(kind, items) => Some(Value::Items(*kind, items.iter().map(literal).collect::<Option<_>>()?)),
        Node::Dict(pairs) => {
            let pair = |(key, value): &(Node, Node)| literal(key).zip(literal(value));
            Some(Value::Dict(pairs.iter().map(pair).collect::<Option<_>>()?))
        }
        _ => None,
    }
}

fn annotation(lexer: &mut Lexer, marker: &str) -> Result<Type, SyntaxError> {
    if lexer.eat(marker)? { union(lexer, 0) } else { Ok(Type::Any) }
}

fn union(lexer: &mut Lexer, depth: usize) -> Result<Type, SyntaxError> {
    let depth = deeper(lexer, depth)?;
    let mut choices = vec![single(lexer, depth)?];
    while lexer.eat("|")? {
        choices.push(single(lexer, depth)?);
    }
    Ok(Type::one_of(choices))
}

fn single(lexer: &mut Lexer, depth: usize) -> Result<Type, SyntaxError> {
    let mut name = "";
    match lexer.token.clone() {
        Token::Literal(Value::Str(quoted)) => {
            lexer.advance()?;
            let mut inner = Lexer::new(&quoted);
            return Ok(inner.next_line().and_then(|_| union(&mut inner, depth)).unwrap_or(Type::Any));
        }
        Token::Literal(_) | Token::Symbol("...") => return lexer.advance().map(|_| Type::Any),
        // The parameters of a `Callable`.
        Token::Symbol("[") => {}
        _ => name = lexer.name()?,
    }
    while lexer.eat(".")? {
        name = lexer.name()?;
    }
    let mut arguments = Vec::new();
    if lexer.eat("[")? {
        separated(lexer, "]", |lexer| union(lexer, depth).map(|argument| arguments.push(argument)))?;
    }
    Ok(named(name, arguments))
}

/// `name[arguments]`, with `typing`'s other spellings and wrappers taken off.
fn named(name: &str, mut arguments: Vec<Type>) -> Type {
    let argument = |at: usize| Box::new(arguments.get(at).cloned().unwrap_or(Type::Any));
    match name {
        "None" => Type::None,
        "bool" => Type::Bool,
        "int" => Type::Int,
        "float" => Type::Float,
        "str" => Type::Str,
        "bytes" => Type::Bytes,
        "list" | "List" | "Sequence" => Type::List(argument(0)),
        "set" | "Set" => Type::Set(argument(0)),
        "dict" | "Dict" | "Mapping" => Type::Dict(argument(0), argument(1)),
        "tuple" | "Tuple" => Type::Tuple(arguments),
        "Final" | "ClassVar" | "Annotated" => *argument(0),
        "Union" => Type::one_of(arguments),
        "Optional" => {
            arguments.push(Type::None);
            Type::one_of(arguments)
        }
        "Any" | "" => Type::Any,
        _ => Type::Named(name.to_owned()),
    }
}
