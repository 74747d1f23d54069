"""The standard input, which a case that is run twice reads twice."""

import sys
from posix import dup, dup2, lseek

from .channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Stdin:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        # A copy, since `open(0).read()` closes the original.
        self.descriptor = dup(0)
        self.stream: Any = sys.stdin
        self.open: Any = open

    def mark_prompts(self) -> None:
        """There is no need to undo it, as code that can read never gets a process that has been used."""
        if self.open is open:
            from .prompts import Prompts

            prompts = Prompts(self.channel, self.descriptor)
            prompts.install()
            self.open = prompts.open
            self.reopen()

    def reopen(self) -> None:
        self.stream = self.open(0, encoding="utf-8", errors="surrogateescape", newline="\n", closefd=False)
        vars(sys).update(stdin=self.stream, __stdin__=self.stream)

    def rewind(self) -> None:
        has_read = lseek(self.descriptor, 0, 1) > 0
        if has_read:
            # A stream of the submission's own may close descriptor 0 as it goes.
            vars(sys)["stdin"] = self.stream
        dup2(self.descriptor, 0)
        try:
            # The same stream, since `input = sys.stdin.readline` holds on to it. By way of its end, to empty it.
            self.stream.seek(0, 2)
            self.stream.seek(0)
        except ValueError:
            # It has been closed.
            lseek(0, 0, 0)
            self.reopen()
