"""Finds where a submission uses a forbidden name, attribute or module. None of the submission runs."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ..channel import Channel
from ..loading import Submission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each of these takes a name as a string.
LOOKUPS = {"__import__", "import_module", "getattr"}


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    for path in options["own"]:
        try:
            tree = ast.parse(submission.source(path))
        except (SyntaxError, ValueError):
            # It cannot have been imported, since the submission loaded.
            continue
        found = {(line, name) for line, used in uses(tree) for name in options["names"] if f".{name}." in f".{used}."}
        for line, name in sorted(found):
            channel.report("found", {"file": path, "line": line, "message": f"`{name}` is not allowed here."})


def uses(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Each line, with a dotted name that it uses."""
    imported: dict[str, str] = {}
    starred = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                imported[alias.asname or alias.name] = prefix + alias.name
                starred += [prefix] if alias.name == "*" else []
                yield node.lineno, prefix + alias.name
    for line, name in references(tree, set()):
        first, dot, rest = name.partition(".")
        yield line, imported.get(first, first) + dot + rest
        yield from ((line, prefix + name) for prefix in starred)


def references(node: ast.AST, own: set[str]) -> Iterator[tuple[int, str]]:
    """A variable of the student's that merely has a forbidden name, such as `sum = 0`, is not a use."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        for default in [
            *node.args.defaults,
            *filter(None, node.args.kw_defaults),
            *getattr(node, "decorator_list", []),
        ]:
            yield from references(default, own)
        inner = own | bound(node)
        for part in node.body if isinstance(node.body, list) else [node.body]:
            yield from references(part, inner)
        return
    if isinstance(node, ast.Module):
        own = {each.name for each in node.body if isinstance(each, ast.FunctionDef | ast.ClassDef)}
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in own:
        yield node.lineno, node.id
    elif isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
        known = isinstance(node.value, ast.Name | ast.Attribute) and ast.unparse(node).partition(".")[0] not in own
        yield node.lineno, f"{ast.unparse(node.value)}.{node.attr}" if known and is_dotted(node) else node.attr
    elif isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in LOOKUPS:
        yield from (
            (node.lineno, each.value)
            for each in node.args
            if isinstance(each, ast.Constant) and isinstance(each.value, str)
        )
    for child in ast.iter_child_nodes(node):
        yield from references(child, own)


def is_dotted(node: ast.expr) -> bool:
    return is_dotted(node.value) if isinstance(node, ast.Attribute) else isinstance(node, ast.Name)


def bound(function: ast.AST) -> set[str]:
    """The names that are local to a function."""
    names, shared, pending = set(), set(), list(ast.iter_child_nodes(function))
    while pending:
        node = pending.pop()
        if isinstance(node, ast.arg):
            names.add(node.arg)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.Global):
            shared.update(node.names)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif not isinstance(node, ast.Lambda | ast.comprehension):
            pending.extend(ast.iter_child_nodes(node))
    return names - shared
