"""Requests in and replies out. The grader's `language/protocol.rs` describes them."""

import sys
from _json import encode_basestring, make_scanner
from posix import lseek, read, write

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
        self.printed = 0

    def answer(self, reusable: bool) -> "dict[str, Any]":
        """Says that the last request is finished, and waits for the header of the next."""
        write(BELL, b"+" if reusable else b"-")
        if not read(BELL, 1):
            sys.exit()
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

    def mark_output(self) -> None:
        try:
            # The submission may have put a wrapper of its own in its place.
            for stream in (sys.stdout, self.stdout):
                getattr(stream, "flush", tuple)()
        except (OSError, ValueError):
            pass
        printed = lseek(1, 0, 2)
        if printed != self.printed:
            self.printed = printed
            write(REPLIES, b'{"printed":%d}\n' % printed)

    def report(self, kind: str, content: object) -> None:
        self.send(f'{{"{kind}":{as_json(content)}}}')


def as_json(content: object) -> str:
    if isinstance(content, dict):
        return "{" + ",".join(f'"{key}":{as_json(item)}' for key, item in content.items()) + "}"
    if isinstance(content, list | tuple):
        return "[" + ",".join(map(as_json, content)) + "]"
    return encode_basestring(content) if isinstance(content, str) else str(content)
