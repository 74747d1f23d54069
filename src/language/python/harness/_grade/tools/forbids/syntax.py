"""Plain questions about a syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
MAIN_TESTS = ("__name__ == '__main__'", "'__main__' == __name__")


def is_main_block(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and isinstance(node.test, ast.Compare) and ast.unparse(node.test) in MAIN_TESTS


def last_name(node: ast.expr) -> str:
    """`b` for both `b` and `a.b`."""
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def decorators_of(node: Function | ast.Lambda) -> set[str]:
    return set(map(last_name, getattr(node, "decorator_list", [])))


def parameters(node: Function | ast.Lambda) -> list[ast.arg]:
    """Those that have one value each, the positional ones first."""
    return [*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs]


def name_bound_by(node: ast.AST) -> str | None:
    """An import is left out, as what it binds is not the student's."""
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    if isinstance(node, ast.arg):
        return node.arg
    if isinstance(node, Function | ast.ClassDef | ast.ExceptHandler | ast.MatchAs | ast.MatchStar):
        return node.name
    return None


def names_bound_in(scope: ast.AST) -> set[str]:
    """The local names of a module, class or function."""
    names, outer, pending = set(), set(), list(ast.iter_child_nodes(scope))
    while pending:
        node = pending.pop()
        if name := name_bound_by(node):
            names.add(name)
        if isinstance(node, ast.Global | ast.Nonlocal):
            outer.update(node.names)
        if not isinstance(node, Function | ast.ClassDef | ast.Lambda | ast.comprehension):
            pending.extend(ast.iter_child_nodes(node))
    return names - outer


def record_fields(node: ast.AST) -> list[str]:
    """The fields of the class, if `node` is a call that makes one."""
    if not isinstance(node, ast.Call):
        return []
    if last_name(node.func) == "SimpleNamespace":
        return [keyword.arg for keyword in node.keywords if keyword.arg]
    if last_name(node.func) not in ("namedtuple", "NamedTuple"):
        return []
    constants = [part.value for each in node.args[1:2] for part in ast.walk(each) if isinstance(part, ast.Constant)]
    return [field for text in constants for field in str(text).replace(",", " ").split()]


def members_in(tree: ast.Module) -> Iterator[str]:
    """The methods and fields of the classes in `tree`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            yield from names_bound_in(node)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
        else:
            yield from record_fields(node)
