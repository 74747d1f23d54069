"""Requests in and replies out. The grader's `language/protocol.rs` describes them."""

import sys
from _json import encode_basestring, make_scanner
from posix import dup, lseek, read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

BELL, REPLIES, REQUESTS = 3, 4, 5


class Decoding:
    """The settings that the C scanner reads."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


scan = make_scanner(Decoding)  # type: ignore[arg-type]


class Channel:
    def __init__(self) -> None:
        self.requests = open(REQUESTS, "rb", 1 << 13, closefd=False)  # noqa: SIM115
        self.stdout = sys.stdout
        # A copy, since `with open(1, "w")` closes the original.
        self.output = dup(1)
        self.printed = 0

    def answer(self, reusable: bool) -> "dict[str, Any]":
        """Says that the last request is finished, and waits for the header of the next."""
        write(BELL, b"+" if reusable else b"-")
        if not read(BELL, 1):
            raise SystemExit
        line = self.requests.readline()
        while line == b"\n":
            line = self.requests.readline()
        header: dict[str, Any] = scan(line.decode(), 0)[0]
        return header

    def actions(self) -> "Iterator[list[Any]]":
        """One at a time, so that a long case does not use up the submission's memory."""
        for line in iter(self.requests.readline, b"\n"):
            yield scan(line.decode(), 0)[0]

    def send(self, reply: str, may_have_printed: bool = True) -> None:
        if may_have_printed:
            self.mark_output()
        write(REPLIES, f"{reply}\n".encode("utf-8", "replace"))

    def mark(self, line: bytes) -> None:
        write(REPLIES, line)

    def mark_output(self) -> None:
        printed = self.flush_output()
        if printed != self.printed:
            self.printed = printed
            self.mark(b'{"printed":%d}\n' % printed)

    def flush_output(self) -> int:
        """Gives the length of all that has been printed."""
        # The submission may have put anything in its place, or closed it.
        current = getattr(sys, "stdout", None)
        if current is not self.stdout:
            flush(current)
        flush(self.stdout)
        return lseek(self.output, 0, 2)

    def report(self, kind: str, content: object) -> None:
        self.send(f'{{"{kind}":{as_json(content)}}}')


def flush(stream: "Any") -> None:
    try:  # noqa: SIM105
        stream.flush()
    except Exception:
        pass


def as_json(content: object) -> str:
    if isinstance(content, dict):
        return "{" + ",".join(f'"{key}":{as_json(item)}' for key, item in content.items()) + "}"
    if isinstance(content, list | tuple):
        return "[" + ",".join(map(as_json, content)) + "]"
    return encode_basestring(content) if isinstance(content, str) else str(content)
