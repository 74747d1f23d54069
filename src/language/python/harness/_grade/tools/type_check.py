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

from mypy import build, modulefinder, stubinfo
from mypy.errorcodes import IMPORT_UNTYPED
from mypy.errors import CompileError
from mypy.main import process_options
from mypy.modulefinder import BuildSource

from ..channel import Channel
from ..loading import Submission
from .modules import importable, own_name

if TYPE_CHECKING:
    from mypy.server.update import FineGrainedBuildManager

SNIPPET = "<snippet>"
STAGE = Path(".checked")
FROM_IMPORT = re.compile(rb"^([ \t]*)from +(\.*)([\w.]*) +import\b", re.MULTILINE)
ERROR = re.compile(r"(.+?):(\d+): error: (.*)")
SUPPRESSION = re.compile(r"#\s*(type:\s*ignore|mypy:)")
FINE_IN_A_NOTEBOOK = re.compile(r'Name "(display|get_ipython)" is not defined|.* outside (async )?function')
FLAGS = ["--config-file=", "--no-site-packages", "--no-sqlite-cache", "--hide-error-codes", "-c", ""]
OPTIONS = {strict: process_options(FLAGS + ["--strict", "--implicit-reexport"] * strict)[1] for strict in (False, True)}
# On meeting an import of one of these, mypy would write its name in the cache, which is read-only.
stubinfo.non_bundled_packages_flat.clear()
stubinfo.non_bundled_packages_namespace.clear()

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
    paths, places = importable(submission), {}
    for name, path in paths.items():
        # mypy finds a module by its file's name, and would take a student's `typing.py` for the real one.
        if path != submission.entry and name.partition(".")[0] in sys.stdlib_module_names:
            continue
        copy = Path(f"{name}.py" if path == submission.entry else path.replace("../", ""))
        places[str(copy)] = path
        source = submission.source(path)
        # Python overlooks stray bytes in a comment, and mypy does not.
        if b"coding" not in b"".join(source.split(b"\n")[:2]):
            source = source.decode(errors="replace").encode()
        (STAGE / copy).parent.mkdir(parents=True, exist_ok=True)
        (STAGE / copy).write_bytes(with_flat_imports(source, paths, depth=len(copy.parts) - 1))
    os.chdir(STAGE)
    return places


def with_flat_imports(source: bytes, paths: dict[str, str], depth: int) -> bytes:
    """The copies lie in no package, so imports that go by way of the entry file's own are written without it."""

    def flattened(match: re.Match[bytes]) -> bytes:
        indent, dots, name = match.groups()
        if 0 < len(dots) <= depth:
            return match[0]
        if not name:
            return indent + b"import"
        found = own_name(name.decode(), paths)
        return b"%sfrom %s import" % (indent, found.encode()) if found else match[0]

    return FROM_IMPORT.sub(flattened, source)


def imports_only_common(submission: Submission) -> bool:
    nodes = ast.walk(submission.tree(submission.entry))
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    modules = {getattr(node, "module", alias.name) for node in imports for alias in node.names}
    return len(submission.files) == 1 and modules <= set(COMMON.replace(",", "").split())


def check(submission: Submission, options: dict[str, Any]) -> tuple[list[str], bool]:
    """mypy's messages, and whether an error kept it from finishing."""
    base = bases.get(options["strict"])
    if base and imports_only_common(submission):
        base.manager.fscache.flush()
        messages = base.update([(submission.name, f"{submission.name}.py"), ("__snippet__", SNIPPET)], [])
        if not base.blocking_error:
            return messages, False
    settings = OPTIONS[options["strict"]]
    settings.cache_dir = options["cache"]
    if options["packages"]:
        # As installed packages: one that declares its types is checked against, and any other is `Any`.
        vars(modulefinder)["get_search_dirs"] = lambda _: ([], options["packages"])
        settings.disabled_error_codes.add(IMPORT_UNTYPED)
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
        if path.lower().endswith(".ipynb") and not blocked and FINE_IN_A_NOTEBOOK.fullmatch(match[3]):
            continue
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
