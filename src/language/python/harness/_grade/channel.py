"""Requests in and replies out. The grader's `language/protocol.rs` describes them."""

import sys
from _json import encode_basestring, make_scanner
from posix import dup, ftruncate, lseek, read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

BELL, REPLIES, REQUESTS = 3, 4, 5
# Replies go through a mapping once there have been this many. It keeps them as a file does if the process is killed.
WORTH_A_MAPPING = 100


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
        self.sent = 0
        # The part of the reply file that is mapped, and where that starts.
        self.window: Any = None
        self.window_start = 0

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

    def actions(self, is_metered: bool = False) -> "Iterator[list[Any]]":
        """A few at a time, so that a long case does not use up the submission's memory. One, if that is weighed."""
        is_last = False
        while not is_last:
            if self.window is None and self.sent >= WORTH_A_MAPPING and not is_metered:
                self.map_the_end()
            lines = self.requests.readlines(1 if is_metered else 4096)
            if is_last := lines[-1] == b"\n":
                lines.pop()
            yield from scan((b"[%b]" % b",".join(lines)).decode(), 0)[0]

    def send(self, reply: str) -> None:
        self.mark_output()
        self.write(as_line(reply))

    def write(self, line: bytes) -> None:
        if self.window is None:
            write(REPLIES, line)
            self.sent += 1
            return
        try:
            self.window.write(line)
        except ValueError:
            # There is no room for it.
            ftruncate(REPLIES, self.window_start + self.window.tell())
            write(REPLIES, line)
            self.map_the_end()

    def map_the_end(self) -> None:
        self.window, end = None, lseek(REPLIES, 0, 2)
        try:
            mmap = __import__("mmap")
            size, self.window_start = 2 * mmap.ALLOCATIONGRANULARITY, end - end % mmap.ALLOCATIONGRANULARITY
            ftruncate(REPLIES, self.window_start + size)
            self.window = mmap.mmap(REPLIES, size, offset=self.window_start)
            self.window.seek(end - self.window_start)
        except Exception:
            # The submission may have used up its memory or its descriptors, or have broken imports.
            ftruncate(REPLIES, end)

    def mark_output(self) -> None:
        printed = self.flush_output()
        if printed != self.printed:
            self.printed = printed
            self.write(b'{"printed":%d}\n' % printed)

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


def as_line(reply: str) -> bytes:
    return f"{reply}\n".encode("utf-8", "replace")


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
