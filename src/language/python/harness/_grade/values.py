"""Encodes a result. A subclass counts as its base, and none of its own methods are asked."""

from _json import encode_basestring

from . import standard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # By name, as the grader's `language/protocol.rs` describes each.
    Classes = dict[str, dict[str, Any]]

# The grader's own limits are stricter. These only keep a huge value from taking all the time or memory.
MAX_ITEMS = 2_000_000
MAX_CHARACTERS = 24_000_000
MAX_DEPTH = 100
SMALL = 1 << 62
COLLECTIONS: "list[tuple[Any, str]]" = [(list, "list"), (tuple, "tuple"), (set, "set"), (frozenset, "set")]
BUILT_IN = {bool, int, float, str, bytes, list, tuple, dict, set, frozenset, type(None)}


class TooLargeError(Exception):
    pass


class Absent:
    """In place of a field that an object lacks."""


def encode(value: object, classes: "Classes") -> str:
    if value is None:
        return "null"
    if value is True:
        return "true"
    if value is False:
        return "false"
    if type(value) is int and -SMALL < value < SMALL:
        return str(value)
    try:
        text = Encoder(classes).encode(value)
        if len(text if text.isascii() else text.encode(errors="replace")) <= MAX_CHARACTERS:
            return text
    except TooLargeError:
        pass
    return other(f"<{type(value).__name__} too large or too deeply nested to compare>")


def other(description: str) -> str:
    return f'["other",{encode_basestring(description)}]'


class Encoder:
    def __init__(self, classes: "Classes") -> None:
        self.classes = classes
        self.room = MAX_ITEMS
        # The collections that enclose the value in hand.
        self.within: list[int] = []

    def spend(self, items: int) -> None:
        self.room -= items
        if self.room < 0 or len(self.within) > MAX_DEPTH:
            raise TooLargeError

    def encode(self, value: "Any") -> str:
        # `isinstance` would believe a `__class__` property.
        kind = type(value)
        if type(kind) is type and kind in BUILT_IN:
            return self.plain(value) or ""
        if kind is standard.Entries:
            return self.collection("dict", value, (part for pair in value for part in pair))
        if value is Absent:
            return other("<missing>")
        if (scalar := standard.as_scalar(value)) is not value:
            return self.encode(scalar)
        instance, plain = self.instance(value), self.plain(value)
        if instance and plain:
            return f'["also",{instance},{plain}]'
        return instance or plain or self.standard(value)

    def instance(self, value: "Any") -> str | None:
        if standard.is_instance(value, "enum", "Enum") and isinstance(value._name_, str):
            return self.collection("member", value, [type(value).__name__, value._name_])
        for name in (base.__name__ for base in type(value).__mro__):
            if described := self.classes.get(name):
                fields = described["fields"]
                if described["is_forward"]:
                    return self.nodes(value, name, fields)
                self.spend(2 * len(fields))
                parts = [part for field in fields for part in (field, getattr(value, field, Absent))]
                return self.collection("object", value, [name, *parts])
        return None

    def nodes(self, root: object, name: str, fields: list[str]) -> str:
        if id(root) in self.within:
            return other(f"<the {name} itself>")
        self.within.append(id(root))
        kind = next(base for base in type(root).__mro__ if base.__name__ == name)
        nodes, rows = [root], {id(root): 0}
        cells = ['["nodes"', self.encode(name), self.encode(fields)]
        for node in nodes:
            self.spend(len(fields))
            cells.append(self.encode(getattr(node, fields[0], Absent)))
            for linked in (getattr(node, link, Absent) for link in fields[1:]):
                if linked is getattr(kind, "empty", None):
                    cells.append("null")
                    continue
                if not issubclass(type(linked), kind):
                    cells.append(self.encode(linked) if linked is None or linked is Absent else other(describe(linked)))
                    continue
                if id(linked) not in rows:
                    rows[id(linked)] = len(nodes)
                    nodes.append(linked)
                cells.append(str(rows[id(linked)]))
        self.within.pop()
        return ",".join(cells) + "]"

    def standard(self, value: object) -> str:
        if standard.size_of(value) > self.room:
            raise TooLargeError
        if parts := standard.parts_of(value):
            return self.collection("standard", value, parts)
        self.spend(100)
        return other(describe(value))

    def plain(self, value: "Any") -> str | None:
        kind = type(value)
        if kind is bool:
            return "true" if value else "false"
        if issubclass(kind, int):
            bits = int.bit_length(value)
            if bits < 63:
                return int.__repr__(value)
            self.spend(bits // 64)
            return f'["int","{int.__format__(value, "x")}"]'
        if issubclass(kind, str):
            self.spend(str.__len__(value) // 8)
            return encode_text(value)
        if issubclass(kind, float):
            text = float.__repr__(value)
            return f'["float","{text}"]' if "n" in text else text
        if value is None:
            return "null"
        if issubclass(kind, bytes):
            self.spend(bytes.__len__(value) // 8)
            return f'["bytes","{bytes.hex(value)}"]'
        if issubclass(kind, dict):
            self.spend(2 * dict.__len__(value))
            return self.collection("dict", value, (part for pair in dict.items(value) for part in pair))
        for base, tag in COLLECTIONS:
            if issubclass(kind, base):
                self.spend(base.__len__(value))
                return self.collection(tag, value, base.__iter__(value))
        return None

    def collection(self, tag: str, value: object, items: "Any") -> str:
        if id(value) in self.within:
            return other(f"<the {tag} itself>")
        self.within.append(id(value))
        text = ",".join([f'["{tag}"', *map(self.encode, items)])
        self.within.pop()
        return text + "]"


def encode_text(text: str) -> str:
    if not str.isascii(text):
        try:
            str.encode(text)
        except UnicodeEncodeError:
            return other(f"<broken text {ascii(str.__str__(text)[:100])}>")
    return encode_basestring(text)


def describe(value: object) -> str:
    """Always names the type, so that it cannot pass for a plain value."""
    name = type(value).__name__
    try:
        text = repr(value)[:150]
    except Exception:
        text = ""
    # An address would differ from run to run.
    return f"<{name} object>" if not text or " at 0x" in text else f"<{name} object: {text}>"
