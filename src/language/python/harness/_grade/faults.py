"""Turns an exception into the facts that the grader explains it by."""

import builtins
import sys
from posix import fstat, lseek

from . import packages
from .finding import ALIAS
from .loading import Submission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

SLIPS = (NameError, UnboundLocalError, AttributeError, NotImplementedError, RecursionError)
# As they are before the submission can change them.
BUILTINS = dict(vars(builtins))
EPERM, ENOMEM, EACCES, ENOSYS = 1, 12, 13, 38
SANDBOXED = "Submissions cannot use the network, start programs, make links, or touch files outside their own folder."


class Missing(AttributeError):  # noqa: N818
    """A step names something that the submission does not have."""

    def __init__(self, owner: object, name: str) -> None:
        self.name, self.obj = name, owner


class ProblemError(BaseException):
    """Carries an error that a step would meet with any submission."""


def look_up(owner: object, name: str) -> object:
    try:
        return getattr(owner, name)
    except AttributeError as error:
        # One from deeper down is a mistake inside a property.
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
        raise Missing(owner, name) from None


def describe(error: BaseException, submission: Submission) -> "dict[str, Any]":
    if isinstance(error, ProblemError):
        return {"cause": "problem", "kind": type(error.args[0]).__name__, "message": message(error.args[0])}
    frames, innermost = trace(error, submission)
    types = [type_name(base, submission) for base in type(error).__mro__[:-1] if base is not Missing]
    if isinstance(error, OSError):
        types += ["IOError", "EnvironmentError"]
    facts: dict[str, Any] = {"kind": types[0], "types": types, "message": message(error), "frames": frames}
    if type(error) in SLIPS or (isinstance(error, TypeError) and not frames):
        facts["cause"] = "slip"
    if isinstance(error, Missing):
        facts.update(not_defined(error, submission))
    elif isinstance(error, AttributeError) and isinstance(error.name, str):
        facts.update(unknown_attribute(error.obj, error.name))
    elif isinstance(error, NameError) and isinstance(error.name, str) and innermost:
        facts.update(unknown_variable(error.name, innermost))
    elif isinstance(error, SyntaxError) and error.filename in submission.files:
        frames.append({"file": error.filename, "line": error.lineno or 1})
        facts.update(cause="unloadable", message=error.msg)
    elif isinstance(error, ImportError):
        facts.update(cause="unloadable", **failed_import(error, submission))
    elif isinstance(error, SystemExit):
        facts.update(cause="exit", message="" if error.code is None else message(error))
    elif is_out_of_memory(error):
        facts["cause"] = "memory"
    else:
        facts["help"] = advice(error, frames)
    return facts


def not_defined(error: Missing, submission: Submission) -> "dict[str, Any]":
    owner = error.obj if isinstance(error.obj, type) else type(error.obj)
    facts = unknown_attribute(error.obj, str(error.name))
    lacks = f"{owner.__name__} has no"
    if owner is type(sys) and (name := getattr(error.obj, "__name__", "")) in sys.stdlib_module_names:
        return {"cause": "problem", "message": f"the module {name} has no `{error.name}`"}
    if owner is type(sys):
        lacks = f"{submission.entry} does not define"
        facts.pop("help", None)
    return {**facts, "cause": "missing", "message": f"{lacks} `{error.name}`"}


def unknown_attribute(owner: object, name: str) -> "dict[str, Any]":
    facts: dict[str, Any] = {"unknown": name, "known": attributes(owner)}
    own_name = owner.__name__.removeprefix(ALIAS) if isinstance(owner, type(sys)) else ""
    misspelt = [each for each in vars(type(owner)) if each.strip("_") == "init" and each != "__init__"]
    if own_name in sys.stdlib_module_names and owner is sys.modules.get(ALIAS + own_name):
        facts["help"] = f"Your {own_name}.py hides the standard module of that name. Rename it."
    elif misspelt:
        facts["help"] = f"`{misspelt[0]}` is never called. Did you mean `__init__`, with two underscores on each side?"
    return facts


def unknown_variable(name: str, frame: "FrameType") -> "dict[str, Any]":
    facts = {"unknown": name, "known": public([*frame.f_locals, *frame.f_globals, *frame.f_builtins])}
    if name in sys.stdlib_module_names:
        facts["help"] = f"Did you forget `import {name}`?"
    return facts


def is_out_of_memory(error: BaseException) -> bool:
    is_refused = isinstance(error, OSError) and error.errno == ENOMEM
    return isinstance(error, MemoryError) or is_refused or message(error) == "can't start new thread"


def type_name(kind: type, submission: Submission) -> str:
    """A class of the student's is not the built-in one that it is named after."""
    is_lookalike = kind.__module__ in submission.module_names and kind.__name__ in BUILTINS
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


def attributes(owner: object) -> list[str]:
    try:
        return public(dir(owner))
    except Exception:
        # It has a `__dir__` of its own.
        return []


def public(names: "list[Any]") -> list[str]:
    return [name for name in names if isinstance(name, str) and not name.startswith("__")][:1000]


def failed_import(error: ImportError, submission: Submission) -> "dict[str, Any]":
    if isinstance(error, ModuleNotFoundError):
        package, _, name = (error.name or "").rpartition(".")
        if package in submission.module_names:
            stems = [path[:-3].rpartition("/")[2] for path in submission.files]
            return {"unknown": name, "known": [stem for stem in public(stems) if stem != name]}
        allowed = ", ".join(["the standard library", *packages.listed])
        modules = [*sys.stdlib_module_names, *packages.listed, *submission.paths]
        return {
            "help": f"Only {allowed} and your own files can be imported.",
            "unknown": error.name or "",
            "known": sorted(name for name in modules if not name.startswith("_")),
        }
    text = message(error)
    if text.startswith("cannot import name '"):
        known = attributes(sys.modules.get(error.name or ""))
        return {"message": text.rpartition(" (")[0] or text, "unknown": text.split("'")[1], "known": known}
    return {}


def has_no_input() -> bool:
    try:
        # Seeking fails on a conversation's pipe, whose size says nothing.
        return fstat(0).st_size == lseek(0, 0, 1) == 0
    except OSError:
        return False


def advice(error: BaseException, frames: "list[dict[str, Any]]") -> str:
    if isinstance(error, EOFError):
        if frames and frames[0]["function"] == "<module>" and has_no_input():
            return 'There is no input to read. Put code that asks for it under `if __name__ == "__main__":`.'
        return "There is no more input to read."
    if isinstance(error, RecursionError):
        return "A function keeps calling itself. Check that it reaches a case where it stops."
    if isinstance(error, NotImplementedError):
        return "This part has not been written yet."
    if isinstance(error, TypeError) and message(error).endswith("is not callable"):
        return "Does a variable or an attribute have the same name as a function or a method? Rename one."
    if isinstance(error, TypeError) and not frames and "argument" in message(error):
        return "Compare your parameters with the interface. A method's first parameter is `self`."
    if isinstance(error, FileNotFoundError):
        return (
            "Only the files that you handed in, and any files that the problem provides, are there when it is graded."
        )
    if isinstance(error, OSError) and error.errno in (EPERM, EACCES, ENOSYS):
        return SANDBOXED
    if isinstance(error, SyntaxError | ValueError) and "null bytes" in message(error):
        return "This is not a text file. Save it as plain text, in UTF-8."
    return ""
