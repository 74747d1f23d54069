"""Runs mypy on a snippet that sees the submission's names. None of the submission runs."""

from __future__ import annotations

import gc
import io
import os
import re
import sys
import tokenize
from collections.abc import Iterator
from typing import Any

from mypy import build
from mypy.errors import CompileError
from mypy.main import process_options
from mypy.modulefinder import BuildSource

from ..channel import Channel
from ..loading import Submission

SNIPPET = "<snippet>"
ERROR = re.compile(r"(.+?):(\d+): error: (.*)")
SUPPRESSION = re.compile(r"#\s*(type:\s*ignore|mypy:)")
FLAGS = ["--config-file=", "--no-site-packages", "--no-sqlite-cache", "--hide-error-codes", "-c", ""]
OPTIONS = {strict: process_options(FLAGS + ["--strict"] * strict)[1] for strict in (False, True)}


def run(channel: Channel, submission: Submission, options: dict[str, Any]) -> None:
    gc.disable()
    settings = OPTIONS[options["strict"]]
    settings.cache_dir = options["cache"]
    # mypy finds a module by its file's name, and would take a student's `typing.py` for the real one.
    os.mkdir(".checked")
    places = {}
    for name, path in submission.paths.items():
        if path == submission.entry or name.partition(".")[0] not in sys.stdlib_module_names:
            copy = f"{name}.py" if path == submission.entry else path
            places[copy] = path
            os.makedirs(os.path.dirname(f".checked/{copy}"), exist_ok=True)
            with open(f".checked/{copy}", "wb") as file:
                file.write(submission.source(path))
    os.chdir(".checked")
    imports = "; ".join(f"from {submission.name} import {name}" for name in ["*", *options["names"]])
    # Sources given as text are never cached, so the cache holds only the standard library.
    sources = [BuildSource(SNIPPET, "__snippet__", f"{imports}\n{options['snippet']}")]
    try:
        messages, blocked = build.build(sources, settings).errors, False
    except CompileError as error:
        messages, blocked = error.messages, True
    for match in filter(None, map(ERROR.match, messages)):
        path, line = places.get(match[1], match[1]), int(match[2]) - (match[1] == SNIPPET)
        if path == SNIPPET or blocked or (options["strict"] and path in options["own"]):
            channel.report("found", {"file": path, "line": line, "message": match[3]})
    if blocked and not any(map(ERROR.match, messages)):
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
