"""Tells whether a submission has left the process as good as new. In any doubt, it has not.

Code can change only what it can reach. If it imports only `STATELESS` modules and mentions none of `STATEFUL_NAMES`,
it reaches things only through attributes that it names. Those few things are watched.
"""

import builtins
import sys
from _io import _IOBase
from _operator import is_not
from gc import get_referents
from sys import modules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

# Modules that keep no settings, start no threads and open no files. `random` is seeded again on each load.
STATELESS = {
    *("__future__", "abc", "array", "bisect", "cmath", "collections", "collections.abc", "copy", "dataclasses"),
    *("datetime", "enum", "fractions", "functools", "heapq", "itertools", "json", "math", "numbers", "operator"),
    *("random", "re", "statistics", "string", "sys", "time", "typing"),
}
STATEFUL_NAMES = {
    # The world outside.
    *("open", "help", "breakpoint"),
    # Code that we have not seen, or that runs when the case is over.
    *("__import__", "eval", "exec", "__code__", "get_type_hints", "ForwardRef", "evaluate_forward_ref", "__del__"),
    # Attributes that are not named.
    *("getattr", "setattr", "delattr", "vars", "globals", "locals", "attrgetter", "methodcaller", "get_field"),
    *("__dict__", "__getattribute__", "__setattr__", "__delattr__", "__getstate__", "__reduce__", "__reduce_ex__"),
    # Ways from one thing to another that the watch does not follow.
    *("__builtins__", "__loader__", "__spec__", "__globals__", "__closure__", "__self__", "__func__", "__wrapped__"),
    *("__defaults__", "__kwdefaults__", "__subclasses__", "tb_frame", "gi_frame", "cr_frame", "ag_frame", "fget"),
    # An abstract class keeps its register out of sight.
    "register",
}
# `sys` is among them for the sake of these alone. Each request puts the input and the recursion limit back.
HARMLESS_IN_SYS = {
    *("stdin", "stdout", "stderr", "argv", "exit", "maxsize", "float_info", "getrecursionlimit", "setrecursionlimit"),
    *("__name__", "__doc__"),
}
STATEFUL_IN_A_STREAM = {"close", "detach", "reconfigure", "seek", "truncate", "raw", "_CHUNK_SIZE"}
# Packages that are as good as stateless to code that has no name for their settings, their plots or their files.
NEARLY_STATELESS = {"numpy", "numpy.linalg", "numpy.random", "numpy.typing", "pandas"}
THEIR_STATEFUL_NAMES = {
    *("options", "option_context", "reset_option", "errstate", "printoptions", "get_bit_generator", "bit_generator"),
    *("plot", "hist", "boxplot", "style", "query", "load", "read_pickle", "ExcelWriter", "HDFStore"),
}
THEIR_STATEFUL_STARTS = ("set", "to", "save", "dump", "memmap", "read_sql", "read_hdf")
HARMLESS_STARTS = (
    *("set_index", "set_axis", "setdefault", "setdiff", "to_datetime", "to_dict", "to_frame", "to_list", "to_numeric"),
    *("to_numpy", "to_period", "to_timedelta", "today", "token", "tolist", "top", "total"),
)
# With these, a result leads to a class that the code does not name.
NAMES_FOR_A_CLASS = {"type", "__class__"}
IMMUTABLE_TYPE = 1 << 8
UNCHANGING = {str, bytes, int, float, bool, type(None), type(len), type(str.join), type(object.__init__)}
Module, View = type(builtins), type(vars(object))
BUILTINS: "dict[str, object]" = vars(builtins)


