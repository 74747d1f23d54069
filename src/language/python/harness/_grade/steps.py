"""Evaluates the expressions of a case."""

import gc
import posix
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
SCALARS: "dict[str, Callable[[str], object]]" = {
    "int": lambda digits: int(digits, 16),
    "float": float,
    "bytes": bytes.fromhex,
}


async def nothing() -> None:
    """Only here for its type, as importing `types` takes time."""


Coroutine = type(unstarted := nothing())
unstarted.close()


class Steps:
    def __init__(self, submission: Submission, module: "ModuleType") -> None:
        self.submission = submission
        self.module = module
        self.names: dict[str, object] = {}
        self.loop: Any = None

    def act(self, action: "dict[str, Any]") -> str:
        """Returns the reply."""
        if "show" in action:
            value = self.evaluate(action["show"])
            return (
                '{"value":true}'
                if value is True
                else '{"value":false}'
                if value is False
                else f'{{"value":{encode(value)}}}'
            )
        if "do" in action:
            self.evaluate(action["do"])
        elif "bind" in action:
            self.names[action["bind"][0]] = self.evaluate(action["bind"][1])
        elif "again" in action:
            self.names.clear()
            self.rewind_input()
        elif "weigh" in action:
            gc.collect()
            return f'{{"value":{sys.modules["_tracemalloc"].get_traced_memory()[0]}}}'
        return '"done"'

    def rewind_input(self) -> None:
        posix.dup2(self.submission.input, 0)
        if posix.lseek(0, 0, 1) or sys.stdin.closed:
            posix.lseek(0, 0, 0)
            sys.stdin = open(0, closefd=False)  # noqa: SIM115

    def evaluate(self, expr: "Any") -> "Any":
        if type(expr) is not list:
            return expr
        tag = expr[0]
        if tag == "call":
            _, callee, arguments, keywords = expr
            callee = self.evaluate(callee)
            for argument in arguments:
                if type(argument) is list:
                    arguments = self.each(arguments)
                    break
            result = (
                callee(*arguments, **{name: self.evaluate(item) for name, item in keywords})
                if keywords
                else callee(*arguments)
            )
            return self.finish(result) if type(result) is Coroutine else result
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
