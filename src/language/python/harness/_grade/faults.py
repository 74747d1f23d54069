"""Turns an exception into the facts that the grader explains it by."""

import sys

from .loading import ALIAS, Submission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

SLIPS = (NameError, UnboundLocalError, AttributeError, NotImplementedError, RecursionError)
SANDBOXED = "Submissions cannot use the network, start programs, or touch files outside their own folder."


class Missing(AttributeError):  # noqa: N818
    """A step names something that the submission does not have."""

    def __init__(self, owner: object, name: str) -> None:
        self.name, self.obj = name, owner


def describe(error: BaseException, submission: Submission) -> "dict[str, Any]":
    frames, innermost = trace(error, submission)
    types = [type_name(base, submission) for base in type(error).__mro__[:-1] if base is not Missing]
    types += ["IOError", "EnvironmentError"] if isinstance(error, OSError) else []
    facts: dict[str, Any] = {"kind": types[0], "types": types, "message": message(error), "frames": frames}
    if type(error) in SLIPS or (isinstance(error, TypeError) and not frames):
        facts["cause"] = "slip"
    if isinstance(error, Missing):
        owner = error.obj if isinstance(error.obj, type) else type(error.obj)
        lacks = f"{submission.entry} does not define" if owner is type(sys) else f"{owner.__name__} has no"
        facts.update(cause="missing", message=f"{lacks} `{error.name}`")
    if isinstance(error, AttributeError) and error.name:
        facts.update(unknown=error.name, known=public(dir(error.obj)))
        if isinstance(error.obj, type(sys)) and error.obj.__name__.startswith(ALIAS) and not isinstance(error, Missing):
            facts["help"] = (
                f"Your {error.obj.__name__.removeprefix(ALIAS)}.py hides the standard module of that name. Rename it."
            )
        elif misspelt := [name for name in vars(type(error.obj)) if name.strip("_") == "init" and name != "__init__"]:
            facts["help"] = (
                f"`{misspelt[0]}` is never called. Did you mean `__init__`, with two underscores on each side?"
            )
    elif isinstance(error, NameError) and error.name and innermost:
        facts.update(
            unknown=error.name, known=public([*innermost.f_locals, *innermost.f_globals, *innermost.f_builtins])
        )
        if error.name in sys.stdlib_module_names:
            facts["help"] = f"Did you forget `import {error.name}`?"
    elif isinstance(error, SyntaxError) and error.filename in submission.files:
        frames.append({"file": error.filename, "line": error.lineno or 1})
        facts.update(cause="unloadable", message=error.msg)
    elif isinstance(error, ImportError):
        facts.update(cause="unloadable", **failed_import(error, submission))
    elif isinstance(error, SystemExit):
        facts.update(cause="exit", message="" if error.code is None else ascii(error.code)[:200])
    elif (
        isinstance(error, MemoryError)
        or facts["message"] == "can't start new thread"
        or (isinstance(error, OSError) and error.errno == 12)
    ):
        facts["cause"] = "memory"
    else:
        facts["help"] = advice(error, frames)
    return facts


def type_name(kind: type, submission: Submission) -> str:
    """A class of the student's is not the built-in one that it is named after."""
    is_lookalike = kind.__module__ in submission.loaded and hasattr(sys.modules["builtins"], kind.__name__)
    return f"{kind.__module__}.{kind.__name__}" if is_lookalike else kind.__name__


def trace(error: BaseException, submission: Submission) -> "tuple[list[dict[str, Any]], FrameType | None]":
    frames, innermost, link = [], None, error.__traceback__
    while link:
        code = link.tb_frame.f_code
        if code.co_filename in submission.files:
            innermost = link.tb_frame
            frames.append(
                {"file": code.co_filename, "line": link.tb_lineno or code.co_firstlineno, "function": code.co_name}
            )
        link = link.tb_next
    return frames if len(frames) <= 2000 else frames[:1000] + frames[-1000:], innermost


def message(error: BaseException) -> str:
    try:
        return str(error)[:10_000].replace(f"'{ALIAS}", "'")
    except Exception:
        return ""


def public(names: "list[Any]") -> list[str]:
    return [name for name in names if isinstance(name, str) and not name.startswith("__")][:1000]


def failed_import(error: ImportError, submission: Submission) -> "dict[str, Any]":
    if isinstance(error, ModuleNotFoundError):
        return {
            "help": "Only the standard library and your own files can be imported.",
            "unknown": error.name or "",
            "known": sorted(name for name in [*sys.stdlib_module_names, *submission.paths] if not name.startswith("_")),
        }
    text = message(error)
    if text.startswith("cannot import name '"):
        known = public(dir(sys.modules.get(error.name or "")))
        return {"message": text.rpartition(" (")[0] or text, "unknown": text.split("'")[1], "known": known}
    return {}


def advice(error: BaseException, frames: "list[dict[str, Any]]") -> str:
    if isinstance(error, EOFError):
        if frames and all(frame["function"] == "<module>" for frame in frames[:1]) and not sys.stdin.buffer.tell():
            return 'There is no input to read. Put code that asks for it under `if __name__ == "__main__":`.'
        return "There is no more input to read."
    if isinstance(error, RecursionError):
        return "A function keeps calling itself. Check that it reaches a case where it stops."
    if isinstance(error, NotImplementedError):
        return "This part has not been written yet."
    if isinstance(error, TypeError) and message(error).endswith("is not callable"):
        return "Does a variable or an attribute have the same name as a function or a method? Rename one."
    if isinstance(error, TypeError) and not frames:
        return "Compare your parameters with the interface. A method's first parameter is `self`."
    if isinstance(error, FileNotFoundError):
        return "Only your source files, and any files that the problem provides, are there when it is graded."
    if isinstance(error, OSError) and error.errno in (1, 13, 38):
        return SANDBOXED
    if isinstance(error, SyntaxError | ValueError) and "null bytes" in message(error):
        return "This is not a text file. Save it as plain text, in UTF-8."
    return ""
