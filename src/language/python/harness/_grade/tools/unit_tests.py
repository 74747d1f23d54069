"""Runs an instructor's pytest suite, one test for each request, so that each has its own time limit."""

from __future__ import annotations

import importlib
import os
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.config import default_plugins

from .. import faults
from ..channel import Channel
from ..loading import Submission

TESTS = ".tests"
FLAGS = ["-c", os.devnull, f"--rootdir={TESTS}", f"--confcutdir={TESTS}", "-s", "-qq", "--no-header", "--no-summary"]
FLAGS += ["-p", "no:cacheprovider", "-p", "no:faulthandler"]

# Now, so that each fork need not.
for plugin in default_plugins:
    importlib.import_module(f"_pytest.{plugin}")


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    # A student's file must not stand in for a test, for its settings, or for a part of pytest.
    packages = os.path.dirname(os.path.dirname(pytest.__file__))
    taken = {"conftest"} | {name.removesuffix(".py") for name in os.listdir(TESTS) + os.listdir(packages)}
    submission.paths = {name: path for name, path in submission.paths.items() if name.partition(".")[0] not in taken}
    submission.packages -= taken
    submission.standard_only = False
    submission.install()
    # Only now, so that they show in a traceback but are not the submission's modules.
    submission.files += [f"{submission.folder}/{TESTS}/{name}" for name in os.listdir(TESTS)]
    pytest.main([*FLAGS, f"{TESTS}/{options['target']}"], plugins=[Driver(channel, submission)])
    submission.tainted = True


class Driver:
    def __init__(self, channel: Channel, submission: Submission) -> None:
        self.channel, self.submission = channel, submission

    def report(self, error: BaseException) -> None:
        failed = isinstance(error, AssertionError | pytest.fail.Exception | pytest.skip.Exception)
        facts = faults.describe(error, self.submission)
        for frame in facts["frames"]:
            frame["file"] = frame["file"].removeprefix(f"{self.submission.folder}/")
        self.channel.report("found", {"failed" if failed else "crashed": facts})

    def pytest_exception_interact(self, node: object, call: pytest.CallInfo[Any]) -> None:
        if isinstance(node, pytest.Collector) and call.excinfo:
            self.report(call.excinfo.value.__cause__ or call.excinfo.value)

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        tests = {item.nodeid: item for item in session.items}
        for name in tests:
            self.channel.report("found", {"collected": name})
        while True:
            item = tests.get(self.channel.answer(reusable=True)["name"])
            if item:
                # With a next item in view, fixtures of wider scope stay up, as they would in one run.
                following = session.items[session.items.index(item) + 1 :][:1]
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following[0] if following else None)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if not report.passed:
            self.report(call.excinfo.value if call.excinfo else AssertionError(report.longreprtext))
        elif call.when == "call":
            self.channel.report("found", "passed")
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        """Keeps pytest's dots out of what the submission printed."""
        return "", "", ""
