"""Imports a submission's modules, and notices when it could leave something behind in the process."""

import builtins
import faulthandler
import posix
import sys
from _frozen_importlib import ModuleSpec

from .compiling import compile_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    import ast
    from types import CodeType, ModuleType
    from typing import Any, NoReturn

# Modules that keep no settings, start no threads and open no files.
STATELESS = {
    *("__future__", "abc", "array", "bisect", "collections", "copy", "dataclasses", "datetime", "enum", "fractions"),
    *("functools", "heapq", "itertools", "json", "math", "numbers", "operator", "re", "statistics", "string", "time"),
    "typing",
}
STATEFUL_NAMES = {"open", "input", "__builtins__", "__import__", "eval", "exec", "__del__", "sys"}
# The prefix under which a file named like a standard module is imported, so that both can exist.
ALIAS = "_own_"

real_import = builtins.__import__


def prepare() -> None:
    """Does the little that `site` would, which is skipped for its cost."""
    real_exit = posix._exit

    def leave(code: object = None) -> "NoReturn":
        raise SystemExit(code)

    def leave_at_once(status: int) -> "NoReturn":
        faulthandler.dump_traceback(2, all_threads=False)
        real_exit(status)

    vars(builtins).update(exit=leave, quit=leave)
    posix._exit = leave_at_once
    sys.argv = ["main.py"]


class Submission:
    """The finder and loader of one submission's modules."""

    def __init__(self, entry: str, name: str, files: list[str]) -> None:
        self.entry, self.name, self.files = entry, name, files
        self.paths = {path[:-3].replace("/", ".").removesuffix(".__init__"): path for path in files if path != entry}
        self.paths[name] = entry
        folders = [path.split("/")[:-1] for path in files]
        self.packages = {".".join(parts[:length]) for parts in folders for length in range(1, len(parts) + 1)}
        self.folder = posix.getcwd()
        # A copy, since `open(0).read()` closes the original.
        self.input = posix.dup(0)
        self.compiled: dict[str, CodeType] = {}
        self.loaded: dict[str, ModuleType] = {}
        self.borrowed: dict[str, tuple[object, dict[str, object]]] = {}
        # Every name that its code mentions.
        self.names: set[str] = set()
        self.standard_only = True
        # Whether loading again in this process might not be a fresh start.
        self.tainted = False
        # While it is not tainted, this is its only way to write.
        self.prints = False

    def load(self, name: str) -> "ModuleType":
        self.install()
        name = ALIAS + name if name in sys.stdlib_module_names else name
        module = sys.modules[name] = type(sys)(name)
        module.__spec__ = None if name == "__main__" else ModuleSpec(name, self)  # type: ignore[arg-type]
        self.run(module, self.entry)
        return module

    def install(self) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)
            builtins.__import__ = self.watched_import

    def unload(self) -> None:
        for name, module in self.loaded.items():
            if sys.modules.get(name) is module:
                del sys.modules[name]
            vars(module).clear()
        self.loaded.clear()
        self.tainted |= any(vars(thing) != before for thing, before in self.borrowed.values())

    def borrow(self, name: str) -> None:
        """Notes what a standard module holds, and those of its classes that are named, to see if they change."""
        if name not in self.borrowed:
            module = sys.modules[name]
            classes = {
                f"{name}.{each}": vars(module)[each] for each in self.names if isinstance(vars(module).get(each), type)
            }
            self.borrowed |= {key: (thing, dict(vars(thing))) for key, thing in {name: module, **classes}.items()}

    def source(self, path: str) -> bytes:
        with open(f"{self.folder}/{path}", "rb", 0) as file:
            return file.read()

    def tree(self, path: str) -> "ast.Module":
        """Empty if the file does not parse. The submission loaded, so it cannot have needed that one."""
        import ast

        # A long chain of `+` or `elif` is a deep tree.
        sys.setrecursionlimit(50_000)
        try:
            return ast.parse(self.source(path))
        except (SyntaxError, ValueError):
            return ast.Module([], [])

    def code(self, path: str) -> "CodeType":
        if path not in self.compiled:
            self.compiled[path] = compile_module(self.source(path), path)
            self.names |= names_in(self.compiled[path])
            self.tainted |= not STATEFUL_NAMES.isdisjoint(self.names)
            self.prints = "print" in self.names
        return self.compiled[path]

    def run(self, module: "ModuleType", path: str) -> None:
        code = self.code(path)
        self.loaded[module.__name__] = module
        vars(module).update(__file__=f"{self.folder}/{path}", __loader__=self)
        exec(code, vars(module))

    def owns(self, name: str) -> bool:
        return name in self.paths or name in self.packages

    def watched_import(
        self, name: str, globals: "Any" = None, locals: "Any" = None, fromlist: "Any" = (), level: int = 0
    ) -> "ModuleType":
        if level == 0 and globals and globals.get("__loader__") is self:
            top = name.partition(".")[0]
            # As in Python itself, a built-in module comes before a file, and a module before a bare folder.
            if top in self.paths and top in sys.stdlib_module_names and top not in sys.builtin_module_names:
                name = ALIAS + name
            elif top in STATELESS:
                # Otherwise `collections.abc` would work only when something else had imported it.
                real_import("collections.abc" if name == "collections" else name)
                self.borrow(name)
            elif top in sys.stdlib_module_names or not self.owns(top):
                self.tainted = True
        return real_import(name, globals, locals, fromlist, level)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        own_name = name.removeprefix(ALIAS)
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        if self.owns(own_name):
            return ModuleSpec(name, self, is_package=own_name in self.packages)  # type: ignore[arg-type]
        # One of its own in some folder is for Python to find, if the submission has put that on its path.
        in_a_folder = any(name in path[:-3].split("/") for path in self.files)
        if self.standard_only and not name.startswith("_") and not in_a_folder and "." not in name:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return None

    def get_code(self, name: str) -> "CodeType":
        """For `runpy`."""
        return self.code(self.paths[name])

    def create_module(self, spec: ModuleSpec) -> None:
        """The default kind will do."""

    def exec_module(self, module: "ModuleType") -> None:
        self.loaded[module.__name__] = module
        if path := self.paths.get(module.__name__.removeprefix(ALIAS)):
            self.run(module, path)


def names_in(code: "CodeType") -> set[str]:
    return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, type(code))))
