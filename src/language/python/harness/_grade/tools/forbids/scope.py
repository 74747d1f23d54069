"""The part of a submission that a rule looks in: all of it, or the function or class that `within` names."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from .keywords import keywords_in
from .syntax import Function, last_name
from .uses import Finder, OwnModules, Use


class Scope:
    """`node` is the module `tree`, or one definition in it."""

    def __init__(self, path: str, tree: ast.Module, node: ast.Module | ast.stmt) -> None:
        self.path, self.tree, self.node = path, tree, node

    def uses(self, modules: OwnModules) -> list[Use]:
        """A definition's decorators count, and its own `def`, `class` or `lambda` does not."""
        uses = Finder(self.tree, modules).uses
        if isinstance(self.node, ast.Module):
            return uses + [Use(line, keyword) for line, keyword in keywords_in(self.node)]
        first = min(part.lineno for part in [self.node, *getattr(self.node, "decorator_list", [])])
        uses = [use for use in uses if first <= use.line <= (self.node.end_lineno or first)]
        body = getattr(getattr(self.node, "value", self.node), "body", [])
        for part in body if isinstance(body, list) else [body]:
            uses += [Use(line, keyword) for line, keyword in keywords_in(part)]
        return uses


def find(trees: dict[str, ast.Module], within: str) -> Scope | None:
    """In the first file that defines it."""
    for path, tree in trees.items():
        if node := definition(tree, within):
            return Scope(path, tree, node)
    return None


def definition(owner: ast.AST, dotted_name: str) -> ast.stmt | None:
    """Of several with one name, the last is the one that is left."""
    name, _, rest = dotted_name.partition(".")
    found = [node for its_name, node in definitions_in(owner) if its_name == name]
    if not found:
        return None
    # A property's setter has its name too.
    plain = [node for node in found if "setter" not in map(last_name, getattr(node, "decorator_list", []))]
    last = (plain or found)[-1]
    return definition(last, rest) if rest else last


def definitions_in(owner: ast.AST) -> Iterator[tuple[str, ast.stmt]]:
    for node in ast.iter_child_nodes(owner):
        if isinstance(node, Function | ast.ClassDef):
            yield node.name, node
        elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
            yield last_name(node.targets[0]), node
        elif not isinstance(node, ast.expr):
            yield from definitions_in(node)
