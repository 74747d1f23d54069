"""The student's classes, by name: what each defines, and what it inherits from."""

from __future__ import annotations

import ast
from collections import defaultdict

from .syntax import last_name, names_bound_in, record_fields

# Bases that bring no methods worth forbidding.
BARE_BASES = {"object", "ABC", "Generic", "Protocol", "Enum", "Exception"}


class Classes:
    def __init__(self, trees: list[ast.Module]) -> None:
        self.bases: dict[str, set[str]] = {}
        self.members: dict[str, set[str]] = defaultdict(set)
        # What a dataclass or a named tuple is made from, in order.
        self.fields: dict[str, list[str]] = defaultdict(list)
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, ast.ClassDef):
                self.read_class(node)
            elif isinstance(node, ast.Assign) and (fields := record_fields(node.value)):
                name = last_name(node.targets[0])
                self.bases[name], self.members[name], self.fields[name] = {"tuple"}, set(fields), fields
        self.ancestry = {name: self.trace(name) for name in self.bases}
        # A method may be run on an instance of any class below its own.
        self.family = {name: set(ancestry) for name, ancestry in self.ancestry.items()}
        for name, ancestry in self.ancestry.items():
            for ancestor in ancestry:
                self.family[ancestor].add(name)
        self.all_members = [
            {member for each in line for member in self.members[each]} for line in self.ancestry.values()
        ]

    def __contains__(self, name: str) -> bool:
        return name in self.bases

    def read_class(self, node: ast.ClassDef) -> None:
        bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        # In `class deque(collections.deque)`, the base is not the class itself.
        names = {"" if last_name(base) == node.name else last_name(base) for base in bases}
        self.bases.setdefault(node.name, set()).update(names - BARE_BASES)
        self.fields[node.name] = [last_name(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]
        self.members[node.name] |= names_bound_in(node)
        for base in bases:
            self.members[node.name].update(record_fields(base))
        for part in ast.walk(node):
            if isinstance(part, ast.Attribute) and isinstance(part.ctx, ast.Store) and last_name(part.value) == "self":
                self.members[node.name].add(part.attr)

    def trace(self, name: str) -> list[str]:
        """The class, and then those of the student's that it inherits from."""
        found = [name]
        for each in found:
            found += sorted(base for base in self.bases[each] if base in self and base not in found)
        return found

    def has_outside_base(self, name: str) -> bool:
        return any(base not in self for each in self.ancestry[name] for base in self.bases[each])

    def may_inherit(self, name: str, member: str, through_super: bool) -> bool:
        """Whether the class may get `member` from one that is not the student's."""
        searched = self.ancestry[name][1:] if through_super else self.ancestry[name]
        return self.has_outside_base(name) and not any(member in self.members[each] for each in searched)

    def one_has(self, *members: str) -> bool:
        """Whether some class has all of `members`."""
        return any(held.issuperset(members) for held in self.all_members)
