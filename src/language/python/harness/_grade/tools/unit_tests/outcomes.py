"""What it means that a test, or the collecting of tests, did not pass."""

from __future__ import annotations

import sys
import traceback
import unittest
from typing import Any

import pytest
from _pytest.skipping import evaluate_xfail_marks

from ... import faults
from ...loading import Submission
from .layout import Layout

EXCUSES = (pytest.skip.Exception, pytest.xfail.Exception, unittest.SkipTest)
FAILURES = (AssertionError, pytest.fail.Exception, *EXCUSES)


def is_expected_to_fail(item: pytest.Item) -> bool:
    owners = [getattr(item, "obj", None), getattr(item, "cls", None)]
    if any(getattr(owner, "__unittest_expecting_failure__", False) for owner in owners):
        return True
    try:
        return evaluate_xfail_marks(item) is not None
    except pytest.fail.Exception:
        # A condition that cannot be worked out fails the test when it runs.
        return False


def note_skips(skips: list[BaseException]) -> None:
    """Adds each `SkipTest` to `skips` as it is made. `unittest` passes on only its message, and not who raised it."""

    def make(kind: type[BaseException], *arguments: object) -> BaseException:
        skips.append(Exception.__new__(kind, *arguments))
        return skips[-1]

    unittest.SkipTest.__new__ = staticmethod(make)  # type: ignore[method-assign, assignment]


def original(error: BaseException, skips: list[BaseException]) -> BaseException:
    """What pytest made `error` from."""
    if isinstance(error, pytest.Collector.CollectError) and error.__cause__:
        return error.__cause__
    if isinstance(error, pytest.skip.Exception):
        return next((skip for skip in reversed(skips) if str(skip) == error.msg), error)
    return error


def kind_of(error: BaseException, is_skipped: bool, layout: Layout) -> str:
    """The event that stands for it. Only the suite can have a test skipped."""
    files = (frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__))
    is_submissions_excuse = isinstance(error, EXCUSES) and not layout.submission_files.isdisjoint(files)
    if is_skipped and not is_submissions_excuse:
        return "skipped"
    return "failed" if isinstance(error, FAILURES) else "crashed"


def facts_of(error: BaseException, submission: Submission, layout: Layout) -> dict[str, Any]:
    # A test may have left something that is no file in its place.
    stdin, sys.stdin = sys.stdin, sys.__stdin__
    try:
        facts = faults.describe(error, submission)
    finally:
        sys.stdin = stdin
    facts["message"] = facts["message"].replace(f"{layout.suite_folder}/", "").replace(f"{layout.folder}/", "")
    for frame in facts["frames"]:
        frame["file"] = frame["file"].removeprefix(f"{layout.folder}/")
    return facts
