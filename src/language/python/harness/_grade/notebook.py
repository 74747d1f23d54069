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


def provide_builtins() -> None:
    vars(builtins).update(display=Display(), get_ipython=Inert())


class Cell:
    def __init__(self, path: str, text: str, offset: int) -> None:
        """`offset` lines of the source come before it."""
        self.path, self.text, self.offset = path, text, offset
        self.code: CodeType | None = None
        # Why it has no code.
        self.failure: dict[str, Any] = {}

    def compile(self, flags: int) -> None:
        try:
            # First by itself, as an error's message may count lines.
            compile(self.text, self.path, "exec", flags, dont_inherit=True)
            self.code = compile("\n" * self.offset + self.text, self.path, "exec", flags, dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = max(1, min(getattr(error, "lineno", None) or 1, self.text.count("\n")))
            self.failure = failure(error, getattr(error, "msg", str(error)), self.path, self.offset + line)


def failure(error: BaseException, message: str, path: str, line: int) -> "dict[str, Any]":
    return {"kind": type(error).__name__[:100], "message": message[:300], "place": {"file": path, "line": line}}


def compile_cells(source: bytes, path: str, submission: Submission) -> list[Cell]:
    top, *parts = source.decode().split(HEADING)
    cells, offset = [Cell(path, top, 0)], top.count("\n")
    for part in parts:
        text = part.partition("\n")[2]
        cells.append(Cell(path, text, offset + 2))
        offset += 2 + text.count("\n")
    flags = ALLOW_TOP_LEVEL_AWAIT
    for cell in cells:
        cell.compile(flags)
        if cell.code:
            flags |= cell.code.co_flags & FUTURE_FLAGS
            submission.prepare_for(cell.code, cell.text.encode())
    return cells


class Kernel:
    """Runs cells among the same `names`, and keeps the failures."""

    def __init__(self, submission: Submission, names: "dict[str, Any]") -> None:
        self.submission, self.names = submission, names
        self.failures: list[dict[str, Any]] = []
        self.loop: Any = None
        names.setdefault("__builtins__", vars(builtins))

    def run(self, cell: Cell) -> None:
        """Only a whole program is ended by `exit()`."""
        if not cell.code:
            self.failures.append(cell.failure)
            return
        try:
            result = eval(cell.code, self.names)
            if cell.code.co_flags & IS_COROUTINE:
                self.submission.tainted = True
                self.loop = self.loop or __import__("asyncio").new_event_loop()
                self.loop.run_until_complete(result)
        except BaseException as error:
            if isinstance(error, SystemExit) and self.names.get("__name__") == "__main__":
                raise
            # Either can strike in the middle of the standard library's own work.
            self.submission.tainted |= isinstance(error, MemoryError | RecursionError)
            frames, _ = faults.trace(error, self.submission)
            line = frames[0]["line"] if frames else cell.offset + 1
            self.failures.append(failure(error, faults.message(error), cell.path, line))


def report(channel: Channel, failures: "list[dict[str, Any]]") -> None:
    channel.report("cells", failures[:MAX_REPORTED])


class Notebook(Submission):
    """A submission whose entry file is a notebook."""

    channel: Channel
    cells: "list[Cell] | None" = None

    def begin(self, channel: Channel) -> None:
        self.channel = channel
        provide_builtins()

    def compiled_cells(self) -> "list[Cell]":
        if self.cells is None:
            self.cells = compile_cells(super().source(self.entry), self.entry, self)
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
        report(self.channel, [cell.failure for cell in self.compiled_cells() if not cell.code])

    def run(self, module: "ModuleType", path: str) -> None:
        if path != self.entry_path:
            return super().run(module, path)
        kernel = Kernel(self, vars(module))
        try:
            for cell in self.compiled_cells():
                kernel.run(cell)
        finally:
            report(self.channel, kernel.failures)
