"""The plugin that runs a test when the grader asks. Its other half is the grader's `pytest/driver.rs`."""

from __future__ import annotations

import gc
import random
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import pytest
from _pytest.config import ConftestImportFailure

from ...channel import Channel
from ...loading import Submission
from . import decoy, outcomes
from .border import Border
from .layout import Layout
from .seal import Seal

Phase = tuple[pytest.TestReport, BaseException | None]


class Driver:
    def __init__(self, channel: Channel, submission: Submission, layout: Layout) -> None:
        self.channel, self.submission, self.layout = channel, submission, layout
        self.is_collecting = True
        # The state of `random` that the suite got back after importing the submission, and the one that it replaced.
        self.random_states: tuple[Any, Any] | None = None
        # Those of the current test. They are reported once its fixtures have put back whatever they replaced.
        self.phases: list[Phase] = []
        self.skips: list[BaseException] = []
        outcomes.note_skips(self.skips)
        Border(layout, self.importing_submission).install()

    def send(self, event: object) -> None:
        self.channel.report("found", event)

    def send_error(self, error: BaseException, is_skipped: bool = False) -> None:
        error = outcomes.original(error, self.skips)
        kind = outcomes.kind_of(error, is_skipped, self.layout)
        self.send({kind: outcomes.facts_of(error, self.submission, self.layout)})

    def give_up(self, error: BaseException) -> NoReturn:
        if isinstance(error, ConftestImportFailure):
            error = error.cause
        self.send_error(error, is_skipped=self.is_collecting and isinstance(error, outcomes.EXCUSES))
        while True:
            self.channel.answer(reusable=False)

    @contextmanager
    def importing_submission(self) -> Iterator[None]:
        """What the submission draws as it loads must not change the parameters that the suite draws."""
        if not self.is_collecting:
            yield
            return
        gc.enable()
        seal, before = Seal(self.layout), random.getstate()
        try:
            yield
        finally:
            if (after := random.getstate()) != before:
                self.random_states = (before, after)
                random.setstate(before)
            if seal.is_broken():
                self.send("tampered")

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if not report.passed:
            self.send_error(report.call.excinfo.value, report.skipped)
        return report

    def pytest_runtestloop(self, session: pytest.Session) -> NoReturn:
        self.is_collecting = False
        # A submission that seeds `random` as it loads keeps its numbers, unless the suite has drawn since.
        if self.random_states and random.getstate() == self.random_states[0]:
            random.setstate(self.random_states[1])
        items = [item for item in session.items if not self.is_from_submission(item)]
        expected_to_fail = {item for item in items if outcomes.is_expected_to_fail(item)}
        self.announce(items, expected_to_fail)
        seal = Seal(self.layout, {getattr(item, "function", None) for item in items})
        while True:
            request = self.channel.answer(reusable=True)
            item = items[request["index"]]
            # With the next in view, fixtures of wider scope stay up, as they would in one run.
            following = None if request["next"] is None else items[request["next"]]
            if request["task"] == "twin":
                with decoy.hidden_from_suite(session, self.layout):
                    self.run_test(decoy.twin_of(item), following)
                if following is None and seal.is_broken():
                    self.send("tampered")
            else:
                self.run_test(item, following)
                if item not in expected_to_fail and outcomes.is_expected_to_fail(item):
                    self.send("excused")

    def is_from_submission(self, item: pytest.Item) -> bool:
        """`from main import *` brings along any tests that the student wrote."""
        owner = getattr(item, "cls", None) or getattr(item, "function", None)
        is_renamed = isinstance(item, pytest.Function) and not item.cls and item.originalname != item.function.__name__
        return getattr(owner, "__module__", None) == self.layout.module and not is_renamed

    def announce(self, items: list[pytest.Item], expected_to_fail: set[pytest.Item]) -> None:
        seen: Counter[str] = Counter()
        for item in items:
            function = item.nodeid.removesuffix(item.name) + getattr(item, "originalname", item.name)
            name = item.nodeid.replace(f"{self.layout.folder}/", "")
            kind = "expected_to_fail" if item in expected_to_fail else "collected"
            self.send({kind: {"name": name, "function": function, "position": seen[function]}})
            seen[function] += 1

    def run_test(self, item: pytest.Item, following: pytest.Item | None) -> None:
        self.phases.clear()
        self.skips.clear()
        try:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:
            self.give_up(error)
        for report, raised in self.phases:
            if not report.passed:
                self.send_error(raised or AssertionError(report.longreprtext), report.skipped)
            elif report.when == "call":
                self.send("passed")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        self.phases.append((report, call.excinfo.value if call.excinfo else None))
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        """Keeps pytest's dots out of what the submission printed."""
        return "", "", ""
