"""What a call does with its arguments, and what it gives."""

from __future__ import annotations

import ast

from .slots import (
    COLLECTION_TYPES,
    MAPPING_TYPES,
    PLAIN,
    Instance,
    OwnClass,
    OwnFunction,
    Slots,
    Standard,
    Values,
    joined,
)
from .syntax import last_name, parameters

# The standard library's functions and methods, by what they do with a collection's items.
COLLECTING = {*COLLECTION_TYPES, "sorted", "reversed", "iter", "filter", "range", "input"}
PICKING = {"next", "min", "max", "choice", "heappop"}
ADDING_METHODS = {"append", "appendleft", "add", "insert", "setdefault"}
MERGING_METHODS = {"extend", "extendleft", "update"}
PICKING_METHODS = {"pop", "popleft", "get", "setdefault"}
SPLITTING_METHODS = {"split", "splitlines", "readlines"}


class Call:
    def __init__(self, slots: Slots, given: list[Values], named: dict[str, Values]) -> None:
        self.slots, self.given, self.named = slots, given, named

    def of_own(self, callees: Values) -> Values:
        """Of the student's functions and classes."""
        results = self.slots.results(callees)
        for callee in callees:
            if isinstance(callee, OwnFunction):
                names = [parameter.arg for parameter in parameters(callee.node)]
                self.fill(callee.node, names[1:] if callee.is_bound else names)
            elif isinstance(callee, OwnClass):
                self.construct(Instance(callee.name))
        return results

    def construct(self, made: Instance) -> None:
        classes = self.slots.classes
        for name in classes.ancestry[made.name]:
            if initialisers := self.slots.get((name, "__init__")):
                methods = [each for each in initialisers if isinstance(each, OwnFunction)]
                self.of_own(joined(self.slots.as_reached_through(made, method) for method in methods))
                return
        self.fill(made.name, classes.fields[made.name])

    def fill(self, owner: ast.AST | str, names: list[str]) -> None:
        for name, values in [*zip(names, self.given, strict=False), *self.named.items()]:
            self.slots.put((owner, name), values)

    def of_standard_method(self, node: ast.Call, owners: Values) -> Values:
        slots, name = self.slots, last_name(node.func)
        if self.given and name in ADDING_METHODS:
            slots.add_items(owners, self.given[-1], keys=joined(self.given[:-1]))
        if self.given and name in MERGING_METHODS:
            slots.add_items(owners, slots.items(self.given[0]))
        if name in PICKING_METHODS:
            return slots.items(owners) | joined(self.given[1:])
        if name == "items":
            return slots.collection(node, slots.row(node.func, [slots.elements(owners), slots.items(owners)]))
        if name in ("keys", "values"):
            return slots.collection(node, slots.elements(owners) if name == "keys" else slots.items(owners))
        if name in SPLITTING_METHODS:
            return slots.collection(node, {PLAIN})
        return owners if name in ("copy", "_replace") or owners == {PLAIN} else set()

    def of_standard_function(self, node: ast.Call) -> Values:
        slots, name, first = self.slots, last_name(node.func), joined(self.given[:1])
        if key := self.named.get("key"):
            Call(slots, [slots.elements(first)], {}).of_own(key)
        if name in ("copy", "deepcopy"):
            return first
        if name == "cast" and len(self.given) == 2:
            return slots.annotated(node.args[0]) | self.given[1]
        if name == "field":
            return made_by(slots, self.named.get("default_factory", set()), node)
        if name == "defaultdict":
            return slots.mapping(node, set(), made_by(slots, first, node.func))
        if name.lower() in MAPPING_TYPES:
            return slots.mapping(node, set(), set())
        if name == "enumerate":
            return slots.collection(node, slots.row(node.func, [set(), slots.elements(first)]))
        if name == "zip":
            return slots.collection(node, slots.row(node.func, [slots.elements(each) for each in self.given]))
        if name in PICKING:
            return slots.elements(first) if len(self.given) == 1 or name == "next" else joined(self.given)
        if name in SPLITTING_METHODS:
            return slots.collection(node, {PLAIN})
        return slots.collection(node, slots.elements(joined(self.given[-1:]))) if name in COLLECTING else set()


def made_by(slots: Slots, makers: Values, site: ast.expr) -> Values:
    """What comes of calling the student's class or function, or a standard type."""
    made = slots.results(makers)
    if PLAIN in makers:
        made.add(Standard(site))
    return made
