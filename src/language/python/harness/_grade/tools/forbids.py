"""Finds where a submission uses a forbidden name, attribute, module or keyword. None of the submission runs."""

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
BUILT_IN_TYPES = (list, dict, set, str, tuple, int)
KEYWORDS: dict[type[ast.AST], str] = {
    **dict.fromkeys([ast.For, ast.AsyncFor, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp], "for"),
    **dict.fromkeys([ast.Import, ast.ImportFrom], "import"),
    **dict.fromkeys([ast.If, ast.IfExp], "if"),
    **dict.fromkeys([ast.Yield, ast.YieldFrom], "yield"),
    **{
        kind: kind.__name__.lower()
        for kind in [ast.While, ast.Lambda, ast.Try, ast.With, ast.Match, ast.Global, ast.Break, ast.Continue]
    },
}

# A line, and a dotted name that it uses.
Use = tuple[int, str]


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    trees = {path: submission.tree(path) for path in options["own"]}
    for tree in trees.values() if not options["program"] else []:
        # Only a whole program ever runs its main block, unless the module renames itself.
        if "__name__" not in bound(tree):
            tree.body = [node for node in tree.body if not (is_main_block(node) and not vars(node)["orelse"])]
    members = {name for tree in trees.values() for name in defined_members(tree)}
    # What a value's type is cannot be told from the source, so `list.sort` forbids any `.sort`.
    prefixes = [f"{kind.__name__}." for kind in BUILT_IN_TYPES]
    wanted = {name: name.partition(".")[2] if name.startswith(tuple(prefixes)) else name for name in options["names"]}
    for path, tree in trees.items():
        used = list(Finder(tree, members, submission).uses())
        for line, name in sorted(
            {(line, name) for line, use in used for name in wanted if f".{wanted[name]}." in f".{use}."}
        ):
            channel.report("found", {"file": path, "line": line, "message": f"`{name}` is not allowed here."})


def is_main_block(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.If)
        and isinstance(node.test, ast.Compare)
        and ast.unparse(node.test) == "__name__ == '__main__'"
    )


def defined_members(tree: ast.Module) -> Iterator[str]:
    """The methods and attributes of the student's own classes."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            yield from bound(node)
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr


class Finder:
    """Something of the student's that merely has a forbidden name, such as `sum = 0`, is not a use."""

    def __init__(self, tree: ast.Module, members: set[str], submission: Submission) -> None:
        self.tree, self.members, self.submission = tree, members, submission
        self.imported: dict[str, str] = {}
        self.starred: list[str] = []
        # The student's classes, and the variables that hold an instance of one.
        self.theirs = {"self"} | {node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
        made = [node for node in ast.walk(tree) if isinstance(node, ast.Assign) and self.is_theirs(node.value)]
        self.theirs |= {getattr(node.targets[0], "id", "self") for node in made}

    def is_theirs(self, node: ast.expr) -> bool:
        return getattr(node.func if isinstance(node, ast.Call) else node, "id", "") in self.theirs

    def uses(self) -> Iterator[Use]:
        for node in ast.walk(self.tree):
            if type(node) in KEYWORDS:
                yield vars(node)["lineno"], KEYWORDS[type(node)]
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from self.imports(node)
        # At the top level a name is the student's from its first assignment on, and in functions it is throughout.
        so_far, throughout = set[str](), bound(self.tree, surely=True)
        for statement in self.tree.body:
            is_definition = isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            yield from self.references(statement, throughout if is_definition else so_far)
            so_far = so_far | bound(ast.Module([statement], []), surely=True)

    def imports(self, node: ast.Import | ast.ImportFrom) -> Iterator[Use]:
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            # The student's own modules are searched in their turn.
            is_own = self.submission.owns((prefix + alias.name).partition(".")[0])
            self.imported[alias.asname or alias.name] = "" if is_own else prefix + alias.name
            self.starred += [prefix] if alias.name == "*" and not is_own else []
            yield node.lineno, self.imported[alias.asname or alias.name]

    def references(self, node: ast.AST, own: set[str]) -> Iterator[Use]:
        children = [child for child in ast.iter_child_nodes(node) if child is not getattr(node, "annotation", None)]
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            for outside in [
                *node.args.defaults,
                *filter(None, node.args.kw_defaults),
                *getattr(node, "decorator_list", []),
            ]:
                yield from self.references(outside, own)
            own, children = own | bound(node), list(node.body) if isinstance(node.body, list) else [node.body]
        elif is_main_block(node):
            # A script's own top level.
            for child in children:
                yield from self.references(child, own)
                own = own | bound(ast.Module([child], []), surely=True) if isinstance(child, ast.stmt) else own
            return
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            yield from self.references(node.generators[0].iter, own)
            own = own.union(*map(bound, node.generators))
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in own:
            yield from (
                (node.lineno, name)
                for name in [self.imported.get(node.id, node.id), *(prefix + node.id for prefix in self.starred)]
            )
        elif isinstance(node, ast.Attribute):
            yield node.lineno, self.attribute(node, own)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in LOOKUPS:
            names = [each.value for each in node.args if isinstance(each, ast.Constant)]
            yield from ((node.lineno, name) for name in names if isinstance(name, str))
        for child in children:
            yield from self.references(child, own)

    def attribute(self, node: ast.Attribute, own: set[str]) -> str:
        owner = getattr(node.value, "id", "")
        if owner in self.imported and owner not in own:
            return self.imported[owner] and f"{self.imported[owner]}.{node.attr}"
        could_be_built_in = not self.is_theirs(node.value) and any(hasattr(kind, node.attr) for kind in BUILT_IN_TYPES)
        return "" if node.attr in self.members and not could_be_built_in else node.attr


def bound(scope: ast.AST, surely: bool = False) -> set[str]:
    """The names that a function, class, module or comprehension binds; if `surely`, not under a condition."""
    names, shared, pending = set(), set(), list(ast.iter_child_nodes(scope))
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
        elif not isinstance(node, ast.Lambda | ast.comprehension) and not (
            surely and isinstance(node, ast.If | ast.Try | ast.While)
        ):
            pending.extend(ast.iter_child_nodes(node))
    return names - shared
