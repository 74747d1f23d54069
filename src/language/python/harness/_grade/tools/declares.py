"""Compares a submission's decorators and annotations with the interface's. None of the submission runs."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from ..channel import Channel
from ..loading import Submission
from .names import Definition, Function, Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Found = list[tuple[Definition, Scope]]


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    interface = Scope(submission, "", ast.parse(options["stub"]).body)
    module = Scope.of_file(submission, submission.entry)
    for path in options["paths"]:
        wanted, wanted_scope = find(interface, path)[0]
        found = find(module, path)
        if not found:
            message = f"`{path}` is not declared. The interface has `{header(wanted).splitlines()[-1]}`."
            channel.report("found", {"file": submission.entry, "line": 0, "message": message})
        for given, scope in found:
            if difference := next(differences(wanted, wanted_scope, given, scope), None):
                place = {"file": scope.path, "line": given.lineno}
                channel.report(
                    "found", {**place, "message": f"`{path}` {difference}.", "differs": [header(wanted), header(given)]}
                )
                break


def find(module: Scope, path: str) -> Found:
    name, _, member = path.partition(".")
    found = module.definitions.get(name, [])
    if not member:
        return found
    members = [members_named(member, node, scope, 0) for node, scope in found]
    return [each for some in members for each in some] if all(members) else []


def members_named(name: str, node: Definition, scope: Scope, depth: int) -> Found:
    if not isinstance(node, ast.ClassDef) or depth > 10:
        return []
    body = scope.inside(node)
    if name in body.definitions:
        return body.definitions[name]
    for init, _ in body.definitions.get("__init__", []):
        for part in ast.walk(init):
            if isinstance(part, ast.AnnAssign) and ast.unparse(part.target) == f"self.{name}":
                return [(part, body)]
    bases = [
        found for base in node.bases for found in scope.definitions.get(ast.unparse(base), []) if found[0] is not node
    ]
    return next(filter(None, (members_named(name, *base, depth + 1) for base in bases)), [])


def differences(wanted: Definition, wanted_scope: Scope, given: Definition, scope: Scope) -> Iterator[str]:
    if kind(wanted) != kind(given):
        yield f"should be a {kind(wanted)}"
    for decorator in getattr(wanted, "decorator_list", []):
        callee, keywords = decoration(decorator, wanted_scope)
        present = [decoration(each, scope) for each in getattr(given, "decorator_list", [])]
        if not any(callee == theirs and keywords <= their_keywords for theirs, their_keywords in present):
            yield f"needs the decorator `@{ast.unparse(decorator)}`"
    present_annotations = annotations_of(given)
    for what, annotation in annotations_of(wanted).items():
        if annotation and wanted_scope.meaning(annotation) != scope.meaning(present_annotations.get(what)):
            yield f"needs the annotation `{ast.unparse(annotation)}`{what}"


def kind(node: Definition) -> str:
    return "class" if isinstance(node, ast.ClassDef) else "function" if isinstance(node, Function) else "variable"


def decoration(node: ast.expr, scope: Scope) -> tuple[str, set[str]]:
    if isinstance(node, ast.Call):
        return scope.meaning(node.func), {ast.unparse(argument) for argument in [*node.args, *node.keywords]}
    return scope.meaning(node), set()


def annotations_of(node: Definition) -> dict[str, ast.expr | None]:
    """By what each one annotates, in the words of a message."""
    if not isinstance(node, Function):
        return {"": getattr(node, "annotation", None)}
    arguments = node.args
    positional = [*arguments.posonlyargs, *arguments.args, arguments.vararg, arguments.kwarg]
    found = {f" on parameter {at}": each.annotation for at, each in enumerate(positional, 1) if each}
    return (
        found
        | {f" on `{each.arg}`": each.annotation for each in arguments.kwonlyargs}
        | {" on its result": node.returns}
    )


def header(node: Definition) -> str:
    """The declaration without its body or value."""
    if isinstance(node, ast.AnnAssign):
        return f"{ast.unparse(node.target)}: {ast.unparse(node.annotation)}"
    if isinstance(node, ast.Assign):
        return ast.unparse(node).splitlines()[0]
    bare = type(node)(**{**vars(node), "body": [ast.Pass()]})
    return ast.unparse(bare).rpartition(":\n")[0]
