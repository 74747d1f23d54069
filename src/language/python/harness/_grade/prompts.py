"""Marks what is printed in asking for input, for a rule that ignores prompts."""

import _io
import builtins
import sys
from posix import read

from .channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# As the bundled modules have; see `start.py`.
globals()["__builtins__"] = dict(vars(builtins))

NAMES_OF_STDIN = (0, "/dev/stdin", "/dev/fd/0")
# The grader adds this much to the output limit. Past it, `input` prints no more prompts.
MAX_PROMPT_BYTES = 256 << 10


class Prompts:
    def __init__(self, channel: Channel, descriptor: int) -> None:
        self.channel = channel
        self.lines = open(descriptor, "rb", closefd=False)  # noqa: SIM115
        # The length of the output at the last mark.
        self.marked = 0
        self.room = MAX_PROMPT_BYTES

    def install(self) -> None:
        vars(builtins).update(input=self.input, open=self.open)
        for name in sys.modules.keys() & {"_io", "io"}:
            vars(sys.modules[name])["open"] = self.open
        for name in sys.modules.keys() & {"posix", "os"}:
            vars(sys.modules[name])["read"] = self.read

    def restart(self) -> None:
        self.marked, self.room = self.channel.flush_output(), MAX_PROMPT_BYTES

    def mark_read(self) -> None:
        end = self.channel.flush_output()
        if end != self.marked:
            self.marked = end
            self.channel.write(b'{"read":%d}\n' % end)

    def input(self, prompt: object = "", /) -> str:
        text = str(prompt)
        size = len(text.encode(errors="replace"))
        if 0 < size <= self.room:
            self.room -= size
            start = self.channel.flush_output()
            sys.stdout.write(text)
            self.marked = self.channel.flush_output()
            self.channel.write(b'{"prompt":[%d,%d]}\n' % (start, self.marked))
        # Python's own would flush both outputs again, and take twice as long.
        line: str = sys.stdin.readline()
        if not line:
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")

    def read(self, descriptor: int, size: int, /) -> bytes:
        if descriptor == 0:
            self.mark_read()
        return read(descriptor, size)

    def open(
        self,
        file: "Any",
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: "Any" = None,
    ) -> "Any":
        if file not in NAMES_OF_STDIN or "r" not in mode:
            return open(file, mode, buffering, encoding, errors, newline, closefd, opener)
        stream: Any = self.marking(_io.BufferedReader(Keyboard(self.lines, self.mark_read)))
        if "b" not in mode:
            stream = self.marking(_io.TextIOWrapper(stream, encoding, errors, newline))
            stream.mode = mode
        return stream

    def marking(self, stream: "Any") -> "Any":
        """`read(1)` may find what it wants in the buffer, and never reach the keyboard."""
        real_read = stream.read

        def read(size: int | None = -1, /) -> object:
            self.mark_read()
            return real_read(size)

        stream.read = read
        return stream


class Keyboard(_io._RawIOBase):
    """Gives a line at a time, as a terminal does. So whatever is built on it comes back here for each line."""

    name, mode = "<stdin>", "rb"

    def __init__(self, lines: "Any", on_read: "Callable[[], None]") -> None:
        self.lines, self.on_read = lines, on_read

    def readinto(self, buffer: "Any") -> int:
        self.on_read()
        line = self.lines.readline(len(buffer))
        buffer[: len(line)] = line
        return len(line)

    def readall(self) -> "Any":
        self.on_read()
        return self.lines.read()

    def seek(self, offset: int, whence: int = 0) -> "Any":
        return self.lines.seek(offset, whence)

    def fileno(self) -> int:
        return 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
