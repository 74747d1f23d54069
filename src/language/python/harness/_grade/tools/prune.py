"""Cuts a module down to what some of its functions need, so that a handout gives away no more."""

from __future__ import annotations

import ast

from ..channel import Channel
from ..loading import Submission


def run(channel: Channel, submission: Submission, options: dict[str, list[str]]) -> None:
    body = ast.parse(submission.source(submission.entry)).body
    needed, kept = set(options["names"]), list[ast.stmt]()
    while more := [
        node
        for node in body
        if node not in kept and (defined(node) & needed or isinstance(node, ast.Import | ast.ImportFrom))
    ]:
        kept += more
        needed |= {part.id for node in more for part in ast.walk(node) if isinstance(part, ast.Name)}
    for node in body:
        if node in kept:
            channel.report("found", ast.unparse(node) + "\n\n")


def defined(node: ast.stmt) -> set[str]:
    """The names that a statement makes, or may fill in."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
        return set()
    changed = [
        part
        for part in ast.walk(node)
        if isinstance(getattr(part, "ctx", None), ast.Store) or isinstance(part, ast.Attribute)
    ]
    return {name.id for part in changed for name in ast.walk(part) if isinstance(name, ast.Name)}
