"""Works out what each expression may be, by reading the source again and again until no slot gains anything."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Hashable

from .calls import Call, made_by
from .classes import Classes
from .slots import PLAIN, Instance, OwnClass, OwnFunction, OwnModule, Slots, Standard, Value, Values, joined
from .syntax import Comprehension, Function, decorators_of, last_name, names_bound_in, parameters
from .uses import OwnModules

# This bounds the work on a source that is very tangled.
MAX_READINGS = 12

# The module, and then each class, function or comprehension that is open.
Scopes = tuple[ast.AST, ...]


class Flow:
    def __init__(self, modules: OwnModules, classes: Classes, interface: ast.Module) -> None:
        self.modules, self.classes, self.slots = modules, classes, Slots(modules, classes)
        self.values: dict[ast.expr, Values] = {}
        self.locals: dict[ast.AST, set[str]] = {tree: names_bound_in(tree) for tree in modules.trees}
        self.top_names = {name for names in self.locals.values() for name in names}
        # The slot of each expression that is a variable, and the attributes that are read from each such slot.
        self.variables: dict[ast.expr, Hashable] = {}
        self.asked: dict[Hashable, set[str]] = defaultdict(set)
        for _ in range(MAX_READINGS):
            self.slots.has_grown = False
            for tree in modules.trees:
                self.read(tree, ())
            self.read_interface(interface.body, {OwnModule()})
            if not self.slots.has_grown:
                break

    def asked_of(self, node: ast.expr) -> set[str]:
        return self.asked[self.variables[node]] if node in self.variables else set()

    def variable(self, name: str, scopes: Scopes) -> Hashable:
        for scope in reversed(scopes):
            is_in_sight = scope is scopes[-1] or not isinstance(scope, ast.ClassDef)
            if is_in_sight and name in self.locals[scope]:
                return (scope.name if isinstance(scope, ast.ClassDef) else scope, name)
        return (scopes[0], name)

    def read_interface(self, body: list[ast.stmt], owners: Values) -> None:
        """The grader calls the student's functions with what the interface says."""
        for node in body:
            if isinstance(node, ast.ClassDef) and node.name in self.classes:
                self.read_interface(node.body, {Instance(node.name)})
            elif isinstance(node, Function):
                passed = [each for each in parameters(node) if each.arg not in ("self", "cls")]
                given = [self.slots.annotated(each.annotation) for each in passed]
                Call(self.slots, given, {}).of_own(self.slots.member(owners, node.name))

    def read(self, node: ast.AST, scopes: Scopes) -> None:
        slots = self.slots
        if isinstance(node, ast.expr):
            self.evaluate(node, scopes)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self.read_import(node, scopes)
        elif isinstance(node, ast.Assign):
            values = self.evaluate(node.value, scopes)
            for target in node.targets:
                self.assign(target, values, scopes)
        elif isinstance(node, ast.AnnAssign):
            self.assign(node.target, slots.annotated(node.annotation) | self.evaluate(node.value, scopes), scopes)
        elif isinstance(node, ast.AugAssign):
            slots.add_items(self.evaluate(node.target, scopes), slots.elements(self.evaluate(node.value, scopes)))
        elif isinstance(node, ast.Return):
            slots.put((scopes[-1], "return"), self.evaluate(node.value, scopes))
        elif isinstance(node, ast.withitem) and node.optional_vars:
            entered = slots.results(slots.member(self.evaluate(node.context_expr, scopes), "__enter__"))
            self.assign(node.optional_vars, entered, scopes)
        else:
            if isinstance(node, ast.For | ast.AsyncFor):
                self.assign(node.target, slots.elements(self.evaluate(node.iter, scopes)), scopes)
            if isinstance(node, ast.Module | ast.ClassDef | Function):
                scopes = self.enter(node, scopes)
            for child in ast.iter_child_nodes(node):
                self.read(child, scopes)

    def read_import(self, node: ast.Import | ast.ImportFrom, scopes: Scopes) -> None:
        module: Values = {OwnModule()}
        for alias in node.names:
            if not self.modules.include(node, alias):
                continue
            if isinstance(node, ast.Import):
                self.slots.put(self.variable(alias.asname or alias.name.partition(".")[0], scopes), module)
                continue
            for name in self.top_names if alias.name == "*" else [alias.name]:
                self.slots.put(self.variable(alias.asname or name, scopes), self.slots.member(module, name))

    def enter(self, node: ast.Module | ast.ClassDef | Function | ast.Lambda, outer: Scopes) -> Scopes:
        if node not in self.locals:
            self.locals[node] = names_bound_in(node)
        if isinstance(node, ast.ClassDef):
            self.slots.put(self.variable(node.name, outer), {OwnClass(node.name)})
        elif isinstance(node, Function):
            self.slots.put(self.variable(node.name, outer), {OwnFunction(node)})
            self.slots.put((node, "return"), self.slots.annotated(node.returns))
            self.read_parameters(node, outer)
        return (*outer, node)

    def read_parameters(self, node: Function, outer: Scopes) -> None:
        slots = self.slots
        for parameter in parameters(node):
            slots.put((node, parameter.arg), slots.annotated(parameter.annotation))
        for parameter, default in zip(reversed(node.args.args), reversed(node.args.defaults), strict=False):
            slots.put((node, parameter.arg), self.evaluate(default, outer))
        if rest := node.args.vararg:
            slots.put((node, rest.arg), slots.collection(rest, slots.annotated(rest.annotation)))
        if isinstance(owner := outer[-1], ast.ClassDef) and "staticmethod" not in decorators_of(node):
            receiver = OwnClass(owner.name) if "classmethod" in decorators_of(node) else Instance(owner.name)
            for first in parameters(node)[:1]:
                slots.put((node, first.arg), {receiver})

    def assign(self, target: ast.expr, values: Values, scopes: Scopes) -> None:
        slots = self.slots
        match target:
            case ast.Name(id=name):
                # A call such as `namedtuple` may make a class.
                slots.put(self.variable(name, scopes), {OwnClass(name)} if name in self.classes else values)
            case ast.Attribute(value=owners, attr=name):
                for owner in self.evaluate(owners, scopes):
                    if isinstance(owner, Instance | OwnClass):
                        slots.put((owner.name, name), values)
            case ast.Subscript(value=owners, slice=index):
                items = slots.elements(values) if isinstance(index, ast.Slice) else values
                slots.add_items(self.evaluate(owners, scopes), items, keys=self.evaluate(index, scopes))
            case ast.Starred(value=rest):
                self.assign(rest, slots.collection(target, values), scopes)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                has_rest = any(isinstance(part, ast.Starred) for part in parts)
                for position, part in enumerate(parts):
                    self.assign(part, slots.items(values, None if has_rest else position), scopes)

    def evaluate(self, node: ast.expr | None, scopes: Scopes) -> Values:
        if node is None:
            return set()
        if isinstance(node, ast.Name):
            self.variables[node] = self.variable(node.id, scopes)
            is_a_type = node.id in ("list", "dict", "set", "tuple", "str", "deque") and node.id not in self.top_names
            values = self.slots.get(self.variables[node])
            if is_a_type and self.variables[node] == (scopes[0], node.id):
                values.add(PLAIN)
        elif isinstance(node, ast.Lambda):
            self.slots.put((node, "return"), self.evaluate(node.body, self.enter(node, scopes)))
            values = {OwnFunction(node)}
        elif isinstance(node, Comprehension):
            values = self.comprehend(node, scopes)
        elif isinstance(node, ast.Call):
            values = self.call(node, scopes)
        else:
            values = self.combine(node, scopes)
        self.values[node] = values
        return values

    def combine(self, node: ast.expr, scopes: Scopes) -> Values:
        slots = self.slots
        parts = [self.evaluate(child, scopes) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        match node:
            case ast.Constant(value=str() | bytes()) | ast.JoinedStr():
                return {PLAIN}
            case ast.List() | ast.Set():
                return slots.collection(node, joined(parts))
            case ast.Tuple():
                return slots.row(node, parts)
            case ast.Dict(values=values):
                keys = len(parts) - len(values)
                return slots.mapping(node, joined(parts[:keys]), joined(parts[keys:]))
            case ast.Attribute(value=owner, attr=name):
                if owner in self.variables:
                    self.asked[self.variables[owner]].add(name)
                return slots.member(parts[0], name)
            case ast.Subscript(slice=ast.Slice()):
                return parts[0]
            case ast.Subscript(slice=index):
                # As in `Stack[int]()`.
                classes: Values = {value for value in parts[0] if isinstance(value, OwnClass)}
                return classes or slots.items(parts[0], index.value if isinstance(index, ast.Constant) else None)
            case ast.Starred():
                return slots.elements(parts[0])
            case ast.BinOp() | ast.BoolOp() | ast.Await():
                return joined(parts)
            case ast.IfExp():
                return joined(parts[1:])
            case ast.NamedExpr(target=target):
                self.assign(target, parts[1], scopes)
                return parts[1]
            case ast.Yield():
                slots.put((scopes[-1], "return"), slots.collection(node, joined(parts)))
            case ast.YieldFrom():
                slots.put((scopes[-1], "return"), slots.collection(node, slots.elements(parts[0])))
        return set()

    def comprehend(self, node: Comprehension, outer: Scopes) -> Values:
        self.locals[node] = {name for clause in node.generators for name in names_bound_in(clause)}
        scopes = (*outer, node)
        for clause in node.generators:
            self.assign(clause.target, self.slots.elements(self.evaluate(clause.iter, scopes)), scopes)
            for condition in clause.ifs:
                self.evaluate(condition, scopes)
        if isinstance(node, ast.DictComp):
            return self.slots.mapping(node, self.evaluate(node.key, scopes), self.evaluate(node.value, scopes))
        return self.slots.collection(node, self.evaluate(node.elt, scopes))

    def call(self, node: ast.Call, scopes: Scopes) -> Values:
        callees = self.evaluate(node.func, scopes)
        given = [self.evaluate(argument, scopes) for argument in node.args]
        named = {keyword.arg or "": self.evaluate(keyword.value, scopes) for keyword in node.keywords}
        call, name = Call(self.slots, given, named), last_name(node.func)
        found = call.of_own(callees)
        if isinstance(node.func, ast.Attribute):
            owners = {owner for owner in self.values[node.func.value] if self.has_standard(owner, name)}
            if owners:
                return found | call.of_standard_method(node, owners)
        if name == "super":
            return {Instance(scope.name, is_super=True) for scope in scopes if isinstance(scope, ast.ClassDef)}
        if name == "isinstance" and len(given) == 2:
            self.assign(node.args[0], made_by(self.slots, given[1] | self.slots.items(given[1]), node), scopes)
        # Its slot may be empty only because the definition comes later.
        may_be_own = name in self.top_names or (isinstance(node.func, ast.Attribute) and self.classes.one_has(name))
        return found if may_be_own else found | call.of_standard_function(node)

    def has_standard(self, owner: Value, method: str) -> bool:
        if isinstance(owner, Instance):
            return self.classes.may_inherit(owner.name, method, owner.is_super)
        return isinstance(owner, Standard)
