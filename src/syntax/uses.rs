//! The names that a Python statement reads and binds, and the generators that it calls.

use std::collections::HashSet;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, ExprCall, Pattern, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::node::Use;

#[derive(Default)]
pub struct Uses<'a> {
    /// By their bytes in the statement.
    pub reads: Vec<Use>,
    pub binds: Vec<String>,
    /// Each `any.NAME(...)`, an outer one before those inside it.
    pub generators: Vec<(&'a str, &'a ExprCall)>,
    /// The parts that run once for each turn of a loop or a comprehension.
    pub repeated: Vec<TextRange>,
    /// The functions, classes and comprehensions that enclose the node in hand.
    scopes: Vec<Scope>,
}

#[derive(Default)]
struct Scope {
    is_function: bool,
    own: HashSet<String>,
    reads: Vec<Use>,
}

impl<'a> Uses<'a> {
    pub fn of(body: &'a [Stmt]) -> Uses<'a> {
        let mut uses = Uses::default();
        uses.visit_body(body);
        uses
    }

    fn bind(&mut self, name: &str) {
        match self.scopes.last_mut() {
            Some(scope) => _ = scope.own.insert(name.to_owned()),
            None => self.binds.push(name.to_owned()),
        }
    }

    fn read(&mut self, name: &ast::ExprName, is_called: bool) {
        self.pass_on(Use { name: name.id.to_string(), offset: name.start().into(), is_called, is_deferred: false });
    }

    fn pass_on(&mut self, read: Use) {
        match self.scopes.last_mut() {
            Some(scope) => scope.reads.push(read),
            None if self.binds.contains(&read.name) => {}
            None => self.reads.push(read),
        }
    }

    /// What is read in `work`, and is not bound there, is read outside it.
    fn within(&mut self, is_function: bool, work: impl FnOnce(&mut Self)) {
        self.scopes.push(Scope { is_function, ..Scope::default() });
        work(self);
        let Scope { is_function, own, reads } = self.scopes.pop().unwrap_or_default();
        for read in reads.into_iter().filter(|read| !own.contains(&read.name)) {
            self.pass_on(Use { is_deferred: read.is_deferred || is_function, ..read });
        }
    }

    fn function(&mut self, parameters: Option<&'a ast::Parameters>, body: impl FnOnce(&mut Self)) {
        let parameters = || parameters.into_iter().flat_map(ast::Parameters::iter);
        for outside in parameters().flat_map(|each| each.default().into_iter().chain(each.annotation())) {
            self.visit_expr(outside);
        }
        self.within(true, |inside| {
            parameters().for_each(|parameter| inside.bind(parameter.name()));
            body(inside);
        });
    }

    fn comprehension(&mut self, expr: &'a Expr, generators: &'a [ast::Comprehension]) {
        // Its first source is read outside it, so `[x for x in x]` reads `x`.
        if let Some(Expr::Name(name)) = generators.first().map(|first| &first.iter) {
            self.read(name, false);
        }
        if let Some(once) = generators.first().map(|first| first.iter.range()) {
            self.repeated.extend([TextRange::new(expr.start(), once.start()), TextRange::new(once.end(), expr.end())]);
        }
        self.within(false, |inside| visitor::walk_expr(inside, expr));
    }
}

impl<'a> Visitor<'a> for Uses<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => {
                function.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                self.bind(&function.name);
                function.returns.iter().for_each(|annotation| self.visit_expr(annotation));
                self.function(Some(&function.parameters), |inside| inside.visit_body(&function.body));
            }
            Stmt::ClassDef(class) => {
                class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
                class.arguments.iter().for_each(|bases| self.visit_arguments(bases));
                self.bind(&class.name);
                self.within(false, |inside| inside.visit_body(&class.body));
            }
            Stmt::For(ast::StmtFor { body, .. }) | Stmt::While(ast::StmtWhile { body, .. }) => {
                self.repeated.extend(body.iter().map(Ranged::range));
                visitor::walk_stmt(self, statement);
            }
            Stmt::Global(global) => self.binds.extend(global.names.iter().map(ToString::to_string)),
            Stmt::AugAssign(assignment) => {
                if let Expr::Name(name) = &*assignment.target {
                    self.read(name, false);
                }
                visitor::walk_stmt(self, statement);
            }
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Name(name) if name.ctx.is_store() => self.bind(&name.id),
            Expr::Name(name) => self.read(name, false),
            Expr::Lambda(lambda) => {
                self.function(lambda.parameters.as_deref(), |inside| inside.visit_expr(&lambda.body))
            }
            Expr::ListComp(ast::ExprListComp { generators, .. })
            | Expr::SetComp(ast::ExprSetComp { generators, .. })
            | Expr::DictComp(ast::ExprDictComp { generators, .. })
            | Expr::Generator(ast::ExprGenerator { generators, .. }) => self.comprehension(expr, generators),
            Expr::Call(call) => {
                match &*call.func {
                    Expr::Attribute(method) if method.value.as_name_expr().is_some_and(|owner| owner.id == "any") => {
                        self.generators.push((&method.attr, call));
                    }
                    Expr::Name(name) => self.read(name, true),
                    callee => self.visit_expr(callee),
                }
                self.visit_arguments(&call.arguments);
            }
            _ => visitor::walk_expr(self, expr),
        }
    }

    fn visit_alias(&mut self, alias: &'a ast::Alias) {
        let name = alias.asname.as_ref().unwrap_or(&alias.name);
        self.bind(name.split('.').next().unwrap_or_default());
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(caught) = handler;
        caught.name.iter().for_each(|name| self.bind(name));
        visitor::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
        | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. })
        | Pattern::MatchMapping(ast::PatternMatchMapping { rest: Some(name), .. }) = pattern
        {
            self.bind(name);
        }
        visitor::walk_pattern(self, pattern);
    }
}
