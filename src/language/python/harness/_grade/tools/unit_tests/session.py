"""Takes pytest as far as the collecting of tests. A fork server does that once, for all of its forks."""

from __future__ import annotations

import io
import os
from pathlib import Path

import pytest
from _pytest import reports
from _pytest.config import _prepareconfig
from _pytest.fixtures import FixtureManager

from .layout import TESTS

# They write files, take over signals, or serve only options that are never given.
UNWANTED_PLUGINS = ["cacheprovider", "faulthandler", "pastebin", "setuponly", "setupplan", "stepwise"]
FLAGS = [
    *("-c", os.devnull, f"--basetemp={TESTS}/.tmp", "-s", "-qq", "--no-header", "--no-summary", "--tb=no"),
    *(f"-pno:{plugin}" for plugin in UNWANTED_PLUGINS),
]

os.environ["PYTEST_VERSION"] = pytest.__version__
# This looks at every name in every plugin, for a warning that nobody would see.
FixtureManager._check_for_wrapped_fixture = lambda self, name, obj: None  # type: ignore[method-assign]
# The grader tells a failure in its own way, and pytest's takes longer than the test does.
vars(reports)["_format_failed_longrepr"] = lambda item, call, excinfo: excinfo.typename

waiting: list[pytest.Session] = []


def start(root: str, arguments: list[str]) -> pytest.Session:
    config = _prepareconfig([*FLAGS, f"--rootdir={root}", f"--confcutdir={root}", *arguments])
    session = pytest.Session.from_config(config)
    config._do_configure()
    config.hook.pytest_sessionstart(session=session)
    return session


def start_ahead() -> None:
    """It reads nothing in its folder."""
    if not waiting:
        waiting.append(start(".", ["--noconftest"]))
        # A fork has other uses for the descriptor that this log has opened.
        logging = waiting[0].config.pluginmanager.get_plugin("logging-plugin")
        vars(logging)["log_file_handler"].setStream(io.StringIO()).close()


def move_here(session: pytest.Session) -> None:
    """As if it had started in this fork's folder, which may lie below the server's."""
    config, tests = session.config, Path(TESTS).absolute()
    config.invocation_params = pytest.Config.InvocationParams(args=FLAGS, plugins=None, dir=tests.parent)
    config._rootpath = config.pluginmanager._confcutdir = session.path = tests
    vars(config)["_tmp_path_factory"]._given_basetemp = tests / ".tmp"


def started(targets: list[str], has_conftest: bool) -> pytest.Session:
    """A `conftest.py` has a say in how pytest starts, so for that it starts again."""
    for session in waiting:
        if not has_conftest:
            move_here(session)
            session.config.args = targets
            return session
        session.config._ensure_unconfigure()
    return start(TESTS, targets)
