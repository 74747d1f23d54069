//! Steps as they were parsed.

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

/// One step: `name = expression`, `expression`, or `expression -> expected`.
#[derive(Clone, Debug)]
pub struct Line {
    pub offset: usize,
    pub binds: Option<String>,
    pub node: Node,
    /// The step as written, up to any arrow.
    pub text: String,
    /// What follows the arrow, parsed and as written.
    pub expected: Option<(Node, String)>,
}
