"""Runs a pytest suite, one test for each request, so that each has its own time limit."""

# ruff: noqa: E402
from __future__ import annotations

import gc
from typing import Any

# pytest makes little garbage as it starts. The driver undoes this before any of the submission runs.
gc.disable()

from ...channel import Channel
from ...loading import Submission
from . import session
from .driver import Driver
from .layout import TESTS, Layout
from .notebooks import Notebooks


def warm_up(_: str) -> None:
    session.start_ahead()


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    layout = Layout(submission.folder, options["module"], options["files"])
    submission.standard_only = False
    submission.install()
    # So that they show in a traceback.
    submission.files += layout.suite_files
    driver = Driver(channel, submission, layout)
    targets = [f"{TESTS}/{target}" for target in options["targets"]]
    try:
        started = session.started(targets, any(path.endswith("/conftest.py") for path in layout.suite_files))
        plugins = started.config.pluginmanager
        plugins.register(driver)
        if any(target.lower().endswith(".ipynb") for target in targets):
            plugins.register(Notebooks(channel, submission))
        gc.freeze()
        gc.enable()
        started.config.hook.pytest_collection(session=started)
    except BaseException as error:
        driver.give_up(error)
    started.config.hook.pytest_runtestloop(session=started)
