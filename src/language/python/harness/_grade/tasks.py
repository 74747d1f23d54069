"""What a fork does with each request."""

import _signal
import _thread
import builtins
import faulthandler
import sys

from . import faults, loading
from .channel import Channel
from .loading import Submission
from .steps import Steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

real_input = builtins.input
TOOL_MODULES = {"mypy": "type_check", "pytest": "unit_tests"}


def prepare() -> None:
    # Each thread's stack counts toward the memory limit.
    _thread.stack_size(2 << 20)
    # Room for our own frames.
    sys.setrecursionlimit(sys.getrecursionlimit() + 12)
    # These tell the grader which line a crashed or stopped process was on, even from inside C.
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    faulthandler.register(_signal.SIGINT, 2, all_threads=False, chain=True)
    faulthandler.enable(2, all_threads=False)
    loading.prepare()


def serve() -> None:
    channel = Channel()
    header = channel.answer(reusable=True)
    submission = Submission(header["entry"], header["module"], header["files"])
    if header["task"] == "program":
        set_prompts(header)
        run_program(channel, submission)
    # So that what was printed before a crash is not lost with it.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    while True:
        set_prompts(header)
        try:
            task = {"steps": run_steps, "compile": compile_only}.get(header["task"]) or tool(header["task"]).run
            task(channel, submission, header)
        except BaseException as error:
            submission.tainted = True
            channel.report("raised", faults.describe(error, submission))
        if not submission.tainted:
            submission.unload()
        header = channel.answer(reusable=not submission.tainted)


def set_prompts(header: "dict[str, Any]") -> None:
    builtins.input = (lambda prompt="": real_input()) if header["marks_prompts"] else real_input


def tool(name: str) -> "Any":
    return __import__(f"_grade.tools.{TOOL_MODULES.get(name, name)}", fromlist=["run"])


def compile_only(channel: Channel, submission: Submission, options: "dict[str, Any]") -> None:
    submission.code(submission.entry)
    channel.send('"loaded"')


def run_steps(channel: Channel, submission: Submission, options: "dict[str, Any]") -> None:
    if options["metered"]:
        __import__("_tracemalloc").start()
    steps = Steps(submission, submission.load(submission.name))
    channel.send('"loaded"')
    for action in channel.actions():
        try:
            reply = steps.act(action)
            channel.send(reply, submission.tainted or submission.prints)
        except BaseException as error:
            channel.report("raised", faults.describe(error, submission))


def run_program(channel: Channel, submission: Submission) -> None:
    """Leaves through the interpreter's own exit, which waits for threads and flushes files."""
    try:
        submission.load("__main__")
    except BaseException as error:
        if not isinstance(error, SystemExit) or error.code not in (None, 0):
            channel.report("raised", faults.describe(error, submission))
            sys.exit(1)
    sys.exit(0)
