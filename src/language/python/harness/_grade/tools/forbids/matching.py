"""Whether a use is one of the name that a rule gives."""

from __future__ import annotations

import ast
import sys

from .syntax import last_name, members_in
from .uses import OwnModules, Use

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .receivers import Receivers

# The standard classes whose names do not start with a capital.
LOWER_CASE_CLASSES = {
    *("bytearray", "bytes", "complex", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"),
    *("collections.defaultdict", "collections.deque", "defaultdict", "deque", "array.array"),
    *("datetime.date", "datetime.datetime", "datetime.time", "datetime.timedelta"),
}


def is_use_of(forbidden: str, use: Use) -> bool:
    forbidden = forbidden.removeprefix("builtins.")
    owner, _, member = forbidden.rpartition(".")
    is_of_a_class = owner in LOWER_CASE_CLASSES or owner.rpartition(".")[2][:1].isupper()
    # What a value's type is cannot always be told from the source, so `list.sort` forbids any `.sort`.
    is_of_a_value = use.receiver or ("." in use.name and use.name.partition(".")[0] not in sys.stdlib_module_names)
    if is_of_a_class and is_of_a_value and use.name.rpartition(".")[2] == member:
        return True
    return f".{forbidden}." in f".{use.name}."


class Ownership:
    """Lets the student's own methods and fields through, when they merely have a forbidden name."""

    def __init__(self, modules: OwnModules, stub: str) -> None:
        self.modules, self.stub = modules, stub
        self.members = {name for tree in modules.trees for name in members_in(tree)}
        calls = [node for tree in modules.trees for node in ast.walk(tree) if isinstance(node, ast.Call)]
        namespaces = [call for call in calls if last_name(call.func) == "SimpleNamespace"]
        self.namespace_fields = {field.arg for call in namespaces for field in call.keywords}
        self.receivers: Receivers | None = None

    def objection(self, forbidden: str, use: Use) -> str | None:
        plain = f"`{forbidden}` is not allowed here."
        if use.receiver is not None and use.name in self.namespace_fields and not use.is_called:
            return None
        if use.receiver is None or use.name not in self.members:
            return plain
        # Few submissions get this far, so the others do not pay for the import.
        from .receivers import Owner, Receivers

        self.receivers = self.receivers or Receivers(self.modules, ast.parse(self.stub))
        owner = self.receivers.owner(use.receiver, use.name, use.is_called)
        if owner is Owner.UNCLEAR:
            return f"{plain} If this is your own `{use.name}`, say so with a type hint, as in `thing: YourClass`."
        return None if owner is Owner.STUDENT else plain
