"""Runs mypy on a snippet that sees the submission's names. None of the submission runs."""

# ruff: noqa: E402
from __future__ import annotations

import ast
import gc
import io
import os
import re
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

# As mypy's own command does: collecting would take a third of its time.
gc.disable()

from mypy import build
from mypy.errors import CompileError
from mypy.main import process_options
from mypy.modulefinder import BuildSource

from ..channel import Channel
from ..loading import Submission

if TYPE_CHECKING:
    from mypy.server.update import FineGrainedBuildManager

SNIPPET = "<snippet>"
ERROR = re.compile(r"(.+?):(\d+): error: (.*)")
SUPPRESSION = re.compile(r"#\s*(type:\s*ignore|mypy:)")
FLAGS = ["--config-file=", "--no-site-packages", "--no-sqlite-cache", "--hide-error-codes", "-c", ""]
OPTIONS = {strict: process_options(FLAGS + ["--strict", "--implicit-reexport"] * strict)[1] for strict in (False, True)}


# A server that has been asked this often is grading a class. It then analyses the common modules once, so
# that a fork has only the submission to check, the way mypy's own daemon checks a changed file.
WORTH_A_BASE = 8
COMMON = "import __future__, abc, bisect, collections, collections.abc, dataclasses, enum, functools, math, typing"
requests = {False: 0, True: 0}
bases: dict[bool, FineGrainedBuildManager] = {}


def warm_up(option: str) -> None:
    strict = option == "strict"
    requests[strict] += 1
    if requests[strict] == WORTH_A_BASE:
        from mypy.server.update import FineGrainedBuildManager

        settings = OPTIONS[strict].apply_changes({"fine_grained_incremental": True, "cache_dir": os.devnull})
        # Away from the submission that lies in our folder, which mypy would search.
        folder = os.getcwd()
        os.chdir(os.path.dirname(__file__))
        bases[strict] = FineGrainedBuildManager(build.build([BuildSource(None, "__common__", COMMON)], settings))
        # A first change sets up what every later one needs.
        bases[strict].update([("__sample__", "sample.py")], [])
        bases[strict].update([], [("__sample__", "sample.py")])
        os.chdir(folder)


def stage(submission: Submission) -> dict[str, str]:
    """Copies each module to where mypy will look, and returns the original path of each copy."""
    # mypy finds a module by its file's name, and would take a student's `typing.py` for the real one.
    places = {}
    for name, path in submission.paths.items():
        if path == submission.entry or name.partition(".")[0] not in sys.stdlib_module_names:
            copy = f"{name}.py" if path == submission.entry else path
            places[copy] = path
            os.makedirs(os.path.dirname(f".checked/{copy}"), exist_ok=True)
            with open(f".checked/{copy}", "wb") as file:
                source = submission.source(path)
                # Python overlooks stray bytes in a comment, and mypy does not.
                file.write(
                    source
                    if b"coding" in b"".join(source.split(b"\n")[:2])
                    else source.decode(errors="replace").encode()
                )
    os.chdir(".checked")
    return places


def check(submission: Submission, options: dict[str, Any]) -> tuple[list[str], bool]:
    """mypy's messages, and whether an error kept it from finishing."""
    base = bases.get(options["strict"])
    imports = (
        [node for node in ast.walk(submission.tree(submission.entry)) if isinstance(node, ast.Import | ast.ImportFrom)]
        if base
        else []
    )
    modules = [getattr(node, "module", alias.name) for node in imports for alias in node.names]
    if base and len(submission.paths) == 1 and all(module in COMMON.replace(",", "").split() for module in modules):
        base.manager.fscache.flush()
        messages = base.update([(submission.name, f"{submission.name}.py"), ("__snippet__", SNIPPET)], [])
        if not base.blocking_error:
            return messages, False
    settings = OPTIONS[options["strict"]]
    settings.cache_dir = options["cache"]
    try:
        return build.build([BuildSource(SNIPPET, "__snippet__", Path(SNIPPET).read_text())], settings).errors, False
    except CompileError as error:
        return error.messages, True


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    places = stage(submission)
    with open(SNIPPET, "w") as file:
        file.write("; ".join(f"from {submission.name} import {name}" for name in ["*", *options["names"]]) + "\n")
        file.write(options["snippet"])
    messages, blocked = check(submission, options)
    for match in filter(None, map(ERROR.match, messages)):
        path, line = places.get(match[1], match[1]), int(match[2]) - (match[1] == SNIPPET)
        if path == SNIPPET or blocked or (options["strict"] and path in options["own"]):
            channel.report("found", {"file": path, "line": line, "message": match[3]})
    if blocked and (not any(map(ERROR.match, messages)) or any(message.startswith(SNIPPET) for message in messages)):
        raise RuntimeError(" ".join(messages))
    for path in options["own"] if options["strict"] else []:
        for line in suppressions(submission.source(path)):
            channel.report("found", {"file": path, "line": line, "message": "This switches type checking off."})


def suppressions(source: bytes) -> Iterator[int]:
    try:
        for token in tokenize.tokenize(io.BytesIO(source).readline):
            if token.string == "no_type_check" or (token.type == tokenize.COMMENT and SUPPRESSION.search(token.string)):
                yield token.start[0]
    except (SyntaxError, ValueError, tokenize.TokenError):
        # It cannot have been imported, since the submission loaded.
        return
