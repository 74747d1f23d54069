"""Runs a check that talks to a program. The grader's `language/interactor.rs` describes the turns."""

from __future__ import annotations

from .. import chance
from ..channel import Channel
from ..faults import look_up
from ..loading import Submission
from ..values import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# In characters. However they are escaped, they fit in one reply.
PIECE = 100_000


class Program:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        # The next one is last.
        self._lines: list[str] = []
        self._has_ended = False

    def send(self, line: object) -> None:
        text = f"{line}\n"
        for start in range(0, len(text), PIECE):
            self._channel.report("found", {"sent": text[start : start + PIECE]})

    def receive(self) -> str | None:
        if not self._lines and not self._has_ended:
            cue = self._channel.answer(reusable=True)
            self._lines, self._has_ended = cue["lines"][::-1], cue["has_ended"]
        if not self._lines:
            return None
        self._channel.report("found", "received")
        return self._lines.pop()


def run(channel: Channel, submission: Submission, cue: dict[str, Any]) -> None:
    # A program that draws from the same seed would guess a random secret at once.
    chance.restart(cue["seed"] + 1)
    check: Any = look_up(submission.load(), cue["name"])
    channel.send(f'{{"value":{encode(check(Program(channel), cue["input"]), {})}}}')
