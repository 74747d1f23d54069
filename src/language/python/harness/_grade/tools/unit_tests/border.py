"""Keeps the submission's modules apart from the suite's and pytest's, even where they have the same names."""

from __future__ import annotations

import builtins
import importlib
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from importlib.machinery import ModuleSpec, PathFinder
from types import FrameType, ModuleType
from typing import Any

from _pytest.assertion.rewrite import AssertionRewritingHook

from ...finding import ALIAS
from .layout import INSTALLED, PACKAGES, Layout

# What a suite calls its own folder, as in `from tests.helpers import check`.
SUITE_PACKAGE = "tests"
LENT = {"pytest", "_pytest"}
pythons_import = builtins.__import__

Guard = Callable[[], AbstractContextManager[object]]


class Border:
    """While the submission imports a name from outside it, the other side's module and folders are out of sight."""

    def __init__(self, layout: Layout, guard: Guard) -> None:
        """`guard` surrounds each import with which the suite loads one of the submission's modules."""
        self.layout, self.guard = layout, guard
        outside_names = layout.suite_names | INSTALLED | {SUITE_PACKAGE, "conftest"}
        self.outside_names = outside_names - sys.stdlib_module_names - {layout.module}
        self.withheld = self.outside_names - (LENT - layout.submission_names)
        # The modules of the side whose turn it is not, and the names for which it is the submission's.
        self.set_aside: dict[str, ModuleType] = {}
        self.turned: set[str] = set()
        self.plain_import, self.plain_import_module = builtins.__import__, importlib.import_module

    def install(self) -> None:
        # pytest's own stays first, or the suite's `assert`s would not be rewritten.
        sys.meta_path.insert(isinstance(sys.meta_path[0], AssertionRewritingHook), self)
        builtins.__import__ = self.import_statement
        importlib.import_module = self.import_module

    def import_statement(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        importer = sys._getframe(1)
        # pytest makes thousands of these as it starts.
        if importer.f_code.co_filename.startswith(PACKAGES) and name not in self.layout.submission_names:
            return pythons_import(name, globals, locals, fromlist, level)
        package = importer.f_globals.get("__package__") or ""
        if level == 1 and not package and self.layout.is_of_suite(importer.f_code.co_filename):
            name, level = f"{SUITE_PACKAGE}.{name}".rstrip("."), 0
        if level == 0:
            name = self.meant_by(name, importer)
        with self.crossing(importer, package if level else name):
            return self.plain_import(name, globals, locals, fromlist, level)

    def import_module(self, name: str, package: str | None = None) -> ModuleType:
        importer = sys._getframe(1)
        name = self.meant_by(name, importer)
        with self.crossing(importer, (package or "") if name.startswith(".") else name):
            return self.plain_import_module(name, package)

    def meant_by(self, name: str, importer: FrameType) -> str:
        """A solution that is named like a standard module is the one that its tests mean."""
        is_hidden = name == self.layout.module and name in sys.stdlib_module_names
        return ALIAS + name if is_hidden and self.layout.is_of_suite(importer.f_code.co_filename) else name

    def crossing(self, importer: FrameType, name: str) -> AbstractContextManager[object]:
        """What must surround an import of `name`."""
        top = name.partition(".")[0]
        if importer.f_code.co_filename not in self.layout.submission_files:
            loads_submission = top.removeprefix(ALIAS) in self.layout.submission_names and top not in self.outside_names
            return self.guard() if loads_submission and name not in sys.modules else nullcontext()
        return self.submissions_turn(top) if top in self.withheld and top not in self.turned else nullcontext()

    @contextmanager
    def submissions_turn(self, top: str) -> Iterator[None]:
        folders = [folder for folder in sys.path if folder == PACKAGES or self.layout.is_of_suite(f"{folder}/")]
        sys.path[:] = [folder for folder in sys.path if folder not in folders]
        self.exchange(top)
        try:
            yield
        finally:
            sys.path[:0] = folders
            self.exchange(top)

    def exchange(self, top: str) -> None:
        leaving, returning = take(sys.modules, top), take(self.set_aside, top)
        sys.modules.update(returning)
        self.set_aside.update(leaving)
        self.turned ^= {top}

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if top in self.turned and top in INSTALLED and top not in self.layout.submission_names:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if top not in self.outside_names or top in self.turned:
            return None
        if spec := PathFinder.find_spec(name, path or [self.layout.suite_folder, PACKAGES]):
            return spec
        if name != SUITE_PACKAGE:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        spec = ModuleSpec(name, None, is_package=True)
        # The second may have been provided.
        spec.submodule_search_locations = [self.layout.suite_folder, f"{self.layout.folder}/{SUITE_PACKAGE}"]
        return spec


def take(modules: dict[str, ModuleType], top: str) -> dict[str, ModuleType]:
    """Removes the module `top` and those inside it."""
    return {name: modules.pop(name) for name in list(modules) if name.partition(".")[0] == top}
