"""Runs the operations of a case, as the grader's `call/json.rs` describes them."""

from gc import collect

from . import nodes, packages, standard, statements, values
from .chance import Bookmark
from .channel import as_line
from .faults import BUILTINS, look_up
from .hashing import forget_lookups
from .loading import Submission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .statements import Scope
    from .values import Classes

COLLECTIONS: "dict[str, Callable[[Any], object]]" = {"list": list, "tuple": tuple, "set": set}
SCALARS: "dict[str, Callable[[str], object]]" = {
    "int": lambda digits: int(digits, 16),
    "float": float,
    "bytes": bytes.fromhex,
}
DONE, TRUE, FALSE = b'"done"\n', b'{"value":true}\n', b'{"value":false}\n'


def as_reply(value: object, classes: "Classes") -> bytes:
    return as_line(f'{{"value":{values.encode(value, classes)}}}')


def weigh() -> bytes:
    # That cache holds hundreds of our steps' copies of a method's name, and when it fills depends on their addresses.
    forget_lookups()
    collect()
    return as_reply(__import__("_tracemalloc").get_traced_memory()[0], {})


async def nothing() -> None:
    """Only here for its type, as importing `types` takes time."""


Coroutine = type(unstarted := nothing())
unstarted.close()


class Steps:
    def __init__(self, submission: Submission, header: "dict[str, Any]", rewind_input: "Callable[[], None]") -> None:
        """Loads the submission, unless it is to be run as a program."""
        self.submission = submission
        self.module = None if header["task"] == "program" else submission.load()
        self.classes = {each["name"]: each for each in header["classes"]}
        self.made_scope: Scope | None = None
        self.rewind_input = rewind_input
        self.random_numbers = Bookmark()
        self.names: dict[str, object] = {}
        self.results: list[Any] = []
        self.loop: Any = None

    @property
    def scope(self) -> "Scope":
        """Few cases need one."""
        if self.made_scope is None:
            self.made_scope = statements.Scope(self.submission, self.module, self.classes)
        return self.made_scope

    def act(self, action: "list[Any]") -> bytes:
        """Returns the reply."""
        fate = action[0]
        if len(action) == 1:
            return self.start_again() if fate == "again" else weigh()
        value = self.run(action[1]) if len(action) == 2 else self.run_all(action[1:])
        if fate == "show":
            return TRUE if value is True else FALSE if value is False else as_reply(value, self.classes)
        if fate != "drop":
            self.names[fate[1]] = value
        return DONE

    def start_again(self) -> bytes:
        self.names.clear()
        self.rewind_input()
        self.random_numbers.go_back()
        return DONE

    def run_all(self, operations: "list[Any]") -> "Any":
        """Gives the last one's result."""
        try:
            for operation in operations:
                self.results.append(self.run(operation))
            return self.results[-1]
        finally:
            self.results.clear()

    def run(self, operation: "list[Any]") -> "Any":
        name = operation[0]
        # The result of a call may be a table, whose methods can plot and write.
        if packages.listed and name in ("method", "attribute"):
            self.submission.watch.mention([operation[2]])
        if name == "method":
            _, owner, method, arguments, keywords = operation
            # Most steps are this, so it takes no call to find a name.
            subject = self.names[owner[1]] if type(owner) is list and owner[0] == "name" else self.operand(owner)
            return self.call(look_up(subject, method), arguments, keywords)
        if name == "global":
            return look_up(self.module, operation[1])
        if name == "builtin":
            return self.builtin(operation[1])
        if name == "python":
            result = self.scope.run(operation[1], self.names)
            return self.finish(result) if type(result) is Coroutine else result
        subject = self.operand(operation[1])
        if name == "call":
            return self.call(subject, operation[2], operation[3])
        if name == "attribute":
            return look_up(subject, operation[2])
        if name == "item":
            return subject[self.operand(operation[2])]
        if name == "set-attribute":
            self.submission.watch.mention([operation[2]])
            return BUILTINS["setattr"](subject, operation[2], self.operand(operation[3]))
        if name == "set-item":
            subject[self.operand(operation[2])] = self.operand(operation[3])
            return None
        return subject if name == "value" else BUILTINS[name](subject)

    def builtin(self, name: str) -> object:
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
        if tag == "name":
            return self.names[written[1]]
        if tag == "result":
            return self.results[written[1]]
        if tag in SCALARS:
            return SCALARS[tag](written[1])
        items = self.operands(written[1:])
        if tag in COLLECTIONS:
            return COLLECTIONS[tag](items)
        if tag == "dict":
            return dict(zip(items[::2], items[1::2], strict=True))
        return self.instance(tag, items[0], items[1:])

    def instance(self, tag: str, name: str, parts: "list[Any]") -> object:
        if tag == "standard":
            return standard.make(name, parts, self.scope.import_for_step)
        if tag == "member":
            return nodes.plain(name, [("name", parts[0])])
        if tag == "object":
            return nodes.plain(name, zip(parts[::2], parts[1::2], strict=True))
        fields = parts[0]
        rows = [parts[at : at + len(fields)] for at in range(1, len(parts), len(fields))]
        if name in self.classes:
            return nodes.build(look_up(self.module, name), fields, rows)
        return nodes.plain_nodes(name, fields, rows)

    def operands(self, written: "list[Any]") -> "list[Any]":
        return [self.operand(each) if type(each) is list else each for each in written]

    def finish(self, coroutine: object) -> object:
        self.submission.tainted = True
        self.loop = self.loop or __import__("asyncio").new_event_loop()
        return self.loop.run_until_complete(coroutine)
