"""Stands in for the standard package `encodings` while the interpreter starts, which needs only UTF-8 of it.

To find and load the whole takes a tenth of that start. It is imported once another encoding is asked for. Even UTF-8
is loaded only once text is read or a file is opened for it, as the interpreter writes it unaided.
"""

import builtins
import marshal
import sys
from _codecs import register, unregister
from _io import FileIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# With a copy of their own, the functions below are safe from a submission that replaces a builtin.
globals()["__builtins__"] = dict(vars(builtins))
FRAMES_FOR_LOADING = 50

# Python's own module; see `precompile.py`.
with FileIO(__file__.removesuffix("encodings.pyc") + "utf_8") as file:
    utf_8_code = file.read()
utf_8: "dict[str, Any]" = {"__name__": "encodings.utf_8"}


def load_utf_8() -> None:
    """The first read may come at the bottom of a deep recursion."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(min(limit + FRAMES_FOR_LOADING, 2**31 - 1))
    try:
        exec(marshal.loads(utf_8_code), utf_8)
    finally:
        sys.setrecursionlimit(limit)


def find_codec(name: str) -> "Any":
    if name not in ("utf-8", "utf_8", "utf8"):
        return __import__("encodings").search_function(name)
    if "getregentry" not in utf_8:
        load_utf_8()
    return utf_8["getregentry"]()


class Coder:
    """The encoder or decoder of a standard stream, which makes the real one on first use."""

    def __init__(self, kind: str, errors: str) -> None:
        self.kind, self.errors = kind, errors
        self.real: Any = None

    def reset(self) -> None:
        """A stream that is only rewound needs no real one."""
        if self.real:
            self.real.reset()

    def __getattr__(self, name: str) -> object:
        self.real = self.real or getattr(find_codec("utf-8"), self.kind)(self.errors)
        return getattr(self.real, name)


class StreamCodec(tuple):  # type: ignore[type-arg]
    """All that opening the standard streams asks of a codec."""

    name = "utf-8"

    def incrementalencoder(self, errors: str) -> Coder:
        return Coder("incrementalencoder", errors)

    def incrementaldecoder(self, errors: str) -> Coder:
        return Coder("incrementaldecoder", errors)


def find_stream_codec(name: str) -> "Any":
    return StreamCodec((None, None, None, None))


def step_down() -> None:
    """For when the standard streams are open. The interpreter then forgets what it has been given."""
    unregister(find_stream_codec)
    register(find_codec)


register(find_stream_codec)
