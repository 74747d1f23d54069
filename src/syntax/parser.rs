//! A script of steps into [`Line`]s.

use super::error::SyntaxError;
use super::lexer::{Lexer, Token};
use super::node::{Expected, Line, Node};
use crate::value::{Kind, MAX_DEPTH, Value};

pub(super) const BINDS_AND_CHECKS: &str = "a step binds a name or checks a value, not both";
pub(super) const USE_AN_ARROW: &str = "write `EXPRESSION -> EXPECTED`";
/// Binary operators, loosest first. `**` binds tighter than a sign, so it is read with signs.
const OPERATORS: [&[&str]; 3] = [&["<<", ">>"], &["+", "-"], &["*", "/", "//", "%"]];

pub fn parse_steps(script: &str) -> Result<Vec<Line>, SyntaxError> {
    let mut lexer = Lexer::new(script);
    let mut lines = Vec::new();
    while lexer.next_line()? {
        lines.push(line(&mut lexer)?);
    }
    Ok(lines)
}

/// The text after an arrow, to the end of its step.
pub(super) fn parse_expected(text: &str) -> Result<Expected, SyntaxError> {
    let mut lexer = Lexer::new(text);
    lexer.next_line()?;
    let expected = expected(&mut lexer)?;
    if lexer.next_line()? { Err(lexer.unexpected("the end of the step")) } else { Ok(expected) }
}

fn expected(lexer: &mut Lexer) -> Result<Expected, SyntaxError> {
    let start = lexer.start;
    let mut checks = Vec::new();
    loop {
        checks.push(binary(lexer, 0, 1)?);
        if !lexer.eat("and")? {
            refuse_logic(lexer)?;
            return Ok(Expected { checks, text: lexer.source[start..lexer.previous_end].to_owned() });
        }
    }
}

fn line(lexer: &mut Lexer) -> Result<Line, SyntaxError> {
    let offset = lexer.start;
    let binds = keyword(lexer)?;
    let mut node = expression(lexer, 0)?;
    if binds.is_none() && matches!(node, Node::Attr(..) | Node::Index(..)) && lexer.eat("=")? {
        node = Node::Assign(node.into(), expression(lexer, 0)?.into());
    }
    let text = lexer.source[offset..lexer.previous_end].to_owned();
    if lexer.is("->") && binds.is_some() {
        return Err(lexer.error(BINDS_AND_CHECKS, "check the name on the next line: `name -> EXPECTED`"));
    }
    let expected = if lexer.eat("->")? { Some(expected(lexer)?) } else { None };
    match lexer.token {
        Token::End => Ok(Line { offset, binds, node, text, expected }),
        Token::Symbol("=") => Err(lexer
            .error("only a name, a field or an item can be assigned", &format!("to check a value, {USE_AN_ARROW}"))),
        Token::Symbol(",") => Err(lexer.error("unexpected `,`", "a tuple needs its brackets: `(1, 2)`")),
        _ => Err(SyntaxError {
            help: "each step needs a line of its own".into(),
            ..lexer.unexpected("the end of the step")
        }),
    }
}

/// Reads `name =`, if that is what comes next.
fn keyword(lexer: &mut Lexer) -> Result<Option<String>, SyntaxError> {
    if !lexer.at_assignment() {
        return Ok(None);
    }
    let name = lexer.name()?;
    lexer.expect("=").map(|()| Some(name.to_owned()))
}

/// Counts a level of the tree. Chains count too, as they nest to the left.
pub(super) fn deeper(lexer: &Lexer, depth: usize) -> Result<usize, SyntaxError> {
    if depth < MAX_DEPTH {
        Ok(depth + 1)
    } else {
        Err(lexer.error(format!("this nests more than {MAX_DEPTH} deep"), ""))
    }
}

fn expression(lexer: &mut Lexer, depth: usize) -> Result<Node, SyntaxError> {
    let node = binary(lexer, 0, deeper(lexer, depth)?)?;
    refuse_logic(lexer).map(|()| node)
}

fn refuse_logic(lexer: &Lexer) -> Result<(), SyntaxError> {
    match lexer.token {
        Token::Symbol("==" | "!=" | "<" | ">" | "<=" | ">=" | "=>") | Token::Name("is" | "in") => {
            Err(lexer.error("a comparison cannot stand here", USE_AN_ARROW))
        }
        Token::Name(word @ ("for" | "if" | "and" | "or")) => Err(lexer.error(
            format!("`{word}` is only for the steps of a Python-only problem"),
            "write the values out, or use `generate`",
        )),
        _ => Ok(()),
    }
}

fn binary(lexer: &mut Lexer, level: usize, mut depth: usize) -> Result<Node, SyntaxError> {
    let Some(operators) = OPERATORS.get(level) else { return signed(lexer, depth) };
    let mut node = binary(lexer, level + 1, depth)?;
    while let Some(operator) = operators.iter().find(|operator| lexer.is(operator)) {
        lexer.advance()?;
        depth = deeper(lexer, depth)?;
        node = Node::Arithmetic(operator, node.into(), binary(lexer, level + 1, depth)?.into());
    }
    Ok(node)
}

