"""Finds the state that survives a case: a module variable, a class attribute or a default argument."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from types import FunctionType

from ..channel import Channel
from ..loading import Submission
from ..steps import Steps

IN_MODULE = (
    "It is a module variable, so all calls and instances share it. Create it in __init__, or inside the function."
)
IN_CLASS = "It is in the class body, so every instance shares it. Create it in __init__."
IN_DEFAULT = "A default argument is made once, so every call shares it. Default to None, and create it inside."
IN_CACHE = "Its cache lasts as long as the program, so every instance shares it."

# A name, its line, the advice for it, and how to read its value.
Suspect = tuple[str, int, str, Callable[[], object]]


def run(channel: Channel, submission: Submission, options: dict[str, object]) -> None:
    steps = Steps(submission, options, rewind_input=lambda: None)
    watched = []
    for file, module in submission.loaded.items():
        if path := submission.finder.files.get(file):
            tree = submission.tree(path)
            watched += [(path, suspect, snapshot(suspect[3]())) for suspect in suspects(tree.body, module, "")]
    for action in channel.actions():
        with contextlib.suppress(Exception):
            steps.act(action)
    for path, (name, line, advice, read), before in watched:
        if snapshot(read()) != before:
            channel.report("found", {"name": name, "file": path, "line": line, "advice": advice})


def suspects(body: list[ast.stmt], owner: object, prefix: str) -> Iterator[Suspect]:
    seen = set()
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from suspects(node.body, getattr(owner, node.name, None), f"{prefix}{node.name}.")
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield from function_suspects(node, getattr(owner, stored_name(node.name, prefix), None), prefix)
        else:
            for part in ast.walk(node):
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store) and part.id not in seen:
                    seen.add(part.id)
                    read = partial(getattr, owner, stored_name(part.id, prefix), None)
                    yield prefix + part.id, part.lineno, IN_CLASS if prefix else IN_MODULE, read


def stored_name(name: str, prefix: str) -> str:
    """Python stores a class's `__private` as `_Class__private`."""
    private = prefix and name.startswith("__") and not name.endswith("__")
    return f"_{prefix.split('.')[-2].lstrip('_')}{name}" if private else name


def function_suspects(node: ast.FunctionDef | ast.AsyncFunctionDef, function: object, prefix: str) -> Iterator[Suspect]:
    if cache_info := getattr(function, "cache_info", None):
        yield prefix + node.name, node.lineno, IN_CACHE, cache_info
    function = getattr(function, "__func__", function)
    if isinstance(function, FunctionType):
        positional = reversed(node.args.posonlyargs + node.args.args)
        defaults = dict(zip((each.arg for each in positional), reversed(function.__defaults__ or ()), strict=False))
        defaults.update(function.__kwdefaults__ or {})
        for name in defaults:
            yield (
                f"The default for `{name}` in {prefix}{node.name}",
                node.lineno,
                IN_DEFAULT,
                partial(defaults.get, name),
            )


def snapshot(value: object, depth: int = 0) -> object:
    """Something that compares equal later only if `value` has not changed."""
    if depth > 5 or isinstance(value, type | FunctionType | type(ast)):
        return None
    if isinstance(value, dict):
        return [(repr(key), snapshot(item, depth + 1)) for key, item in value.items()]
    if isinstance(value, list | tuple):
        return [snapshot(item, depth + 1) for item in value]
    return repr(value), snapshot(getattr(value, "__dict__", {}), depth + 1)
