//! Steps that may be any Python. One that is also a plain step is read as that, so that it means what it always has.

use std::ops::Range;
use std::sync::Arc;

use ruff_python_ast::{Expr, ExprCall, Stmt, StmtFor, StmtWhile, StmtWith, UnaryOp};
use ruff_text_size::Ranged;

use super::error::SyntaxError;
use super::node::{Line, Node, Piece, Statement};
use super::parser::{BINDS_AND_CHECKS, USE_AN_ARROW, parse_expected, parse_steps};
use super::statements::{self, Span};
use super::uses::Uses;
use crate::value::MAX_DEPTH;

/// Python's parser, and ours of it, take stack for each level. A long run of operators is as deep as it is long.
const MAX_OPERATORS: usize = 1000;

pub fn parse_python_steps(script: &str) -> Result<Vec<Line>, SyntaxError> {
    parse_steps(script).or_else(|_| statements::split(script).iter().map(|span| line(script, span)).collect())
}

/// A step that parsed as a plain one, but that turns out to need Python to work it out.
pub fn as_python(line: Line) -> Result<Line, SyntaxError> {
    let statement = statement(&line.text, line.offset, line.expected.is_some())?;
    Ok(Line { binds: None, node: Node::Source(Arc::new(statement)), ..line })
}

fn line(script: &str, span: &Span) -> Result<Line, SyntaxError> {
    let Range { start, end } = span.range;
    let plain_error = match parse_steps(&script[start..end]).map(<[Line; 1]>::try_from) {
        Ok(Ok([line])) => return Ok(Line { offset: start, ..line }),
        Ok(Err(_)) => None,
        Err(error) => Some(error.after(start)),
    };
    let (text, expected) = match span.arrows[..] {
        [] => (&script[start..end], None),
        [arrow] if !script[arrow..end].contains('\n') || parse_expected(&script[arrow + 2..end]).is_ok() => {
            let expected = parse_expected(&script[arrow + 2..end]).map_err(|error| error.after(arrow + 2))?;
            (script[start..arrow].trim_end(), Some(expected))
        }
        [arrow, ..] => {
            let help = "gather the results in a list, and check that in a step of its own";
            return Err(SyntaxError::new(arrow, "a step has one arrow, at its end", help));
        }
    };
    let text = dedented(script, start, text);
    match (statement(&text, start, expected.is_some()), plain_error) {
        (Ok(statement), _) => {
            Ok(Line { offset: start, binds: None, node: Node::Source(statement.into()), text, expected })
        }
        // Ours knows more of curled quotes, unclosed brackets and the like.
        (Err(_), Some(plain)) if is_about_typing(&plain) => Err(plain),
        (Err(error), _) => Err(error),
    }
}

fn is_about_typing(error: &SyntaxError) -> bool {
    ["an editor has", "add the closing", "a tuple needs"].iter().any(|start| error.help.starts_with(start))
        || error.message == BINDS_AND_CHECKS
}

/// A block that is indented as a whole is still a block.
fn dedented(script: &str, start: usize, text: &str) -> String {
    let indent = &script[script[..start].rfind('\n').map_or(0, |at| at + 1)..start];
    if indent.is_empty() { text.to_owned() } else { text.replace(&format!("\n{indent}"), "\n") }
}

/// `text` lies at `offset` in its script.
fn statement(text: &str, offset: usize, has_arrow: bool) -> Result<Statement, SyntaxError> {
    refuse_depth(text).map_err(|error| error.after(offset))?;
    let parsed = ruff_python_parser::parse_module(text).map_err(|error| {
        let at = offset + text.floor_char_boundary(error.location.start().into());
        SyntaxError::new(at, format!("this is not valid Python: {}", error.error), "")
    })?;
    let body = parsed.suite();
    for each in body {
        refuse_pointless(each, has_arrow && body.len() == 1).map_err(|error| error.after(offset))?;
    }
    let Uses { mut reads, binds, generators, repeated, .. } = Uses::of(body);
    if let Some((_, call)) = generators.iter().find(|(_, call)| repeated.iter().any(|part| part.contains(call.start())))
    {
        let help = "draw a list with `any.list(ITEM, MIN, MAX)`, or bind the value to a name first";
        return Err(SyntaxError::new(
            offset + usize::from(call.start()),
            "this is drawn once, and not for each turn",
            help,
        ));
    }
    for read in &mut reads {
        read.offset += offset;
    }
    let pieces = pieces(text, 0..text.len(), &generators).map_err(|error| error.after(offset))?;
    Ok(Statement { pieces, is_expression: matches!(body[..], [Stmt::Expr(_)]), reads, binds })
}

