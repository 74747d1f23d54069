"""Makes the objects, linked lists and trees that a step is given."""

from .faults import look_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class Plain:
    """Stands for an object of the submission's where its classes cannot be had: in the problem's checks."""

    def __eq__(self, other: object) -> bool:
        return type(other).__name__ == type(self).__name__ and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(type(self).__name__)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"


def plain(name: str, fields: "Iterable[tuple[str, object]]") -> object:
    made = type(name, (Plain,), {})()
    vars(made).update(fields)
    return made


def plain_nodes(name: str, fields: list[str], rows: "list[list[Any]]") -> object:
    kind = type(name, (Plain,), {})
    nodes = [kind() for _ in rows]
    for node, (value, *links) in zip(nodes, rows, strict=True):
        vars(node).update(zip(fields, [value, *(None if to is None else nodes[to] for to in links)], strict=True))
    return nodes[0]


def build(kind: "Any", fields: list[str], rows: "list[list[Any]]") -> object:
    """A row is a node's value, and then the row that each link leads to."""
    # Some courses end a list with `Link.empty`. A method of that name is something else.
    end = None if callable(empty := getattr(kind, "empty", None)) or isinstance(empty, property) else empty
    nodes: list[object] = [end] * len(rows)
    # Children first, as a node may be unable to change.
    for at in reversed(range(len(rows))):
        value, *links = rows[at]
        nodes[at] = construct(kind, [value, *(end if to is None else nodes[to] for to in links)])
    for node, (_, *links) in zip(nodes, rows, strict=True):
        for name, to in zip(fields[1:], links, strict=True):
            linked = end if to is None else nodes[to]
            if look_up(node, name) is not linked:
                # A frozen dataclass refuses `setattr`.
                object.__setattr__(node, name, linked)
    look_up(nodes[0], fields[0])
    return nodes[0]


def construct(kind: "Any", values: list[object]) -> object:
    """With the value alone if that will do, since the order of any other parameters is the student's choice."""
    if not issubclass(kind, tuple):
        try:
            return kind(values[0])
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
    return kind(*values)


def rows_of(values: "Iterable[object]", is_forward: list[bool]) -> "list[list[Any]]":
    """From values in level order, where only a running step knows them. `is_forward` tells that of each link."""
    forward = [at for at, leads_on in enumerate(is_forward, 1) if leads_on]
    rows: list[list[Any]] = []
    for at, value in enumerate(values):
        if value is None and len(forward) > 1:
            continue
        parent, link = divmod(at - 1, len(forward))
        if at > 0:
            rows[parent][forward[link]] = len(rows)
        rows.append([value, *(None if leads_on or at == 0 else parent for leads_on in is_forward)])
    return rows
