"""Makes the order of a set of plain objects follow from the seed.

Python hashes them by address, and addresses depend on all that the process has done before. Here an object's hash
comes from its class and from how many of that class were hashed before it. That is slower, so it is used only for
code that could put one in a set.

It is `object.__hash__` itself that is replaced, for the classes that are made from then on. A `__hash__` put in each
class would change what `dataclass` and multiple inheritance do.
"""

import gc
import sys
from _weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import CodeType
    from typing import Any

# Each takes some 200 bytes of the submission's memory. Later objects keep Python's own hash.
MOST_OF_ONE_CLASS = 20_000
NAMES_THAT_HASH = {"set", "frozenset", "WeakSet", "keys", "hash"}
# Its number differs between versions. It is the last instruction but one here.
BUILD_SET = (lambda item: {item}).__code__.co_code[-4]

by_address = object.__hash__
# By the object's address.
hashes: dict[int, int] = {}
tickets: "set[Ticket]" = set()
# By the class's name.
counts: dict[str, int] = {}


class Ticket(ref):  # type: ignore[type-arg]
    """Takes an object out of `hashes` as it dies, before another can have its address."""

    __slots__ = ("address",)
    __hash__ = by_address
    address: int


def may_make_sets(codes: "Iterable[CodeType]") -> bool:
    return any(BUILD_SET in code.co_code[::2] or not NAMES_THAT_HASH.isdisjoint(code.co_names) for code in codes)


def switch_on() -> None:
    if object.__hash__ is by_address:
        # The dictionary behind the read-only view.
        gc.get_referents(vars(object))[0]["__hash__"] = by_turn
        forget_lookups()


def forget_lookups() -> None:
    """Empties the interpreter's cache of where each class has each attribute."""
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()


def restart() -> None:
    """Only once the submission's objects are done with."""
    counts.clear()


def by_turn(thing: "Any") -> int:
    if known := hashes.get(id(thing)):
        return known
    kind = type(thing).__name__
    turn = counts.get(kind, 0)
    if turn >= MOST_OF_ONE_CLASS:
        return by_address(thing)
    counts[kind] = turn + 1
    forget_at_death(thing)
    # The hash of a text starts from the seed.
    return hashes.setdefault(id(thing), hash((kind, turn)) or 1)


def forget_at_death(thing: "Any") -> None:
    if type(thing).__weakrefoffset__:
        ticket = Ticket(thing, hand_in)
        ticket.address = id(thing)
        tickets.add(ticket)
    elif not hasattr(type(thing), "__del__") and type(thing) is not object:
        # It has `__slots__`, and no room for a weak reference.
        type.__setattr__(type(thing), "__del__", forget)


def hand_in(ticket: Ticket) -> None:
    tickets.discard(ticket)
    hashes.pop(ticket.address, None)


def forget(thing: object) -> None:
    hashes.pop(id(thing), None)
