//! The `interface` stub: what a submission must define.

use super::SyntaxError;
use super::lexer::{Lexer, Token};
use super::parser::{deeper, separated};
use crate::call::Expr;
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
    Class(Vec<Item>),
    /// The parameters leave out `self`.
    Function(Vec<Parameter>, Type),
    /// An attribute or a constant.
    Variable(Type),
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: Type,
    /// The default value as written.
    pub default: Option<String>,
}

/// `name[arguments]`. A union is named `|`, and a missing annotation is `Any`.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub name: String,
    pub arguments: Vec<Type>,
}

impl Type {
    fn plain(name: &str) -> Type {
        Type { name: name.to_owned(), arguments: Vec::new() }
    }
}

impl Item {
    pub fn members(&self) -> &[Item] {
        if let Shape::Class(members) = &self.shape { members } else { &[] }
    }

    pub fn member(&self, name: &str) -> Option<&Item> {
        self.members().iter().find(|member| member.name == name)
    }

    pub fn is_class(&self) -> bool {
        matches!(self.shape, Shape::Class(_))
    }

    pub fn has_decorator(&self, name: &str) -> bool {
        self.decorators.iter().any(|decorator| crate::text::words(decorator).any(|word| word == name))
    }

    /// Whether this member belongs to the class and not to an instance.
    pub fn is_static(&self) -> bool {
        match &self.shape {
            Shape::Variable(_) => self.header.contains("ClassVar") || !self.name.contains(char::is_lowercase),
            _ => self.has_decorator("staticmethod") || self.has_decorator("classmethod"),
        }
    }

    pub fn parameter_count(&self) -> usize {
        if let Shape::Function(parameters, _) = &self.shape { parameters.len() } else { self.parameters().len() }
    }

    /// What calling this takes. For a class, that is its `__init__`'s parameters or a dataclass's fields.
    pub fn parameters(&self) -> Vec<Parameter> {
        let field = |member: &Item| match &member.shape {
            Shape::Variable(kind) if !member.is_static() => {
                let default = member.header.split_once('=').map(|(_, value)| value.trim().to_owned());
                Some(Parameter { name: member.name.clone(), kind: kind.clone(), default })
            }
            _ => None,
        };
        match (&self.shape, self.member("__init__")) {
            (Shape::Function(parameters, _), _) => parameters.clone(),
            (_, Some(init)) => init.parameters(),
            _ if self.has_decorator("dataclass") => self.members().iter().filter_map(field).collect(),
            _ => Vec::new(),
        }
    }
}

impl Interface {
    pub fn parse(text: &str) -> Result<Interface, SyntaxError> {
        let mut interface = Interface { text: text.trim_end().to_owned(), ..Interface::default() };
        let mut lexer = Lexer::new(text);
        let mut decorators = Vec::new();
        while lexer.next_line()? {
            let start = lexer.start;
            let indented = start > 0 && !text[..start].ends_with('\n');
            if lexer.is("@") {
                decorators.push(rest_of_line(&mut lexer)?);
            } else if lexer.is("import") || lexer.is("from") {
                interface.imports.push(rest_of_line(&mut lexer)?);
            } else if lexer.is("...") || lexer.is("pass") {
                rest_of_line(&mut lexer)?;
            } else if let Token::Literal(Value::Str(doc)) = &lexer.token {
                interface.document_last(doc);
                rest_of_line(&mut lexer)?;
            } else {
                let item = item(&mut lexer, std::mem::take(&mut decorators), indented)?;
                match interface.items.last_mut() {
                    _ if !indented => interface.items.push(item),
                    Some(Item { shape: Shape::Class(members), .. }) if !item.is_class() => members.push(item),
                    _ => return Err(SyntaxError::new(start, "only a class's methods and attributes are indented", "")),
                }
            }
        }
        Ok(interface)
    }

