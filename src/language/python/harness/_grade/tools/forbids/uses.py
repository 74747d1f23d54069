"""Finds the names, modules and attributes that a module takes from outside the student's own code."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable

from .syntax import Comprehension, Function, is_main_block, last_name, name_bound_by, names_bound_in


class Use:
    def __init__(self, line: int, name: str, receiver: ast.expr | None = None, is_called: bool = False) -> None:
        self.line = line
        # In full, as `itertools.permutations`, however it was imported.
        self.name = name
        # The value that it is an attribute of, unless that was imported.
        self.receiver = receiver
        self.is_called = is_called
        self.is_import = False


class OwnModules:
    """The student's files that are in use."""

    def __init__(self, names: set[str], trees: list[ast.Module]) -> None:
        self.names, self.trees = names, trees

    def include(self, statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> bool:
        if isinstance(statement, ast.ImportFrom) and statement.level > 0:
            return True
        parts = alias.name.split(".")
        if isinstance(statement, ast.ImportFrom):
            parts[:0] = (statement.module or "").split(".")
        # It may start with the folders that the entry file lies in.
        return not self.names.isdisjoint(parts[:1] if parts[0] in sys.stdlib_module_names else parts)


class Finder:
    """Something of the student's that merely has a forbidden name, such as `sum = 0`, is not a use.

    `own` is always the names that are surely the student's at that point. Statements add to it as they are read.
    """

    def __init__(self, tree: ast.Module, modules: OwnModules) -> None:
        self.modules = modules
        self.uses: list[Use] = []
        # What each imported name stands for. Nothing, if it is from the student's files: they are read in turn.
        self.imported: dict[str, str] = {}
        self.module_aliases: set[str] = set()
        self.starred: list[str] = []
        self.called: set[ast.expr] = set()
        self.module_names = names_bound_in(tree)
        # Those that something may have given a value by now.
        self.perhaps_own: set[str] = set()
        # Functions are read last, since they run once the module's names are in place.
        self.functions: list[Function | ast.Lambda] = []
        # For a lambda in a comprehension, that comprehension's variables.
        self.enclosing: dict[ast.AST, set[str]] = {}
        own: set[str] = set()
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self.read_import(node, own)
            elif isinstance(node, ast.Call):
                self.called.add(node.func)
            elif isinstance(node, ast.Global):
                self.perhaps_own.update(node.names)
        self.read_all(tree.body, own)
        self.read_functions(own)

    def read_import(self, node: ast.Import | ast.ImportFrom, own: set[str]) -> None:
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            bound = alias.asname or alias.name.partition(".")[0]
            if self.modules.include(node, alias):
                self.imported.setdefault(bound, "")
                if isinstance(node, ast.Import) or alias.name in self.modules.names:
                    self.module_aliases.add(bound)
                if alias.name == "*":
                    others = [tree for tree in self.modules.trees if node not in tree.body]
                    own.update(*map(names_bound_in, others))
                continue
            self.uses.append(Use(node.lineno, prefix + alias.name))
            self.uses[-1].is_import = True
            self.imported[bound] = prefix + (alias.name if alias.asname else bound)
            if alias.name == "*":
                self.starred.append(prefix)

    def read_functions(self, own: set[str]) -> None:
        functions, self.functions = self.functions, []
        for function in functions:
            inside = own | names_bound_in(function) | self.enclosing.get(function, set())
            self.read_all(function.body if isinstance(function.body, list) else [function.body], inside)
            self.read_functions(inside)

    def read_all(self, nodes: Iterable[ast.AST | None], own: set[str]) -> None:
        for node in nodes:
            if node:
                self.read(node, own)

    def read(self, node: ast.AST, own: set[str]) -> None:
        """Reads the parts of `node` in the order in which they run."""
        if isinstance(node, Function | ast.Lambda):
            self.read_all([*getattr(node, "decorator_list", []), *node.args.defaults, *node.args.kw_defaults], own)
            self.functions.append(node)
        elif isinstance(node, ast.ClassDef):
            self.read_all([*node.decorator_list, *node.bases, *node.keywords], own)
            self.read_all(node.body, set(own))
        elif isinstance(node, Comprehension):
            self.read_comprehension(node, set(own))
        elif isinstance(node, ast.Assign):
            self.read_all([node.value, *node.targets], own)
        elif isinstance(node, ast.AnnAssign | ast.AugAssign | ast.NamedExpr):
            self.read_all([node.value, node.target] if node.value else [], own)
        elif isinstance(node, ast.If):
            self.read(node.test, own)
            is_sure_to_run = is_main_block(node) and not node.orelse
            self.read_branches([node.body] if is_sure_to_run else [node.body, node.orelse], own)
        elif isinstance(node, ast.For | ast.AsyncFor):
            self.read(node.iter, own)
            self.read_branches([[node.target, *node.body], node.orelse], own)
        elif isinstance(node, ast.While):
            self.read(node.test, own)
            self.read_branches([node.body, node.orelse], own)
        elif isinstance(node, ast.Try):
            self.read_branches([node.body + node.orelse, *([handler] for handler in node.handlers)], own)
            self.read_all(node.finalbody, own)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            self.read_name(node, own)
        elif isinstance(node, ast.Attribute):
            self.read_attribute(node, own)
        else:
            if isinstance(node, ast.Call):
                self.read_lookup(node, own)
            self.bind(node, own)
            self.read_all(ast.iter_child_nodes(node), own)
        self.bind(node, own)

    def bind(self, node: ast.AST, own: set[str]) -> None:
        if name := name_bound_by(node):
            own.add(name)
            if name in self.module_names:
                self.perhaps_own.add(name)

    def read_branches(self, branches: Iterable[Iterable[ast.AST]], own: set[str]) -> None:
        """Afterwards, a name is surely the student's only if every branch has made it so."""
        outcomes = []
        for branch in branches:
            outcomes.append(set(own))
            self.read_all(branch, outcomes[-1])
        own |= set.intersection(*outcomes)

    def read_comprehension(self, node: Comprehension, own: set[str]) -> None:
        earlier, before = len(self.functions), set(own)
        for clause in node.generators:
            self.read_all([clause.iter, clause.target, *clause.ifs], own)
        self.read_all([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt], own)
        for function in self.functions[earlier:]:
            self.enclosing.setdefault(function, set()).update(own - before)

    def read_name(self, node: ast.Name, own: set[str]) -> None:
        # A variable that is set under a condition is seldom called, and what it would hide seldom is not.
        if node.id in own or (node.id in self.perhaps_own and node not in self.called):
            return
        if name := self.imported.get(node.id, node.id):
            self.uses.append(Use(node.lineno, name))
        for prefix in self.starred:
            self.uses.append(Use(node.lineno, prefix + node.id))

    def read_attribute(self, node: ast.Attribute, own: set[str]) -> None:
        if isinstance(node.ctx, ast.Load):
            self.note_attribute(node, node.value, node.attr, own)
        self.read(node.value, own)

    def read_lookup(self, node: ast.Call, own: set[str]) -> None:
        """A call that takes a name as a string."""
        match last_name(node.func), node.args:
            case "getattr", [receiver, ast.Constant(value=str(name)), *_]:
                self.note_attribute(node, receiver, name, own)
            case (("__import__" | "import_module"), [ast.Constant(value=str(name)), *_]):
                if name not in self.modules.names:
                    self.uses.append(Use(node.lineno, name))

    def note_attribute(self, node: ast.expr, receiver: ast.expr, name: str, own: set[str]) -> None:
        line = node.end_lineno or node.lineno
        if path := self.imported_path(receiver, own):
            self.uses.append(Use(line, f"{path}.{name}"))
        elif not self.is_own_module(receiver, own):
            self.uses.append(Use(line, name, receiver, node in self.called))

    def is_own_module(self, node: ast.expr, own: set[str]) -> bool:
        if isinstance(node, ast.Attribute):
            return node.attr in self.modules.names and self.is_own_module(node.value, own)
        return isinstance(node, ast.Name) and node.id in self.module_aliases and node.id not in own

    def imported_path(self, node: ast.expr, own: set[str]) -> str:
        """The full name of something that comes from another's module, or nothing."""
        match node:
            case ast.Name(id=name) if name not in own:
                return self.imported.get(name, "")
            case ast.Attribute(value=inner, attr=name):
                path = self.imported_path(inner, own)
                return path and f"{path}.{name}"
            case ast.Call(func=callee, args=[ast.Constant(value=str(name)), *_]):
                return name if last_name(callee) in ("__import__", "import_module") else ""
        return ""
