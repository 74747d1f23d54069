"""Encodes a result. A subclass counts as its base, and none of its own methods are asked."""

from _json import encode_basestring

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The grader's own limits are stricter. These only keep a huge value from taking all the time or memory.
MAX_ITEMS = 2_000_000
MAX_CHARACTERS = 24_000_000
MAX_DEPTH = 100
SMALL = 1 << 62
COLLECTIONS: "list[tuple[Any, str]]" = [(list, "list"), (tuple, "tuple"), (set, "set"), (frozenset, "set")]


class TooLargeError(Exception):
    pass


def encode(value: object) -> str:
    if value is None:
        return "null"
    if value is True:
        return "true"
    if value is False:
        return "false"
    if type(value) is int and -SMALL < value < SMALL:
        return str(value)
    try:
        text = Encoder().encode(value)
        if len(text if text.isascii() else text.encode(errors="replace")) <= MAX_CHARACTERS:
            return text
    except TooLargeError:
        pass
    return other(f"<{type(value).__name__} too large or too deeply nested to compare>")


def other(description: str) -> str:
    return f'["other",{encode_basestring(description)}]'


class Encoder:
    def __init__(self) -> None:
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
        self.spend(100)
        return other(describe(value))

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
