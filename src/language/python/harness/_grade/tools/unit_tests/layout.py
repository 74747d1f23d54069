"""Which files and modules are the submission's, which are the suite's, and which come with pytest."""

from __future__ import annotations

import os

import pytest

TESTS = ".tests"
PACKAGES = os.path.dirname(os.path.dirname(pytest.__file__))
INSTALLED = {name.removesuffix(".py") for name in os.listdir(PACKAGES)} - {"bin", "__pycache__"}


class Layout:
    def __init__(self, folder: str, module: str, sources: list[str]) -> None:
        self.folder, self.module = folder, module
        self.suite_folder = f"{folder}/{TESTS}"
        of_suite = [path for path in sources if path.startswith(f"{TESTS}/")]
        of_submission = [path for path in sources if path not in of_suite]
        self.suite_files = [f"{folder}/{path}" for path in of_suite]
        self.suite_names = {top_name(path.removeprefix(f"{TESTS}/")) for path in of_suite}
        self.submission_names = {module, *map(top_name, of_submission)}
        # Code names its file either way.
        self.submission_files = {
            spelling
            for path in of_submission
            for spelling in (path, f"{folder}/{path}", os.path.normpath(f"{folder}/{path}"))
        }

    def is_of_suite(self, file: object) -> bool:
        return isinstance(file, str) and file.startswith(f"{self.suite_folder}/")


def top_name(path: str) -> str:
    return path.replace("../", "").partition("/")[0].removesuffix(".py")
