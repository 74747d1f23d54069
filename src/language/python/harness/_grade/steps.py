"""Runs the operations of a case, as the grader's `call/operation.rs` describes them."""

import builtins
from gc import collect

from .chance import Bookmark
from .faults import Missing
from .loading import Submission
from .values import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

COLLECTIONS: "dict[str, Callable[[Any], object]]" = {"list": list, "tuple": tuple, "set": set}
# As they are before the submission can change them.
BUILTINS = dict(vars(builtins))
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
    def __init__(self, submission: Submission, rewind_input: "Callable[[], None]") -> None:
        """Loads the submission."""
        self.submission = submission
        self.module = submission.load()
        self.rewind_input = rewind_input
        self.random_numbers = Bookmark()
        self.slots: dict[int, object] = {}
        self.results: list[Any] = []
        self.loop: Any = None

    def act(self, action: "list[Any]") -> str:
        """Returns the reply."""
        fate = action[0]
        if fate == "again":
            self.slots.clear()
            self.rewind_input()
            self.random_numbers.go_back()
            return '"done"'
        if fate == "weigh":
            collect()
            return f'{{"value":{__import__("_tracemalloc").get_traced_memory()[0]}}}'
        results = self.results
        try:
            for operation in action[1:]:
                results.append(self.run(operation))
            value = results[-1]
        finally:
            results.clear()
        if fate == "show":
            return f'{{"value":{encode(value)}}}'
        if fate != "drop":
            self.slots[fate] = value
        return '"done"'

    def run(self, operation: "list[Any]") -> "Any":
        name = operation[0]
        if name == "method":
            return self.call(look_up(self.operand(operation[1]), operation[2]), operation[3], operation[4])
        if name == "global":
            return look_up(self.module, operation[1])
        if name == "builtin":
            return self.builtin(operation[1])
        subject = self.operand(operation[1])
        if name == "call":
            return self.call(subject, operation[2], operation[3])
        if name == "attribute":
            return look_up(subject, operation[2])
        if name == "item":
            return subject[self.operand(operation[2])]
        return subject if name == "value" else BUILTINS[name](subject)

    def builtin(self, name: str) -> object:
        if name not in self.submission.watch.names:
            self.submission.watch.mention([name])
        return BUILTINS[name]

    def call(self, callee: "Any", arguments: "list[Any]", keywords: "list[Any]") -> object:
        for argument in arguments:
            if type(argument) is list:
                arguments = self.operands(arguments)
                break
        if keywords:
            result = callee(*arguments, **{name: self.operand(item) for name, item in keywords})
        else:
            result = callee(*arguments)
        return self.finish(result) if type(result) is Coroutine else result

    def operand(self, written: "Any") -> "Any":
        if type(written) is not list:
            return written
        tag = written[0]
        if tag == "slot":
            return self.slots[written[1]]
        if tag == "result":
            return self.results[written[1]]
        if tag in SCALARS:
            return SCALARS[tag](written[1])
        items = self.operands(written[1:])
        return dict(zip(items[::2], items[1::2], strict=True)) if tag == "dict" else COLLECTIONS[tag](items)

    def operands(self, written: "list[Any]") -> "list[Any]":
        return [self.operand(each) if type(each) is list else each for each in written]

    def finish(self, coroutine: object) -> object:
        self.submission.tainted = True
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
