//! Steps as they were parsed.

use std::sync::Arc;

use crate::value::{Kind, Value};

/// An expression as it was written, arithmetic and generators included.
#[derive(Clone, Debug)]
pub enum Node {
    Literal(Value),
    Name(String),
    Attr(Box<Node>, String),
    Index(Box<Node>, Box<Node>),
    Call(Box<Node>, Vec<Node>, Vec<(String, Node)>),
    Items(Kind, Vec<Node>),
    Dict(Vec<(Node, Node)>),
    Arithmetic(&'static str, Box<Node>, Box<Node>),
    /// A field or an item, and what is put in it. Only as a whole step.
    Assign(Box<Node>, Box<Node>),
    /// What only Python can run. Only as a whole step.
    Source(Arc<Statement>),
}

/// A Python statement, with what the grader must know of it.
#[derive(Debug)]
pub struct Statement {
    pub pieces: Vec<Piece>,
    pub is_expression: bool,
    /// The names that it reads without binding them, each with its byte in the script.
    pub reads: Vec<Use>,
    /// The names that it may bind for later steps.
    pub binds: Vec<String>,
}

#[derive(Debug)]
pub struct Use {
    pub name: String,
    pub offset: usize,
    pub is_called: bool,
    /// Inside a function, where a later step may have bound it by the time that it is read.
    pub is_deferred: bool,
}

/// A part of a statement's text.
#[derive(Debug)]
pub enum Piece {
    Text(String),
    /// A generator's call, to be replaced by the value that it draws.
    Draw(Node),
    /// `any.of` or `any.step`, to be replaced by one of its arguments.
    Choice(Vec<Vec<Piece>>),
}

impl Node {
    /// The name and arguments, if this is `name(argument, ...)`.
    pub fn as_call(&self) -> Option<(&str, &[Node])> {
        match self {
            Node::Call(callee, arguments, keywords) if keywords.is_empty() => match &**callee {
                Node::Name(name) => Some((name, arguments)),
                _ => None,
            },
            _ => None,
        }
    }
}

/// One step: `name = expression`, `expression`, `expression -> expected` or an assignment.
#[derive(Clone, Debug)]
pub struct Line {
    pub offset: usize,
    pub binds: Option<String>,
    pub node: Node,
    /// The step as written, up to any arrow.
    pub text: String,
    pub expected: Option<Expected>,
}

/// What follows an arrow.
#[derive(Clone, Debug)]
pub struct Expected {
    /// One, or those that `and` joins.
    pub checks: Vec<Node>,
    pub text: String,
}
