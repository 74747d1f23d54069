"""Graded in a submission's place, to see whether a suite's trouble is its own. It has whatever is asked of it."""

from unittest.mock import MagicMock


def __getattr__(name: str) -> MagicMock:
    if name.startswith("__"):
        raise AttributeError(name)
    anything = MagicMock(name=name)
    # A test with no parameters to take would be skipped.
    anything.__iter__.side_effect = lambda: iter([MagicMock()])
    return anything