class Watch:
    def __init__(self) -> None:
        self.is_tainted = False
        # Whether the code can get at `sys`, at its input, and at its output.
        self.reaches_sys = self.may_read = self.may_print = False
        # Every name that the code mentions.
        self.names: set[str] = set()
        self.borrowed: set[str] = set()
        # By address: each thing that could be changed, and what it held when it was first within reach.
        self.watched: dict[int, tuple[object, list[object]]] = {}

    def mention(self, names: "Iterable[str]") -> None:
        """Before the code that mentions them runs."""
        if new := set(names) - self.names:
            self.names |= new
            self.is_tainted |= not STATEFUL_NAMES.isdisjoint(new)
            self.may_read |= "input" in new
            self.may_print |= "input" in new or "print" in new
            self.explore(self.borrowed)

    def borrow(self, name: str) -> None:
        """For a module that is not its own, and has just been imported."""
        if not is_stateless(name):
            self.is_tainted = True
        elif name not in self.borrowed:
            with_its_package = {name, name.partition(".")[0]}
            self.borrowed |= with_its_package
            self.explore(with_its_package)

    def explore(self, module_names: "set[str]") -> None:
        if not NEARLY_STATELESS.isdisjoint(module_names):
            self.is_tainted |= any(map(is_stateful_in_a_package, self.names))
        if self.is_tainted:
            return
        # Only the builtins that it names: their module is out of reach, as it is not among the stateless.
        pending = [BUILTINS[name] for name in self.names if name in BUILTINS]
        pending += [modules[name] for name in module_names]
        seen = set()
        while pending:
            thing = pending.pop()
            if type(thing) not in UNCHANGING and id(thing) not in seen:
                seen.add(id(thing))
                pending += self.visit(thing)

    def visit(self, thing: "Any") -> "list[object]":
        """Watches it, and gives what the code could get to from it."""
        if isinstance(thing, type) and thing.__flags__ & IMMUTABLE_TYPE:
            return []
        if is_lazy_import(thing):
            return [thing.resolve()]
        if isinstance(thing, Module) and not is_stateless(thing.__name__):
            self.is_tainted = True
            return []
        if thing is sys:
            self.reaches_sys = self.may_read = self.may_print = True
            self.is_tainted |= not self.names.isdisjoint(vars(sys).keys() - HARMLESS_IN_SYS | STATEFUL_IN_A_STREAM)
            if self.is_tainted:
                return []
        if isinstance(thing, _IOBase):
            # What it holds changes as it is used. What is set on it must not.
            return [vars(thing), getattr(thing, "buffer", None)]
        attributes = getattr(thing, "__dict__", {})
        for part in (thing, attributes):
            if id(part) not in self.watched and not isinstance(part, Module | type):
                self.watched[id(part)] = (part, contents(part))
        reached = [type(thing), *(attributes[name] for name in self.names if name in attributes)]
        if isinstance(thing, type):
            reached += thing.__bases__
        elif isinstance(thing, dict | list | tuple | set | frozenset):
            reached += contents(thing)
        elif isinstance(thing, Module) and not NAMES_FOR_A_CLASS.isdisjoint(self.names):
            reached += [each for each in attributes.values() if isinstance(each, type)]
        return reached

    def check(self) -> None:
        # `with` closes one without a word of it.
        self.is_tainted |= self.reaches_sys and any(map(is_closed, (sys.__stdin__, sys.__stdout__, sys.__stderr__)))
        for thing, before in self.watched.values():
            now = contents(thing)
            # Not `==`, which could run the submission's code, and takes `True` for 1.
            if len(now) != len(before) or (any(map(is_not, before, now)) and not are_only_imported(before, now)):
                self.is_tainted = True


def is_closed(stream: "Any") -> bool:
    return bool(stream.closed)


def is_stateless(module: str) -> bool:
    return module in STATELESS or module in NEARLY_STATELESS


def is_stateful_in_a_package(name: str) -> bool:
    is_suspect = name != "set" and name.startswith(THEIR_STATEFUL_STARTS) and not name.startswith(HARMLESS_STARTS)
    return is_suspect or name in THEIR_STATEFUL_NAMES


def is_lazy_import(thing: object) -> bool:
    """From Python 3.15, a module may hold this in place of what it has yet to import."""
    return type(thing).__name__ == "lazy_import"


def are_only_imported(before: "list[object]", now: "list[object]") -> bool:
    return all(old is new or is_lazy_import(old) for old, new in zip(before, now, strict=True))


def contents(thing: "Any") -> "list[object]":
    return [*thing, *thing.values()] if isinstance(thing, dict | View) else get_referents(thing)


def empty_caches() -> None:
    """They keep the submission's classes alive, and hand back `int | str` to one who asks for `str | int`."""
    if "re" in modules:
        modules["re"].purge()
    if typing := modules.get("typing"):
        for empty in typing._cleanups:
            empty()
        getattr(typing, "_overload_registry", {}).clear()
