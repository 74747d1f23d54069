"""The plugin that collects the tests in a notebook, which it runs cell by cell."""

from __future__ import annotations

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from ... import notebook
from ...channel import Channel
from ...loading import Submission


class Notebooks:
    def __init__(self, channel: Channel, submission: Submission) -> None:
        self.channel, self.submission = channel, submission
        self.failures: list[dict[str, Any]] = []

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Module | None:
        if file_path.suffix.lower() != ".ipynb" or not parent.session.isinitpath(file_path):
            return None
        collector = pytest.Module.from_parent(parent, path=file_path)
        vars(collector)["_getobj"] = lambda: self.load(file_path)
        return collector

    def pytest_collection_finish(self) -> None:
        """Only now, as a solution that is a notebook reports its own cells whenever it is imported."""
        for failure in self.failures:
            failure["place"]["file"] = failure["place"]["file"].removeprefix(f"{self.submission.folder}/")
        notebook.report(self.channel, self.failures)

    def load(self, path: Path) -> ModuleType:
        # No import can mean this name, so it hides no module.
        module = sys.modules[path.name] = ModuleType(path.name)
        module.__file__ = str(path)
        sys.path.insert(0, str(path.parent))
        notebook.provide_builtins()
        kernel = notebook.Kernel(self.submission, vars(module))
        with pytest.MonkeyPatch.context() as patch:
            # A notebook has no main guard around the cell that runs its tests.
            patch.setattr("pytest.main", notebook.Inert())
            patch.setattr("unittest.main", notebook.Inert())
            for cell in notebook.compile_cells(path.read_bytes(), str(path), self.submission):
                kernel.run(cell)
        self.failures += kernel.failures
        return module
