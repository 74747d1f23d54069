"""Which of a submission's files an import means, for the tools that read source and do not run it."""

from __future__ import annotations

import sys

from ..loading import Submission


def importable(submission: Submission) -> dict[str, str]:
    """Each source's path, by its dotted name. One in a folder further up is named from there, and gives way."""
    paths = {}
    for path in sorted(submission.files, key=lambda path: path.count("../"), reverse=True):
        name = path.replace("../", "").removesuffix(".py").replace("/", ".").removesuffix(".__init__")
        if path != submission.entry and name != "__init__":
            paths[name] = path
    return {**paths, submission.name: submission.entry}


def own_name(name: str, paths: dict[str, str]) -> str | None:
    """The name in `paths` that `name` stands for. It may start with the folders that the entry file lies in."""
    parts = name.split(".")
    starts = [0] if parts[0] in sys.stdlib_module_names else range(len(parts))
    return next((tail for tail in (".".join(parts[at:]) for at in starts) if tail in paths), None)
