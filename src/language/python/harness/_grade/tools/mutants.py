"""Makes small changes to a solution, each a mistake that the rules ought to catch."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator

from ..channel import Channel
from ..loading import Submission

SWAPS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Lt: [ast.LtE, ast.GtE],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.LtE],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
}
DROPPABLE = ast.Expr | ast.Assign | ast.AugAssign | ast.Delete | ast.Return | ast.Raise | ast.Break | ast.Continue


def run(channel: Channel, submission: Submission, options: dict[str, object]) -> None:
    source = submission.source(submission.entry).decode("utf-8-sig").replace("\r\n", "\n")
    lines = source.encode().split(b"\n")
    tree = ast.parse(source)
    seen = {source}
    for line, after, changed in [*(replaced(lines, *change) for change in changes(tree)), *shared_state(tree, lines)]:
        if changed not in seen:
            seen.add(changed)
            channel.report(
                "found", {"line": line, "before": lines[line - 1].decode().strip(), "after": after, "source": changed}
            )


def replaced(lines: list[bytes], node: ast.expr | ast.stmt, text: str) -> tuple[int, str, str]:
    """The line's number, how it now reads, and the whole new source. Columns count bytes."""
    first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
    line = lines[first][: node.col_offset] + text.encode() + lines[last][node.end_col_offset :]
    return node.lineno, line.decode().strip(), b"\n".join([*lines[:first], line, *lines[last + 1 :]]).decode()


def changes(parent: ast.AST) -> Iterator[tuple[ast.expr | ast.stmt, str]]:
    """Each node, with some other text for it."""
    for node in ast.iter_child_nodes(parent):
        is_annotation = node in (getattr(parent, "annotation", None), getattr(parent, "returns", None))
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if is_annotation or is_docstring or isinstance(node, ast.JoinedStr | ast.Assert):
            continue
        if isinstance(node, ast.If) and "__name__" in ast.unparse(node.test):
            continue
        if isinstance(node, DROPPABLE):
            yield node, "pass"
        elif isinstance(node, ast.expr):
            needs_brackets = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute)
            for other in map(ast.unparse, variations(node)):
                yield node, f"({other})" if needs_brackets and " " in other else other
        if isinstance(node, ast.AugAssign):
            yield from ((node, ast.unparse(other)) for other in swapped(node))
        yield from changes(node)


def variations(node: ast.expr) -> Iterator[ast.AST]:
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + step) for step in (1, -1))
    elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield node.operand
    elif isinstance(node, ast.BinOp | ast.BoolOp):
        yield from swapped(node)
        if isinstance(node.op, ast.Add | ast.Sub):
            yield from (ast.BinOp(node, step, ast.Constant(1)) for step in (ast.Add(), ast.Sub()))
    elif isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            for other in SWAPS.get(type(operator), []):
                yield with_field(node, "ops", [*node.ops[:at], other(), *node.ops[at + 1 :]])


def swapped(node: ast.BinOp | ast.BoolOp | ast.AugAssign) -> Iterator[ast.AST]:
    return (with_field(node, "op", other()) for other in SWAPS.get(type(node.op), []))


def with_field(node: ast.AST, field: str, value: object) -> ast.AST:
    changed = copy.copy(node)
    setattr(changed, field, value)
    return changed


def shared_state(tree: ast.Module, lines: list[bytes]) -> Iterator[tuple[int, str, str]]:
    """Moves a collection that `__init__` makes into the class, where all instances share it."""
    for owner in [node for node in tree.body if isinstance(node, ast.ClassDef)]:
        for init in [node for node in owner.body if isinstance(node, ast.FunctionDef) and node.name == "__init__"]:
            parameters = {argument.arg for argument in init.args.args}
            for node in init.body:
                if not isinstance(node, ast.Assign | ast.AnnAssign) or not isinstance(
                    node.value, ast.Dict | ast.List | ast.Call
                ):
                    continue
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                uses_parameter = any(
                    isinstance(part, ast.Name) and part.id in parameters for part in ast.walk(node.value)
                )
                if isinstance(target, ast.Attribute) and not uses_parameter:
                    moved = f"{owner.name}.{target.attr} = {ast.unparse(node.value)}"
                    line, _, source = replaced(lines, node, "pass")
                    yield line, f"{moved}  # shared by all instances", f"{source}\n{moved}\n"
