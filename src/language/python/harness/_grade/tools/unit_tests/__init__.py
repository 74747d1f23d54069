"""Runs a pytest suite, one test for each request, so that each has its own time limit."""

from __future__ import annotations

import gc
import importlib
import os
from typing import Any

import pytest
from _pytest.config import default_plugins
from _pytest.fixtures import FixtureManager

from ...channel import Channel
from ...loading import Submission
from .driver import Driver
from .layout import TESTS, Layout
from .notebooks import Notebooks

# They write files, take over signals, or serve only options that are never given.
UNWANTED_PLUGINS = ["cacheprovider", "faulthandler", "pastebin", "setuponly", "setupplan", "stepwise"]
FLAGS = [
    *("-c", os.devnull, f"--rootdir={TESTS}", f"--confcutdir={TESTS}", f"--basetemp={TESTS}/.tmp"),
    *("-s", "-qq", "--no-header", "--no-summary", "--tb=no"),
    *(f"-pno:{plugin}" for plugin in UNWANTED_PLUGINS),
]

# Now, so that each fork need not.
for plugin in default_plugins:
    if plugin not in UNWANTED_PLUGINS:
        importlib.import_module(f"_pytest.{plugin}")
for module in ("pdb", "_pytest._argcomplete"):
    importlib.import_module(module)
# This looks at every name in every plugin, for a warning that nobody would see.
FixtureManager._check_for_wrapped_fixture = lambda self, name, obj: None  # type: ignore[method-assign]


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    layout = Layout(submission.folder, options["module"], options["files"])
    submission.standard_only = False
    submission.install()
    # So that they show in a traceback.
    submission.files += layout.suite_files
    plugins: list[object] = [Driver(channel, submission, layout)]
    if any(target.lower().endswith(".ipynb") for target in options["targets"]):
        plugins.append(Notebooks(channel, submission))
    # pytest makes little garbage as it starts. The driver undoes this before any of the submission runs.
    gc.disable()
    pytest.main([*FLAGS, *(f"{TESTS}/{target}" for target in options["targets"])], plugins=plugins)
