"""Whose method or field `value.name` is: the student's, or that of a list or the like."""

from __future__ import annotations

import ast
import collections
import enum

from .classes import Classes
from .flow import Flow
from .slots import Instance, OwnClass, OwnModule, Standard, Value
from .syntax import Function
from .uses import OwnModules

# What a grader or the standard library is likely to hand to a function.
COMMON_TYPES = (list, dict, set, str, bytes, tuple, int, float, collections.deque, collections.Counter)


class Owner(enum.Enum):
    STUDENT = enum.auto()
    OTHER = enum.auto()
    # It could well be a list's, so it counts as that.
    UNCLEAR = enum.auto()


class Receivers:
    def __init__(self, modules: OwnModules, interface: ast.Module) -> None:
        self.classes = Classes(modules.trees)
        self.flow = Flow(modules, self.classes, interface)
        self.methods = {node.name for tree in modules.trees for node in ast.walk(tree) if isinstance(node, Function)}

    def owner(self, receiver: ast.expr, name: str, is_called: bool) -> Owner:
        """`name` is a member of one of the student's classes."""
        if values := self.flow.values.get(receiver):
            return Owner.STUDENT if all(self.has_own(value, name) for value in values) else Owner.OTHER
        is_field = not is_called and name not in self.methods
        if is_field or not is_common(name):
            return Owner.STUDENT
        # A value that is also asked for what only the student's classes have is one of theirs.
        if any(not is_common(other) and self.classes.one_has(name, other) for other in self.flow.asked_of(receiver)):
            return Owner.STUDENT
        return Owner.UNCLEAR

    def has_own(self, value: Value, name: str) -> bool:
        if isinstance(value, Instance | OwnClass):
            return not self.classes.may_inherit(value.name, name, isinstance(value, Instance) and value.is_super)
        # A list that is held in the same place cannot be what is asked for a name that no list has.
        return not is_common(name) if isinstance(value, Standard) else isinstance(value, OwnModule)


def is_common(name: str) -> bool:
    return any(hasattr(kind, name) for kind in COMMON_TYPES)
