"""What the names in a module mean, worked out from its source without running it."""

from __future__ import annotations

import ast
import sys

from ..loading import Submission
from .modules import importable, own_name

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.ClassDef | Function | ast.AnnAssign | ast.Assign

MAX_IMPORT_DEPTH = 4
# These count only when they are the standard library's.
CANNOT_BE_OWN = ("Final", "ClassVar", "final")
OLD_SPELLINGS = {
    "List": "list",
    "Dict": "dict",
    "Set": "set",
    "FrozenSet": "frozenset",
    "Tuple": "tuple",
    "Type": "type",
    "Deque": "deque",
    "DefaultDict": "defaultdict",
    "Text": "str",
}


class Scope:
    """The body of a module or class. Only statements that really run can define a name."""

    def __init__(
        self, submission: Submission, path: str, body: list[ast.stmt], outer: Scope | None = None, depth: int = 0
    ) -> None:
        self.submission, self.path, self.outer, self.depth = submission, path, outer, depth
        # Every definition that a name may end up with, and the scope that it was written in.
        self.definitions: dict[str, list[tuple[Definition, Scope]]] = {}
        self.meanings: dict[str, str] = {}
        self.starred: list[str] = []
        self.read(body, runs=True)

    @staticmethod
    def of_file(submission: Submission, path: str, depth: int = 0) -> Scope:
        return Scope(submission, path, submission.tree(path).body, depth=depth)

    def inside(self, node: ast.ClassDef) -> Scope:
        return Scope(self.submission, self.path, node.body, self, self.depth)

    def read(self, body: list[ast.stmt], runs: bool | None) -> None:
        """`runs` is None where only running the code could tell."""
        for node in body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self.read_import(node, runs)
            elif isinstance(node, ast.If):
                holds = self.truth(node.test)
                self.read(node.body, both(runs, holds))
                self.read(node.orelse, both(runs, None if holds is None else not holds))
            elif isinstance(node, ast.ClassDef | Function):
                if not self.adds_to_earlier(node):
                    self.define(node.name, [(node, self)], runs)
                if runs is not False:
                    self.meanings[node.name] = f"own {node.name}"
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                self.read_assignment(node, runs)
            elif type(node).__name__ == "TypeAlias":
                self.meanings[vars(node)["name"].id] = self.meaning(vars(node)["value"])
            else:
                for part in ("body", "orelse", "finalbody"):
                    self.read(getattr(node, part, []), both(runs, None))
                for branch in getattr(node, "handlers", []) + getattr(node, "cases", []):
                    # A fallback for an import that failed must not hide the import.
                    meanings = dict(self.meanings)
                    self.read(branch.body, both(runs, None))
                    self.meanings |= meanings

    def adds_to_earlier(self, node: ast.ClassDef | Function) -> bool:
        """As `@size.setter` does."""
        return any(
            isinstance(each, ast.Attribute) and ast.unparse(each.value) == node.name for each in node.decorator_list
        )

    def define(self, name: str, found: list[tuple[Definition, Scope]], runs: bool | None) -> None:
        if runs is not False:
            self.definitions[name] = ([] if runs else self.definitions.get(name, [])) + found

    def read_import(self, node: ast.Import | ast.ImportFrom, runs: bool | None) -> None:
        for alias in node.names:
            bound = alias.asname or alias.name.partition(".")[0]
            if isinstance(node, ast.Import):
                self.meanings[bound] = alias.name if alias.asname else bound
            elif helper := self.own_module(node.module or ""):
                taken = [(name, name) for name in helper.meanings] if bound == "*" else [(alias.name, bound)]
                for theirs, ours in taken:
                    self.meanings[ours] = helper.meaning(ast.Name(theirs))
                    self.define(ours, helper.definitions.get(theirs, []), runs)
            elif bound != "*":
                self.meanings[bound] = f"{node.module}.{alias.name}"
            else:
                self.starred.append(node.module or "")

    def own_module(self, name: str) -> Scope | None:
        paths = importable(self.submission)
        found = own_name(name, paths)
        if found is None or self.depth >= MAX_IMPORT_DEPTH:
            return None
        return Scope.of_file(self.submission, paths[found], self.depth + 1)

    def read_assignment(self, node: ast.Assign | ast.AnnAssign, runs: bool | None) -> None:
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            if not isinstance(target, ast.Name):
                continue
            earlier = self.definitions.get(target.id, [])
            aliased = self.definitions.get(node.value.id, []) if isinstance(node.value, ast.Name) else []
            if isinstance(node, ast.Assign) and aliased and not isinstance(aliased[0][0], ast.Assign | ast.AnnAssign):
                self.define(target.id, aliased, runs)
            elif isinstance(node, ast.AnnAssign) or not (earlier and isinstance(earlier[0][0], ast.AnnAssign)):
                self.define(target.id, [(node, self)], runs)
            if node.value and not self.outer:
                self.meanings[target.id] = self.meaning(node.value)[:1000]

    def truth(self, test: ast.expr) -> bool | None:
        if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            inner = self.truth(test.operand)
            return None if inner is None else not inner
        if isinstance(test, ast.Constant):
            return bool(test.value)
        if self.meaning(test) in ("TYPE_CHECKING", "False") or ast.unparse(test) == "__name__ == '__main__'":
            return False
        return None

    def dotted(self, node: ast.expr) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self.dotted(node.value)}.{node.attr}"
        if not isinstance(node, ast.Name):
            return ast.unparse(node)
        if self.outer:
            return self.outer.dotted(node)
        for module in self.starred:
            if (
                node.id not in self.meanings
                and module in ("dataclasses", "functools", "abc", "enum")
                and hasattr(__import__(module), node.id)
            ):
                return f"{module}.{node.id}"
        return self.meanings.get(node.id, node.id)

    def meaning(self, node: ast.expr | None) -> str:
        """One spelling for all the ways to write an annotation or a decorator."""
        if node is None:
            return ""
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            try:
                return self.meaning(ast.parse(node.value.strip(), mode="eval").body)
            except (SyntaxError, ValueError):
                return repr(node.value)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return union([self.meaning(node.left), self.meaning(node.right)])
        if isinstance(node, ast.Call) and self.meaning(node.func) == "TypeVar" and node.args:
            return ast.unparse(node.args[0]).strip("'")
        if isinstance(node, ast.List):
            return f"[{', '.join(map(self.meaning, node.elts))}]"
        if isinstance(node, ast.Subscript):
            return self.subscript_meaning(node)
        name = self.dotted(node).removeprefix("own ") if self.is_class(node) else self.dotted(node)
        # Several modules export the same things, and a stub need not say which it means.
        module, last = name.partition(".")[0], name.rpartition(".")[2]
        if module in (*sys.stdlib_module_names, "typing_extensions") or (
            self.submission.owns(module) and last not in CANNOT_BE_OWN
        ):
            name = last
        return OLD_SPELLINGS.get(name, name)

    def is_class(self, node: ast.expr) -> bool:
        """A class means the same before and after its own definition."""
        found = (self.outer or self).definitions.get(node.id, []) if isinstance(node, ast.Name) else []
        return (
            any(isinstance(definition, ast.ClassDef) for definition, _ in found)
            and ast.unparse(node) not in CANNOT_BE_OWN
        )

    def subscript_meaning(self, node: ast.Subscript) -> str:
        base = self.meaning(node.value)
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        parts = [ast.unparse(item) if base == "Literal" else self.meaning(item) for item in items]
        if base == "Literal":
            parts.sort()
        if base in ("Union", "Optional"):
            return union([*parts, "None"] if base == "Optional" else parts)
        return parts[0] if base == "Annotated" and parts else f"{base}[{', '.join(parts)}]"


def both(first: bool | None, second: bool | None) -> bool | None:
    return False if first is False or second is False else first and second


def union(members: list[str]) -> str:
    """Flat, and in one order."""
    parts, depth, current = set(), 0, ""
    for character in "|".join(members) + "|":
        depth += (character == "[") - (character == "]")
        if character == "|" and depth == 0:
            parts.add(current)
            current = ""
        else:
            current += character
    return "|".join(sorted(parts))