    pub fn item(&self, name: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.name == name)
    }

    /// Finds `NAME` or `NAME.ATTRIBUTE`.
    pub fn find(&self, path: &str) -> Option<&Item> {
        match path.split_once('.') {
            Some((class, member)) => self.item(class)?.member(member),
            None => self.item(path),
        }
    }

    /// The declarations that `expr` could name. Several classes may have a method of one name.
    pub fn meanings(&self, expr: &Expr) -> Vec<&Item> {
        match expr {
            Expr::Global(name) => self.item(name).into_iter().collect(),
            Expr::Attr(_, name) => self.items.iter().filter_map(|class| class.member(name)).collect(),
            _ => Vec::new(),
        }
    }

    /// Every `NAME` and `NAME.ATTRIBUTE`.
    pub fn paths(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for item in &self.items {
            paths.push(item.name.clone());
            paths.extend(item.members().iter().map(|member| format!("{}.{}", item.name, member.name)));
        }
        paths
    }

    fn document_last(&mut self, doc: &str) {
        let last = match self.items.last_mut() {
            Some(Item { shape: Shape::Class(members), doc, .. }) => {
                Some(members.last_mut().map_or(doc, |member| &mut member.doc))
            }
            other => other.map(|item| &mut item.doc),
        };
        if let Some(last) = last {
            *last = Some(doc.trim().to_owned());
        }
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
        let name = lexer.name()?;
        if lexer.eat("(")? {
            separated(lexer, ")", |lexer| skip_expression(lexer).map(drop))?;
        }
        (name, Shape::Class(Vec::new()))
    } else if lexer.eat("def")? {
        let name = lexer.name()?;
        let mut parameters = parameters(lexer)?;
        if is_member && parameters.first().is_some_and(|first| matches!(first.name.as_str(), "self" | "cls")) {
            parameters.remove(0);
        }
        (name, Shape::Function(parameters, annotation(lexer, "->")?))
    } else {
        let name = lexer.name()?;
        if !lexer.is(":") && !lexer.is("=") {
            return Err(SyntaxError::new(
                start,
                "this is not a declaration",
                "write `class Name:`, `def name(...) -> TYPE` or `name: TYPE`",
            ));
        }
        let kind = annotation(lexer, ":")?;
        if lexer.eat("=")? {
            skip_expression(lexer)?;
        }
        (name, Shape::Variable(kind))
    };
    let header = lexer.source[start..lexer.previous_end].to_owned();
    let _ = lexer.eat(":")? && (lexer.eat("...")? || lexer.eat("pass")?);
    match lexer.token {
        Token::End => Ok(Item { name: name.to_owned(), decorators, header, doc: None, shape }),
        _ => Err(SyntaxError {
            help: "an interface has no bodies".into(),
            ..lexer.unexpected("the end of the declaration")
        }),
    }
}

fn parameters(lexer: &mut Lexer) -> Result<Vec<Parameter>, SyntaxError> {
    let mut parameters = Vec::new();
    lexer.expect("(")?;
    separated(lexer, ")", |lexer| {
        let starred = lexer.eat("*")? || lexer.eat("**")? || lexer.eat("/")?;
        if starred && !matches!(lexer.token, Token::Name(_)) {
            return Ok(());
        }
        let name = format!("{}{}", if starred { "*" } else { "" }, lexer.name()?);
        let kind = annotation(lexer, ":")?;
        let default = if lexer.eat("=")? { Some(skip_expression(lexer)?) } else { None };
        parameters.push(Parameter { name, kind, default });
        Ok(())
    })?;
    Ok(parameters)
}

fn annotation(lexer: &mut Lexer, marker: &str) -> Result<Type, SyntaxError> {
    if lexer.eat(marker)? { union(lexer, 0) } else { Ok(Type::plain("Any")) }
}

fn union(lexer: &mut Lexer, depth: usize) -> Result<Type, SyntaxError> {
    let depth = deeper(lexer, depth)?;
    let mut arguments = vec![single(lexer, depth)?];
    while lexer.eat("|")? {
        arguments.push(single(lexer, depth)?);
    }
    Ok(if arguments.len() == 1 { arguments.remove(0) } else { Type { name: "|".into(), arguments } })
}

/// One type, with `typing`'s other spellings and wrappers taken off.
fn single(lexer: &mut Lexer, depth: usize) -> Result<Type, SyntaxError> {
    let mut name = "";
    match lexer.token.clone() {
        Token::Literal(Value::Str(quoted)) => {
            lexer.advance()?;
            let mut inner = Lexer::new(&quoted);
            return Ok(inner.next_line().and_then(|_| union(&mut inner, depth)).unwrap_or_else(|_| Type::plain("Any")));
        }
        Token::Literal(_) | Token::Symbol("...") => return lexer.advance().map(|_| Type::plain("...")),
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
    let name = match name {
        "Final" | "ClassVar" => return Ok(arguments.pop().unwrap_or_else(|| Type::plain("Any"))),
        "List" | "Dict" | "Set" | "Tuple" => name.to_lowercase(),
        "Optional" | "Union" => {
            arguments.extend((name == "Optional").then(|| Type::plain("None")));
            "|".to_owned()
        }
        _ => name.to_owned(),
    };
    Ok(Type { name, arguments })
}
