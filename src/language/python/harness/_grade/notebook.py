"""Runs a notebook cell by cell. The grader's `python/notebook/` has made it one source, with a heading to a cell."""

import builtins

from . import faults
from .channel import Channel
from .loading import Submission
from .statements import ALLOW_TOP_LEVEL_AWAIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, ModuleType
    from typing import Any

HEADING = "\n# %% notebook cell "
IS_COROUTINE = 0x80
FUTURE_FLAGS = 0x1FE0000
MAX_REPORTED = 100


class Inert:
    """Stands for the notebook's editor, and does nothing whatever is asked of it."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert()

    def __call__(self, *arguments: object, **keywords: object) -> "Inert":
        return Inert()

    def __iter__(self) -> "Iterator[object]":
        return iter(())


class Display(Inert):
    def __call__(self, *arguments: object, **keywords: object) -> "Any":
        for shown in arguments:
            if not isinstance(shown, Inert):
                print(shown)


class Cell:
    def __init__(self, text: str, offset: int) -> None:
        """`offset` lines of the source come before it."""
        self.text, self.offset = text, offset
        self.code: CodeType | None = None
        # Why it has no code.
        self.failure: dict[str, Any] = {}

    def compile(self, path: str, flags: int) -> None:
        try:
            # First by itself, as an error's message may count lines.
            compile(self.text, path, "exec", flags, dont_inherit=True)
            self.code = compile("\n" * self.offset + self.text, path, "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = max(1, min(getattr(error, "lineno", None) or 1, self.text.count("\n")))
            self.failure = failure(error, getattr(error, "msg", str(error)), path, self.offset + line)


def failure(error: BaseException, message: str, path: str, line: int) -> "dict[str, Any]":
    return {"kind": type(error).__name__[:100], "message": message[:300], "place": {"file": path, "line": line}}


class Notebook(Submission):
    """A submission whose entry file is a notebook."""

    channel: Channel
    cells: "list[Cell] | None" = None
    loop: "Any" = None

    def begin(self, channel: Channel) -> None:
        self.channel = channel
        vars(builtins).update(display=Display(), get_ipython=Inert())

    def compiled_cells(self) -> "list[Cell]":
        if self.cells is None:
            top, *parts = super().source(self.entry).decode().split(HEADING)
            self.cells, offset = [Cell(top, 0)], top.count("\n")
            for part in parts:
                text = part.partition("\n")[2]
                self.cells.append(Cell(text, offset + 2))
                offset += 2 + text.count("\n")
            flags = ALLOW_TOP_LEVEL_AWAIT
            for cell in self.cells:
                cell.compile(self.entry, flags)
                if cell.code:
                    flags |= cell.code.co_flags & FUTURE_FLAGS
                    self.prepare_for(cell.code, cell.text.encode())
        return self.cells

    def source(self, path: str) -> bytes:
        """For the tools that read it. A cell that cannot run is blank, so that it hides nothing in the others."""
        if path != self.entry:
            return super().source(path)
        lines = super().source(path).split(b"\n")
        for cell in self.compiled_cells():
            if not cell.code:
                length = cell.text.count("\n")
                lines[cell.offset : cell.offset + length] = [b""] * length
        return b"\n".join(lines)

    def check_syntax(self) -> None:
        self.report([cell.failure for cell in self.compiled_cells() if not cell.code])

    def run(self, module: "ModuleType", path: str) -> None:
        if path != self.absolute(self.entry):
            return super().run(module, path)
        vars(module).setdefault("__builtins__", vars(builtins))
        failures = []
        try:
            for cell in self.compiled_cells():
                if failed := self.run_cell(cell, vars(module)):
                    failures.append(failed)
        finally:
            self.report(failures)

    def run_cell(self, cell: Cell, names: "dict[str, Any]") -> "dict[str, Any] | None":
        """Gives its failure, if any. Only a whole program is ended by `exit()`."""
        if not cell.code:
            return cell.failure
        try:
            result = eval(cell.code, names)
            if cell.code.co_flags & IS_COROUTINE:
                self.tainted = True
                self.loop = self.loop or __import__("asyncio").new_event_loop()
                self.loop.run_until_complete(result)
        except BaseException as error:
            if isinstance(error, SystemExit) and names.get("__name__") == "__main__":
                raise
            # Either can strike in the middle of the standard library's own work.
            self.tainted |= isinstance(error, MemoryError | RecursionError)
            frames, _ = faults.trace(error, self)
            return failure(error, faults.message(error), self.entry, frames[0]["line"] if frames else cell.offset + 1)
        return None

    def report(self, failures: "list[dict[str, Any]]") -> None:
        self.channel.report("cells", failures[:MAX_REPORTED])
