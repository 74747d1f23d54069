"""The standard input, which is read again by a case that is run twice, and by the next case."""

import sys
from posix import dup, dup2, lseek

from .channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .prompts import Prompts


class Stdin:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        # A copy, since `open(0).read()` closes the original.
        self.descriptor = dup(0)
        self.stream: Any = sys.stdin
        self.prompts: Prompts | None = None

    def mark_prompts(self) -> None:
        """There is no need to undo it, as a process gets either requests that want this or ones that do not."""
        if not self.prompts:
            from .prompts import Prompts

            self.prompts = Prompts(self.channel, self.descriptor)
            self.prompts.install()
            self.reopen()
        self.prompts.restart()

    def reopen(self) -> None:
        opener: Any = self.prompts.open if self.prompts else open
        self.stream = opener(0, encoding="utf-8", errors="surrogateescape", newline="\n", closefd=False)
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