fn signed(lexer: &mut Lexer, depth: usize) -> Result<Node, SyntaxError> {
    if lexer.eat("+")? {
        return signed(lexer, deeper(lexer, depth)?);
    }
    if lexer.eat("-")? {
        return Ok(match signed(lexer, deeper(lexer, depth)?)? {
            Node::Literal(Value::Float(x)) => Node::Literal(Value::Float(-x)),
            Node::Literal(Value::Int(n)) if n != i64::MIN => Node::Literal(Value::Int(-n)),
            operand => Node::Arithmetic("-", Node::Literal(Value::Int(0)).into(), operand.into()),
        });
    }
    let base = postfix(lexer, depth)?;
    if lexer.eat("**")? {
        Ok(Node::Arithmetic("**", base.into(), signed(lexer, deeper(lexer, depth)?)?.into()))
    } else {
        Ok(base)
    }
}

fn postfix(lexer: &mut Lexer, mut depth: usize) -> Result<Node, SyntaxError> {
    let mut node = atom(lexer, depth)?;
    loop {
        node = if lexer.eat(".")? {
            Node::Attr(node.into(), lexer.name()?.to_owned())
        } else if lexer.eat("[")? {
            let index = expression(lexer, depth)?;
            lexer.expect("]")?;
            Node::Index(node.into(), index.into())
        } else if lexer.eat("(")? {
            call(lexer, node, depth)?
        } else {
            return Ok(node);
        };
        depth = deeper(lexer, depth)?;
    }
}

fn call(lexer: &mut Lexer, callee: Node, depth: usize) -> Result<Node, SyntaxError> {
    let (mut arguments, mut keywords) = (Vec::new(), Vec::<(String, Node)>::new());
    separated(lexer, ")", |lexer| {
        match keyword(lexer)? {
            Some(name) if keywords.iter().any(|(given, _)| *given == name) => {
                return Err(lexer.error(format!("`{name}` is given twice"), ""));
            }
            Some(name) => keywords.push((name, expression(lexer, depth)?)),
            None if keywords.is_empty() => arguments.push(expression(lexer, depth)?),
            None => return Err(lexer.error("a plain argument follows a keyword argument", "put it first")),
        }
        Ok(())
    })?;
    Ok(Node::Call(callee.into(), arguments, keywords))
}

/// Reads items with commas between them, and then `close`. Returns whether there was a comma.
pub(super) fn separated(
    lexer: &mut Lexer,
    close: &str,
    mut item: impl FnMut(&mut Lexer) -> Result<(), SyntaxError>,
) -> Result<bool, SyntaxError> {
    let mut comma = false;
    while !lexer.eat(close)? {
        item(lexer)?;
        if lexer.eat(",")? {
            comma = true;
        } else if !lexer.is(close) {
            return Err(lexer.unexpected(&format!("`,` or `{close}`")));
        }
    }
    Ok(comma)
}

fn atom(lexer: &mut Lexer, depth: usize) -> Result<Node, SyntaxError> {
    match lexer.token {
        Token::Name("assert") => return Err(lexer.error("steps have no `assert`", USE_AN_ARROW)),
        Token::Name(
            word @ ("for" | "while" | "if" | "import" | "from" | "lambda" | "def" | "not" | "with" | "del"),
        ) => {
            return Err(lexer.error(
                format!("`{word}` is only for the steps of a Python-only problem"),
                "a step is a call, `name = CALL` or `CALL -> EXPECTED`",
            ));
        }
        Token::Name(_) | Token::Literal(_) | Token::Symbol("(" | "[" | "{") => {}
        _ => return Err(lexer.unexpected("a value or a call")),
    }
    let mut items = Vec::new();
    let mut item = |lexer: &mut Lexer| expression(lexer, depth).map(|node| items.push(node));
    Ok(match lexer.advance()? {
        Token::Literal(value) => Node::Literal(value),
        Token::Name("None") => Node::Literal(Value::None),
        Token::Name(word @ ("True" | "False")) => Node::Literal(Value::Bool(word == "True")),
        Token::Name("inf") => Node::Literal(Value::Float(f64::INFINITY)),
        Token::Name("nan") => Node::Literal(Value::Float(f64::NAN)),
        Token::Name(name) => Node::Name(name.to_owned()),
        Token::Symbol("[") => {
            separated(lexer, "]", &mut item)?;
            Node::Items(Kind::List, items)
        }
        Token::Symbol("(") => match (separated(lexer, ")", &mut item)?, items.len()) {
            (false, 1) => items.remove(0),
            _ => Node::Items(Kind::Tuple, items),
        },
        _ => braces(lexer, depth)?,
    })
}

fn braces(lexer: &mut Lexer, depth: usize) -> Result<Node, SyntaxError> {
    let (mut items, mut pairs) = (Vec::new(), Vec::new());
    separated(lexer, "}", |lexer| {
        let first = expression(lexer, depth)?;
        if items.is_empty() && (lexer.is(":") || !pairs.is_empty()) {
            lexer.expect(":")?;
            pairs.push((first, expression(lexer, depth)?));
        } else {
            items.push(first);
        }
        Ok(())
    })?;
    Ok(if items.is_empty() { Node::Dict(pairs) } else { Node::Items(Kind::Set, items) })
}
