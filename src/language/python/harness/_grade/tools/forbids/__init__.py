"""Judges `forbids` and `requires`: which names, modules and keywords a submission uses. None of it runs."""

from __future__ import annotations

import ast
import sys

from ...channel import Channel
from ...loading import Submission
from .live import drop_dead_code
from .matching import Ownership, is_use_of
from .scope import Scope, definition, definitions_in, find
from .stubs import defines_any, holds_work
from .syntax import Function, is_main_block, last_name, names_bound_in
from .uses import OwnModules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RECURSION = "recursion"
# A file, a line in it or 0, and what there is to say.
Finding = tuple[str, int, str]


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    for path, line, message in Reading(submission, options).findings():
        channel.report("found", {"file": path, "line": line, "message": message})


class Reading:
    def __init__(self, submission: Submission, options: dict[str, Any]) -> None:
        self.entry, self.options = submission.entry, options
        self.within: str | None = options["within"]
        written = {path: submission.tree(path) for path in options["own"]}
        self.running = {path: tree if options["program"] else as_imported(tree) for path, tree in written.items()}
        self.modules = OwnModules(own_module_names(submission, options["own"]), list(written.values()))
        self.interface = ast.parse(options["stub"])
        self.ownership = Ownership(self.modules, options["stub"])

    def findings(self) -> list[Finding]:
        if self.within is None:
            scopes = [Scope(path, tree, tree) for path, tree in self.running.items()]
        elif scope := find(self.running, self.within):
            scopes = [scope]
        else:
            return [(self.entry, 0, undefined(self.within))]
        if self.options["demand"] == "forbids":
            return self.forbidden(scopes) or self.lack_of_work(scopes)
        return self.lack_of_work(scopes) or self.missing(scopes)

    def lack_of_work(self, scopes: list[Scope]) -> list[Finding]:
        if self.within is None:
            if holds_work(self.modules.trees, self.options["program"]) and defines_any(
                self.modules.trees, self.interface
            ):
                return []
            return [(self.entry, 0, "There is no solution here yet. This rule counts once you have written one.")]
        node = scopes[0].node
        assert isinstance(node, ast.stmt)
        is_given = any(is_as_in(starter, self.within, node) for starter in self.options["starters"])
        if holds_work([ast.Module([node], [])], is_program=False) and not is_given:
            return []
        return [(scopes[0].path, node.lineno, f"`{self.within}` is not written yet. This rule counts once it is.")]

    def forbidden(self, scopes: list[Scope]) -> list[Finding]:
        names = [name for name in self.options["names"] if name != RECURSION]
        findings = set()
        for scope in scopes:
            for use in scope.uses(self.modules):
                for name in names:
                    if is_use_of(name, use) and (message := self.ownership.objection(name, use)):
                        findings.add((scope.path, use.line, message))
        if RECURSION in self.options["names"] and (call := self.recursive_call(scopes, guesses=False)):
            path = next((path for path, tree in self.running.items() if call in ast.walk(tree)), self.entry)
            findings.add((path, call.lineno, "Recursion is not allowed here, and this call leads back to itself."))
        return sorted(findings)

    def missing(self, scopes: list[Scope]) -> list[Finding]:
        drop_dead_code(list(self.running.values()), self.called_from_outside())
        uses = [use for scope in scopes for use in scope.uses(self.modules) if not use.is_import]
        # A rule may ask that one part of the interface be built on another.
        declared = {node.name for node in ast.walk(self.interface) if isinstance(node, Function | ast.ClassDef)}
        mentioned = {last_name(node) for scope in scopes for node in ast.walk(scope.node) if isinstance(node, ast.expr)}

        def is_used(name: str) -> bool:
            if name == RECURSION:
                return self.recursive_call(scopes, guesses=True) is not None
            is_an_outside_use = any(is_use_of(name, use) and self.ownership.objection(name, use) for use in uses)
            return is_an_outside_use or (name in declared and name in mentioned)

        path, line = scopes[0].path, getattr(scopes[0].node, "lineno", 0)
        return [(path, line, unused(name, self.within)) for name in self.options["names"] if not is_used(name)]

    def called_from_outside(self) -> set[str]:
        """Where the problem does not say, it may be anything at the top level."""
        called = self.options["called"]
        if called is None:
            called = [name for tree in self.running.values() for name, _ in definitions_in(tree)]
        return {*called, *(self.within or "").split(".")}

    def recursive_call(self, scopes: list[Scope], guesses: bool) -> ast.expr | None:
        # Few rules get this far, so the others do not pay for the import.
        from .recursion import CallGraph

        graph = CallGraph(self.modules, self.interface, guesses)
        return graph.recursive_call([scope.node for scope in scopes])


def undefined(within: str) -> str:
    owner, _, name = within.rpartition(".")
    what = f"a method `{name}` in a class `{owner}`" if owner else f"a function or class named `{name}`"
    return f"This rule looks at {what}, and your code defines none. Check the spelling and the indentation."


def unused(name: str, within: str | None) -> str:
    subject = f"`{within}`" if within else "Your solution"
    what = "recursion, where a function calls itself," if name == RECURSION else f"`{name}`,"
    return f"{subject} must use {what} and does not. Only code that can run counts."


def is_as_in(starter: str, within: str, node: ast.stmt) -> bool:
    try:
        given = definition(ast.parse(starter), within)
    except (SyntaxError, ValueError):
        return False
    return given is not None and ast.dump(given) == ast.dump(node)


def as_imported(tree: ast.Module) -> ast.Module:
    """Only a whole program ever runs its main block, unless the module renames itself."""
    if "__name__" in names_bound_in(tree):
        return tree
    body: list[ast.stmt] = []
    for statement in tree.body:
        body += statement.orelse if isinstance(statement, ast.If) and is_main_block(statement) else [statement]
    return ast.Module(body, [])


def own_module_names(submission: Submission, paths: list[str]) -> set[str]:
    """What an import of the student's own code could start with. A file in some folder hides no standard module."""
    names = {part for path in paths for part in path.removesuffix(".py").split("/")} | {submission.name}
    hiding = {path.removesuffix(".py").removesuffix("/__init__") for path in paths} - set(sys.builtin_module_names)
    return {name for name in names if name not in sys.stdlib_module_names or name in hiding}
