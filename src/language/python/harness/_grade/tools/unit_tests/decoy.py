"""A test that must fail. It has the name, file, line and kind of a real one, and is run and reported like one."""

from __future__ import annotations

import sys
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

import pytest
from _pytest.fixtures import FuncFixtureInfo
from _pytest.main import FSHookProxy
from _pytest.unittest import TestCaseFunction

from .layout import Layout


def must_fail(*_: object) -> None:
    raise AssertionError


def twin_of(item: pytest.Item) -> pytest.Item:
    """It has no fixtures and no marks, so that it changes nothing for the real tests, and nothing excuses it."""
    name = getattr(item, "originalname", item.name)
    path, line, _ = item.reportinfo()
    code = must_fail.__code__.replace(co_name=name, co_filename=str(path), co_firstlineno=(line or 0) + 1)
    body: Any = FunctionType(code, vars(getattr(item, "module", None) or sys.modules[__name__]))
    kind = pytest.Function
    if isinstance(item, TestCaseFunction):
        case = type(item.cls.__name__, (unittest.TestCase,), {name: body, "__module__": item.cls.__module__})
        kind, body = TestCaseFunction, getattr(case(name), name)
    twin = kind.from_parent(
        item.parent,
        name=item.name,
        originalname=name,
        callspec=getattr(item, "callspec", None),
        callobj=body,
        fixtureinfo=FuncFixtureInfo((), (), [], {}),
    )
    vars(twin)["iter_markers"] = lambda name=None: iter(())
    return twin


@contextmanager
def hidden_from_suite(session: pytest.Session, layout: Layout) -> Iterator[None]:
    """The suite's own hooks may keep a score, or skip what follows a failure."""
    manager = session.config.pluginmanager
    of_suite = {plugin for plugin in manager.get_plugins() if layout.is_of_suite(file_of(plugin))}
    hooks = FSHookProxy(manager, of_suite)
    vars(session)["gethookproxy"] = lambda path: hooks
    try:
        yield
    finally:
        del vars(session)["gethookproxy"]


def file_of(plugin: object) -> object:
    module = plugin if isinstance(plugin, ModuleType) else sys.modules.get(type(plugin).__module__)
    return getattr(module, "__file__", None)
