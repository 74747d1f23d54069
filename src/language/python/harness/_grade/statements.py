"""Runs steps that are Python source, and finds the names that they use."""

from .compiling import with_inner_code
from .faults import BUILTINS, ProblemError, look_up
from .nodes import build, rows_of
from .standard import HOMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

    from .loading import Submission
    from .values import Classes

ALLOW_TOP_LEVEL_AWAIT = 0x2000
FILE = "<step>"


class Scope(dict[str, object]):
    """Takes the place of the builtins, so that the submission's names are read as they are at the time."""

    def __init__(self, submission: "Submission", module: object, classes: "Classes") -> None:
        super().__init__(__import__=self.import_for_step, inf=float("inf"), nan=float("nan"))
        self.submission, self.module, self.classes = submission, module, classes
        # The names that are the submission's, and those that are if it has them.
        self.theirs: set[str] = set()
        self.preferred: set[str] = set()

    def __missing__(self, name: str) -> object:
        if name in self.theirs or (name in self.preferred and hasattr(self.module, name)):
            return look_up(self.module, name)
        if name in BUILTINS:
            return BUILTINS[name]
        if name in HOMES:
            return getattr(self.import_for_step(HOMES[name]), name)
        if name in ("linked", "tree"):
            return self.link
        if name in self.preferred:
            return look_up(self.module, name)
        raise KeyError(name)

    def import_for_step(
        self, name: str, globals: object = None, locals: object = None, fromlist: "Any" = (), level: int = 0
    ) -> object:
        try:
            return self.submission.import_absolute(name, fromlist)
        except ModuleNotFoundError as error:
            # Otherwise it is one of the submission's own imports that has failed.
            if error.name == name.partition(".")[0]:
                raise ProblemError(error) from None
            raise

    def link(self, kind: type, values: "Any") -> object:
        described = self.classes.get(kind.__name__)
        if not described or not described["is_forward"]:
            raise ProblemError(TypeError(f"`interface` does not make {kind.__name__} a class of nodes"))
        rows = rows_of(values, described["is_forward"])
        return build(kind, described["fields"], rows) if rows else None

    def run(self, source: "dict[str, Any]", names: dict[str, object]) -> object:
        """`names` are those that the steps have bound."""
        self.theirs.update(source["globals"])
        self.preferred.update(source["preferred"])
        names.setdefault("__builtins__", self)
        names.setdefault("__name__", "__step__")
        return eval(self.compiled(source["text"], source["is_expression"]), names)

    def compiled(self, text: str, is_expression: bool) -> "CodeType":
        try:
            mode = "eval" if is_expression else "exec"
            code: CodeType = BUILTINS["compile"](text, FILE, mode, ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
        except SyntaxError as error:
            raise ProblemError(error) from None
        self.submission.watch.mention(name for inner in with_inner_code(code) for name in inner.co_names)
        # Unloading would run the `finally` of a generator that was left half done.
        self.submission.tainted |= "yield" in text
        return code
