"""Kinds of value, and the places that hold them.

Each variable, field, result and collection is a slot, which gathers every kind of value that is ever put there, in any
order. An empty slot means that nothing is known.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache

from .classes import Classes
from .syntax import Function, decorators_of, last_name
from .uses import OwnModules

MAX_VALUES_IN_A_SLOT = 40
# In lower case, so that `typing`'s spellings are among them.
MAPPING_TYPES = {"dict", "defaultdict", "ordereddict", "counter", "mapping", "mutablemapping"}
COLLECTION_TYPES = {
    *("list", "set", "frozenset", "tuple", "str", "bytes", "bytearray", "deque"),
    *("sequence", "mutablesequence", "collection", "iterable", "iterator", "generator"),
    *MAPPING_TYPES,
}


@dataclass(frozen=True)
class Instance:
    """Of the student's class `name`."""

    name: str
    is_super: bool = False


@dataclass(frozen=True)
class OwnClass:
    name: str


@dataclass(frozen=True)
class OwnFunction:
    node: Function | ast.Lambda
    # Whether its first parameter is already taken.
    is_bound: bool = False


@dataclass(frozen=True)
class OwnModule:
    """Any of them: their names are looked up together."""


@dataclass(frozen=True)
class Standard:
    """A list, a dict, a string or the like, known by the place that makes it."""

    site: Hashable
    is_mapping: bool = False


Value = Instance | OwnClass | OwnFunction | OwnModule | Standard
Values = set[Value]
# A string, or anything else of the standard library's whose items are not followed.
PLAIN = Standard("plain")


class Slots:
    def __init__(self, modules: OwnModules, classes: Classes) -> None:
        self.modules, self.classes = modules, classes
        self.held: dict[Hashable, Values] = {}
        self.has_grown = False

    def put(self, slot: Hashable, values: Values) -> None:
        held = self.held.setdefault(slot, set())
        # In a full slot one more list tells nothing new, but the first one does.
        if len(held) + len(values) > MAX_VALUES_IN_A_SLOT:
            values = {PLAIN if isinstance(value, Standard) else value for value in values - held}
        if not values <= held:
            held |= values
            self.has_grown = True

    def get(self, *slots: Hashable) -> Values:
        return {value for slot in slots for value in self.held.get(slot, ())}

    def collection(self, site: Hashable, items: Values) -> Values:
        self.put((site, "items"), items)
        return {Standard(site)}

    def mapping(self, site: Hashable, keys: Values, items: Values) -> Values:
        self.put((site, "keys"), keys)
        self.put((site, "items"), items)
        return {Standard(site, is_mapping=True)}

    def row(self, site: Hashable, columns: list[Values]) -> Values:
        """A tuple, whose items are told apart by their positions."""
        for position, column in enumerate(columns):
            self.put((site, position), column)
        return self.collection(site, joined(columns))

    def items(self, collections: Values, index: object = None) -> Values:
        """What indexing gives."""
        found = self.results(self.member(collections, "__getitem__"))
        for value in collections:
            if isinstance(value, Standard):
                has_column = isinstance(index, int) and (value.site, index) in self.held
                found |= self.get((value.site, index if has_column else "items"))
            elif isinstance(value, Instance):
                found |= self.get((value.name, "[items]"))
        return found

    def elements(self, collections: Values) -> Values:
        """What a loop gives."""
        iterated = collections | self.results(self.member(collections, "__iter__"))
        mappings = {value for value in iterated if isinstance(value, Standard) and value.is_mapping}
        keys = self.get(*((mapping.site, "keys") for mapping in mappings))
        return keys | self.items(iterated - mappings) | self.results(self.member(iterated, "__next__"))

    def add_items(self, collections: Values, items: Values, keys: Values | None = None) -> None:
        for value in collections:
            if isinstance(value, Standard) and value != PLAIN:
                self.put((value.site, "items"), items)
                self.put((value.site, "keys"), keys or set())
            elif isinstance(value, Instance) and self.classes.has_outside_base(value.name):
                self.put((value.name, "[items]"), items)

    def results(self, callees: Values) -> Values:
        """What calling gives."""
        returned = self.get(*((callee.node, "return") for callee in callees if isinstance(callee, OwnFunction)))
        return returned | {Instance(callee.name) for callee in callees if isinstance(callee, OwnClass)}

    def member(self, owners: Values, name: str) -> Values:
        found: Values = set()
        for owner in owners:
            if isinstance(owner, OwnModule):
                found |= self.get(*((tree, name) for tree in self.modules.trees))
                if name in self.modules.names:
                    found.add(owner)
            elif isinstance(owner, Instance | OwnClass):
                for value in self.get(*((each, name) for each in self.classes.family[owner.name])):
                    found |= self.as_reached_through(owner, value)
        return found

    def as_reached_through(self, owner: Instance | OwnClass, value: Value) -> Values:
        if not isinstance(value, OwnFunction):
            return {value}
        decorators = decorators_of(value.node)
        if decorators & {"property", "cached_property"}:
            return self.results({value})
        is_bound = "classmethod" in decorators or (isinstance(owner, Instance) and "staticmethod" not in decorators)
        return {OwnFunction(value.node, is_bound)}

    def annotated(self, node: ast.expr | None) -> Values:
        """What an annotation says."""
        match node:
            case ast.Constant(value=str(text)):
                return self.annotated(parsed_annotation(text))
            case ast.BinOp(left=left, right=right):
                return self.annotated(left) | self.annotated(right)
            case ast.Subscript(value=base, slice=ast.Tuple(elts=parts)):
                return self.of_type(node, last_name(base), parts)
            case ast.Subscript(value=base, slice=part):
                return self.of_type(node, last_name(base), [part])
            case ast.Name() | ast.Attribute():
                return self.of_type(node, last_name(node), [])
        return set()

    def of_type(self, site: ast.expr, name: str, parts: list[ast.expr]) -> Values:
        columns = [self.annotated(part) for part in parts]
        if name in self.classes:
            return {Instance(name)}
        if name in ("Optional", "Union", "Final", "ClassVar", "Annotated"):
            return joined(columns)
        if name.lower() in MAPPING_TYPES:
            return self.mapping(site, joined(columns[:1]), joined(columns[1:]))
        if name.lower() == "tuple" and "..." not in map(ast.unparse, parts):
            return self.row(site, columns)
        return self.collection(site, joined(columns[:1])) if name.lower() in COLLECTION_TYPES else set()


def joined(several: Iterable[Values]) -> Values:
    return {value for values in several for value in values}


@cache
def parsed_annotation(text: str) -> ast.expr | None:
    """The same tree each time, since its nodes are sites."""
    try:
        return ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        return None
