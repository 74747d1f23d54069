"""Finds a function that leads back to itself, by following which of the student's functions each one calls."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from .classes import Classes
from .flow import Flow
from .slots import Instance, OwnClass, OwnFunction, OwnModule, Value
from .syntax import Function, decorators_of
from .uses import OwnModules

Callable = Function | ast.Lambda
SPECIAL_METHODS = {"len": "__len__", "str": "__str__", "repr": "__repr__", "iter": "__iter__"}


class CallGraph:
    def __init__(self, modules: OwnModules, interface: ast.Module, guesses: bool) -> None:
        """If it `guesses`, a value of which nothing is known may be of any of the student's classes."""
        self.classes, self.guesses = Classes(modules.trees), guesses
        self.values = Flow(modules, self.classes, interface).values
        # By name, each with its class.
        self.methods: dict[str, list[tuple[str, Function]]] = defaultdict(list)
        for node in (node for tree in modules.trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)):
            for method in node.body:
                if isinstance(method, Function) and "setter" not in decorators_of(method):
                    self.methods[method.name].append((node.name, method))

    def recursive_call(self, parts: list[ast.AST]) -> ast.expr | None:
        """A call that closes a circle, among the functions in `parts` and those that they lead to."""
        pending = [node for part in parts for node in ast.walk(part) if isinstance(node, Callable)]
        calls: dict[Callable, dict[Callable, ast.expr]] = {}
        while pending:
            if (caller := pending.pop()) not in calls:
                calls[caller] = {callee: site for site in expressions_in(caller) for callee in self.run_by(site)}
                pending += calls[caller]
        try:
            TopologicalSorter(calls).prepare()
        except CycleError as error:
            callee, caller, *_ = error.args[1]
            return calls[caller][callee]
        return None

    def run_by(self, site: ast.expr) -> Iterator[Callable]:
        match site:
            case ast.Call(func=ast.Name(id=name), args=[value]) if name in SPECIAL_METHODS:
                yield from self.methods_of(value, SPECIAL_METHODS[name])
            case ast.Call(func=callee):
                yield from self.meant_by(callee)
                for made in self.values.get(callee, ()):
                    if isinstance(made, OwnClass):
                        yield from self.methods_on(made, "__init__")
                # As in `map(flatten, items)`.
                for argument in [*site.args, *(keyword.value for keyword in site.keywords)]:
                    if self.values.get(argument):
                        yield from self.meant_by(argument)
            case ast.Attribute(value=value, attr=name, ctx=ast.Load()):
                methods = self.methods_of(value, name)
                yield from (method for method in methods if decorators_of(method) & {"property", "cached_property"})
            case ast.Subscript(value=value, ctx=ast.Load()):
                yield from self.methods_of(value, "__getitem__")
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[value]):
                yield from self.methods_of(value, "__contains__")
            case ast.YieldFrom(value=value):
                yield from self.methods_of(value, "__iter__")

    def meant_by(self, node: ast.expr) -> list[Callable]:
        if isinstance(node, ast.Attribute) and OwnModule() not in self.values.get(node.value, ()):
            return list(self.methods_of(node.value, node.attr))
        functions = [value.node for value in self.values.get(node, ()) if isinstance(value, OwnFunction)]
        return sorted(functions, key=lambda function: function.lineno)

    def methods_of(self, receiver: ast.expr, name: str) -> list[Function]:
        if values := self.values.get(receiver):
            return [method for value in values for method in self.methods_on(value, name)]
        return [method for _, method in self.methods[name]] if self.guesses else []

    def methods_on(self, value: Value, name: str) -> list[Function]:
        if not isinstance(value, Instance | OwnClass):
            return []
        owners = set(self.classes.ancestry[value.name])
        if isinstance(value, Instance):
            owners = owners - {value.name} if value.is_super else self.classes.family[value.name]
        return [method for owner, method in self.methods[name] if owner in owners]


def expressions_in(function: Callable) -> Iterator[ast.expr]:
    """Not those of the functions inside it, which run only if they are called."""
    pending: list[ast.AST] = list(function.body) if isinstance(function.body, list) else [function.body]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.expr):
            yield node
        if not isinstance(node, Callable):
            pending += ast.iter_child_nodes(node)
