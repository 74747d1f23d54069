"""Notices when something that runs a test, or decides whether it passed, has been replaced."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Iterable, Mapping
from operator import is_
from types import FunctionType

from .layout import Layout

OF_PYTEST = ["approx", "nodes", "outcomes", "python", "raises", "recwarn", "reports", "runner", "skipping", "unittest"]
WATCHED = [
    *("pytest", "unittest", "unittest.case", "pluggy._callers"),
    *(f"_pytest.{name}" for name in OF_PYTEST),
]
MODULES = [importlib.import_module(name) for name in WATCHED]
CLASSES = [
    value
    for module in MODULES
    for value in vars(module).values()
    if isinstance(value, type) and value.__module__ == module.__name__
]
DESCRIPTORS = (classmethod, staticmethod, property)


class Seal:
    """Holds how things stand when it is made."""

    def __init__(self, layout: Layout, tests: Iterable[object] = ()) -> None:
        self.layout = layout
        self.tests = [test for test in tests if isinstance(test, FunctionType)]
        self.fixed = self.what_none_may_replace()
        self.namespaces = [(vars(owner), vars(owner).copy()) for owner in (*MODULES, *CLASSES)]
        values = (value for _, before in self.namespaces for value in before.values())
        self.codes = [(value, value.__code__) for value in values if type(value) is FunctionType]

    def what_none_may_replace(self) -> list[object]:
        return [AssertionError, *map(sys.modules.get, WATCHED), *(test.__code__ for test in self.tests)]

    def is_broken(self) -> bool:
        """A suite may put in functions of its own."""
        return (
            not all(map(is_, self.fixed, self.what_none_may_replace()))
            or any(now.__code__ is not code and not self.is_of_suite(now) for now, code in self.codes)
            or any(self.has_replaced(now, before) for now, before in self.namespaces if not is_same(now, before))
        )

    def has_replaced(self, now: Mapping[str, object], before: Mapping[str, object]) -> bool:
        pairs = [(now.get(name), before.get(name)) for name in {*now, *before}]
        return any(
            new is not old and (can_run(new) or can_run(old)) and not self.is_of_suite(new) for new, old in pairs
        )

    def is_of_suite(self, value: object) -> bool:
        return type(value) is FunctionType and self.layout.is_of_suite(value.__code__.co_filename)


def is_same(now: Mapping[str, object], before: Mapping[str, object]) -> bool:
    """Nearly all are, and this is far quicker than a look at each name."""
    return len(now) == len(before) and all(map(is_, now, before)) and all(map(is_, now.values(), before.values()))


def can_run(value: object) -> bool:
    return callable(value) or isinstance(value, DESCRIPTORS)
