"""Evaluates the expressions of a case."""

import gc
import sys

from .faults import Missing
from .loading import Submission
from .values import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

COLLECTIONS: "dict[str, Callable[[Any], object]]" = {"list": list, "tuple": tuple, "set": set}
BUILTINS: "dict[str, Callable[[Any], object]]" = {"len": len, "str": str, "repr": repr, "list": list}
SCALARS: "dict[str, Callable[[str], object]]" = {"int": lambda digits: int(digits, 16), "float": float, "bytes": bytes.fromhex}


class Steps:
    def __init__(self, submission: Submission, module: "ModuleType") -> None:
        self.submission = submission
        self.module = module
        self.names: dict[str, object] = {}
        self.loop: Any = None

    def act(self, action: str, operand: "Any") -> str:
        """Returns the reply."""
        if action == "show":
            return f'{{"value":{encode(self.evaluate(operand))}}}'
        if action == "do":
            self.evaluate(operand)
        elif action == "bind":
            self.names[operand[0]] = self.evaluate(operand[1])
        elif action == "again":
            self.names.clear()
            sys.stdin.seek(0)
        elif action == "weigh":
            gc.collect()
            return f'{{"value":{sys.modules["_tracemalloc"].get_traced_memory()[0]}}}'
        return '"done"'

    def evaluate(self, expr: "Any") -> "Any":
        if type(expr) is not list:
            return expr
        tag = expr[0]
        if tag == "call":
            callee = self.evaluate(expr[1])
            arguments = self.each(expr[2]) if list in map(type, expr[2]) else expr[2]
            result = callee(*arguments, **{name: self.evaluate(item) for name, item in expr[3]}) if expr[3] else callee(*arguments)
            return self.finish(result) if type(result).__name__ == "coroutine" else result
        if tag == "attr":
            return look_up(self.evaluate(expr[1]), expr[2])
        if tag == "local":
            return self.names[expr[1]]
        if tag == "global":
            return look_up(self.module, expr[1])
        if tag == "index":
            return self.evaluate(expr[1])[self.evaluate(expr[2])]
        if tag == "builtin":
            return BUILTINS[expr[1]](self.evaluate(expr[2]))
        if tag in SCALARS:
            return SCALARS[tag](expr[1])
        items = self.each(expr[1:])
        return dict(zip(items[::2], items[1::2], strict=True)) if tag == "dict" else COLLECTIONS[tag](items)

    def each(self, exprs: "list[Any]") -> "list[Any]":
        return [self.evaluate(expr) if type(expr) is list else expr for expr in exprs]

    def finish(self, coroutine: object) -> object:
        self.submission.spent = True
        self.loop = self.loop or __import__("asyncio").new_event_loop()
        return self.loop.run_until_complete(coroutine)


def look_up(owner: object, name: str) -> object:
    try:
        return getattr(owner, name)
    except AttributeError as error:
        # One from deeper down is a mistake inside a property.
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
        raise Missing(owner, name) from None
