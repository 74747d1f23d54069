"""Runs a submission's modules, each once, and takes them out of the process again."""

import builtins
import gc
import sys
from _frozen_importlib import ModuleSpec, module_from_spec
from _frozen_importlib_external import PathFinder, SourceFileLoader
from builtins import __import__ as real_import
from sys import meta_path, modules, stdlib_module_names

from . import chance, freshness, hashing, packages
from .compiling import compile_module, with_inner_code
from .finding import ALIAS, Finder
from .sources import Sources, parent, tidied

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import CodeType, ModuleType
    from typing import Any

# Without an import of their own, these would be there only when something else had happened to need them.
IMPLIED_IMPORTS = {
    "collections": ["collections.abc"],
    "encodings": ["encodings.utf_8"],
    "importlib": ["importlib.machinery", "importlib.util"],
    "urllib": ["urllib.parse"],
}
OWN_MAIN = modules["__main__"]


class Submission(Sources):
    def __init__(self, entry: str, name: str, files: list[str]) -> None:
        super().__init__(entry, name, files)
        self.finder = Finder(self)
        self.watch = freshness.Watch()
        self.compiled: dict[str, CodeType] = {}
        # What the entry's module holds before it runs. To work that out takes longer than most cases do.
        self.blank_entry: dict[str, object] = {}
        # By the file's absolute path. One file may be imported by several names.
        self.loaded: dict[str, ModuleType] = {}
        self.started: set[str] = set()
        self.module_names: set[str] = set()
        # Whether to refuse packages that are installed.
        self.standard_only = True

    @property
    def tainted(self) -> bool:
        """Whether loading again in this process might not be a fresh start."""
        return self.watch.is_tainted

    @tainted.setter
    def tainted(self, is_tainted: bool) -> None:
        self.watch.is_tainted = is_tainted

    def install(self) -> None:
        """Makes its modules importable."""
        if self in meta_path:
            return
        meta_path.insert(meta_path.index(PathFinder), self)
        vars(builtins)["__import__"] = self.watched_import
        sys.path.insert(0, self.folder)
        sys.argv = [self.entry]
        # Which of several files will run is not known yet, and this must come before their classes are made.
        if len(self.files) > 1:
            hashing.switch_on()

    def load(self) -> "ModuleType":
        self.install()
        name = ALIAS + self.name if self.name in stdlib_module_names else self.name
        if not self.blank_entry:
            spec = ModuleSpec(name, Loader(name, self.entry_path, self), origin=self.entry_path)
            spec.has_location = True
            self.blank_entry = vars(module_from_spec(spec))
        module = modules[name] = type(sys)(name)
        vars(module).update(self.blank_entry)
        self.module_names.add(name)
        self.run_once(module, self.entry_path)
        return module

    def run_as_program(self) -> None:
        """As in Python, a helper that imports the entry file gets a second copy, which is not `__main__`."""
        self.install()
        path = self.entry_path
        module = modules["__main__"] = type(sys)("__main__")
        vars(module).update(__file__=path, __cached__=None, __builtins__=builtins)
        module.__loader__ = Loader("__main__", path, self)
        self.module_names.add("__main__")
        self.import_package_of_entry()
        self.run(module, path)

    def unload(self) -> None:
        for name in self.module_names:
            modules.pop(name, None)
        modules["__main__"] = OWN_MAIN
        for module in self.loaded.values():
            vars(module).clear()
        self.module_names.clear()
        self.loaded.clear()
        self.started.clear()
        self.finder.named_folders.clear()
        hashing.restart()
        freshness.empty_caches()
        gc.collect()
        self.watch.check()
        # What is left is the standard library's, and the next collection need not look at it again.
        gc.freeze()

    def code(self, path: str) -> "CodeType":
        if path not in self.compiled:
            source = self.source(path)
            self.compiled[path] = compile_module(source, path)
            self.prepare_for(self.compiled[path], source)
        return self.compiled[path]

    def prepare_for(self, code: "CodeType", source: bytes) -> None:
        codes = with_inner_code(code)
        if hashing.may_make_sets(codes):
            hashing.switch_on()
        # Unloading would run the `finally` of a generator that was left half done.
        self.tainted |= b"yield" in source and b"finally" in source
        self.watch.mention(name for inner in codes for name in inner.co_names)

    def check_syntax(self) -> None:
        self.code(self.entry)

    def run_once(self, module: "ModuleType", path: str) -> None:
        first = self.loaded.setdefault(path, module)
        is_reload = first is module and path in self.started
        if first is not module:
            modules[module.__name__] = first
            if "__path__" in vars(module):
                vars(first).setdefault("__path__", module.__path__)
        try:
            if first is module and path == self.entry_path:
                self.import_package_of_entry()
            if is_reload or path not in self.started:
                self.started.add(path)
                self.run(first, path)
        except BaseException:
            self.loaded.pop(path, None)
            self.started.discard(path)
            raise

    def import_package_of_entry(self) -> None:
        """A package comes before its modules, so its `__init__.py` is free to import from the entry file."""
        if self.finder.is_entry_in_a_package():
            real_import(self.finder.package_for(self.folder))

    def run(self, module: "ModuleType", path: str) -> None:
        # A folder that is imported as a package need not have an `__init__.py`.
        if path in self.finder.files:
            code = self.code(self.finder.files[path])
            if not vars(module).get("__package__") and self.mentions_package(code):
                module.__package__ = self.finder.package_for(parent(path))
            # It would otherwise be given the harness's own copy.
            vars(module).setdefault("__builtins__", vars(builtins))
            exec(code, vars(module))

    def mentions_package(self, code: "CodeType") -> bool:
        """As in `import_module(".ops", __package__)`, which needs it to have one."""
        is_possible = "__package__" in self.watch.names
        return is_possible and any("__package__" in inner.co_names for inner in with_inner_code(code))

    def find_spec(self, name: str, path: "Sequence[str] | None" = None, target: object = None) -> ModuleSpec | None:
        spec = self.finder.find(name, path)
        if spec is None:
            return None
        if self.finder.is_own(spec):
            self.module_names.add(name)
            origin = tidied(spec.origin or "")
            if origin in self.finder.files or name in self.finder.named_folders:
                spec.loader = Loader(name, origin, self)
        elif name == "random":
            spec.loader = RandomLoader(name, str(spec.origin))
        elif self.standard_only and path is None and not is_allowed(name):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec

    def watched_import(
        self, name: str, globals: "Any" = None, locals: "Any" = None, fromlist: "Any" = (), level: int = 0
    ) -> "ModuleType":
        loader = globals.get("__loader__") if isinstance(globals, dict) else None
        if not isinstance(loader, Loader):
            return real_import(name, globals, locals, fromlist, level)
        if level == 0:
            return self.import_absolute(self.finder.meant_by(name, fromlist, loader.path), fromlist)
        package = getattr(globals.get("__spec__"), "parent", "")
        if package and level <= len(package.split(".")):
            return real_import(name, globals, locals, fromlist, level)
        return real_import(self.finder.meant_by_relative(name, level, loader.path), fromlist=fromlist)

    def import_absolute(self, name: str, fromlist: "Sequence[str]") -> "ModuleType":
        top = name.partition(".")[0]
        # One that fails half way may leave anything behind.
        self.tainted |= top in stdlib_module_names and name not in freshness.STATELESS
        for implied in IMPLIED_IMPORTS.get(top, []):
            real_import(implied)
        try:
            module = real_import(name, fromlist=fromlist)
        except ModuleNotFoundError as error:
            if error.name != top or top in stdlib_module_names or not self.finder.guess_own_name(name, fromlist):
                raise
            module = real_import(name, fromlist=fromlist)
        if top not in self.module_names:
            self.watch.borrow(name)
        return module


def is_allowed(name: str) -> bool:
    return name in stdlib_module_names or name in packages.importable or name.startswith("_")


class Loader(SourceFileLoader):
    """Python's own, so that `inspect`, `pkgutil` and `importlib.resources` find all that they expect."""

    def __init__(self, name: str, path: str, submission: Submission) -> None:
        super().__init__(name, path)
        self.submission = submission

    def exec_module(self, module: "ModuleType") -> None:
        self.submission.run_once(module, self.path)


class RandomLoader(SourceFileLoader):
    def exec_module(self, module: "ModuleType") -> None:
        super().exec_module(module)
        chance.take_over(module)
