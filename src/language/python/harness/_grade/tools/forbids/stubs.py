"""Tells a solution from a file that nobody has worked on yet, which would break no rule."""

from __future__ import annotations

import ast

from .syntax import Function, is_main_block, last_name, names_bound_in


def holds_work(trees: list[ast.Module], is_program: bool) -> bool:
    functions = {node.name for tree in trees for node in ast.walk(tree) if isinstance(node, Function)}
    reader = WorkReader(functions, is_program)
    return any(reader.is_work(statement) for tree in trees for statement in tree.body)


class WorkReader:
    def __init__(self, functions: set[str], is_program: bool) -> None:
        self.functions, self.is_program = functions, is_program

    def is_work(self, node: ast.stmt) -> bool:
        """For a statement outside any function."""
        if isinstance(node, Function):
            body = [each for each in node.body if not is_placeholder(each) and not self.only_hands_over(each)]
            return not all(isinstance(each, ast.Raise) or is_canned(each, node) for each in body)
        if isinstance(node, ast.ClassDef):
            return any(map(self.is_work, node.body))
        if is_placeholder(node) or self.only_hands_over(node):
            return False
        # Where there are functions to fill in, what declares a value or tries them out does not fill them in.
        if self.functions and is_declaration(node):
            return False
        if self.functions and not self.is_program and (isinstance(node, ast.Expr) or is_main_block(node)):
            return False
        if isinstance(node, ast.If) and (is_main_block(node) or last_name(node.test) == "TYPE_CHECKING"):
            return any(map(self.is_work, node.body + node.orelse))
        return True

    def only_hands_over(self, node: ast.stmt) -> bool:
        """As `main()` does."""
        match node:
            case ast.Expr(value=ast.Call(func=ast.Name(id=name), args=[], keywords=[])):
                return name in self.functions
        return False


def is_placeholder(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Import() | ast.ImportFrom() | ast.Global() | ast.Expr(value=ast.Constant()):
            return True
        case ast.Return(value=None | ast.Name(id="NotImplemented")):
            return True
        case ast.Return(value=ast.Constant(value=value)):
            return value is None or value is ...
        case ast.Raise(exc=ast.Call(func=ast.Name(id=name)) | ast.Name(id=name)):
            return name in ("NotImplementedError", "NotImplemented")
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant(value=value)):
            return value is ... or name.startswith("__")
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return all(map(is_placeholder, node.body))
    return False


def is_canned(node: ast.stmt, function: Function) -> bool:
    """Whether it prints fixed text or returns an empty collection, in a function that has arguments to go by."""
    if not [each for each in function.args.posonlyargs + function.args.args if each.arg not in ("self", "cls")]:
        return False
    match node:
        case ast.Return(value=ast.List(elts=[]) | ast.Tuple(elts=[]) | ast.Dict(keys=[]) | ast.Constant(value="")):
            return True
        case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[ast.Constant(value=str())])):
            return True
    return False


def defines_any(trees: list[ast.Module], stub: ast.Module) -> bool:
    """Whether it has some function or class of the interface's, if that asks for one."""
    wanted = {node.name for node in stub.body if isinstance(node, Function | ast.ClassDef)}
    bound = {name for tree in trees for name in names_bound_in(tree)}
    imports_all = any(isinstance(node, ast.alias) and node.name == "*" for tree in trees for node in ast.walk(tree))
    return not wanted or imports_all or not wanted.isdisjoint(bound)


def is_declaration(node: ast.stmt) -> bool:
    """A name that is given a literal, a type variable, or only a type."""
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    if node.value is None or (isinstance(node.value, ast.Call) and last_name(node.value.func) in ("TypeVar", "field")):
        return True
    return not any(isinstance(part, ast.Name | ast.Lambda | ast.Call) for part in ast.walk(node.value))