fn refuse_depth(text: &str) -> Result<(), SyntaxError> {
    let (mut depth, mut operators) = (0usize, 0);
    for (at, c) in text.char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        operators = match c {
            ',' | '\n' if depth > 0 || c == '\n' => 0,
            _ => operators + usize::from(!c.is_alphanumeric()),
        };
        if depth > MAX_DEPTH || operators > MAX_OPERATORS {
            return Err(SyntaxError::new(
                at,
                "this step is too long, or nests too deeply",
                "bind a part of it to a name first",
            ));
        }
    }
    Ok(())
}

/// What looks like a check, but would check nothing or would hand the answer to the submission.
fn refuse_pointless(statement: &Stmt, has_arrow: bool) -> Result<(), SyntaxError> {
    fn is_comparison(expr: &Expr) -> bool {
        match expr {
            Expr::BoolOp(joined) => joined.values.iter().all(is_comparison),
            Expr::Call(call) => call.func.as_name_expr().is_some_and(|name| matches!(&*name.id, "all" | "any")),
            Expr::UnaryOp(unary) => unary.op == UnaryOp::Not,
            _ => expr.is_compare_expr(),
        }
    }
    let error = |message: &str, help: &str| Err(SyntaxError::new(statement.start().into(), message, help));
    match statement {
        Stmt::Expr(step) if !has_arrow && is_comparison(&step.value) => {
            error("this comparison checks nothing", USE_AN_ARROW)
        }
        Stmt::Assert(_) => error("a step checks with an arrow, and not with `assert`", USE_AN_ARROW),
        Stmt::Return(_) | Stmt::Break(_) | Stmt::Continue(_) => error("this belongs inside a function or a loop", ""),
        Stmt::ImportFrom(import) if import.names.iter().any(|alias| &alias.name == "*") => {
            error("a step cannot import `*`", "name what it needs")
        }
        Stmt::For(StmtFor { body, .. }) | Stmt::While(StmtWhile { body, .. }) | Stmt::With(StmtWith { body, .. }) => {
            let is_a_check = |inner: &&Stmt| inner.is_expr_stmt() || inner.is_assert_stmt() || inner.is_for_stmt();
            body.iter().filter(is_a_check).try_for_each(|inner| refuse_pointless(inner, has_arrow))
        }
        _ => Ok(()),
    }
}

/// The `range` of `text`, with the `generators` that lie in it set apart.
fn pieces(text: &str, range: Range<usize>, generators: &[(&str, &ExprCall)]) -> Result<Vec<Piece>, SyntaxError> {
    let (mut found, mut done) = (Vec::new(), range.start);
    let mut inside: Vec<_> = generators.iter().filter(|(_, call)| range.contains(&call.start().into())).collect();
    inside.sort_by_key(|(_, call)| call.start());
    for (name, call) in inside {
        let place: Range<usize> = call.range().into();
        if place.start < done {
            continue;
        }
        found.push(Piece::Text(text[done..place.start].to_owned()));
        found.push(match &call.arguments.args[..] {
            choices @ [_, ..] if matches!(*name, "of" | "step") => Piece::Choice(
                choices.iter().map(|each| pieces(text, each.range().into(), generators)).collect::<Result<_, _>>()?,
            ),
            _ => match parse_steps(&text[place.clone()]).map_err(|error| error.after(place.start))?.pop() {
                Some(line) => Piece::Draw(line.node),
                None => Piece::Text(String::new()),
            },
        });
        done = place.end;
    }
    found.push(Piece::Text(text[done..range.end].to_owned()));
    Ok(found)
}
