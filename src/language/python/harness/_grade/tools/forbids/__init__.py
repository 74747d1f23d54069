"""Finds where a submission uses a forbidden name, attribute, module or keyword. None of the submission runs."""

from __future__ import annotations

import ast
import sys

from ...channel import Channel
from ...loading import Submission
from .keywords import keywords_in
from .stubs import defines_any, holds_work
from .syntax import is_main_block, members_in, names_bound_in
from .uses import Finder, OwnModules, Use

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .receivers import Receivers

NO_WORK = "There is no solution here yet. This rule counts once you have written one."
# The standard classes whose names do not start with a capital.
LOWER_CASE_CLASSES = {
    *("bytearray", "bytes", "complex", "dict", "float", "frozenset", "int", "list", "set", "str", "tuple"),
    *("collections.defaultdict", "collections.deque", "defaultdict", "deque", "array.array"),
    *("datetime.date", "datetime.datetime", "datetime.time", "datetime.timedelta"),
}


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    written = {path: submission.tree(path) for path in options["own"]}
    running = {path: tree if options["program"] else as_imported(tree) for path, tree in written.items()}
    modules = OwnModules(own_module_names(submission, options["own"]), list(written.values()))
    ownership = Ownership(modules, options["stub"])
    findings = []
    for path, tree in running.items():
        uses = Finder(tree, modules).uses + [Use(line, keyword) for line, keyword in keywords_in(tree)]
        for use in uses:
            for name in options["names"]:
                if is_use_of(name, use) and (message := ownership.objection(name, use)):
                    findings.append((path, use.line, message))
    for path, line, message in sorted(set(findings)):
        channel.report("found", {"file": path, "line": line, "message": message})
    is_work = holds_work(modules.trees, options["program"]) and defines_any(modules.trees, ast.parse(options["stub"]))
    if not findings and not is_work:
        channel.report("found", {"file": submission.entry, "line": 0, "message": NO_WORK})


def as_imported(tree: ast.Module) -> ast.Module:
    """Only a whole program ever runs its main block, unless the module renames itself."""
    if "__name__" in names_bound_in(tree):
        return tree
    body: list[ast.stmt] = []
    for statement in tree.body:
        body += statement.orelse if isinstance(statement, ast.If) and is_main_block(statement) else [statement]
    return ast.Module(body, [])


def own_module_names(submission: Submission, paths: list[str]) -> set[str]:
    """What an import of the student's own code could start with. A file in some folder hides no standard module."""
    names = {part for path in paths for part in path.removesuffix(".py").split("/")} | {submission.name}
    hiding = {path.removesuffix(".py").removesuffix("/__init__") for path in paths} - set(sys.builtin_module_names)
    return {name for name in names if name not in sys.stdlib_module_names or name in hiding}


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
        self.receivers: Receivers | None = None

    def objection(self, forbidden: str, use: Use) -> str | None:
        plain = f"`{forbidden}` is not allowed here."
        if use.receiver is None or use.name not in self.members:
            return plain
        # Few submissions get this far, so the others do not pay for the import.
        from .receivers import Owner, Receivers

        self.receivers = self.receivers or Receivers(self.modules, ast.parse(self.stub))
        owner = self.receivers.owner(use.receiver, use.name, use.is_called)
        if owner is Owner.UNCLEAR:
            return f"{plain} If this is your own `{use.name}`, say so with a type hint, as in `thing: YourClass`."
        return None if owner is Owner.STUDENT else plain
