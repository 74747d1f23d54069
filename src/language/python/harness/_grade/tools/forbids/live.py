"""Takes out of a syntax tree what can never run, so that it cannot stand for a solution."""

from __future__ import annotations

import ast
from collections import defaultdict

from .syntax import Function, last_name

Definition = Function | ast.ClassDef
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def drop_dead_code(trees: list[ast.Module], called: set[str]) -> None:
    """`called` names what is used from outside."""
    for tree in trees:
        keep_only(tree, set())
    unused = unused_definitions(trees, called)
    for tree in trees:
        keep_only(tree, unused)


def keep_only(tree: ast.Module, unused: set[ast.AST]) -> None:
    """In each block, keeps the statements that can be reached and are not `unused`."""
    for node in ast.walk(tree):
        for field in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, field, None), list):
                setattr(node, field, [each for each in reached(block) if each not in unused])


def reached(block: list[ast.stmt]) -> list[ast.stmt]:
    kept: list[ast.stmt] = []
    for statement in block:
        match statement:
            case ast.If(test=test) | ast.While(test=test) | ast.For(iter=test) if is_never_true(test):
                kept += reached(statement.orelse)
            case ast.If(test=ast.Constant()):
                kept += reached(statement.body)
            case _:
                kept.append(statement)
        if kept and always_jumps(kept[-1]):
            break
    return kept


def is_never_true(test: ast.expr) -> bool:
    try:
        return not ast.literal_eval(test)
    except (ValueError, TypeError):
        return last_name(test) == "TYPE_CHECKING"


def always_jumps(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return any(map(always_jumps, statement.body)) and any(map(always_jumps, statement.orelse))
    return isinstance(statement, JUMPS)


def unused_definitions(trees: list[ast.Module], called: set[str]) -> set[ast.AST]:
    """The functions and classes that no running code names. Methods and what is decorated need no naming."""
    named, pending = set(called), list[ast.AST](trees)
    waiting: dict[str, list[ast.AST]] = defaultdict(list)
    while pending:
        node = pending.pop()
        if name := name_in(node):
            named.add(name)
            pending += waiting.pop(name, [])
        for child in ast.iter_child_nodes(node):
            is_member = isinstance(node, ast.ClassDef)
            if isinstance(child, Definition) and not (is_member or child.decorator_list or child.name in named):
                waiting[child.name].append(child)
            else:
                pending.append(child)
    return {definition for definitions in waiting.values() for definition in definitions}


def name_in(node: ast.AST) -> str:
    if isinstance(node, ast.alias):
        return node.name if node.asname else ""
    return last_name(node) if isinstance(node, ast.expr) else ""
