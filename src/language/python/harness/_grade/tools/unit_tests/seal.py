"""Notices when something that runs a test, or decides whether it passed, has been replaced."""

from __future__ import annotations

import builtins
import importlib
import sys
from collections.abc import Iterable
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

# By owner and name: what is there, and its code.
Contents = dict[tuple[object, str], tuple[object, object]]
NOTHING = (None, None)


class Seal:
    """Holds how things stand when it is made."""

    def __init__(self, layout: Layout, tests: Iterable[object] = ()) -> None:
        self.layout = layout
        self.tests = [test for test in tests if isinstance(test, FunctionType)]
        self.before = self.contents()

    def contents(self) -> Contents:
        found: Contents = {
            (owner, name): (value, value.__code__ if type(value) is FunctionType else None)
            for owner in (*MODULES, *CLASSES)
            for name, value in vars(owner).items()
            if callable(value) or isinstance(value, DESCRIPTORS)
        }
        found.update({(sys, name): (sys.modules.get(name), None) for name in WATCHED})
        found.update({(test, "__code__"): (test.__code__, None) for test in self.tests})
        found[builtins, "AssertionError"] = (AssertionError, None)
        return found

    def is_broken(self) -> bool:
        """A suite may put in functions of its own."""
        now = self.contents()
        for key, (value, code) in now.items():
            old_value, old_code = self.before.get(key, NOTHING)
            is_changed = value is not old_value or code is not old_code
            if is_changed and not self.layout.is_of_suite(getattr(code, "co_filename", None)):
                return True
        return not now.keys() >= self.before.keys()
