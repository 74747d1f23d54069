"""Finds every keyword of the language, by the syntax that it makes."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .syntax import is_main_block

# By the name of the node's class, since not every Python has them all. The `in` of a `for` is no test of membership.
ALWAYS = {
    "And": "and",
    "Assert": "assert",
    "AsyncFor": "async for",
    "AsyncFunctionDef": "async def",
    "AsyncWith": "async with",
    "Await": "await",
    "Break": "break",
    "ClassDef": "class",
    "Continue": "continue",
    "Delete": "del",
    "ExceptHandler": "except",
    "For": "for",
    "FunctionDef": "def",
    "Global": "global",
    "If": "if",
    "IfExp": "if else",
    "Import": "import",
    "ImportFrom": "from import",
    "In": "in",
    "Is": "is",
    "IsNot": "is not",
    "Lambda": "lambda",
    "Match": "match case",
    "Nonlocal": "nonlocal",
    "Not": "not",
    "NotIn": "not in",
    "Or": "or",
    "Pass": "pass",
    "Raise": "raise",
    "Return": "return",
    "Try": "try",
    "TryStar": "try",
    "While": "while",
    "With": "with",
    "Yield": "yield",
    "YieldFrom": "yield from",
    "comprehension": "for",
}


def keywords_in(node: ast.AST, line: int = 1) -> Iterator[tuple[int, str]]:
    """Each with its line. Annotations, `__future__` and the test of a main block are no part of a solution."""
    if isinstance(node, ast.ImportFrom) and node.module == "__future__":
        return
    line = getattr(node, "lineno", line)
    if not is_main_block(node):
        for keyword in [*ALWAYS.get(type(node).__name__, "").split(), *optional_keywords(node)]:
            yield line, keyword
        yield from clauses(node)
    annotations = (getattr(node, "annotation", None), getattr(node, "returns", None))
    for child in ast.iter_child_nodes(node):
        if child not in annotations:
            yield from keywords_in(child, line)


def optional_keywords(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Constant(value=True | False | None):
            yield str(node.value)
        case ast.MatchSingleton():
            yield str(node.value)
        case ast.Raise(cause=ast.expr()):
            yield "from"
        case ast.alias(asname=str()) | ast.ExceptHandler(name=str()):
            yield "as"
        case ast.withitem(optional_vars=ast.expr()) | ast.MatchAs(pattern=ast.pattern()):
            yield "as"
        case ast.match_case(guard=ast.expr()):
            yield "if"
        case ast.comprehension():
            if node.ifs:
                yield "if"
            if node.is_async:
                yield "async"


def clauses(node: ast.AST) -> Iterator[tuple[int, str]]:
    """The tree does not keep the line of an `else` or a `finally`, so that of its first statement stands for it."""
    if not isinstance(node, ast.stmt):
        return
    for first in getattr(node, "orelse", [])[:1]:
        is_elif = isinstance(first, ast.If) and first.col_offset == node.col_offset
        yield first.lineno, "elif" if is_elif else "else"
    for first in getattr(node, "finalbody", [])[:1]:
        yield first.lineno, "finally"
